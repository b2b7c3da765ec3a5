/* Tuned for GPUs. A work-item marks a small triangle row by row. It lists a larger one as tasks,
 * each for a team of work-items in a second launch, so no triangle holds up the device. */

#define SMALL_ROWS 48
#define TEAM 16
#define TASK_ROWS 512
#define MAX_PARTS 1024

/* One of the equal parts of a triangle's rows. */
typedef struct {
    uint item, part;
} Task;

/* A list is a count, then the tasks. Those past its capacity are counted, but done at once. */
INLINE global Task *task_at(global uint *list, uint slot)
{
    return (global Task *)(list + 1) + slot;
}

INLINE uint count_rows(const Triangle *t)
{
    return (t->last.y + 1) * (t->last.z + 1);
}

INLINE uint rows_per_part(const Triangle *t)
{
    return max((uint)TASK_ROWS, count_rows(t) / MAX_PARTS);
}

/* Marks every `stride`-th row of the box from `first`, up to but not including `end`. */
INLINE void mark_rows(const Slab *slab, const Triangle *t, uint first, uint end, uint stride)
{
    int height = t->last.y + 1;
    int y = first % height;
    int z = first / height;
    for (uint row = first; row < min(end, count_rows(t)); row += stride) {
        mark_row(slab, t, y, z, true);
        y += stride % height;
        z += stride / height + (y >= height);
        y -= y >= height ? height : 0;
    }
}

kernel void clear_grid_and_tasks(global uint *grid, uint words, global uint *tasks)
{
    clear_four_words(grid, words);
    if (get_global_id(0) == 0)
        *tasks = 0;
}

kernel void mark_small(BATCH_PARAMETERS, global uint *tasks, uint capacity)
{
    Slab slab;
    set_up_slab(SLAB_ARGUMENTS, &slab);
    uint item = get_global_id(0);
    Triangle t;
    if (item >= batch[meshes].first || !load_from_batch(&slab, batch, meshes, item, &t))
        return;

    uint rows = count_rows(&t);
    uint listed = 0;
    if (rows > SMALL_ROWS) {
        uint part_rows = rows_per_part(&t);
        uint parts = (rows + part_rows - 1) / part_rows;
        uint slot = atomic_add(tasks, parts);
        for (uint part = 0; part < parts && slot < capacity; part++, slot++) {
            task_at(tasks, slot)->item = item;
            task_at(tasks, slot)->part = part;
            listed += part_rows;
        }
    }
    if (listed < rows) {
        set_up_tests(&t);
        mark_rows(&slab, &t, listed, rows, 1);
    }
}

kernel void mark_large(BATCH_PARAMETERS, global uint *tasks, uint capacity)
{
    Slab slab;
    set_up_slab(SLAB_ARGUMENTS, &slab);
    uint places = min(*tasks, capacity) * TEAM;
    for (uint place = get_global_id(0); place < places; place += get_global_size(0)) {
        global const Task *task = task_at(tasks, place / TEAM);
        Triangle t;
        load_from_batch(&slab, batch, meshes, task->item, &t);
        set_up_tests(&t);
        uint first = task->part * rows_per_part(&t);
        mark_rows(&slab, &t, first + place % TEAM, first + rows_per_part(&t), TEAM);
    }
}
