/* Tuned for GPUs. Each work-item marks one block at a time, so no triangle holds up the device. The
 * first launch clears the grid and numbers the blocks of each chunk of CHUNK triangles. The second
 * gives each chunk a team of CHUNK work-items, and further teams to a chunk with many blocks. */

#define BLOCK_HEIGHT 4
#define BLOCK_DEPTH 4
#define CHUNK 256
#define RUN 16 /* Triangles that one work-item sums. */
#define MOST_TEAMS 512

typedef struct {
    uint ends[CHUNK]; /* For each triangle, the chunk's blocks up to and including its own. */
    uint teams;
} Chunk;

/* A team after a chunk's first. */
typedef struct {
    uint chunk, number;
} Team;

/* `asked` counts the teams asked for since set-up, and may wrap. Neither launch could
 * zero it without a race, so they hand each other the count at which the list starts. */
typedef struct {
    uint asked;
    uint start, next_start;
} Counts;

#define PLAN_PARAMETERS \
    BATCH_PARAMETERS, global Chunk *chunks, global Counts *counts, global Team *list, \
        uint capacity, uint chunk_count

/* Like load_triangle(), for triangle `item` of a batch. */
INLINE bool load_from_batch(const Slab *slab, global const BatchMesh *batch, uint meshes, uint item,
                            Triangle *t)
{
    batch = find_mesh(batch, meshes, item);
    return load_triangle(slab, batch->vertex_base, batch->triangle_base + item - batch->first, t);
}

INLINE uint blocks_in_height(const Triangle *t)
{
    return (uint)(t->high.y - t->low.y) / BLOCK_HEIGHT + 1;
}

INLINE uint count_blocks(const Triangle *t)
{
    return blocks_in_height(t) * ((uint)(t->high.z - t->low.z) / BLOCK_DEPTH + 1);
}

/* Lists a chunk's further teams. Where the list is full, the chunk makes do with fewer. */
INLINE uint ask_for_teams(global Counts *counts, global Team *list, uint capacity, uint chunk,
                          uint blocks)
{
    uint wanted = min(sub_sat(blocks, 1U) / CHUNK, MOST_TEAMS - 1U);
    uint slot = atomic_add(&counts->asked, wanted) - counts->next_start;
    uint granted = min(wanted, sub_sat(capacity, slot));
    for (uint i = 0; i < granted; i++)
        list[slot + i] = (Team){chunk, i + 1};
    return granted;
}

/* A work-group of any size plans one chunk at a time. */
kernel void clear_and_plan(PLAN_PARAMETERS, uint words)
{
    clear_four_words(grid, words);
    if (get_global_id(0) == 0)
        counts->start = counts->next_start;

    Slab slab;
    set_up_slab(SLAB_ARGUMENTS, &slab);
    local uint sums[CHUNK];
    for (uint chunk = get_group_id(0); chunk < chunk_count; chunk += get_num_groups(0)) {
        for (uint i = get_local_id(0); i < CHUNK; i += get_local_size(0)) {
            uint item = chunk * CHUNK + i;
            Triangle t;
            bool in_slab =
                item < batch[meshes].first && load_from_batch(&slab, batch, meshes, item, &t);
            sums[i] = in_slab ? count_blocks(&t) : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint first = get_local_id(0) * RUN; first < CHUNK; first += get_local_size(0) * RUN)
            for (uint i = 1; i < RUN; i++)
                sums[first + i] += sums[first + i - 1];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = get_local_id(0); i < CHUNK; i += get_local_size(0)) {
            uint end = sums[i];
            for (uint last = RUN - 1; last < i / RUN * RUN; last += RUN)
                end += sums[last];
            chunks[chunk].ends[i] = end;
            if (i == CHUNK - 1)
                chunks[chunk].teams = 1 + ask_for_teams(counts, list, capacity, chunk, end);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

INLINE void mark_span(const Slab *slab, int row_start, const Span *span)
{
    int last = span->last << slab->cell_shift;
    for (int bit = span->first << slab->cell_shift; bit <= last; bit = (bit | 31) + 1)
        atomic_or(slab->grid + row_start + (bit >> 5), (uint)cells_between(slab, bit, last));
}

INLINE void mark_block(const Slab *slab, const Triangle *t, uint number)
{
    int first_y = t->low.y + number % blocks_in_height(t) * BLOCK_HEIGHT;
    int first_z = t->low.z + number / blocks_in_height(t) * BLOCK_DEPTH;
    int corners[3][3] = {
        {t->v0.x, t->v0.y, t->v0.z}, {t->v1.x, t->v1.y, t->v1.z}, {t->v2.x, t->v2.y, t->v2.z}};
    Block block;
    set_up_block(corners, first_y, first_z, &block);

    /* Rows past the end of the box are left out, as their tests could overflow. */
    Span box = {t->low.x, t->high.x};
    Span along_z[BLOCK_HEIGHT];
#pragma unroll
    for (int y = 0; y < BLOCK_HEIGHT; y++) {
        along_z[y] = box;
        if (first_y + y <= t->high.y)
            narrow_along_z(&along_z[y], &block, y);
    }
    for (int z = 0; z < min(BLOCK_DEPTH, t->high.z - first_z + 1); z++) {
        Span along_y = box;
        narrow_along_y(&along_y, &block, z);
#pragma unroll
        for (int y = 0; y < BLOCK_HEIGHT; y++) {
            if (first_y + y <= t->high.y && seen_along_x(&block, y, z) >= 0) {
                Span span;
                find_span(&span, &block, &along_y, &along_z[y], y, z);
                mark_span(slab, ROW_START(slab, first_y + y, first_z + z), &span);
            }
        }
    }
}

/* The chunk's triangle that has block `*number`, which then counts from the triangle's first. */
INLINE uint find_triangle(global const Chunk *chunk, uint *number)
{
    uint triangle = 0, first = 0;
#pragma unroll
    for (uint step = CHUNK / 2; step > 0; step /= 2) {
        uint end = chunk->ends[triangle + step - 1];
        if (end <= *number)
            triangle += step, first = end;
    }
    *number -= first;
    return triangle;
}

kernel void mark_blocks(PLAN_PARAMETERS)
{
    Slab slab;
    set_up_slab(SLAB_ARGUMENTS, &slab);
    if (get_global_id(0) == 0)
        counts->next_start = counts->asked;
    uint places = (chunk_count + min(counts->asked - counts->start, capacity)) * CHUNK;
    for (uint place = get_global_id(0); place < places; place += get_global_size(0)) {
        Team team = {place / CHUNK, 0};
        if (team.chunk >= chunk_count)
            team = list[team.chunk - chunk_count];
        global const Chunk *chunk = &chunks[team.chunk];
        uint end = chunk->ends[CHUNK - 1], stride = chunk->teams * CHUNK;
        for (uint next = team.number * CHUNK + place % CHUNK; next < end; next += stride) {
            uint number = next;
            uint item = team.chunk * CHUNK + find_triangle(chunk, &number);
            Triangle t;
            load_from_batch(&slab, batch, meshes, item, &t);
            mark_block(&slab, &t, number);
        }
    }
}
