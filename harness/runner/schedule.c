#include "runner/schedule.h"

#include <malloc.h>

#include "runner/blame.h"
#include "runner/check_pass.h"
#include "runner/host.h"
#include "runner/outcome.h"
#include "runner/reference.h"

/* The share of the host's memory past which a batch takes no further case. */
#define BATCH_MEMORY_SHARE 0.1

Schedule schedule_for_suite(const Suite *suite, int rounds)
{
    double duration_ns = suite->time_ms * 1e6;
    Block block = {duration_ns / 4, duration_ns, .least_launches = 2, .most_launches = 15};
    /* A GPU's drivers cannot alternate, so its reports must be comparable by themselves. */
    return (Schedule){.stage = "testing",
                      .check = true,
                      .cpu_rounds = rounds < 0 ? suite->rounds : rounds,
                      .gpu_rounds = rounds < 0 ? 2 * suite->rounds : rounds,
                      .timing = {.block = block}};
}

Schedule schedule_for_pairs(const Suite *suite, int rounds)
{
    Schedule schedule = schedule_for_suite(suite, rounds);
    schedule.gpu_rounds = schedule.cpu_rounds;
    schedule.timing.block.least_launches = 1;
    schedule.timing.block.most_launches = 9;
    /* A scheduler can take tens of milliseconds to spread a driver's threads over the cores. */
    schedule.timing.alternation_ns = 10 * schedule.timing.block.duration_ns;
    return schedule;
}

static int rounds_for(const Schedule *schedule, const Trial *trial)
{
    if (trial->loaded->spec->workload->untimed)
        return 0;
    return trial->target->device->type == DEVICE_CPU ? schedule->cpu_rounds : schedule->gpu_rounds;
}

/* Makes the input and the reference now, while nothing else runs, so that their times are true.
 * Probes are small and untimed, and leave that to the check pass. */
static void load(Run *run, Trial *trial, const Target *old)
{
    if (trial->loaded->spec->workload->untimed) {
        trial->program_hash = g_direct_hash(trial->loaded);
        return;
    }
    if (!run_should_attempt(run, trial))
        return;
    JobRequest request = {&trial->config, &g_array_index(trial->parts, int, 0), 1};
    g_autoptr(GError) error = NULL;
    g_autoptr(Job) job = loaded_case_job(trial->loaded, &request, trial->target->device, &error);
    if (job) {
        trial->footprint = mailbox_size(job);
        trial->program_hash = g_string_hash(job->source) ^ g_string_hash(job->options);
        reference_lend(run, trial, old);
        if (!run_stopped(run))
            trial_expectations(trial);
    } else if (!error_is_outcome(error)) {
        run_stop(run, error);
    }
}

static bool memory_is_short(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd) > BATCH_MEMORY_SHARE * (double)host_memory_bytes();
}

/* Round by round, so that each device's rounds are spread over the whole time. */
static void time_batch(Run *run, const GPtrArray *batch, const Schedule *schedule)
{
    for (int round = 0; round < MAX(schedule->cpu_rounds, schedule->gpu_rounds); round++) {
        for (int side = 0; side < run->side_count; side++) {
            const GPtrArray *targets = run->surveys[side]->targets;
            for (guint i = 0; i < targets->len && !run_stopped(run); i++) {
                g_autoptr(GPtrArray) own = g_ptr_array_new();
                for (guint j = 0; j < batch->len; j++) {
                    Trial *trial = batch->pdata[j];
                    if (trial->target == targets->pdata[i] && round < rounds_for(schedule, trial))
                        g_ptr_array_add(own, trial);
                }
                if (own->len > 0)
                    round_run(run, own, &schedule->timing);
            }
        }
    }
}

static void run_batch(Run *run, const GPtrArray *batch, const Schedule *schedule)
{
    if (schedule->check)
        check_pass(run, batch, schedule->cpu_rounds > 0 && schedule->gpu_rounds > 0);
    time_batch(run, batch, schedule);
    for (int side = 0; side < MAX_SIDES; side++)
        g_clear_pointer(&run->round_workers[side], worker_free);
    blame_disagreements(run, batch);
}

void schedule_run(Run *run, const GPtrArray *trials, const Schedule *schedule)
{
    run->progress = (Progress){.stage = schedule->stage};
    for (guint i = 0; i < trials->len; i++) {
        const Trial *trial = trials->pdata[i];
        run->progress.total +=
            schedule->check * (trial->partner ? 2 : 1) + rounds_for(schedule, trial);
    }

    g_autoptr(GPtrArray) batch = g_ptr_array_new();
    for (guint i = 0; i < trials->len && !run_stopped(run); i++) {
        Trial *next = trials->pdata[i];
        bool new_case = i > 0 && !trials_share_case(trials, i - 1);
        if (new_case && memory_is_short()) {
            run_batch(run, batch, schedule);
            g_ptr_array_set_size(batch, 0);
            for (guint j = 0; j < run->cases->len; j++)
                loaded_case_unload(run->cases->pdata[j]);
            references_forget(run);
        }
        for (Trial *trial = next; trial; trial = trial->partner)
            load(run, trial, next->partner ? next->target : NULL);
        g_ptr_array_add(batch, next);
    }
    run_batch(run, batch, schedule);
}
