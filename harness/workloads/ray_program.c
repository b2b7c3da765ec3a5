#include "workloads/ray_program.h"

int job_add_ray_program(Job *job, const char *file, bool tuned)
{
    /* Each of the 16-lane values then takes one register or two. */
    bool wide = job->device->type == DEVICE_CPU && job->device->float_vector_width >= 8;
    int lanes = tuned && wide ? 16 : 1;
    job_add_source(job, "lanes.cl");
    job_add_source(job, "rays.cl");
    job_add_source(job, file);
    job_add_option(job, "-DLANES=%d", lanes);
    return lanes;
}
