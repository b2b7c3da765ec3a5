/* Where one result's status or speed changed in a history. */
#pragma once

#include "analysis/history.h"

typedef enum {
    FINDING_BROKE, /* Its status got worse. */
    FINDING_SLOWER,
    FINDING_CREPT_SLOWER,
    FINDING_RECOVERED, /* It passes again, or fails less gravely. */
    FINDING_FASTER,
    FINDING_CREPT_FASTER,
    FINDING_KINDS,
} FindingKind;

extern const char *const finding_names[];

typedef struct {
    const Series *series;
    FindingKind kind;
    /* Places among the series' points, as in a Shift. */
    guint first, at, last;
    Status old_status, new_status;
    double ratio; /* New time over old; 0 for a change of status. */
    /* It is for the worse, and was neither undone later nor accepted. */
    bool regression;
} SeriesFinding;

/* Each SeriesFinding of the track, series by series. Fills in its points' levels. `threshold` is
 * 0.03 for 3%, and `judged_series` counts those of the whole history. */
GArray *find_findings(const Track *track, double threshold, guint judged_series);

bool series_is_timed(const Series *series);
/* Whether it has enough times to show a change. Only such series share the allowance of false
 * alarms, or one stray report would raise the bar for all. */
bool series_is_judged(const Series *series);

static inline bool finding_is_gradual(FindingKind kind)
{
    return kind == FINDING_CREPT_SLOWER || kind == FINDING_CREPT_FASTER;
}

static inline bool finding_is_of_status(FindingKind kind)
{
    return kind == FINDING_BROKE || kind == FINDING_RECOVERED;
}
