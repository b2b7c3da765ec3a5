/* The gate's statistics, against SciPy's values and on simulated timings. */
#include <math.h>

#include "analysis/comparison.h"
#include "base/random.h"
#include "report/timing.h"

static void assert_close(double value, double expected)
{
    g_assert_cmpfloat_with_epsilon(value / expected, 1, 1e-8);
}

static GArray *doubles(const double *values, guint count)
{
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(double)), values, count);
}

/* From SciPy 1.10: t.sf, t.isf, binom.sf, and ttest_ind with trim=0.2. */
static void test_statistics(void)
{
    assert_close(student_tail(0.5, 1), 0.35241638235);
    assert_close(student_tail(2, 5), 0.0509697394149);
    assert_close(student_tail(3, 200), 0.00152152355695);
    assert_close(student_tail(40, 11), 1.44627044906e-13);
    assert_close(student_critical(0.025, 2), 4.30265272991);
    assert_close(student_critical(0.025, 30), 2.0422724563);
    assert_close(student_critical(1e-06, 4), 41.5778541505);
    assert_close(student_critical(1e-07, 17), 8.35827601552);
    assert_close(binomial_tail(1, 1, 0.25), 0.25);
    assert_close(binomial_tail(3, 10, 0.25), 0.474407196045);
    assert_close(binomial_tail(11, 13, 0.25), 1.10566616058e-05);

    g_autoptr(GArray) first = doubles((double[]){3.1, 2.7, 9.4, 3.3, 2.9, 3.0, 2.2}, 7);
    g_autoptr(GArray) second =
        doubles((double[]){4.0, 3.6, 3.9, 0.5, 4.4, 3.7, 4.1, 8.8, 3.8, 4.2}, 10);
    Moments a = trimmed_moments(first);
    Moments b = trimmed_moments(second);
    double t = (b.mean - a.mean) / sqrt(pooled_variance(a, b) * (1.0 / a.count + 1.0 / b.count));
    assert_close(t, 5.24579366865);
    assert_close(2 * student_tail(t, a.count + b.count - 2), 0.000530656344267);
}

/* How a machine's timings vary. Each size is a standard deviation or a step of the logarithm. */
typedef struct {
    const char *name;
    double launch_noise;
    double process_noise;
    double drift;       /* Of a random walk, for each block; the yardstick feels it too. */
    double burst_rate;  /* The chance that a block begins a burst of other work ... */
    double slow_share;  /* ... and that a process runs a result at its slower speed ... */
    double slow_step;   /* ... which is this much slower. */
    bool whole_process; /* That luck holds for all the process's results. */
} Machine;

static const Machine machines[] = {
    {"quiet", .launch_noise = 0.01, .process_noise = 0.004},
    {"noisy", .launch_noise = 0.1, .process_noise = 0.03},
    {"drift", .launch_noise = 0.01, .process_noise = 0.004, .drift = 0.002},
    {"bursts", .launch_noise = 0.01, .process_noise = 0.004, .burst_rate = 0.03},
    {"two-speeds", .launch_noise = 0.002, .slow_share = 0.5, .slow_step = 0.52},
    {"rarely-slow", .launch_noise = 0.002, .slow_share = 0.12, .slow_step = 0.69},
    {"slow-process", .launch_noise = 0.002, .slow_share = 0.5, .slow_step = 0.1,
     .whole_process = true},
};

enum { ROWS = 200, SLOWED_ROW = 17, FIRST_ROUNDS = 3, MOST_LOOKS = 20 };

/* The sanitizers need only see each path, and are too slow for more. */
#ifdef __SANITIZE_ADDRESS__
enum { FALSE_ALARM_RUNS = 5 };
#else
enum { FALSE_ALARM_RUNS = 100 };
#endif

typedef struct {
    const Machine *machine;
    Random random;
    bool paired;
    double slowdown; /* Of SLOWED_ROW on the new side. */
    Report *reports[2];
    double level;
    int burst_blocks;
    int rounds;
} Simulation;

static double uniform(Simulation *simulation)
{
    return random_between(&simulation->random, 0, 1);
}

static double normal(Simulation *simulation)
{
    double radius = sqrt(-2 * log(1 - uniform(simulation)));
    return radius * cos(2 * G_PI * uniform(simulation));
}

static Report *simulated_report(const char *side, bool paired)
{
    Report *report = report_new();
    report->complete = true;
    report->pairing = paired ? g_strdup("pair") : NULL;
    report->side = g_strdup(side);
    report->host.yardstick_ns = cJSON_CreateArray();
    Device device = {.id = "cpu", .name = "CPU", .platform = "Model", .driver_version = "1"};
    g_autoptr(cJSON) description = fields_write(device_fields, &device);
    g_ptr_array_add(report->devices, device_from_json(description, "device", NULL));
    for (int i = 0; i < ROWS; i++) {
        Result *result = report_add_result(report);
        result->id = g_strdup_printf("%d", i);
        result->device = g_strdup("cpu");
        result->check.attempts = 1;
        result->work = result->time.median_ns = 1;
    }
    return report;
}

static void add_block(Simulation *simulation, Round *round, double offset)
{
    const Machine *machine = simulation->machine;
    simulation->level += machine->drift * normal(simulation);
    if (uniform(simulation) < machine->burst_rate)
        simulation->burst_blocks = (int)random_below(&simulation->random, 12);
    double burst = simulation->burst_blocks-- > 0 ? uniform(simulation) : 0;
    double time =
        1e6 * exp(simulation->level + offset + burst + machine->launch_noise * normal(simulation));
    g_array_append_val(round->device_ns, time);
    g_array_append_val(round->host_ns, time);
    g_array_append_vals(round->blocks, &(double){1}, 1);
}

/* A round of the wanted rows (NULL for all) on the sides from `first` to `last`. */
static void add_round(Simulation *simulation, int first, int last, const bool *wanted)
{
    const Machine *machine = simulation->machine;
    double luck[2] = {0};
    simulation->rounds++;
    for (int side = first; side <= last; side++) {
        luck[side] = uniform(simulation);
        cJSON_AddItemToArray(
            simulation->reports[side]->host.yardstick_ns,
            cJSON_CreateNumber(1e7 * exp(simulation->level + 0.005 * normal(simulation))));
    }
    for (int row = 0; row < ROWS; row++) {
        if (wanted && !wanted[row])
            continue;
        Round *rounds[2] = {0};
        double offsets[2] = {0, row == SLOWED_ROW ? log1p(simulation->slowdown) : 0};
        for (int side = first; side <= last; side++) {
            rounds[side] = round_new(simulation->rounds);
            g_ptr_array_add(((Result *)simulation->reports[side]->results->pdata[row])->rounds,
                            rounds[side]);
            bool slow =
                (machine->whole_process ? luck[side] : uniform(simulation)) < machine->slow_share;
            offsets[side] +=
                machine->process_noise * normal(simulation) + slow * machine->slow_step;
        }
        for (int turn = 0; turn < (simulation->paired ? 8 : 1); turn++) {
            int side = simulation->paired ? (turn + 1) / 2 % 2 : first;
            add_block(simulation, rounds[side], offsets[side]);
        }
    }
}

typedef struct {
    int false_alarms;
    int caught;
    int passed;
} Tally;

/* As the runner does: a few rounds of everything, then more of the suspects, looking each time. */
static void simulate(Simulation simulation, Tally *tally)
{
    g_autoptr(Report) old = simulation.reports[0] = simulated_report("old", simulation.paired);
    g_autoptr(Report) new = simulation.reports[1] = simulated_report("new", simulation.paired);
    int first = simulation.paired ? 0 : 1;
    for (int i = 0; i < FIRST_ROUNDS && !simulation.paired; i++)
        add_round(&simulation, 0, 0, NULL);
    simulation.level += 50 * simulation.machine->drift * normal(&simulation);
    for (int i = 0; i < FIRST_ROUNDS; i++)
        add_round(&simulation, first, 1, NULL);

    for (int look = 1;; look++) {
        g_autoptr(Comparison) comparison =
            comparison_new(old, new, &(CompareOptions){INFINITY, NULL}, NULL);
        g_autoptr(GPtrArray) suspects = comparison_speed_suspects(comparison);
        if (suspects->len == 0 || look == MOST_LOOKS) {
            bool caught =
                simulation.slowdown > 0 &&
                g_array_index(comparison->rows, Row, SLOWED_ROW).speed.verdict == SPEED_SLOWER;
            tally->caught += caught;
            tally->false_alarms += comparison->speeds[SPEED_SLOWER] > caught;
            tally->passed += comparison->verdict == GATE_PASS;
            return;
        }
        bool wanted[ROWS] = {0};
        for (guint i = 0; i < suspects->len; i++)
            wanted[(const Row *)suspects->pdata[i] - &g_array_index(comparison->rows, Row, 0)] =
                true;
        add_round(&simulation, first, 1, wanted);
    }
}

static Tally tally_runs(const Machine *machine, bool paired, double slowdown, int runs)
{
    Tally tally = {0};
    for (int seed = 0; seed < runs; seed++)
        simulate((Simulation){machine,
                              random_stream((uint64_t)seed, (uint64_t)(machine - machines)),
                              paired,
                              slowdown,
                              {0},
                              0,
                              0,
                              0},
                 &tally);
    g_test_message("%s, %s, %d runs: %d with a false alarm, %d caught, %d passed", machine->name,
                   paired ? "paired" : "unpaired", runs, tally.false_alarms, tally.caught,
                   tally.passed);
    return tally;
}

static void test_false_alarms(const void *machine)
{
    int runs = g_test_slow() ? 1000 : FALSE_ALARM_RUNS;
    for (int paired = 0; paired < 2; paired++)
        g_assert_cmpint(tally_runs(machine, paired, 0, runs).false_alarms, <=, runs / 100);
}

/* A gate that never decides would have no false alarms either. */
static void test_decisions(void)
{
    enum { RUNS = 20 };
    static const int steady_enough[] = {0, 2, 3};
    for (size_t i = 0; i < G_N_ELEMENTS(steady_enough); i++) {
        const Machine *machine = &machines[steady_enough[i]];
        g_assert_cmpint(tally_runs(machine, true, 0, RUNS).passed, >=, RUNS * 9 / 10);
        g_assert_cmpint(tally_runs(machine, true, 0.1, RUNS).caught, >=, RUNS * 9 / 10);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++)
        for (int paired = 0; paired < 2; paired++)
            g_assert_cmpint(tally_runs(&machines[i], paired, 0.1, 5).passed, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/gate/statistics", test_statistics);
    g_test_add_func("/gate/decisions", test_decisions);
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        g_autofree char *path = g_strconcat("/gate/false-alarms/", machines[i].name, NULL);
        g_test_add_data_func(path, &machines[i], test_false_alarms);
    }
    return g_test_run();
}
