/* Devices side by side: each one's best configuration of each case, against the fastest. */
#pragma once

#include "analysis/cases.h"

/* One device of one report. */
typedef struct {
    char *label; /* Its name, with whatever else tells it from the others. */
    const Report *report;
    const Device *device;
    /* The geometric mean of its shares over the cases that all passed; 0 if there are none. */
    double score;
} Contender;

typedef struct {
    const CaseSummary *summary; /* NULL if it did not run the case. */
    double share;               /* Its rate over the fastest one; 0 without a timed pass. */
    bool tied;                  /* With the fastest, which is itself tied if any other is. */
} Standing;

/* One case, with one input. */
typedef struct {
    char *name;
    Standing *standings; /* For each contender. */
    bool all_passed;
} Contest;

typedef struct {
    GArray *contenders; /* Contender */
    GArray *contests;   /* Contest */
    int common_cases;
    bool any_timed;
    GPtrArray *summaries;
} Ranking;

/* Of the devices in the set `chosen`, or of all if that is NULL. The reports must outlive it.
 * `names` are their files. */
Ranking *ranking_new(const GPtrArray *reports, char **names, GHashTable *chosen);
Ranking *ranking_of_report(Report *report, char *name);
void ranking_free(Ranking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranking, ranking_free)
