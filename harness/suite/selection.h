/* What the command line picks from a suite, and changes in it. */
#pragma once

#include "suite/sweep.h"

typedef struct {
    char **only; /* Globs for a workload or a workload/case; NULL for everything. */
    Sweep sweep; /* Its variants narrow the suite's sweeps; its other axes replace theirs. */
} Selection;

void selection_clear(Selection *selection);

bool selection_glob_matches(const char *glob, const char *workload, const char *case_name);
bool selection_includes(const Selection *selection, const char *workload, const char *case_name);

/* Changes one of a case's sweeps as the selection asks. */
void selection_amend(const Selection *selection, const Workload *workload, Sweep *sweep);
