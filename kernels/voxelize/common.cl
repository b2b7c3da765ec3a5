/* What every voxelize kernel shares. Vertices are snapped to 1/256 of a cell, and Schwarz and
 * Seidel's overlap test then runs exactly, in integers. The host keeps all vertices and cells in a
 * cube 2560 cells wide, so edge tests fit 32 bits and plane tests 64. */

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

/* Only inlining lets a compiler keep a triangle in registers. */
#define INLINE __attribute__((always_inline))

/* An edge, seen along z, x and y in lanes x, y and z. Cell p reaches its inner side in all three
 * views if a * p + b * p.yzx + c >= 0. */
typedef struct {
    int4 a, b, c;
} Edge;

/* Its tests take cells relative to `low`. */
typedef struct {
    int4 v0, v1, v2; /* Snapped. */
    int4 low;        /* The first cell of its box, clipped to the slab. */
    int4 last;       /* The last one, relative to `low`. */
    Edge e0, e1, e2;
    long nx, ny, nz;
    long front, back; /* Cell p meets the plane if -front <= n . p <= back. */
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

/* Sets the vertices and the box. Returns whether the box has any cell. */
INLINE bool load_triangle(const Slab *slab, uint vertex_base, uint index, Triangle *t)
{
    global const uint *corners = slab->triangles + 3 * (size_t)index;
    t->v0 = snap(slab, vertex_base + corners[0]);
    t->v1 = snap(slab, vertex_base + corners[1]);
    t->v2 = snap(slab, vertex_base + corners[2]);
    t->low = max(min(min(t->v0, t->v1), t->v2) >> STEP_BITS, slab->low);
    t->last = min(max(max(t->v0, t->v1), t->v2) >> STEP_BITS, slab->high) - t->low;
    return (t->last.x | t->last.y | t->last.z) >= 0;
}

INLINE void set_up_edge(int4 from, int4 to, int4 low, int4 inward, Edge *edge)
{
    int4 a = -inward * (to - from).yzxw;
    int4 b = inward * (to - from);
    /* Whole cells and steps are summed apart, as the sum in steps would need 40 bits. */
    int4 cells = (from >> STEP_BITS) - low;
    int4 steps = from & STEP_MASK;
    edge->a = a;
    edge->b = b;
    edge->c = (-(a * steps + b * steps.yzxw) >> STEP_BITS) - (a * cells + b * cells.yzxw) +
              max(a, (int4)0) + max(b, (int4)0);
}

/* Sets the tests of a loaded triangle. Without area, its plane test always passes and its edges
 * face both ways, which is the exact test for a segment or a point. */
INLINE void set_up_tests(Triangle *t)
{
    int4 d0 = t->v1 - t->v0;
    int4 d1 = t->v2 - t->v1;
    t->nx = (long)d0.y * d1.z - (long)d0.z * d1.y;
    t->ny = (long)d0.z * d1.x - (long)d0.x * d1.z;
    t->nz = (long)d0.x * d1.y - (long)d0.y * d1.x;

    int4 origin = t->v0 - (t->low << STEP_BITS);
    long height = t->nx * origin.x + t->ny * origin.y + t->nz * origin.z;
    long rise = max(t->nx, 0L) + max(t->ny, 0L) + max(t->nz, 0L);
    t->front = (-height >> STEP_BITS) + rise;
    t->back = (height >> STEP_BITS) + rise - (t->nx + t->ny + t->nz);

    int4 inward = (int4)(t->nz < 0 ? -1 : 1, t->nx < 0 ? -1 : 1, t->ny < 0 ? -1 : 1, 0);
    set_up_edge(t->v0, t->v1, t->low, inward, &t->e0);
    set_up_edge(t->v1, t->v2, t->low, inward, &t->e1);
    set_up_edge(t->v2, t->v0, t->low, inward, &t->e2);
}

/* Row (y, z) of a triangle's box. */
INLINE global uint *find_row(const Slab *slab, const Triangle *t, int y, int z)
{
    return slab->grid + (t->low.z + z - slab->grid_layer) * slab->layer_words +
           (t->low.y + y) * slab->row_words;
}

INLINE void clear_four_words(global uint *grid, uint words)
{
    uint item = get_global_id(0);
    if (item < words / 4)
        ((global uint4 *)grid)[item] = 0;
    else if (item == words / 4)
        for (uint i = 4 * item; i < words; i++)
            grid[i] = 0;
}
