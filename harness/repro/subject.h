/* The subject of a reproducer: the job behind one result of a report, made again. */
#pragma once

#include "runner/run.h"

/* What the user gives where the report's own word will not do. Each may be NULL. */
typedef struct {
    char *suite;
    char *mesh;
    char *image;
    char **drivers;  /* Where to look for the result's device; NULL for those installed. */
    char *reference; /* As in RunOptions. */
} Sources;

typedef struct {
    const Report *report;
    const Result *result;
    const Device *device; /* As the report describes it. */
    Job *job;
    const GPtrArray *expectations; /* NULL for a host probe, or until subject_complete(). */
    GPtrArray *notes;              /* Sentences that the reproducer's reader should see. */

    /* Set by subject_complete() if it ran the job here, and saw it go wrong. */
    Attempt *failure;
    bool untried; /* It would have run the job, but the device is not here. */

    const Sources *sources;
    Suite *suite;
    Run *run;
    Survey *survey;
    Target target;
    Trial *trial;
    int part;
    Worker *worker;
} Subject;

/* Makes the job, without loading any driver. The arguments must outlive the subject. */
Subject *subject_new(const Report *report, const Result *result, const Sources *sources,
                     GError **error);
void subject_free(Subject *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Subject, subject_free)

/* Finds the expectations. If the device is here, runs a job with pictures or parts: a probe that
 * fails only among the others of its program gets the job of them all. */
bool subject_complete(Subject *subject, GError **error);

/* Which of the drivers that the user named has the device, or else the first; NULL if none was
 * named. The subject must be complete. */
const char *subject_named_driver(const Subject *subject);

/* How the job differs from the one in the report, asked before completing it; NULL if it does not.
 */
char *subject_job_mismatch(const Subject *subject);
/* The same for the source of its right answer, once the subject is complete. */
char *subject_answer_mismatch(const Subject *subject);
