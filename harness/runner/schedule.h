/* Takes trials through the check pass and the timed rounds, as many cases at a time as fit in
 * memory. */
#pragma once

#include "runner/round.h"

typedef struct {
    const char *stage; /* For the progress display. */
    bool check;
    int cpu_rounds;
    int gpu_rounds; /* For every device but a CPU. */
    Timing timing;
} Schedule;

/* The check pass and the suite's own rounds; `rounds` replaces their number unless negative. */
Schedule schedule_for_suite(const Suite *suite, int rounds);
/* The same for two drivers that alternate. */
Schedule schedule_for_pairs(const Suite *suite, int rounds);

/* The trials must be in the run's order. A failure shows as run_stopped(). */
void schedule_run(Run *run, const GPtrArray *trials, const Schedule *schedule);
