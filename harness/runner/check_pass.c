#include "runner/check_pass.h"

#include <omp.h>

#include "base/clock.h"
#include "runner/host.h"

#define LEAST_SHARE_OF_A_SLOW_JOB 0.2
enum { MOST_LANES = 8 };
/* Fewer would not repay a lane's own build of the program and its own buffers. */
enum { LEAST_TRIALS_IN_A_PIECE = 16 };
/* Moving this much takes longer than compiling for one more work-group size. */
enum { BYTES_WORTH_A_COMPILATION = 128 << 20 };

typedef struct {
    Run *run;
    bool rounds_follow;
    int lanes;
    GPtrArray *groups; /* Arrays of trials that share a program, so that it is built only once. */
    int next_group;
    GAsyncQueue *deferred; /* Trials that need the device to themselves. */
} Pass;

/* A thread and its worker. */
typedef struct {
    Pass *pass;
    Worker *worker;
    bool alone;
    bool case_goes_on; /* After the present trial. */
    Attempt *latest;
} Lane;

static bool failed_with(const Attempt *attempt, ErrorCode code)
{
    return g_error_matches(attempt->error, CLVET_ERROR, (int)code);
}

static bool will_be_timed(const Pass *pass, const Trial *trial)
{
    return pass->rounds_follow && !trial->loaded->spec->workload->untimed;
}

static Attempt *attempt_parts(const Lane *lane, const Attempt *previous, Trial *trial,
                              const int *parts, int count)
{
    Attempt *attempt =
        attempt_begin(trial, lane->worker, parts, count, lane->pass->run->options.timeout_s);
    attempt_load(attempt, previous);
    if (!will_be_timed(lane->pass, trial))
        attempt_check(attempt);
    attempt_end(attempt, lane->case_goes_on);
    return attempt;
}

/* Records an attempt; one that failed as a whole is split in two until the guilty part is alone. */
static void settle(const Lane *lane, Attempt *attempt)
{
    Run *run = lane->pass->run;
    if (attempt->part_count == 1 || !attempt->error || !run_should_attempt(run, attempt->trial)) {
        run_record(run, attempt);
        return;
    }
    int half = attempt->part_count / 2;
    const int counts[] = {half, attempt->part_count - half};
    bool explained = false;
    int64_t start = clock_now_ns();
    for (int i = 0; i < 2; i++) {
        g_autoptr(Attempt) piece =
            attempt_parts(lane, NULL, attempt->trial, attempt->parts + (size_t)i * half, counts[i]);
        explained |= piece->error != NULL;
        settle(lane, piece);
    }
    /* A job may be too much for the device, or for the time unless its halves take very little. */
    double limit_ns = run->options.timeout_s * attempt->trial->loaded->spec->timeout_share * 1e9;
    explained |= failed_with(attempt, ERROR_RESOURCES) || failed_with(attempt, ERROR_UNSUPPORTED) ||
                 (failed_with(attempt, ERROR_TIMEOUT) &&
                  clock_since_ns(start) > limit_ns * LEAST_SHARE_OF_A_SLOW_JOB);
    if (!explained) {
        g_prefix_error(&attempt->error, ONLY_IN_COMPANY " %d probes: ", attempt->part_count);
        run_record(run, attempt);
    }
}

static bool is_too_large_to_share(const Pass *pass, const Trial *trial)
{
    size_t memory = MIN(trial->target->device->global_memory, host_memory_bytes());
    return trial->footprint * (size_t)pass->lanes > memory / 8;
}

/* Only compiling is worth doing side by side. For the rest, the first round is as quick. */
static void leave_to_rounds(Lane *lane, Trial *trial)
{
    Run *run = lane->pass->run;
    if (lane->pass->lanes == 1)
        return;
    attempt_free(lane->latest);
    lane->latest = attempt_begin(trial, lane->worker, NULL, 0, run->options.timeout_s);
    trial->build_ns = lane->latest->times.build_ns;
    if (lane->latest->error && !failed_with(lane->latest, ERROR_RESOURCES))
        run_record(run, lane->latest);
}

static void check_trial(Lane *lane, Trial *trial)
{
    Pass *pass = lane->pass;
    if (run_out_of_time(pass->run) || !run_should_attempt(pass->run, trial))
        return;
    bool fits = lane->alone || !is_too_large_to_share(pass, trial);
    if (will_be_timed(pass, trial) &&
        (!fits || pass->lanes == 1 || trial->footprint >= BYTES_WORTH_A_COMPILATION)) {
        leave_to_rounds(lane, trial);
        return;
    }
    if (fits) {
        g_autoptr(Attempt) previous = lane->latest;
        Attempt *attempt = lane->latest = attempt_parts(lane, previous, trial, NULL, 0);
        /* Our other workers may have taken the memory, or a device that allows one process. */
        if (lane->alone || pass->lanes == 1 || !failed_with(attempt, ERROR_RESOURCES)) {
            settle(lane, attempt);
            return;
        }
    }
    if (!will_be_timed(pass, trial))
        g_async_queue_push(pass->deferred, trial);
}

static void *run_lane(void *pointer)
{
    Pass *pass = pointer;
    g_autoptr(Worker) worker = NULL;
    for (guint next; (next = (guint)g_atomic_int_add(&pass->next_group, 1)) < pass->groups->len;) {
        const GPtrArray *group = pass->groups->pdata[next];
        const Target *target = ((Trial *)group->pdata[0])->target;
        if (!worker)
            worker = worker_new(target->driver, target->index);
        Lane lane = {pass, worker, .alone = false};
        for (guint i = 0; i < group->len; i++) {
            lane.case_goes_on = trials_share_case(group, i);
            check_trial(&lane, group->pdata[i]);
            run_advance(pass->run, group->pdata[i]);
        }
        attempt_free(lane.latest);
    }
    host_quieten();
    return NULL;
}

/* The longest first, so that the lanes end together. */
static int compare_lengths(const void *left, const void *right)
{
    return (int)(*(GPtrArray *const *)right)->len - (int)(*(GPtrArray *const *)left)->len;
}

static GPtrArray *group_by_program(const GPtrArray *trials)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_hash = g_hash_table_new(g_int_hash, g_int_equal);
    for (guint i = 0; i < trials->len; i++) {
        Trial *trial = trials->pdata[i];
        GPtrArray *group = g_hash_table_lookup(by_hash, &trial->program_hash);
        if (!group) {
            group = g_ptr_array_new();
            g_hash_table_insert(by_hash, &trial->program_hash, group);
            g_ptr_array_add(groups, group);
        }
        g_ptr_array_add(group, trial);
    }
    return groups;
}

/* Some drivers compile again for each work-group size, so a long sweep is shared among lanes. */
static void split_long_groups(GPtrArray *groups, guint lanes, guint trial_count)
{
    for (guint i = groups->len; i-- > 0;) {
        GPtrArray *group = groups->pdata[i];
        guint pieces = MIN(group->len / LEAST_TRIALS_IN_A_PIECE,
                           (guint)divide_up((size_t)group->len * lanes, trial_count));
        for (; pieces > 1; pieces--) {
            guint rest = group->len - group->len / pieces;
            GPtrArray *piece = g_ptr_array_new();
            for (guint j = rest; j < group->len; j++)
                g_ptr_array_add(piece, group->pdata[j]);
            g_ptr_array_set_size(group, (int)rest);
            g_ptr_array_add(groups, piece);
        }
    }
}

static void check_target(Run *run, const Target *target, const GPtrArray *trials,
                         bool rounds_follow)
{
    g_autoptr(GPtrArray) groups = group_by_program(trials);
    int lanes = MIN(omp_get_num_procs(), MOST_LANES);
    split_long_groups(groups, (guint)lanes, trials->len);
    g_ptr_array_sort(groups, compare_lengths);
    g_autoptr(GAsyncQueue) deferred = g_async_queue_new();
    Pass pass = {.run = run,
                 .rounds_follow = rounds_follow,
                 .lanes = MIN(lanes, (int)groups->len),
                 .groups = groups,
                 .deferred = deferred};
    GThread *threads[MOST_LANES];
    int started = 0;
    while (started < pass.lanes)
        threads[started++] = g_thread_new("check", run_lane, &pass);
    while (started > 0)
        g_thread_join(threads[--started]);

    g_autoptr(Worker) worker = worker_new(target->driver, target->index);
    Lane lane = {&pass, worker, .alone = true};
    for (Trial *trial; (trial = g_async_queue_try_pop(deferred));)
        check_trial(&lane, trial);
    attempt_free(lane.latest);
}

void check_pass(Run *run, const GPtrArray *trials, bool rounds_follow)
{
    for (int side = 0; side < run->side_count; side++) {
        const GPtrArray *targets = run->surveys[side]->targets;
        for (guint i = 0; i < targets->len; i++) {
            g_autoptr(GPtrArray) own = g_ptr_array_new();
            for (guint j = 0; j < trials->len; j++)
                for (Trial *trial = trials->pdata[j]; trial; trial = trial->partner)
                    if (trial->target == targets->pdata[i])
                        g_ptr_array_add(own, trial);
            check_target(run, targets->pdata[i], own, rounds_follow);
        }
    }
}
