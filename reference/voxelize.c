/* Schwarz and Seidel's conditions (2010) are eleven half-spaces that a cell must reach into. They
 * hold for a box of any size, so a triangle's bounds are halved until single cells remain. */
#include "reference/voxelize.h"

#include <math.h>

enum { WORD_BITS = 32, HALF_SPACES = 11 };

/* The points p with normal . (p - origin) >= 0. */
typedef struct {
    int64_t normal[3];
    const int64_t *origin;
} HalfSpace;

/* Cells, both ends included. */
typedef struct {
    int low[3], high[3];
} Box;

size_t voxel_row_words(const VoxelGrid *grid)
{
    return ((size_t)grid->size[0] * grid->cell_bits + WORD_BITS - 1) / WORD_BITS;
}

size_t voxel_layer_words(const VoxelGrid *grid)
{
    return voxel_row_words(grid) * grid->size[1];
}

size_t voxel_grid_words(const VoxelGrid *grid)
{
    return voxel_layer_words(grid) * grid->size[2];
}

static size_t first_bit(const VoxelGrid *grid, int x, int y, int z)
{
    size_t row = (size_t)z * grid->size[1] + y;
    return row * voxel_row_words(grid) * WORD_BITS + (size_t)x * grid->cell_bits;
}

unsigned voxel_get(const VoxelGrid *grid, const uint32_t *words, int x, int y, int z)
{
    size_t bit = first_bit(grid, x, y, z);
    return (words[bit / WORD_BITS] >> bit % WORD_BITS) & ((1U << grid->cell_bits) - 1);
}

int32_t voxel_snap(const VoxelGrid *grid, int axis, float coordinate)
{
    float from_corner = coordinate - grid->corner[axis];
    return (int32_t)lrintf(from_corner * grid->steps_per_unit);
}

int voxel_cell(int64_t steps)
{
    return (int)floor((double)steps / VOXEL_STEPS);
}

static void find_half_spaces(int64_t corners[3][3], HalfSpace spaces[HALF_SPACES])
{
    int64_t edges[3][3];
    for (int i = 0; i < 3; i++)
        for (int axis = 0; axis < 3; axis++)
            edges[i][axis] = corners[(i + 1) % 3][axis] - corners[i][axis];

    spaces[0].origin = spaces[1].origin = corners[0];
    for (int w = 0; w < 3; w++) {
        int a = (w + 1) % 3;
        int b = (w + 2) % 3;
        int64_t normal = edges[0][a] * edges[1][b] - edges[0][b] * edges[1][a];
        spaces[0].normal[w] = normal;
        spaces[1].normal[w] = -normal;

        int inward = normal < 0 ? -1 : 1;
        for (int i = 0; i < 3; i++) {
            HalfSpace *side = &spaces[2 + 3 * w + i];
            side->origin = corners[i];
            side->normal[a] = -inward * edges[i][b];
            side->normal[b] = inward * edges[i][a];
            side->normal[w] = 0;
        }
    }
}

static bool box_reaches(const Box *box, const HalfSpace *space)
{
    int64_t depth = 0;
    for (int axis = 0; axis < 3; axis++) {
        int64_t farthest = space->normal[axis] > 0 ? box->high[axis] + 1 : box->low[axis];
        depth += space->normal[axis] * (farthest * VOXEL_STEPS - space->origin[axis]);
    }
    return depth >= 0;
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves the box, so the depth is at most 34.
static void mark_box(const VoxelGrid *grid, const HalfSpace *spaces, Box box, uint32_t *words)
{
    for (int i = 0; i < HALF_SPACES; i++)
        if (!box_reaches(&box, &spaces[i]))
            return;

    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (box.high[axis] - box.low[axis] > box.high[longest] - box.low[longest])
            longest = axis;
    if (box.low[longest] == box.high[longest]) {
        size_t bit = first_bit(grid, box.low[0], box.low[1], box.low[2]);
#pragma omp atomic
        words[bit / WORD_BITS] |= 1U << bit % WORD_BITS;
        return;
    }

    Box upper = box;
    box.high[longest] = (box.low[longest] + box.high[longest]) / 2;
    upper.low[longest] = box.high[longest] + 1;
    mark_box(grid, spaces, box, words);
    mark_box(grid, spaces, upper, words);
}

static void mark_triangle(const VoxelGrid *grid, const float *positions, const uint32_t *vertices,
                          uint32_t *words)
{
    int64_t corners[3][3];
    Box box;
    for (int axis = 0; axis < 3; axis++) {
        int low = grid->size[axis];
        int high = -1;
        for (int i = 0; i < 3; i++) {
            corners[i][axis] = voxel_snap(grid, axis, positions[3 * (size_t)vertices[i] + axis]);
            int cell = voxel_cell(corners[i][axis]);
            low = cell < low ? cell : low;
            high = cell > high ? cell : high;
        }
        box.low[axis] = low < 0 ? 0 : low;
        box.high[axis] = high < grid->size[axis] ? high : grid->size[axis] - 1;
        if (box.low[axis] > box.high[axis])
            return;
    }
    HalfSpace spaces[HALF_SPACES];
    find_half_spaces(corners, spaces);
    mark_box(grid, spaces, box, words);
}

void voxelize_reference(const VoxelGrid *grid, const float *positions, const uint32_t *triangles,
                        size_t triangle_count, uint32_t *words)
{
    /* Runs of neighbours keep threads off each other's words; a mesh may also be a few huge
     * triangles, which go one at a time. */
    size_t run = 1 + triangle_count / 256;
#pragma omp parallel for schedule(dynamic, run) if (triangle_count > 1)
    for (size_t i = 0; i < triangle_count; i++)
        mark_triangle(grid, positions, &triangles[3 * i], words);
}
