/* Reading many reports: in parallel, and past those that are damaged. */
#pragma once

#include "report/report.h"

/* The operands, with each directory replaced by the *.json files in it, in the order of their
 * names. Fails for a directory that has none. */
char **report_set_expand(char **operands, GError **error);

/* Takes `report`, and returns what to keep of it, or NULL with an error that names `path`. Several
 * threads call it at once. */
typedef void *ReportDigest(Report *report, const char *path, GError **error);

/* The digest of each report; without `digest`, the Reports themselves. A file that fails is taken
 * out of `paths`, and the reason is added to `problems` as a new string. Fails if none is left. */
GPtrArray *report_set_read(char **paths, ReportDigest *digest, GPtrArray *problems, GError **error);
