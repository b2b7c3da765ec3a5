/* The `tuned_for` parameter of a workload whose tuned kernels have a form for CPUs and one for
 * every other device. */
#pragma once

#include "job/job.h"

typedef enum { TUNED_FOR_DEVICE, TUNED_FOR_CPU, TUNED_FOR_GPU } TunedFor;

#define TUNED_FOR_CHOICES ((const char *const[]){"device", "cpu", "gpu", NULL})

static inline bool tunes_for_cpu(TunedFor tuned_for, const Device *device)
{
    return tuned_for == TUNED_FOR_DEVICE ? device->type == DEVICE_CPU : tuned_for == TUNED_FOR_CPU;
}
