/* Conservative surface voxelization, exactly, in integers.
 *
 * Vertices are snapped to 1/256 of a cell. A cell is marked if its closed box meets the snapped
 * triangle, unless on some axis the whole triangle lies at or beyond the cell's upper face. A
 * triangle with no area marks what its segment or point meets. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    VOXEL_STEPS = 256, /* Snapped positions in one cell. */
    /* Together these keep the kernels' edge tests within 32 bits and plane tests within 64. */
    VOXEL_MAX_SIDE = 2048,
    VOXEL_MARGIN = 256, /* How many cells outside the grid a vertex may lie. */
};

/* Cells are stored x first, then y, then z. Each row is padded with zeros to whole 32-bit words,
 * which fill from the lowest bit. A marked cell is 1. */
typedef struct {
    int size[3];
    int cell_bits; /* 1 or 8. */
    float corner[3];
    float steps_per_unit; /* VOXEL_STEPS over the side of a cell. */
} VoxelGrid;

size_t voxel_row_words(const VoxelGrid *grid);
size_t voxel_layer_words(const VoxelGrid *grid);
size_t voxel_grid_words(const VoxelGrid *grid);
/* The contents of one cell. */
unsigned voxel_get(const VoxelGrid *grid, const uint32_t *words, int x, int y, int z);

/* A coordinate in steps from the grid's corner. It takes one float subtraction and one product,
 * which cannot fuse and which OpenCL requires to be correctly rounded, so devices must agree. */
int32_t voxel_snap(const VoxelGrid *grid, int axis, float coordinate);
/* The cell that holds a snapped coordinate. */
int voxel_cell(int64_t steps);

/* Marks one mesh's cells in `words`. */
void voxelize_reference(const VoxelGrid *grid, const float *positions, const uint32_t *triangles,
                        size_t triangle_count, uint32_t *words);
