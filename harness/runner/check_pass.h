/* The check pass: every trial judged once, untimed, in several workers at a time. It decides the
 * untimed trials, and fills the drivers' compiler caches for the timed rounds. */
#pragma once

#include "runner/run.h"

/* Checks the trials and their partners. `rounds_follow` says that timed ones are judged again. */
void check_pass(Run *run, const GPtrArray *trials, bool rounds_follow);
