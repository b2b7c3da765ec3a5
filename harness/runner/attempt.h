/* An attempt: some of a trial's parts, run as one job in one worker. It is begun, loaded, perhaps
 * timed, and ended; after a failure the remaining calls do nothing. Only attempt_record() touches
 * the report, so attempts may run side by side. */
#pragma once

#include "job/judge.h"
#include "runner/supervisor.h"
#include "runner/trial.h"

typedef struct {
    Trial *trial;
    Worker *worker;
    const int *parts;
    int part_count;

    Job *job;
    Launch launch;
    Finding *findings; /* For each of `parts`: of its first failing launch, or else its last. */
    GError *error;     /* A failure of the job as a whole. */
    Times times;
    Round *round; /* Its samples so far, or NULL. */

    uint8_t staged;        /* The poison that the mailbox's outputs hold, or 0. */
    bool repeatable;       /* See job/digest.h. */
    uint64_t passed[2][2]; /* Digests, by poison and by whether they cover the inputs. */
    bool kept;             /* It has ended, and the worker still holds its buffers. */
} Attempt;

/* Builds the job, for all the trial's parts unless `parts` names some. */
Attempt *attempt_begin(Trial *trial, Worker *worker, const int *parts, int part_count,
                       double timeout_s);
/* `previous` is NULL or the worker's latest attempt, whose buffers this one may inherit. */
void attempt_load(Attempt *attempt, const Attempt *previous);
void attempt_free(Attempt *attempt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Attempt, attempt_free)

/* Judges a launch on freshly poisoned outputs. */
void attempt_check(Attempt *attempt);
void attempt_time(Attempt *attempt, const Block *block, int round_number);
/* Judges what any timed launches left, then a last launch and the inputs, and releases the job: all
 * but its buffers, if the worker's next attempt is at the same case. */
void attempt_end(Attempt *attempt, bool case_goes_on);

bool attempt_passed(const Attempt *attempt);
/* Adds what it found to the trial's results. Its error, if any, must be an outcome. */
void attempt_record(Attempt *attempt);
