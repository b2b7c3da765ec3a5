/* The check pass: trials built and judged once, untimed, in several workers at a time. It decides
 * the untimed trials, and fills the drivers' compiler caches for the timed rounds. */
#pragma once

#include "runner/run.h"

/* Starts the message of a probe whose program failed as a whole, though no half of it did. */
#define ONLY_IN_COMPANY "only in a program of"

/* Checks the trials and their partners. `rounds_follow` says that timed ones are judged again. */
void check_pass(Run *run, const GPtrArray *trials, bool rounds_follow);
