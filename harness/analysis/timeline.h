/* A history's findings gathered into events, with what else changed then, and its verdict. */
#pragma once

#include "analysis/findings.h"
#include "analysis/set_up.h"

/* The results of one device that changed in one way at one time. */
typedef struct {
    const Track *track;
    FindingKind kind;
    guint before, entry; /* The last report of the old state, and the first of the new. */
    GArray *findings;    /* SeriesFinding, the greatest first. */
    GPtrArray *set_up;   /* SetUpChange, between those two reports. */
    bool regression;     /* One of its findings is. */
    bool accepted;       /* It came before TimelineOptions.since. */
} Event;

/* A change of device or driver, whether or not any result felt it. */
typedef struct {
    const Track *track;
    guint entry;
    GPtrArray *set_up;
} Update;

typedef struct {
    double threshold_percent;
    GDateTime *since; /* What changed before this is accepted. May be NULL. */
} TimelineOptions;

typedef struct {
    History *history;
    double threshold_percent;
    GPtrArray *events; /* Event: the regressions, then the others, each newest first. */
    GArray *updates;   /* Update, oldest first. */
    guint regressions; /* Among the events. */
    /* A failure for a regression. Otherwise it passes only if there are reports to compare and the
     * newest is complete and passed something. */
    Verdict verdict;
} Timeline;

/* Takes the history. */
Timeline *timeline_new(History *history, const TimelineOptions *options);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)
