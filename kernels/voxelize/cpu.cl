/* Tuned for CPUs. A first launch notes each triangle's layers. Then each work-item takes a slice of
 * layers for its own: it clears them and marks them while they are in its cache, with no atomics.
 */

#define SCANNED_AT_ONCE 16
#define LIST_SIZE 48

/* Each triangle's first layer in the low half of a word, and one past its last in the high half.
 * The list is padded with empty ranges to a multiple of SCANNED_AT_ONCE. */
kernel void find_layers(BATCH_PARAMETERS, global int *layers)
{
    Slab slab;
    set_up_slab(SLAB_ARGUMENTS, &slab);
    uint item = get_global_id(0);
    uint count = batch[meshes].first;
    Triangle t;
    if (item < count && load_from_batch(&slab, batch, meshes, item, &t))
        layers[item] = t.low.z | (t.low.z + t.last.z + 1) << 16;
    else if (item / SCANNED_AT_ONCE * SCANNED_AT_ONCE < count)
        layers[item] = 0;
}

/* Unlike any() and all() on some drivers, this does not branch. */
INLINE int or_lanes(int16 lanes)
{
    int8 eight = lanes.lo | lanes.hi;
    int4 four = eight.lo | eight.hi;
    int2 two = four.lo | four.hi;
    return two.x | two.y;
}

/* Whether the plane tests fit 32 bits all over the box, which also means that it is small. */
INLINE bool suits_blocks(const Triangle *t)
{
    ulong reach = abs(t->nx) * (t->last.x + 1) + abs(t->ny) * t->last.y + abs(t->nz) * t->last.z;
    return t->last.x < 64 && reach + abs(t->front) + abs(t->back) <= INT_MAX;
}

/* Marks the sixteen rows from (y0, z0) to (y0 + 3, z0 + 3), a row in each lane. Lanes past the end
 * of the box repeat its last row. */
INLINE void mark_block(const Slab *slab, const Triangle *t, int y0, int z0)
{
    int16 y = min(y0 + (int16)(0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3), (int16)t->last.y);
    int16 z = min(z0 + (int16)(0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3), (int16)t->last.z);
    int16 seen = SEEN_ALONG_X(t, y, z) >= 0;
    if (!or_lanes(seen))
        return;
    int16 height = (int)t->ny * y + (int)t->nz * z;
    int16 front = (int)t->front + height;
    int16 back = (int)t->back - height;
    int16 xy0 = t->e0.c.x + t->e0.b.x * y, zx0 = t->e0.c.z + t->e0.a.z * z;
    int16 xy1 = t->e1.c.x + t->e1.b.x * y, zx1 = t->e1.c.z + t->e1.a.z * z;
    int16 xy2 = t->e2.c.x + t->e2.b.x * y, zx2 = t->e2.c.z + t->e2.a.z * z;
    int offsets[16];
    vstore16(y * slab->row_words + z * slab->layer_words, 0, offsets);

    int bit = t->low.x << slab->cell_shift;
    int last_bit = (t->low.x + t->last.x) << slab->cell_shift;
    for (global uint *word = find_row(slab, t, 0, 0) + (bit >> 5); bit <= last_bit; word++) {
        int16 cells = 0;
        for (int stop = min(last_bit, bit | 31); bit <= stop; bit += 1 << slab->cell_shift) {
            cells |= ~((front | back | xy0 | xy1 | xy2 | zx0 | zx1 | zx2) >> 31) & (1 << bit);
            front += (int)t->nx, back -= (int)t->nx;
            xy0 += t->e0.a.x, xy1 += t->e1.a.x, xy2 += t->e2.a.x;
            zx0 += t->e0.b.z, zx1 += t->e1.b.z, zx2 += t->e2.b.z;
        }
        int marks[16];
        vstore16(cells & seen, 0, marks);
#pragma unroll
        for (int i = 0; i < 16; i++)
            word[offsets[i]] |= marks[i];
    }
}

INLINE void mark_triangle(const Slab *slab, Triangle *t)
{
    set_up_tests(t);
    if (suits_blocks(t)) {
        for (int z = 0; z <= t->last.z; z += 4)
            for (int y = 0; y <= t->last.y; y += 4)
                mark_block(slab, t, y, z);
    } else {
        for (int z = 0; z <= t->last.z; z++)
            for (int y = 0; y <= t->last.y; y++)
                mark_row(slab, t, y, z, false);
    }
}

/* Lists triangles that touch the slice, from *next on, until the list is nearly full. */
INLINE int find_triangles(const Slab *slice, global const int *layers, uint count, uint *next,
                          uint items[LIST_SIZE])
{
    int found = 0;
    for (; *next < count && found <= LIST_SIZE - SCANNED_AT_ONCE; *next += SCANNED_AT_ONCE) {
        int16 range = vload16(0, layers + *next);
        int16 hits = ((range & 0xffff) <= slice->high.z) & ((range >> 16) > slice->low.z);
        hits &= (int16)1 << (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        for (int left = or_lanes(hits); left; left &= left - 1)
            items[found++] = *next + 31 - clz(left & -left);
    }
    return found;
}

kernel void mark_slices(BATCH_PARAMETERS, global const int *layers, int slice_layers)
{
    Slab slab;
    set_up_slab(SLAB_ARGUMENTS, &slab);
    slab.low.z += (int)get_global_id(0) * slice_layers;
    slab.high.z = min(slab.high.z, slab.low.z + slice_layers - 1);

    global uint *slice = grid + (slab.low.z - slab.grid_layer) * slab.layer_words;
    int words = (slab.high.z - slab.low.z + 1) * slab.layer_words;
    for (int i = 0; i < words; i++)
        slice[i] = 0;

    uint count = batch[meshes].first;
    for (uint next = 0; next < count;) {
        uint items[LIST_SIZE];
        int found = find_triangles(&slab, layers, count, &next, items);
        /* In a loop of their own, the loads' cache misses overlap. */
        Triangle loaded[LIST_SIZE];
        for (int i = 0; i < found; i++)
            load_from_batch(&slab, batch, meshes, items[i], &loaded[i]);
        for (int i = 0; i < found; i++) {
            Triangle t = loaded[i];
            mark_triangle(&slab, &t);
        }
    }
}
