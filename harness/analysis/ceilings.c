#include "analysis/ceilings.h"

#include <math.h>
#include <string.h>

/* Under this many times the latency of a launch, a time says little about the work. */
#define LEAST_LAUNCHES 2

static bool is_peak(const CaseSummary *summary)
{
    return strcmp(summary->workload, "peak") == 0;
}

Ceilings find_ceilings(const GPtrArray *summaries, const Device *device)
{
    Ceilings ceilings = {0};
    for (guint i = 0; i < summaries->len; i++) {
        const CaseSummary *summary = summaries->pdata[i];
        const Result *best = summary->best;
        if (summary->device != device || !best || !is_peak(summary))
            continue;
        ceilings.bytes_per_ns = fmax(ceilings.bytes_per_ns, best->bytes / best->time.median_ns);
        ceilings.flops_per_ns = fmax(ceilings.flops_per_ns, best->flops / best->time.median_ns);
        if (g_strcmp0(best->unit, "launches") == 0)
            ceilings.launch_ns = best->time.median_ns / best->work;
    }
    return ceilings;
}

/* NAN where the ceiling matters and is not known. */
static double share_of(double amount, double time_ns, double ceiling)
{
    return amount <= 0 ? 0 : ceiling > 0 ? amount / time_ns / ceiling : NAN;
}

CeilingShare ceiling_share(const Ceilings *ceilings, const CaseSummary *summary)
{
    if (!summary->best || is_peak(summary))
        return (CeilingShare){LIMIT_UNKNOWN, 0};
    double time_ns = summary->best->time.median_ns;
    if (time_ns < LEAST_LAUNCHES * ceilings->launch_ns)
        return (CeilingShare){LIMIT_LAUNCH, 0};
    double memory = share_of(summary->best->bytes, time_ns, ceilings->bytes_per_ns);
    double arithmetic = share_of(summary->best->flops, time_ns, ceilings->flops_per_ns);
    if (!isfinite(memory + arithmetic))
        return (CeilingShare){LIMIT_UNKNOWN, 0};
    if (arithmetic > memory)
        return (CeilingShare){LIMIT_ARITHMETIC, arithmetic};
    return (CeilingShare){memory > 0 ? LIMIT_MEMORY : LIMIT_UNKNOWN, memory};
}
