/* A comparison's rows gathered by cause. */
#pragma once

#include "analysis/comparison.h"

/* The rows of one kernel, probe family or lost device that changed in one way. */
typedef struct {
    const char *what; /* A Change's or a SpeedVerdict's name. */
    char *subject;    /* "tonemap (tuned)", "math", or "the device". */
    bool fails, blocks;
    GPtrArray *rows; /* const Row; a change of speed has its largest first. */
} Cause;

/* Those that fail the gate come first, then those that keep it undecided. */
GPtrArray *find_causes(const Comparison *comparison);
/* Whether a row has anything to tell. */
bool row_is_notable(const Row *row);
/* "newly failing", "slower" and so on. */
const char *row_what(const Row *row);
