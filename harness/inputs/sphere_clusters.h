/* Groups a path tracer's spheres so that a ray can pass over a whole cluster with one test. */
#pragma once

#include "reference/pathtrace.h"

/* Reorders the spheres, all but the lamps, with their materials. */
SphereClusters cluster_spheres(PathScene *scene);
