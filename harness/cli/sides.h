/* Which of two reports is the old one, and which the new. */
#pragma once

#include "cli/cli.h"

/* The paths of old.json and new.json, if the only operand is a directory with both; else NULL. */
char **sides_in_directory(char **operands);
/* Whether the two paths are readable reports of one `ab`. */
bool sides_are_paired(char **paths);

/* The old Report and the new, from two paths in that order. The two sides of one `ab` know their
 * own order, so they and `paths` are put into it. */
GPtrArray *sides_read(char **paths, GError **error);
