/* Right answers from a reference device, for the cases that cannot compute their own.
 *
 * The first of these that can run a case gives its answer: the driver that the user named, the old
 * side of a pair, PoCL, and the tested device itself. All but the old side run unoptimized. */
#pragma once

#include "runner/opinion.h"
#include "runner/run.h"

/* What one device says of one case. */
typedef struct Answer {
    Opinion *opinion;        /* NULL if it could not run the case. */
    char *title;             /* The device and the configuration; without an opinion, why not. */
    GPtrArray *expectations; /* Without an opinion, they allow anything. */
    bool unoptimized;
    int disputes; /* How many disagreements with it have been looked into. */
} Answer;

void references_free(References *references);

/* Gives a trial its expectations if its case needs a reference, and says so in its result. `old` is
 * the old side of its pair, or NULL. A failure shows as run_stopped(). */
void reference_lend(Run *run, Trial *trial, const Target *old);
/* Frees the answers. Their trials need reference_lend() again. */
void references_forget(Run *run);

/* The Targets of this system's drivers, which are loaded when first needed, and of the run's. */
GPtrArray *reference_candidates(Run *run);
/* As the answer's device would run it. */
Config answer_config(const Answer *answer, Config config);
/* "pthread-haswell (driver 3.1)" */
char *target_title(const Target *target);
