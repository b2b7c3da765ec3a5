/* A run: a suite on the devices of one survey, or of two whose devices alternate in pairs. */
#pragma once

#include "runner/attempt.h"
#include "suite/suite.h"

enum { SIDE_OLD, SIDE_NEW, MAX_SIDES };

typedef struct {
    const char *stage;
    const char *item;
    int done, total;
} Progress;

typedef struct {
    const char *mesh; /* Files that replace the generated inputs, or NULL. */
    const char *image;
    uint64_t seed;
    double timeout_s;
    const char *reference; /* The driver that gives users' kernels their answers, or NULL. */
    const char *picture_directory; /* NULL to save none. */
    const cJSON *given;            /* For SuiteEntry.options. */
    /* Called between attempts, never while a launch is timed. May be NULL. */
    void (*show_progress)(const Progress *progress);
} RunOptions;

typedef struct References References;

typedef struct {
    const Suite *suite;
    RunOptions options;
    Inputs inputs;
    GPtrArray *cases;  /* LoadedCase */
    GPtrArray *trials; /* Trial, case by case. A partner is reached only through its old trial. */

    References *references; /* NULL until one is needed. */
    int side_count;
    Survey *surveys[MAX_SIDES];
    char *paths[MAX_SIDES]; /* Of the reports; owned. Set them before the first save. */
    int64_t started_ns;
    int64_t deadline_ns; /* After it no trial is begun; 0 for none. */
    int rounds_begun;
    Worker *round_workers[MAX_SIDES]; /* Each round has new processes, but the same mailboxes. */

    GMutex lock; /* Guards the reports, the targets and what follows. */
    Progress progress;
    int64_t saved_ns;
    GError *error; /* What has stopped the run. */
} Run;

/* Reads the user's input files. The suite must outlive the run. */
Run *run_new(const Suite *suite, const RunOptions *options, GError **error);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* Takes the survey. */
void run_add_side(Run *run, Survey *survey);
/* Makes the trials, once the sides are added and their targets have any partners. */
void run_plan(Run *run);

/* Writes the reports. */
bool run_save(Run *run, GError **error);
/* The same, marking them complete unless the run was stopped, in which case it fails. */
bool run_finish(Run *run, GError **error);

bool run_out_of_time(const Run *run);

/* For the passes over the trials. Each takes the lock. */

/* Records an attempt or, if its error is no outcome, stops the run. */
void run_record(Run *run, Attempt *attempt);
/* Counts a step of progress, and saves the reports every few seconds. */
void run_advance(Run *run, const Trial *trial);
void run_stop(Run *run, const GError *error);
bool run_stopped(Run *run);
/* Whether a trial should be attempted. On a device that hangs again and again, none is. */
bool run_should_attempt(Run *run, Trial *trial);
