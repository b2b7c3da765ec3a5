/* What the peak workload found a device capable of, and how near a case comes to that. */
#pragma once

#include "analysis/cases.h"

/* Each is 0 where the report does not hold it. */
typedef struct {
    double bytes_per_ns;
    double flops_per_ns;
    double launch_ns;
} Ceilings;

typedef enum {
    LIMIT_UNKNOWN,
    LIMIT_MEMORY,
    LIMIT_ARITHMETIC,
    LIMIT_LAUNCH, /* It is too small to measure anything but the latency of a launch. */
} Limit;

typedef struct {
    Limit limit;
    double share; /* Of the nearer ceiling. Data that stay in a cache can exceed that of memory. */
} CeilingShare;

Ceilings find_ceilings(const GPtrArray *summaries, const Device *device);
/* For a case's best configuration. The cases that set the ceilings have no share, and nor has one
 * that a ceiling which was not measured might bind. */
CeilingShare ceiling_share(const Ceilings *ceilings, const CaseSummary *summary);
