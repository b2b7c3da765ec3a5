/* Devices side by side: each one's best configuration of each case, against the fastest. */
#pragma once

#include "analysis/cases.h"

/* Why a device keeps a case out of the scores. */
typedef enum {
    LEFT_OUT_OTHER_WORK, /* Its parameters, input or revision differ from most devices'. */
    LEFT_OUT_NOT_PASSED, /* Or it passed, but has no time that may be ranked. */
    LEFT_OUT_NOT_RUN,
    LEFT_OUT_REASONS,
} LeftOut;

/* One device of one report. */
typedef struct {
    char *label; /* Its name, with whatever else tells it from the others. */
    const Report *report;
    const char *path;
    const Device *device;
    /* The geometric mean of its shares over the cases that all passed; 0 if there are none. */
    double score;
    int left_out[LEFT_OUT_REASONS]; /* Numbers of cases. */
} Contender;

typedef struct {
    const CaseSummary *summary; /* NULL if it did not run the case. */
    double share;               /* Its rate over the fastest one; 0 without a timed pass. */
    bool tied;                  /* With the fastest, which is itself tied if any other is. */
} Standing;

/* One case, with one input. */
typedef struct {
    char *case_name;     /* "tonemap/1080p" */
    char *name;          /* The same, marked unless it is the case's first contest. */
    Standing *standings; /* For each contender. */
    bool all_passed;
} Contest;

typedef struct {
    GArray *contenders; /* Contender */
    GArray *contests;   /* Contest */
    int common_cases, left_out_cases;
    bool any_timed;
    GPtrArray *summaries;
} Ranking;

/* Of the devices in the set `chosen`, or of all if that is NULL. `names` are the reports'
 * files. Both must outlive it. */
Ranking *ranking_new(const GPtrArray *reports, char **names, GHashTable *chosen);
Ranking *ranking_of_report(Report *report, char *name);
void ranking_free(Ranking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranking, ranking_free)
