/* What every voxelize kernel shares. Vertices are snapped to 1/256 of a cell, and Schwarz and
 * Seidel's overlap test then runs exactly, in integers. The host keeps all vertices and cells in a
 * cube 2560 cells wide, so edge tests fit 32 bits and plane tests 64. For a triangle without area,
 * the plane test always passes and the edges face both ways, which is the exact test for a segment
 * or a point. Needs lanes.cl. */

#define STEP_BITS 8
#define STEP_MASK 255

/* The meshes, and the layers of the grid that one queue owns. */
typedef struct {
    global const float *positions;
    global const uint *triangles;
    global uint *grid;
    float4 frame;   /* The whole grid's corner, then steps per unit of length. */
    int4 low, high; /* The first and last cell to mark. */
    int grid_layer; /* The layer at the start of `grid`. */
    int cell_shift; /* A cell has 1 << cell_shift bits. */
    int row_words, layer_words;
} Slab;

/* `extent` is the width, the height, the first layer and the number of layers. */
#define SLAB_PARAMETERS \
    global const float *positions, global const uint *triangles, global uint *grid, float4 frame, \
        int4 extent, int cell_shift
#define SLAB_ARGUMENTS positions, triangles, grid, frame, extent, cell_shift

typedef struct {
    int4 v0, v1, v2; /* Snapped. */
    int4 low, high;  /* The first and last cell of its box, clipped to the slab. */
} Triangle;

INLINE void set_up_slab(SLAB_PARAMETERS, Slab *slab)
{
    slab->positions = positions;
    slab->triangles = triangles;
    slab->grid = grid;
    slab->frame = frame;
    slab->low = (int4)(0, 0, extent.z, 0);
    slab->high = (int4)(extent.x - 1, extent.y - 1, extent.z + extent.w - 1, 0);
    slab->grid_layer = extent.z;
    slab->cell_shift = cell_shift;
    slab->row_words = ((extent.x << cell_shift) + 31) / 32;
    slab->layer_words = slab->row_words * extent.y;
}

INLINE int4 snap(const Slab *slab, uint vertex)
{
    global const float *p = slab->positions + 3 * (size_t)vertex;
    float4 from_corner = (float4)(p[0], p[1], p[2], slab->frame.w) - slab->frame;
    return convert_int4(rint(from_corner * slab->frame.w));
}

/* Returns whether the triangle's box has any cell. */
INLINE bool load_triangle(const Slab *slab, uint vertex_base, uint index, Triangle *t)
{
    global const uint *corners = slab->triangles + 3 * (size_t)index;
    t->v0 = snap(slab, vertex_base + corners[0]);
    t->v1 = snap(slab, vertex_base + corners[1]);
    t->v2 = snap(slab, vertex_base + corners[2]);
    t->low = max(min(min(t->v0, t->v1), t->v2) >> STEP_BITS, slab->low);
    t->high = min(max(max(t->v0, t->v1), t->v2) >> STEP_BITS, slab->high);
    int4 last = t->high - t->low;
    return (last.x | last.y | last.z) >= 0;
}

/* The index of the first word of row (y, z). For scalars or vectors. */
#define ROW_START(slab, y, z) \
    (((z) - (slab)->grid_layer) * (slab)->layer_words + (y) * (slab)->row_words)

INLINE void clear_four_words(global uint *grid, uint words)
{
    uint item = get_global_id(0);
    if (item < words / 4)
        ((global uint4 *)grid)[item] = 0;
    else if (item == words / 4)
        for (uint i = 4 * item; i < words; i++)
            grid[i] = 0;
}
