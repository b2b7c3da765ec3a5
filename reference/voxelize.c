/* Schwarz and Seidel's conditions (2010) are eleven half-spaces that a cell must reach into. Each
 * is linear in the cell's place, so a division tells where it ends in a row. */
#include "reference/voxelize.h"

#include <math.h>

enum { WORD_BITS = 32, HALF_SPACES = 11 };

/* Cell p reaches into it if depth + slope . p >= 0. */
typedef struct {
    int64_t depth;
    int64_t slope[3];
} HalfSpace;

/* Cells on one axis, both ends included. */
typedef struct {
    int64_t low, high;
} Range;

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

/* The points p with normal . (p - origin) >= 0, which a cell reaches by its farthest corner. */
static HalfSpace half_space(const int64_t normal[3], const int64_t origin[3])
{
    HalfSpace space = {0};
    for (int axis = 0; axis < 3; axis++) {
        space.depth += normal[axis] * ((normal[axis] > 0 ? VOXEL_STEPS : 0) - origin[axis]);
        space.slope[axis] = normal[axis] * VOXEL_STEPS;
    }
    return space;
}

/* The three for the view along x come first. */
static void find_half_spaces(int64_t corners[3][3], HalfSpace spaces[HALF_SPACES])
{
    int64_t edges[3][3];
    for (int i = 0; i < 3; i++)
        for (int axis = 0; axis < 3; axis++)
            edges[i][axis] = corners[(i + 1) % 3][axis] - corners[i][axis];

    int64_t up[3];
    int64_t down[3];
    for (int w = 0; w < 3; w++) {
        int a = (w + 1) % 3;
        int b = (w + 2) % 3;
        up[w] = edges[0][a] * edges[1][b] - edges[0][b] * edges[1][a];
        down[w] = -up[w];

        int inward = up[w] < 0 ? -1 : 1;
        for (int i = 0; i < 3; i++) {
            int64_t normal[3] = {0};
            normal[a] = -inward * edges[i][b];
            normal[b] = inward * edges[i][a];
            spaces[3 * w + i] = half_space(normal, corners[i]);
        }
    }
    spaces[HALF_SPACES - 2] = half_space(up, corners[0]);
    spaces[HALF_SPACES - 1] = half_space(down, corners[0]);
}

/* Keeps the cells p with depth + slope * p >= 0. Returns whether any is left. */
static bool narrow(Range *range, int64_t depth, int64_t slope)
{
    int64_t at_low = depth + slope * range->low;
    int64_t at_high = depth + slope * range->high;
    if (at_low < 0 && at_high < 0)
        return false;
    if (at_low < 0)
        range->low = range->high - at_high / slope;
    else if (at_high < 0)
        range->high = range->low - at_low / slope;
    return true;
}

static void mark_row(const VoxelGrid *grid, const HalfSpace *spaces, Range xs, int y, int z,
                     uint32_t *words)
{
    for (const HalfSpace *s = spaces + 3; s < spaces + HALF_SPACES; s++)
        if (!narrow(&xs, s->depth + s->slope[1] * y + s->slope[2] * z, s->slope[0]))
            return;

    size_t last = first_bit(grid, (int)xs.high, y, z);
    for (size_t bit = first_bit(grid, (int)xs.low, y, z); bit <= last;) {
        size_t word = bit / WORD_BITS;
        uint32_t cells = 0;
        for (; bit <= last && bit / WORD_BITS == word; bit += grid->cell_bits)
            cells |= 1U << bit % WORD_BITS;
#pragma omp atomic
        words[word] |= cells;
    }
}

static void mark_layer(const VoxelGrid *grid, const HalfSpace *spaces, Range xs, Range ys, int z,
                       uint32_t *words)
{
    for (const HalfSpace *s = spaces; s < spaces + 3; s++)
        if (!narrow(&ys, s->depth + s->slope[2] * z, s->slope[1]))
            return;
    for (int y = (int)ys.low; y <= ys.high; y++)
        mark_row(grid, spaces, xs, y, z, words);
}

static void mark_triangle(const VoxelGrid *grid, const float *positions, const uint32_t *vertices,
                          uint32_t *words)
{
    int64_t corners[3][3];
    Range box[3];
    for (int axis = 0; axis < 3; axis++) {
        int low = grid->size[axis];
        int high = -1;
        for (int i = 0; i < 3; i++) {
            corners[i][axis] = voxel_snap(grid, axis, positions[3 * (size_t)vertices[i] + axis]);
            int cell = voxel_cell(corners[i][axis]);
            low = cell < low ? cell : low;
            high = cell > high ? cell : high;
        }
        box[axis].low = low < 0 ? 0 : low;
        box[axis].high = high < grid->size[axis] ? high : grid->size[axis] - 1;
        if (box[axis].low > box[axis].high)
            return;
    }
    HalfSpace spaces[HALF_SPACES];
    find_half_spaces(corners, spaces);
    for (int z = (int)box[2].low; z <= box[2].high; z++)
        mark_layer(grid, spaces, box[0], box[1], z, words);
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
