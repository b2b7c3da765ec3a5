/* Tuned for CPUs. A first launch notes each triangle's rows. Then each work-item takes a slice of
 * layers for its own: it clears them and marks them while they are in its cache, with no atomics.
 * It sorts blocks by their shape, and marks sixteen of one shape at once. */

#define BLOCK_HEIGHT 8
#define BLOCK_DEPTH 8
#define SHAPES (BLOCK_HEIGHT * BLOCK_DEPTH)

/* The rows of sixteen triangles' boxes, both ends included. Where a triangle has none, `last_z` is
 * negative. */
typedef struct {
    short first_z[LANES], last_z[LANES], first_y[LANES], last_y[LANES];
} Rows;

/* Blocks of one shape that wait for a full vector: the triangle and the first row of each. */
typedef struct {
    int count;
    int items[LANES];
    short y[LANES], z[LANES];
} Waiting;

/* Rows of one triangle's box, both ends included. */
typedef struct {
    int item;
    int first_y, last_y, first_z, last_z;
} Piece;

/* Snaps the corners of the triangles `items`. */
INLINE void load_corners(const Slab *slab, global const BatchMesh *batch, uint meshes,
                         const int *items, Ints (*corners)[3])
{
    /* In short loops of their own, the loads' cache misses overlap. */
    uint vertices[3 * LANES];
    for (int lane = 0; lane < LANES; lane++) {
        uint item = items[lane];
        global const BatchMesh *mesh = find_mesh(batch, meshes, item);
        global const uint *indices =
            slab->triangles + 3 * (size_t)(mesh->triangle_base + item - mesh->first);
#pragma unroll
        for (int i = 0; i < 3; i++)
            vertices[i * LANES + lane] = mesh->vertex_base + indices[i];
    }
    float positions[3][3 * LANES];
#pragma unroll 1
    for (int i = 0; i < 3 * LANES; i++) {
        global const float *position = slab->positions + 3 * (size_t)vertices[i];
#pragma unroll
        for (int axis = 0; axis < 3; axis++)
            positions[axis][i] = position[axis];
    }
#pragma unroll
    for (int i = 0; i < 3; i++) {
        corners[i][0] = to_ints(rint((vload16(i, positions[0]) - slab->frame.x) * slab->frame.w));
        corners[i][1] = to_ints(rint((vload16(i, positions[1]) - slab->frame.y) * slab->frame.w));
        corners[i][2] = to_ints(rint((vload16(i, positions[2]) - slab->frame.z) * slab->frame.w));
    }
}

/* Sets the cells of the triangles' boxes on one axis, clipped to those from `low` to `high`. */
INLINE void find_box(Span *box, Ints (*corners)[3], int axis, Ints low, Ints high)
{
    box->first =
        max(min(min(corners[0][axis], corners[1][axis]), corners[2][axis]) >> STEP_BITS, low);
    box->last =
        min(max(max(corners[0][axis], corners[1][axis]), corners[2][axis]) >> STEP_BITS, high);
}

/* For the sixteen triangles from number `first`. Inlined, a driver could give each work-item of a
 * group its own copy of the arrays, all on one stack. */
__attribute__((noinline)) void note_rows(BATCH_PARAMETERS, int first, global Rows *rows)
{
    Slab slab;
    set_up_slab(SLAB_ARGUMENTS, &slab);
    int count = batch[meshes].first;
    Ints numbers = first + to_ints(LANE_NUMBERS);
    int items[LANES];
    vstore16(min(numbers, (Ints)(count - 1)), 0, items);
    Ints corners[3][3];
    load_corners(&slab, batch, meshes, items, corners);
    Span x, y, z;
    find_box(&x, corners, 0, slab.low.x, slab.high.x);
    find_box(&y, corners, 1, slab.low.y, slab.high.y);
    find_box(&z, corners, 2, slab.low.z, slab.high.z);
    Ints empty = (x.first > x.last) | (y.first > y.last) | (numbers >= count);
    vstore16(convert_short16(z.first), 0, rows->first_z);
    vstore16(convert_short16(z.last | empty), 0, rows->last_z);
    vstore16(convert_short16(y.first), 0, rows->first_y);
    vstore16(convert_short16(y.last), 0, rows->last_y);
}

LANES_KERNEL void find_rows(BATCH_PARAMETERS, global Rows *rows)
{
    uint vector = get_global_id(0);
    if (vector * LANES < batch[meshes].first)
        note_rows(SLAB_ARGUMENTS, batch, meshes, vector * LANES, &rows[vector]);
}

/* A bit for each lane that is true. */
INLINE int lane_bits(int16 truths)
{
    return or_of_lanes(as_uint16(truths) & (Uints)1 << LANE_NUMBERS);
}

INLINE int lowest_lane(int bits)
{
    return 31 - clz(bits & -bits);
}

/* A span in each lane of some rows, as its first word, its cells there, and the bits from the start
 * of the next word to its last cell. */
typedef struct {
    int words[SHAPES * LANES], cells[SHAPES * LANES], beyond[SHAPES * LANES];
} Marks;

INLINE void note_span(const Slab *slab, const Span *span, Ints seen, Ints row_start, Marks *marks,
                      int row)
{
    Ints marked = (seen | (span->last - span->first)) >= 0;
    Ints first = (span->first & marked) << slab->cell_shift;
    Ints last = (span->last & marked) << slab->cell_shift;
    vstore16(row_start + (first >> 5), row, marks->words);
    vstore16(cells_between(slab, first, last) & marked, row, marks->cells);
    vstore16(last - (first | 31) - 1, row, marks->beyond);
}

INLINE void write_marks(const Slab *slab, const Marks *marks, int rows)
{
#pragma unroll 16
    for (int i = 0; i < rows * LANES; i++)
        slab->grid[marks->words[i]] |= marks->cells[i];
    for (int row = 0; row < rows; row++) {
        for (int lanes = lane_bits(vload16(row, marks->beyond) >= 0); lanes; lanes &= lanes - 1) {
            int i = row * LANES + lowest_lane(lanes);
            global uint *word = slab->grid + marks->words[i] + 1;
            int left = marks->beyond[i];
#pragma unroll 1
            for (; left > 31; left -= 32)
                *word++ = every_cell(slab);
            *word |= every_cell(slab) & UINT_MAX >> (31 - left);
        }
    }
}

INLINE void mark_blocks(const Slab *slice, global const BatchMesh *batch, uint meshes,
                        const Waiting *waiting, int shape)
{
    int height = shape % BLOCK_HEIGHT + 1, depth = shape / BLOCK_HEIGHT + 1;
    Ints corners[3][3];
    load_corners(slice, batch, meshes, waiting->items, corners);
    Ints first_y = to_ints(vload16(0, waiting->y));
    Ints first_z = to_ints(vload16(0, waiting->z));
    Span box;
    find_box(&box, corners, 0, slice->low.x, slice->high.x);
    Block block;
    set_up_block(corners, first_y, first_z, &block);

    Span along_z[BLOCK_HEIGHT];
#pragma unroll 1
    for (int y = 0; y < height; y++) {
        along_z[y] = box;
        narrow_along_z(&along_z[y], &block, y);
    }
    Marks marks;
    int rows = 0;
    for (int z = 0; z < depth; z++) {
        Span along_y = box;
        narrow_along_y(&along_y, &block, z);
#pragma unroll 1
        for (int y = 0; y < height; y++) {
            Span span;
            find_span(&span, &block, &along_y, &along_z[y], y, z);
            note_span(slice, &span, seen_along_x(&block, y, z),
                      ROW_START(slice, first_y + y, first_z + z), &marks, rows++);
        }
    }
    write_marks(slice, &marks, rows);
}

/* Cuts a piece into blocks, and marks each vector that they fill. */
INLINE void add_piece(const Slab *slice, global const BatchMesh *batch, uint meshes,
                      const Piece *piece, Waiting *shapes)
{
    for (int z = piece->first_z; z <= piece->last_z; z += BLOCK_DEPTH) {
        for (int y = piece->first_y; y <= piece->last_y; y += BLOCK_HEIGHT) {
            int shape = min(piece->last_z - z, BLOCK_DEPTH - 1) * BLOCK_HEIGHT +
                        min(piece->last_y - y, BLOCK_HEIGHT - 1);
            Waiting *waiting = &shapes[shape];
            int lane = waiting->count;
            waiting->items[lane] = piece->item;
            waiting->y[lane] = y;
            waiting->z[lane] = z;
            waiting->count = (lane + 1) % LANES;
            if (lane == LANES - 1)
                mark_blocks(slice, batch, meshes, waiting, shape);
        }
    }
}

/* Lists what the slice holds of sixteen triangles, from number `first`. Returns how many pieces. */
INLINE int find_pieces(const Slab *slice, global const Rows *rows, int first, Piece *pieces)
{
    short16 touch = (vload16(0, rows->first_z) <= (short)slice->high.z) &
                    (vload16(0, rows->last_z) >= (short)slice->low.z);
    int count = 0;
    for (int lanes = lane_bits(to_ints(touch)); lanes; lanes &= lanes - 1) {
        int lane = lowest_lane(lanes);
        pieces[count++] = (Piece){first + lane, rows->first_y[lane], rows->last_y[lane],
                                  max((int)rows->first_z[lane], slice->low.z),
                                  min((int)rows->last_z[lane], slice->high.z)};
    }
    return count;
}

/* Lists enough copies of a waiting block to fill its vector: marking it again does no harm. */
INLINE int repeat_block(const Waiting *shapes, int shape, Piece *pieces)
{
    const Waiting *waiting = &shapes[shape];
    int count = (LANES - waiting->count) % LANES;
#pragma unroll 1
    for (int i = 0; i < count; i++)
        pieces[i] = (Piece){waiting->items[0], waiting->y[0], waiting->y[0] + shape % BLOCK_HEIGHT,
                            waiting->z[0], waiting->z[0] + shape / BLOCK_HEIGHT};
    return count;
}

LANES_KERNEL void mark_slices(BATCH_PARAMETERS, global const Rows *rows, int slice_layers)
{
    Slab slab;
    set_up_slab(SLAB_ARGUMENTS, &slab);
    slab.low.z += (int)get_global_id(0) * slice_layers;
    slab.high.z = min(slab.high.z, slab.low.z + slice_layers - 1);

    global uint *slice = grid + (slab.low.z - slab.grid_layer) * slab.layer_words;
    int words = (slab.high.z - slab.low.z + 1) * slab.layer_words;
    for (int i = 0; i < words; i++)
        slice[i] = 0;

    Waiting shapes[SHAPES];
    for (int shape = 0; shape < SHAPES; shape++)
        shapes[shape].count = 0;
    /* One loop takes the triangles and then the part-filled vectors, as a second copy of its body
     * would double the time to compile. */
    int vectors = (batch[meshes].first + LANES - 1) / LANES;
    for (int step = 0; step < vectors + SHAPES; step++) {
        Piece pieces[LANES];
        int count = step < vectors ? find_pieces(&slab, &rows[step], step * LANES, pieces)
                                   : repeat_block(shapes, step - vectors, pieces);
        for (int i = 0; i < count; i++)
            add_piece(&slab, batch, meshes, &pieces[i], shapes);
    }
}
