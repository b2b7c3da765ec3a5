/* Seeded scenes of triangle meshes, each hard on a voxelizer in its own way. */
#pragma once

#include "inputs/mesh.h"

typedef enum {
    SCENE_DENSE,    /* One knotted, bumpy tube. */
    SCENE_ASSEMBLY, /* Small rings of different sizes, a mesh each. */
    SCENE_MIXED,    /* A mesh of tiny triangles with a few huge ones among them. */
    /* Points, segments and slivers; triangles on the cells' faces, edges and corners; and triangles
     * partly or wholly outside the box, by up to SCENE_OVERHANG. A mesh for each kind. */
    SCENE_AWKWARD,
} SceneKind;

enum { SCENE_OVERHANG = 200 };

extern const char *const scene_kind_names[];

/* Meshes with about `triangles` in all, for a box of unit cells from the origin to `size`. */
GPtrArray *mesh_scene_generate(SceneKind kind, const int size[3], int triangles, uint64_t seed);
