/* The program of raytrace or pathtrace. */
#pragma once

#include "job/job.h"

/* Adds `file` and what it needs. Returns how many pixels each work-item takes. */
int job_add_ray_program(Job *job, const char *file, bool tuned);
