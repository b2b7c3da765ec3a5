/* Measures a comparison's suspects again, on fresh processes, before anything is accused. */
#pragma once

#include "analysis/comparison.h"
#include "runner/schedule.h"

/* Compares `old` with the run's last side until every result is decided or the budget is spent.
 * A failure shows as run_stopped(). */
void confirm_suspects(Run *run, const Report *old, const CompareOptions *options,
                      const Timing *timing, double budget_s);
