#include "runner/confirm.h"

#include "analysis/worsening.h"
#include "base/clock.h"
#include "report/timing.h"

/* A failure that comes and goes may be the old driver's too. */
enum { FURTHER_CHECKS = 3 };

static Comparison *compare_now(Run *run, const Report *old, const CompareOptions *options)
{
    for (int side = 0; side < run->side_count; side++)
        report_settle_times(run->surveys[side]->report);
    return comparison_new(old, run->surveys[run->side_count - 1]->report, options, NULL);
}

/* The trials that decide any of a set of the new side's results, in the run's order. */
static GPtrArray *trials_for(const Run *run, GHashTable *results)
{
    GPtrArray *trials = g_ptr_array_new();
    for (guint i = 0; i < run->trials->len; i++) {
        Trial *trial = run->trials->pdata[i];
        const Trial *new = trial->partner ? trial->partner : trial;
        bool wanted = false;
        for (guint j = 0; j < new->parts->len; j++)
            wanted |=
                g_hash_table_contains(results, new->results[g_array_index(new->parts, int, j)]);
        if (wanted && !new->settled)
            g_ptr_array_add(trials, trial);
    }
    return trials;
}

static GPtrArray *failing_suspects(const Run *run, const Comparison *comparison)
{
    g_autoptr(GHashTable) results = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < comparison->rows->len; i++) {
        const Row *row = &g_array_index(comparison->rows, Row, i);
        if (row->change < CHANGE_MISSING || find_worsening(row->old, row->new) != WORSENING_NONE)
            g_hash_table_add(results, (void *)row->new);
    }
    return trials_for(run, results);
}

static GPtrArray *speed_suspects(const Run *run, const Comparison *comparison)
{
    g_autoptr(GPtrArray) rows = comparison_speed_suspects(comparison);
    g_autoptr(GHashTable) results = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < rows->len; i++)
        g_hash_table_add(results, (void *)((const Row *)rows->pdata[i])->new);
    return trials_for(run, results);
}

/* False if there was nobody to try again, or no time. */
static bool try_again(Run *run, const Report *old, const CompareOptions *options,
                      GPtrArray *(*suspects)(const Run *, const Comparison *),
                      const Schedule *schedule)
{
    if (run_stopped(run) || run_out_of_time(run))
        return false;
    g_autoptr(Comparison) comparison = compare_now(run, old, options);
    g_autoptr(GPtrArray) trials = comparison ? suspects(run, comparison) : NULL;
    if (!trials || trials->len == 0)
        return false;
    schedule_run(run, trials, schedule);
    return true;
}

void confirm_suspects(Run *run, const Report *old, const CompareOptions *options,
                      const Timing *timing, double budget_s)
{
    int64_t start_ns = clock_now_ns();
    run->deadline_ns = start_ns + (int64_t)(budget_s / 2 * 1e9);
    const Schedule checks = {.stage = "checking failures again", .check = true};
    for (int i = 0; i < FURTHER_CHECKS && try_again(run, old, options, failing_suspects, &checks);
         i++)
        continue;

    run->deadline_ns = start_ns + (int64_t)(budget_s * 1e9);
    const Schedule round = {
        .stage = "timing suspects again", .cpu_rounds = 1, .gpu_rounds = 1, .timing = *timing};
    while (try_again(run, old, options, speed_suspects, &round))
        continue;
}
