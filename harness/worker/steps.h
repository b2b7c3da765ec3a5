/* Turns one step of a job into OpenCL calls. */
#pragma once

#include "worker/execution.h"

/* The steps that it waits for must have their events in `execution`. */
bool step_enqueue(const Execution *execution, const Step *step, cl_event *event, GError **error);
