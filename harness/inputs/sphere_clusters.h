/* Groups a path tracer's spheres so that a ray can pass over a whole cluster with one test. */
#pragma once

#include "reference/pathtrace.h"

/* As in kernels/pathtrace.cl. */
enum { CLUSTER_SPHERES = 16 };

typedef struct {
    int loose; /* The first spheres, lamps among them, belong to no cluster. */
    int count; /* Each cluster is the next CLUSTER_SPHERES spheres ... */
    Float4 bounds[PATHTRACE_MAX_SPHERES / CLUSTER_SPHERES]; /* ... all inside this one. */
} SphereClusters;

/* Reorders the spheres, all but the lamps, with their materials. */
SphereClusters cluster_spheres(PathScene *scene);
