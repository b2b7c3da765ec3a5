/* A timed round: a fresh worker for one device, and another for its partner, through which every
 * trial passes once, in shuffled order. */
#pragma once

#include "runner/run.h"

typedef struct {
    Block block;
    /* 0 for one block. Otherwise two sides take blocks in turn, ABBA ABBA ..., for this long. */
    double alternation_ns;
} Timing;

/* The trials all have one target. */
void round_run(Run *run, const GPtrArray *trials, const Timing *timing);
