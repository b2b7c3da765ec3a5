/* Whether one result got slower or faster. docs/verdicts.md explains the method.
 *
 * All changes here are natural logarithms of new time over old time. */
#pragma once

#include "analysis/statistics.h"
#include "report/report.h"

typedef enum {
    SPEED_NOT_COMPARED, /* A side has no time. */
    SPEED_DIFFERENT_WORK,
    SPEED_SAME,
    SPEED_SLOWER,
    SPEED_FASTER,
    SPEED_INCONCLUSIVE,
    SPEED_COUNT,
} SpeedVerdict;

extern const char *const speed_verdict_names[];

/* What one result's rounds say. */
typedef struct {
    double change;
    double variance; /* Between rounds. */
    int old_rounds, new_rounds;
    double jitter; /* The share of its time by which the overhead of launching varies. */
    Clock clock;
} Evidence;

/* What is known beyond the one result. */
typedef struct {
    bool paired; /* The sides' rounds alternated. */
    int results; /* How many are compared in all, and so share the allowance of false alarms. */
    int least_rounds; /* From speed_least_rounds(). */
    double threshold; /* 0.03 for 3%. */

    /* The rest is only for rounds that did not alternate. */

    /* Of like results on the device: their deviations over their thresholds. */
    double typical_noise;
    double host_drift; /* How much the host's own speed differed, if it bears on this result. */
} SpeedContext;

typedef struct {
    SpeedVerdict verdict;
    double ratio;     /* New time over old. */
    double low, high; /* Its 95% interval, widened by the allowance for drift. */
    double threshold; /* See speed_threshold(). */
    Clock clock;
    int rounds; /* Of the new side. */
    /* The rest is for an inconclusive verdict. */
    bool blocks;       /* A slowdown of twice the threshold is not ruled out. */
    int rounds_needed; /* About how many on each side would settle it; 0 if no number would. */
    double host_drift; /* The context's, if that alone leaves no verdict; otherwise 0. */
    bool worth_a_round;
    double suspicion; /* The change in standard errors. */
} Speed;

/* How far the overhead of launching moves a result's time between separate runs. */
double result_jitter_ns(const Result *result);

/* False if the two have no rounds to compare. */
bool speed_evidence(const Result *old, const Result *new, bool paired, double threshold,
                    Evidence *evidence);
/* The rounds that it takes to tell a change from the luck of processes, among so many results. */
int speed_least_rounds(bool paired, int results);
/* The least change that counts: the one asked for, unless the launch is too short to show it. */
double speed_threshold(const Evidence *evidence, double asked);
Speed speed_decide(const Evidence *evidence, const SpeedContext *context);

/* Whether two timed results' rates are too close to say which is higher. */
bool speeds_tie(const Result *left, const Result *right);
