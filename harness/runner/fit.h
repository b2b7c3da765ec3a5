/* Whether a device offers what a job needs. Each check fails with ERROR_UNSUPPORTED, and says what
 * is needed and what there is. */
#pragma once

#include "job/job.h"

typedef struct {
    uint64_t work_group;
    uint64_t local_memory;
} KernelLimits;

bool job_fits_device(const Job *job, GError **error);
/* `limits` has an entry for each step, as do the ones below. */
bool job_fits_kernels(const Job *job, const KernelLimits *limits, GError **error);

/* The largest work-group that all the job's swept launches allow, squarish in two dimensions. */
WorkGroup job_largest_work_group(const Job *job, const KernelLimits *limits, int dimensions);
