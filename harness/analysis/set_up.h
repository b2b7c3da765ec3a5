/* What differed between two runs, apart from their results. */
#pragma once

#include "analysis/comparison.h"

typedef struct {
    const char *what;
    char *old, *new;
} SetUpChange;

/* Adds nothing if the two are equal. Either may be NULL. */
void add_set_up_change(GPtrArray *changes, const char *what, const char *old, const char *new);
/* Between two devices, either of which may be NULL, and between two reports' hosts and suites. */
void add_device_changes(GPtrArray *changes, const Device *old, const Device *new);
void add_report_changes(GPtrArray *changes, const Report *old, const Report *new);
GPtrArray *set_up_changes_new(void);
/* All of a comparison's. */
GPtrArray *find_set_up_changes(const Comparison *comparison);
