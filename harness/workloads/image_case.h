/* What the workloads that compute an image of RGBA floats have in common. */
#pragma once

#include "workloads/workload.h"

enum { PIXEL_BYTES = sizeof(float[4]) };

/* Intervals for such an image, for the caller to fill. */
Expectation *image_expectation(int width, int height);
/* Adds the output that holds expectation 0, with a band of rows for each queue. */
Shares image_share_rows(Job *job, int width, int height, int queues);
