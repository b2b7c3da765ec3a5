/* What the tuned kernels share. A triangle's box is cut into blocks of up to BLOCK_HEIGHT by
 * BLOCK_DEPTH rows. Every test is linear in x, so the cells to mark in a row are one span, which is
 * solved for. Each lane works on a block of its own. */

#if LANES == 1
typedef long Longs;
#define to_longs convert_long
#else
typedef long16 Longs;
#define to_longs convert_long16
#endif

/* A batch numbers its meshes' triangles in one run. A last row holds their count in `first`. */
typedef struct {
    uint first;
    uint vertex_base, triangle_base;
} BatchMesh;

#define BATCH_PARAMETERS SLAB_PARAMETERS, global const BatchMesh *batch, uint meshes

/* The mesh that holds triangle `item` of a batch. */
INLINE global const BatchMesh *find_mesh(global const BatchMesh *batch, uint meshes, uint item)
{
    for (; meshes > 1; meshes -= meshes / 2)
        batch += batch[meshes / 2].first <= item ? meshes / 2 : 0;
    return batch;
}

/* Cells of a row, both ends included. It may be empty. */
typedef struct {
    Ints first, last;
} Span;

/* In a view along one axis, a cell at a and b on the next two reaches the inner side of an edge if
 * value + per_a * a + per_b * b >= 0. */
typedef struct {
    Ints value, per_a, per_b;
} Side;

/* A block's tests. They count x from the start of a row, and y and z from the block's first row. */
typedef struct {
    Side sides[3][3];  /* For each view, and each edge. */
    Longs normal[3];   /* Its x is not negative. */
    Longs front, back; /* Cell p meets the plane if -front <= normal . p <= back. */
} Block;

/* Sets the three sides seen along `axis`, and returns the normal's part on that axis. */
INLINE Longs set_up_view(Ints (*corners)[3], int axis, Side *sides)
{
    Ints a[3], b[3];
#pragma unroll
    for (int i = 0; i < 3; i++) {
        a[i] = corners[i][(axis + 1) % 3];
        b[i] = corners[i][(axis + 2) % 3];
    }
    Longs normal = to_longs(a[1] - a[0]) * to_longs(b[2] - b[1]) -
                   to_longs(b[1] - b[0]) * to_longs(a[2] - a[1]);
    Ints inward = to_ints(normal >> 63) | 1;
#pragma unroll
    for (int i = 0; i < 3; i++) {
        Ints per_a = inward * (b[i] - b[(i + 1) % 3]);
        Ints per_b = inward * (a[(i + 1) % 3] - a[i]);
        Longs offset = to_longs(per_a) * to_longs(a[i]) + to_longs(per_b) * to_longs(b[i]);
        sides[i].value = to_ints(-offset >> STEP_BITS) + max(per_a, (Ints)0) + max(per_b, (Ints)0);
        sides[i].per_a = per_a;
        sides[i].per_b = per_b;
    }
    return normal;
}

/* For the block that starts at row (y, z). Moves the snapped `corners` to count from there. */
INLINE void set_up_block(Ints (*corners)[3], Ints y, Ints z, Block *block)
{
#pragma unroll
    for (int i = 0; i < 3; i++) {
        corners[i][1] -= y << STEP_BITS;
        corners[i][2] -= z << STEP_BITS;
    }
    Longs flip = 0, offset = 0, rise = 0, fall = 0;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        Longs normal = set_up_view(corners, axis, block->sides[axis]);
        flip = axis == 0 ? normal >> 63 : flip;
        block->normal[axis] = normal = (normal ^ flip) - flip;
        offset += normal * to_longs(corners[0][axis]);
        rise += max(normal, (Longs)0);
        fall -= min(normal, (Longs)0);
    }
    block->front = (-offset >> STEP_BITS) + rise;
    block->back = (offset >> STEP_BITS) + fall;
}

/* The floor of value / divisor, or one more, however the device rounds: an exact product then
 * settles it. Quotients stop well outside every grid, where a divisor of zero sends them too. */
INLINE Ints estimate_quotient(Floats value, Floats divisor)
{
    Floats inverse = 1.0f / (divisor + 0x1p-20f);
    Floats raised = value * inverse + (0.5f * inverse + 4096.5f);
    raised = raised < 8192.0f ? raised : 8192.0f;
    raised = raised > 0.0f ? raised : 0.0f;
    return to_ints(raised) - 4096;
}

/* Keeps the cells with value + slope * x >= 0. */
INLINE void narrow(Span *span, Ints value, Ints slope)
{
    Ints divisor = max(slope, -slope);
    Ints bound = estimate_quotient(to_floats(value), to_floats(divisor));
    bound += (value - bound * divisor) >> 31;
    span->first = slope > 0 ? max(span->first, -bound) : span->first;
    span->last = slope > 0 ? span->last : min(span->last, bound);
}

/* Keeps the cells that the view along z allows at `y`, which are the same in every layer. */
INLINE void narrow_along_z(Span *span, const Block *block, int y)
{
#pragma unroll
    for (int i = 0; i < 3; i++) {
        const Side *side = &block->sides[2][i];
        narrow(span, side->value + side->per_b * y, side->per_a);
    }
}

/* Likewise for the view along y, in every row of layer `z`. */
INLINE void narrow_along_y(Span *span, const Block *block, int z)
{
#pragma unroll
    for (int i = 0; i < 3; i++) {
        const Side *side = &block->sides[1][i];
        narrow(span, side->value + side->per_a * z, side->per_b);
    }
}

INLINE Ints long_quotient(Longs value, Longs divisor)
{
    Ints bound = estimate_quotient(to_floats(value), to_floats(divisor));
    return bound + to_ints((value - to_longs(bound) * divisor) >> 63);
}

/* Negative where row (y, z) misses the triangle seen along x. */
INLINE Ints seen_along_x(const Block *block, int y, int z)
{
    Ints seen = 0;
#pragma unroll
    for (int i = 0; i < 3; i++) {
        const Side *side = &block->sides[0][i];
        seen |= side->value + side->per_a * y + side->per_b * z;
    }
    return seen;
}

/* Sets the cells of row (y, z) that two views and the plane all allow. */
INLINE void find_span(Span *span, const Block *block, const Span *along_y, const Span *along_z,
                      int y, int z)
{
    Longs level = block->normal[1] * y + block->normal[2] * z;
    span->first = max(max(along_y->first, along_z->first),
                      -long_quotient(block->front + level, block->normal[0]));
    span->last = min(min(along_y->last, along_z->last),
                     long_quotient(block->back - level, block->normal[0]));
}

INLINE uint every_cell(const Slab *slab)
{
    return slab->cell_shift ? 0x01010101U : 0xffffffffU;
}

/* A word's cells from bit `first` of the row up to bit `last`, which may lie in a later word. */
INLINE Ints cells_between(const Slab *slab, Ints first, Ints last)
{
    return (Ints)(int)every_cell(slab) << first & ~((Ints)-2 << min(last, first | 31));
}
