/* The direct method: a work-item for each triangle of a mesh tests every cell of its box. */

/* An edge, seen along z, x and y in lanes x, y and z. Cell p reaches its inner side in all three
 * views if a * p + b * p.yzx + c >= 0. */
typedef struct {
    int4 a, b, c;
} Edge;

/* These take cells relative to the first of the triangle's box. */
typedef struct {
    Edge e0, e1, e2;
    long nx, ny, nz;
    long front, back; /* Cell p meets the plane if -front <= n . p <= back. */
} Tests;

kernel void clear_grid(global uint *grid, uint words)
{
    clear_four_words(grid, words);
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

INLINE void set_up_tests(const Triangle *t, Tests *tests)
{
    int4 d0 = t->v1 - t->v0;
    int4 d1 = t->v2 - t->v1;
    tests->nx = (long)d0.y * d1.z - (long)d0.z * d1.y;
    tests->ny = (long)d0.z * d1.x - (long)d0.x * d1.z;
    tests->nz = (long)d0.x * d1.y - (long)d0.y * d1.x;

    int4 origin = t->v0 - (t->low << STEP_BITS);
    long height = tests->nx * origin.x + tests->ny * origin.y + tests->nz * origin.z;
    long rise = max(tests->nx, 0L) + max(tests->ny, 0L) + max(tests->nz, 0L);
    tests->front = (-height >> STEP_BITS) + rise;
    tests->back = (height >> STEP_BITS) + rise - (tests->nx + tests->ny + tests->nz);

    int4 inward = (int4)(tests->nz < 0 ? -1 : 1, tests->nx < 0 ? -1 : 1, tests->ny < 0 ? -1 : 1, 0);
    set_up_edge(t->v0, t->v1, t->low, inward, &tests->e0);
    set_up_edge(t->v1, t->v2, t->low, inward, &tests->e1);
    set_up_edge(t->v2, t->v0, t->low, inward, &tests->e2);
}

INLINE bool inside_edge(const Edge *e, int x, int y, int z)
{
    return e->c.x + e->a.x * x + e->b.x * y >= 0 && e->c.y + e->a.y * y + e->b.y * z >= 0 &&
           e->c.z + e->a.z * z + e->b.z * x >= 0;
}

INLINE bool meets_cell(const Tests *t, int x, int y, int z)
{
    long height = t->nx * x + t->ny * y + t->nz * z;
    return height >= -t->front && height <= t->back && inside_edge(&t->e0, x, y, z) &&
           inside_edge(&t->e1, x, y, z) && inside_edge(&t->e2, x, y, z);
}

/* Apart from its kernel for the reason that lanes.cl gives. */
void mark_box(SLAB_PARAMETERS, uint vertex_base, uint triangle_base, uint triangle_count, uint item)
{
    Slab slab;
    set_up_slab(SLAB_ARGUMENTS, &slab);
    Triangle t;
    if (item >= triangle_count || !load_triangle(&slab, vertex_base, triangle_base + item, &t))
        return;
    Tests tests;
    set_up_tests(&t, &tests);

    int4 last = t.high - t.low;
    for (int z = 0; z <= last.z; z++) {
        for (int y = 0; y <= last.y; y++) {
            global uint *row = grid + ROW_START(&slab, t.low.y + y, t.low.z + z);
            for (int x = 0; x <= last.x; x++) {
                /* Atomic for bytes too: plain stores to one cell would race. */
                uint bit = (t.low.x + x) << cell_shift;
                if (meets_cell(&tests, x, y, z))
                    atomic_or(row + bit / 32, 1U << bit % 32);
            }
        }
    }
}

kernel void mark_boxes(SLAB_PARAMETERS, uint vertex_base, uint triangle_base, uint triangle_count)
{
    mark_box(SLAB_ARGUMENTS, vertex_base, triangle_base, triangle_count, get_global_id(0));
}
