/* What people see of what went wrong: results, drivers and files. */
#pragma once

#include "analysis/cases.h"
#include "render/document.h"

/* The failed drivers, then up to `most_failures` failures. `path` is the report's file, for the
 * commands that the page suggests. */
void view_failures(Document *document, const Report *report, const char *path,
                   const GPtrArray *summaries, guint most_failures);

/* A line for each file that could not be read. */
void view_unreadable(Document *document, const GPtrArray *problems);
/* Each driver that failed, with the reason. */
void view_failed_drivers(Document *document, const Report *report);
/* A failed result's message, its log, and how to reproduce it. */
void view_failure(Document *document, const Report *report, const char *path, const Result *result);
