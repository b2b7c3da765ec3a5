/* The direct method: a work-item for each triangle of a mesh tests every cell of its box. */

kernel void clear_grid(global uint *grid, uint words)
{
    clear_four_words(grid, words);
}

INLINE bool inside_edge(const Edge *e, int x, int y, int z)
{
    return e->c.x + e->a.x * x + e->b.x * y >= 0 && e->c.y + e->a.y * y + e->b.y * z >= 0 &&
           e->c.z + e->a.z * z + e->b.z * x >= 0;
}

INLINE bool meets_cell(const Triangle *t, int x, int y, int z)
{
    long height = t->nx * x + t->ny * y + t->nz * z;
    return height >= -t->front && height <= t->back && inside_edge(&t->e0, x, y, z) &&
           inside_edge(&t->e1, x, y, z) && inside_edge(&t->e2, x, y, z);
}

kernel void mark_boxes(SLAB_PARAMETERS, uint vertex_base, uint triangle_base, uint triangle_count)
{
    Slab slab;
    set_up_slab(SLAB_ARGUMENTS, &slab);
    uint item = get_global_id(0);
    Triangle t;
    if (item >= triangle_count || !load_triangle(&slab, vertex_base, triangle_base + item, &t))
        return;
    set_up_tests(&t);

    for (int z = 0; z <= t.last.z; z++) {
        for (int y = 0; y <= t.last.y; y++) {
            for (int x = 0; x <= t.last.x; x++) {
                /* Atomic for bytes too: plain stores to one cell would race. */
                uint bit = (t.low.x + x) << cell_shift;
                if (meets_cell(&t, x, y, z))
                    atomic_or(find_row(&slab, &t, y, z) + bit / 32, 1U << bit % 32);
            }
        }
    }
}
