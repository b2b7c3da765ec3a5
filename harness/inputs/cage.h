/* A generated cage for subdivision. */
#pragma once

#include "inputs/mesh.h"

/* A seeded, bumpy torus of about `faces` faces, at least 32. Most are quads; it also has holes,
 * triangles, pentagons, hexagons, and creases of whole and fractional sharpness. */
Mesh *cage_generate(int faces, uint64_t seed);
