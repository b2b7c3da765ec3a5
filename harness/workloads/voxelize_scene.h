/* The input of the voxelize workload: a grid, and meshes packed in two shared arrays. */
#pragma once

#include "base/blob.h"
#include "inputs/image.h"
#include "inputs/mesh.h"
#include "reference/voxelize.h"

typedef struct {
    uint32_t vertex_base; /* Its triangles' indices count from here. */
    uint32_t triangle_base;
    uint32_t triangle_count;
    int first_layer, last_layer; /* Its bounds, which may lie outside the grid. */
} PackedMesh;

typedef struct {
    VoxelGrid grid;
    Blob *positions; /* Three floats for each vertex. */
    Blob *triangles; /* Three indices for each triangle. */
    GArray *meshes;  /* PackedMesh */
    size_t triangle_count;
} VoxelScene;

/* Packs meshes whose coordinates are in cells. */
VoxelScene *voxel_scene_new(const int size[3], int cell_bits, const GPtrArray *meshes);
/* Packs a mesh of any size and place, centred and scaled to fit the grid. */
VoxelScene *voxel_scene_fit(const int size[3], int cell_bits, const Mesh *mesh);
void voxel_scene_free(VoxelScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VoxelScene, voxel_scene_free)

/* Marks every mesh in a zeroed grid, by the reference. */
void voxel_scene_mark(const VoxelScene *scene, uint32_t *words);

/* The grid seen along z, shaded by the depth and slope of the nearest marked cells. */
Picture *voxel_grid_draw(const VoxelGrid *grid, const uint32_t *words);
