#include "runner/round.h"

#include "base/clock.h"
#include "base/random.h"
#include "runner/host.h"

typedef struct {
    Run *run;
    const Timing *timing;
    int number;
    Worker *workers[MAX_SIDES];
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

/* `first` is the side that leads, at each stage. */
static void run_trial(const RoundState *round, Trial *trial, int first)
{
    Run *run = round->run;
    Trial *const trials[MAX_SIDES] = {trial, trial->partner};
    Attempt *attempts[MAX_SIDES] = {0};
    for (int turn = 0; turn < MAX_SIDES; turn++) {
        int side = turn ^ first;
        if (trials[side] && run_should_attempt(run, trials[side])) {
            attempts[side] =
                attempt_begin(trials[side], round->workers[side], NULL, 0, run->options.timeout_s);
            attempt_check(attempts[side]);
        }
    }

    host_quieten();
    time_blocks(round, attempts, first);

    for (int turn = 0; turn < MAX_SIDES; turn++) {
        g_autoptr(Attempt) attempt = attempts[turn ^ first];
        if (attempt) {
            attempt_end(attempt);
            run_record(run, attempt);
        }
    }
}

void round_run(Run *run, const GPtrArray *trials, const Timing *timing)
{
    RoundState round = {.run = run, .timing = timing, .number = ++run->rounds_begun};
    double yardstick_ns = host_yardstick_ns();
    const Target *target = ((Trial *)trials->pdata[0])->target;
    for (int side = 0; target; side++, target = target->partner) {
        round.workers[side] = worker_new(target->driver, target->index);
        cJSON_AddItemToArray(target->report->host.yardstick_ns, cJSON_CreateNumber(yardstick_ns));
    }

    Random random = random_stream(run->options.seed, (uint64_t)round.number);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_ptr_array_extend(waiting, (GPtrArray *)trials, NULL, NULL);
    while (waiting->len > 0 && !run_stopped(run) && !run_out_of_time(run)) {
        Trial *trial = g_ptr_array_steal_index_fast(waiting, random_below(&random, waiting->len));
        run_trial(&round, trial, (int)random_below(&random, MAX_SIDES));
        run_advance(run, trial);
    }
    for (int side = 0; side < MAX_SIDES; side++)
        worker_free(round.workers[side]);
}
