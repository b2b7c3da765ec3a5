/* For workloads whose kernels use 64-bit integers, which the embedded profile leaves optional. */
#pragma once

#include "job/job.h"

/* A Workload's `lacks` hook. */
static inline char *lacks_int64(const void *params G_GNUC_UNUSED, int part G_GNUC_UNUSED,
                                const Device *device)
{
    return device_has_int64(device) ? NULL : g_strdup("needs 64-bit integers (cles_khr_int64)");
}
