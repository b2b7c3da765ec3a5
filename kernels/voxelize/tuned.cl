/* What the tuned kernels share: batches of meshes, and finding a row's cells without visiting
 * them. Every test is linear in x, so the cells that a triangle marks in a row are one span. */

/* A batch numbers its meshes' triangles in one run. A last row holds their count in `first`. */
typedef struct {
    uint first;
    uint vertex_base, triangle_base;
} BatchMesh;

#define BATCH_PARAMETERS SLAB_PARAMETERS, global const BatchMesh *batch, uint meshes

/* Like load_triangle(), for triangle `item` of a batch. */
INLINE bool load_from_batch(const Slab *slab, global const BatchMesh *batch, uint meshes, uint item,
                            Triangle *t)
{
    for (; meshes > 1; meshes -= meshes / 2)
        batch += batch[meshes / 2].first <= item ? meshes / 2 : 0;
    return load_triangle(slab, batch->vertex_base, batch->triangle_base + item - batch->first, t);
}

/* The first and last x of row (y, z) that pass the eight tests which depend on x: six for the edges
 * and two for the plane, each of the form value + slope * x >= 0. */
INLINE int2 find_span(const Triangle *t, int y, int z)
{
    int8 value = (int8)(t->e0.c.xz, t->e1.c.xz, t->e2.c.xz, 0, 0) +
                 (int8)(t->e0.b.x, t->e0.a.z, t->e1.b.x, t->e1.a.z, t->e2.b.x, t->e2.a.z, 0, 0) *
                     (int8)(y, z, y, z, y, z, 0, 0);
    int8 slope = (int8)(t->e0.a.x, t->e0.b.z, t->e1.a.x, t->e1.b.z, t->e2.a.x, t->e2.b.z, 0, 0);
    long height = t->ny * y + t->nz * z;
    long front = t->front + height;
    long back = t->back - height;

    /* Floats find where each test changes sign, a slope of zero counting as a tiny positive one. */
    float8 rough_value = convert_float8(value);
    float8 rough_slope = convert_float8(slope);
    rough_value.s67 = (float2)((float)front, (float)back);
    rough_slope.s67 = (float2)((float)t->nx, (float)-t->nx);
    float8 crossing = rough_value * (-1.0f / (rough_slope + 0x1p-20f));
    int8 x = convert_int8(clamp(crossing, (float8)0.0f, (float8)(float)t->last.x) + 0.5f);

    /* Their error is far below half a cell, so an exact test at the nearest x settles each end,
     * however the device rounds. `fails` is -1 or 0. */
    int8 fails = value + slope * x < 0;
    fails.s67 = (int2)(-(front + t->nx * x.s6 < 0), -(back - t->nx * x.s7 < 0));
    int8 rising = rough_slope >= 0.0f;
    int8 first = (x - fails) & rising;
    int8 last = select(x + fails, (int8)t->last.x, rising);
    int4 firsts = max(first.lo, first.hi);
    int4 lasts = min(last.lo, last.hi);
    return (int2)(max(max(firsts.x, firsts.y), max(firsts.z, firsts.w)),
                  min(min(lasts.x, lasts.y), min(lasts.z, lasts.w)));
}

/* Negative where row (y, z) misses the triangle seen along x. For scalars or vectors. */
#define EDGE_ALONG_X(e, row_y, row_z) ((e).c.y + (e).a.y * (row_y) + (e).b.y * (row_z))
#define SEEN_ALONG_X(t, row_y, row_z) \
    (EDGE_ALONG_X((t)->e0, row_y, row_z) | EDGE_ALONG_X((t)->e1, row_y, row_z) | \
     EDGE_ALONG_X((t)->e2, row_y, row_z))

/* Marks the triangle's cells in row (y, z) of its box, a word at a time. `shared` says whether
 * other work-items may be marking the row too. */
INLINE void mark_row(const Slab *slab, const Triangle *t, int y, int z, bool shared)
{
    if (SEEN_ALONG_X(t, y, z) < 0)
        return;
    int2 span = find_span(t, y, z);
    global uint *row = find_row(slab, t, y, z);
    uint every_cell = slab->cell_shift ? 0x01010101U : 0xffffffffU;
    int last_bit = (t->low.x + span.y) << slab->cell_shift;
    for (int bit = (t->low.x + span.x) << slab->cell_shift; bit <= last_bit; bit = (bit | 31) + 1) {
        int top = min(last_bit, bit | 31) & 31;
        uint cells = (every_cell << (bit & 31)) & (0xffffffffU >> (31 - top));
        if (shared)
            atomic_or(row + (bit >> 5), cells);
        else
            row[bit >> 5] |= cells;
    }
}
