/* From an error to what a report says of it. */
#pragma once

#include "report/report.h"

/* False for an error that says nothing of the driver, and must stop the run instead. */
bool error_is_outcome(const GError *error);
Status error_status(const GError *error);
/* Replaces *message with the error's first line, and *log with the rest, or NULL. */
void error_split(const GError *error, char **message, char **log);
