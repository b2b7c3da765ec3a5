/* Reports to and from JSON. */
#pragma once

#include "report/report.h"

#define MAX_REPORT_BYTES ((size_t)256 << 20)

/* Replaces the file atomically. */
bool report_write(const Report *report, const char *path, GError **error);

/* An error names the file, the place and the cause. Every result's device is in the report. */
Report *report_read(const char *path, GError **error);
Report *report_parse(const char *text, size_t length, const char *name, GError **error);

/* Its results can only be printed: see json_add_printed(). */
cJSON *report_to_json(const Report *report);
