/* Reports and comparisons in formats for programs. Each returns the whole file's text. */
#pragma once

#include "analysis/comparison.h"

char *report_to_junit(const Report *report);
char *comparison_to_junit(const Comparison *comparison);

/* A row for each result. No cell is a formula. */
char *report_to_csv(const Report *report);
char *comparison_to_csv(const Comparison *comparison);

/* docs/gating.md lists its keys. */
cJSON *comparison_to_json(const Comparison *comparison);
