/* Line numbers for errors in a suite file. */
#pragma once

#include "base/json.h"

/* If the error's message starts "`path`: $.json.path", makes that "`path`:LINE: $.json.path".
 * `json` was parsed from `text`. */
void locate_error(GError *error, const char *path, const char *text, const cJSON *json);
