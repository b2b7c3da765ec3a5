/* A picture of the points of a surface. */
#pragma once

#include "inputs/image.h"
#include "inputs/mesh.h"

/* Seen from above and aside, framed to fit `mesh`, and lit. Each point is three floats of any
 * value, `stride` floats after the one before. */
Picture *picture_of_points(const float *points, size_t count, size_t stride, const Mesh *mesh);
