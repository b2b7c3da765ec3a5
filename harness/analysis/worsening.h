/* Whether a result that is wrong on both sides has more wrong elements now. A race gives another
 * count each time, so a higher count alone shows nothing. docs/gating.md explains the rule. */
#pragma once

#include "report/report.h"

typedef enum {
    WORSENING_NONE,
    WORSENING_SUSPECTED, /* Further attempts may prove it. */
    WORSENING_CLEAR,
} Worsening;

/* Either may be NULL, or have any status. */
Worsening find_worsening(const Result *old, const Result *new);
