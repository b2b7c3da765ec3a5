/* What people see of a comparison. */
#pragma once

#include "analysis/comparison.h"
#include "render/document.h"

/* The verdict, what changed in the set-up, then the findings by cause. `new_path` is the new
 * report's file, for the commands that the page suggests. */
void view_comparison(Document *document, const Comparison *comparison, const char *new_path);

/* A table of each SetUpChange, or a line to say that there is none. */
void view_set_up(Document *document, const GPtrArray *changes);

/* "FAIL: 3 newly failing, 120 same" */
char *comparison_headline(const Comparison *comparison);
/* One line on how a row changed, with what would settle it if it is inconclusive. */
char *row_story(const Comparison *comparison, const Row *row);
