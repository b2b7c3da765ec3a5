/* The one kernel of commands.cl. */
#pragma once

#include "probes/probe_set.h"

/* Stirs each word of buffer `from` so many times, into buffer `to`. */
static inline Step *launch_stirring(const ProbeRun *run, int queue, int from, int to, int times)
{
    Step *step = probe_launch(run, queue);
    step_arg_buffer(step, to);
    step_arg_buffer(step, from);
    step_arg_uint(step, (uint32_t)times);
    return step;
}
