/* One case of a suite: a workload, its parameters, and the configurations to run it in. */
#pragma once

#include "suite/selection.h"

typedef struct {
    const Workload *workload;
    char *name;
    void *params;
    Outline outline;
    GArray *parts;   /* int: those selected. A case without parts counts as its own part 0. */
    GArray *configs; /* Config */
    /* Of the run's timeout, for a small case that some drivers never finish. */
    double timeout_share;
} SuiteCase;

/* Checks the whole object, whatever is selected. Relative paths start from `directory`, and
 * errors with `where`. */
SuiteCase *suite_case_read(const cJSON *object, const Selection *selection, const char *directory,
                           const char *where, GError **error);
void suite_case_free(SuiteCase *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SuiteCase, suite_case_free)

int suite_case_part_count(const SuiteCase *spec);
/* The case name that a part's results carry. */
const char *suite_case_part_name(const SuiteCase *spec, int part);
