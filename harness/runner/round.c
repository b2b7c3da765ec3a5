#include "runner/round.h"

#include "base/clock.h"
#include "base/random.h"
#include "runner/host.h"

typedef struct {
    Run *run;
    const Timing *timing;
    int number;
    Random random;
    Attempt *latest[MAX_SIDES]; /* Of each worker. */
} RoundState;

static void time_blocks(const RoundState *round, Attempt *const *attempts, int first)
{
    const Timing *timing = round->timing;
    int turns = timing->alternation_ns > 0 ? 2 * MAX_SIDES : MAX_SIDES;
    int64_t start = clock_now_ns();
    bool timed = false;
    do {
        timed = false;
        for (int turn = 0; turn < turns; turn++) {
            Attempt *attempt = attempts[((turn + 1) / 2 % 2) ^ first];
            if (attempt && trial_is_timed(attempt->trial) && attempt_passed(attempt)) {
                attempt_time(attempt, &timing->block, round->number);
                timed = true;
            }
        }
    } while (timed && clock_since_ns(start) < timing->alternation_ns);
}

static void run_trial(RoundState *round, Trial *trial, bool case_goes_on)
{
    Run *run = round->run;
    /* The side that leads, at each stage. */
    int first = (int)random_below(&round->random, MAX_SIDES);
    Trial *const trials[MAX_SIDES] = {trial, trial->partner};
    Attempt *attempts[MAX_SIDES] = {0};
    for (int turn = 0; turn < MAX_SIDES; turn++) {
        int side = turn ^ first;
        if (trials[side] && run_should_attempt(run, trials[side])) {
            attempts[side] = attempt_begin(trials[side], run->round_workers[side], NULL, 0,
                                           run->options.timeout_s);
            attempt_load(attempts[side], round->latest[side]);
            attempt_free(round->latest[side]);
            round->latest[side] = attempts[side];
            attempt_check(attempts[side]);
        }
    }

    host_quieten();
    time_blocks(round, attempts, first);

    for (int turn = 0; turn < MAX_SIDES; turn++) {
        Attempt *attempt = attempts[turn ^ first];
        if (attempt) {
            attempt_end(attempt, case_goes_on);
            run_record(run, attempt);
        }
    }
}

static void *take_any(RoundState *round, GPtrArray *array)
{
    bool over = array->len == 0 || run_stopped(round->run) || run_out_of_time(round->run);
    return over ? NULL
                : g_ptr_array_steal_index_fast(array, random_below(&round->random, array->len));
}

/* A case's trials stay together, so that they can share its buffers. */
static void run_shuffled(RoundState *round, const GPtrArray *trials)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < trials->len; i++) {
        if (i == 0 || !trials_share_case(trials, i - 1))
            g_ptr_array_add(cases, g_ptr_array_new());
        g_ptr_array_add(cases->pdata[cases->len - 1], trials->pdata[i]);
    }
    for (GPtrArray *waiting; (waiting = take_any(round, cases)); g_ptr_array_unref(waiting)) {
        for (Trial *trial; (trial = take_any(round, waiting));) {
            run_trial(round, trial, waiting->len > 0);
            run_advance(round->run, trial);
        }
    }
}

void round_run(Run *run, const GPtrArray *trials, const Timing *timing)
{
    RoundState round = {.run = run, .timing = timing, .number = ++run->rounds_begun};
    double yardstick_ns = host_yardstick_ns();
    /* Where a mailbox lies in memory affects transfers, so neither side keeps one. */
    Worker *swapped = run->round_workers[SIDE_NEW];
    if (swapped) {
        run->round_workers[SIDE_NEW] = run->round_workers[SIDE_OLD];
        run->round_workers[SIDE_OLD] = swapped;
    }
    const Target *target = ((Trial *)trials->pdata[0])->target;
    for (int side = 0; target; side++, target = target->partner) {
        if (!run->round_workers[side])
            run->round_workers[side] = worker_new(NULL, NO_DEVICE);
        worker_assign(run->round_workers[side], target->driver, target->index);
        cJSON_AddItemToArray(target->report->host.yardstick_ns, cJSON_CreateNumber(yardstick_ns));
    }

    round.random = random_stream(run->options.seed, (uint64_t)round.number);
    run_shuffled(&round, trials);
    for (int side = 0; side < MAX_SIDES; side++) {
        attempt_free(round.latest[side]);
        if (run->round_workers[side])
            worker_stop(run->round_workers[side]);
    }
}
