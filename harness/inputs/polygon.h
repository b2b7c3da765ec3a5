/* Triangulation by cutting off ears. assimp's loses triangles of a face that is not flat. */
#pragma once

#include "inputs/mesh.h"

/* Like mesh_add_face(), for a face that may be concave, whose area a fan would not keep to. Even a
 * twisted or degenerate one gets `count` - 2 triangles. Its time grows with the square of `count`.
 */
void mesh_add_polygon(Mesh *mesh, const uint32_t *vertices, uint32_t count);
