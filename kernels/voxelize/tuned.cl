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

/* The x from 0 to `last` nearest to where value + slope * x is zero. A slope of zero counts as a
 * tiny positive one. The error is far below half a cell, so one exact test there settles the end
 * of a span, however the device rounds. */
INLINE int near_crossing(float value, float slope, int last)
{
    float crossing = value * (-1.0f / (slope + 0x1p-20f));
    return (int)(clamp(crossing, 0.0f, (float)last) + 0.5f);
}

INLINE int2 cut_span(int2 span, int x, bool rising, bool outside)
{
    return rising ? (int2)(max(span.x, x + outside), span.y)
                  : (int2)(span.x, min(span.y, x - outside));
}

/* These two keep the part of a span where value + slope * x >= 0. */
INLINE int2 cut_by_edge(int2 span, int value, int slope, int last)
{
    int x = near_crossing(value, slope, last);
    return cut_span(span, x, slope >= 0, value + slope * x < 0);
}

INLINE int2 cut_by_plane(int2 span, long value, long slope, int last)
{
    int x = near_crossing(value, slope, last);
    return cut_span(span, x, slope >= 0, value + slope * x < 0);
}

INLINE int2 cut_by_views(int2 span, const Edge *e, int y, int z, int last)
{
    span = cut_by_edge(span, e->c.x + e->b.x * y, e->a.x, last);
    return cut_by_edge(span, e->c.z + e->a.z * z, e->b.z, last);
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
    int last = t->last.x;
    long height = t->ny * y + t->nz * z;
    int2 span = (int2)(0, last);
    span = cut_by_plane(span, t->front + height, t->nx, last);
    span = cut_by_plane(span, t->back - height, -t->nx, last);
    span = cut_by_views(span, &t->e0, y, z, last);
    span = cut_by_views(span, &t->e1, y, z, last);
    span = cut_by_views(span, &t->e2, y, z, last);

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
