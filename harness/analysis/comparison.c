#include "analysis/comparison.h"

#include <math.h>
#include <string.h>

#include "analysis/pairing.h"
#include "analysis/worsening.h"
#include "report/timing.h"

const char *const change_names[] = {"newly failing",
                                    "worse",
                                    "missing",
                                    "still failing",
                                    "failing, untried before",
                                    "fixed",
                                    "no longer offered",
                                    "unchanged",
                                    NULL};
const char *const gate_verdict_names[] = {"pass", "fail", "untested", "undecided", NULL};

const Result *row_result(const Row *row)
{
    return row->new ? row->new : row->old;
}

const Device *row_device(const Row *row)
{
    return row->new_device ? row->new_device : row->old_device;
}

bool row_fails_gate(const Row *row)
{
    return row->change <= CHANGE_MISSING || row->speed.verdict == SPEED_SLOWER;
}

bool row_blocks_gate(const Row *row)
{
    return row->speed.blocks || row->speed.verdict == SPEED_DIFFERENT_WORK;
}

static Change classify(const Comparison *comparison, const Row *row)
{
    const Result *new = row->new;
    Status before = row->old ? row->old->status : STATUS_SKIP;
    if (!new)
        return before != STATUS_SKIP && comparison->new->complete ? CHANGE_MISSING : CHANGE_NONE;
    if (status_is_failure(new->status)) {
        if (!row->old && (!row->old_device || !comparison->old->complete))
            return CHANGE_UNTRIED_BEFORE;
        if (!status_is_failure(before))
            return CHANGE_NEWLY_FAILING;
        bool worse = new->status > before || find_worsening(row->old, new) == WORSENING_CLEAR;
        return worse ? CHANGE_WORSE : CHANGE_STILL_FAILING;
    }
    if (status_is_failure(before))
        return new->status == STATUS_PASS ? CHANGE_FIXED : CHANGE_WITHDRAWN;
    return before == STATUS_PASS && new->status == STATUS_SKIP ? CHANGE_MISSING : CHANGE_NONE;
}

static bool belongs_to(const Result *result, const Device *device)
{
    return device && result_is_tried(result) && strcmp(result->device, device->id) == 0;
}

static void add_rows(Comparison *comparison, const Device *old_device, const Device *new_device)
{
    const GPtrArray *old_results = comparison->old->results;
    const GPtrArray *new_results = comparison->new->results;
    g_autoptr(GHashTable) unmatched = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < old_results->len; i++) {
        Result *old = old_results->pdata[i];
        if (belongs_to(old, old_device))
            g_hash_table_insert(unmatched, old->id, old);
    }
    Row row = {.old_device = old_device, .new_device = new_device};
    for (guint i = 0; i < new_results->len; i++) {
        row.new = new_results->pdata[i];
        if (!belongs_to(row.new, new_device))
            continue;
        row.old = g_hash_table_lookup(unmatched, row.new->id);
        g_hash_table_remove(unmatched, row.new->id);
        g_array_append_val(comparison->rows, row);
    }
    row.new = NULL;
    for (guint i = 0; i < old_results->len; i++) {
        row.old = old_results->pdata[i];
        if (g_hash_table_lookup(unmatched, row.old->id) == row.old)
            g_array_append_val(comparison->rows, row);
    }
}

Moments report_yardstick(const Report *report)
{
    g_autoptr(GArray) logs = g_array_new(FALSE, FALSE, sizeof(double));
    const cJSON *time = NULL;
    cJSON_ArrayForEach(time, report->host.yardstick_ns) {
        double value = log(time->valuedouble);
        if (isfinite(value))
            g_array_append_val(logs, value);
    }
    return moments_of(logs);
}

/* How far the host's own speed may have differed between the runs. */
static double host_drift(const Comparison *comparison)
{
    Moments old = report_yardstick(comparison->old);
    Moments new = report_yardstick(comparison->new);
    if (old.count == 0 || new.count == 0)
        return INFINITY;
    return fabs(new.mean - old.mean) +
           difference_error(pooled_variance(old, new), old.count, new.count);
}

/* Medians alone prove nothing, but a slowdown must not pass because its rounds were taken out. */
static Speed speed_without_rounds(const Row *row, double threshold)
{
    double ratio = result_throughput(row->old) / result_throughput(row->new);
    return ratio < 1 + threshold
               ? (Speed){.verdict = SPEED_NOT_COMPARED}
               : (Speed){.verdict = SPEED_INCONCLUSIVE, .ratio = ratio, .blocks = true};
}

/* Fills `evidence` for each row whose speed can be compared, and returns their number. */
static int gather_evidence(Comparison *comparison, Evidence *evidence)
{
    int count = 0;
    for (guint i = 0; i < comparison->rows->len; i++) {
        Row *row = &g_array_index(comparison->rows, Row, i);
        if (!row->old || !row->new || result_throughput(row->old) <= 0 ||
            result_throughput(row->new) <= 0)
            continue;
        if (g_strcmp0(row->old->fingerprint, row->new->fingerprint) != 0) {
            row->speed.verdict = SPEED_DIFFERENT_WORK;
        } else if (speed_evidence(row->old, row->new, comparison->paired,
                                  comparison->threshold_percent / 100, &evidence[i])) {
            count++;
        } else {
            evidence[i] = (Evidence){0};
            row->speed = speed_without_rounds(row, comparison->threshold_percent / 100);
        }
    }
    return count;
}

static bool is_brief(const Comparison *comparison, const Evidence *evidence)
{
    return evidence->jitter > comparison->threshold_percent / 100;
}

/* Among a device's brief results, or its others: the two are noisy for different reasons. */
static double typical_noise(const Comparison *comparison, const Evidence *evidence,
                            const Device *device, bool brief)
{
    g_autoptr(GArray) noises = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < comparison->rows->len; i++) {
        double noise = sqrt(evidence[i].variance) /
                       log1p(speed_threshold(&evidence[i], comparison->threshold_percent / 100));
        if (g_array_index(comparison->rows, Row, i).new_device == device &&
            evidence[i].new_rounds > 0 && is_brief(comparison, &evidence[i]) == brief)
            g_array_append_val(noises, noise);
    }
    return median_of_array(noises);
}

static void compare_speeds(Comparison *comparison)
{
    g_autofree Evidence *evidence = g_new0(Evidence, comparison->rows->len);
    SpeedContext context = {.paired = comparison->paired,
                            .results = gather_evidence(comparison, evidence),
                            .threshold = comparison->threshold_percent / 100};
    context.least_rounds = speed_least_rounds(context.paired, context.results);
    double drift = host_drift(comparison);
    const Device *device = NULL;
    double noises[2] = {0};
    for (guint i = 0; i < comparison->rows->len; i++) {
        Row *row = &g_array_index(comparison->rows, Row, i);
        if (!row->new_device || evidence[i].new_rounds == 0)
            continue;
        for (int brief = 0; brief < 2 && row->new_device != device && !comparison->paired; brief++)
            noises[brief] = typical_noise(comparison, evidence, row->new_device, brief);
        device = row->new_device;
        context.typical_noise = noises[is_brief(comparison, &evidence[i])];
        bool on_host = evidence[i].clock == CLOCK_HOST || device->type != DEVICE_GPU;
        context.host_drift = on_host ? drift : 0;
        row->speed = speed_decide(&evidence[i], &context);
        comparison->brief += is_brief(comparison, &evidence[i]);
        comparison->highest_threshold_percent =
            fmax(comparison->highest_threshold_percent, 100 * row->speed.threshold);
    }
}

static void find_broken_drivers(Comparison *comparison)
{
    for (guint i = 0; i < comparison->new->drivers->len; i++) {
        DriverEntry *driver = comparison->new->drivers->pdata[i];
        bool broken = driver_fails_run(driver);
        for (guint j = 0; j < comparison->old->drivers->len; j++) {
            const DriverEntry *before = comparison->old->drivers->pdata[j];
            broken &= strcmp(before->name, driver->name) != 0 || before->status < driver->status;
        }
        if (broken)
            g_ptr_array_add(comparison->broken_drivers, driver);
    }
}

static void reach_verdict(Comparison *comparison)
{
    bool worse = comparison->broken_drivers->len > 0;
    bool related = false;
    bool new_has_results = false;
    for (guint i = 0; i < comparison->rows->len; i++) {
        Row *row = &g_array_index(comparison->rows, Row, i);
        row->change = classify(comparison, row);
        comparison->changes[row->change]++;
        comparison->speeds[row->speed.verdict]++;
        comparison->blocking += row_blocks_gate(row);
        worse |= row_fails_gate(row);
        new_has_results |= row->new != NULL;
        if (row->old && row->new) {
            related = true;
            comparison->passed_both +=
                row->old->status == STATUS_PASS && row->new->status == STATUS_PASS;
        }
    }
    /* Where only the new side ran, or each ran other things, nothing has got worse. */
    if (worse && (related || !new_has_results))
        comparison->verdict = GATE_FAIL;
    else if (!comparison->passed_both || report_flaw(comparison->old) ||
             report_flaw(comparison->new))
        comparison->verdict = GATE_UNTESTED;
    else if (comparison->blocking > 0)
        comparison->verdict = GATE_UNDECIDED;
}

static double choose_threshold(const Comparison *comparison, const CompareOptions *options)
{
    double recorded =
        cJSON_GetNumberValue(cJSON_GetObjectItem(comparison->new->suite.options, "threshold"));
    if (isfinite(options->threshold_percent))
        return options->threshold_percent;
    return comparison->paired && recorded > 0 ? recorded : DEFAULT_THRESHOLD_PERCENT;
}

Comparison *comparison_new(const Report *old, const Report *new, const CompareOptions *options,
                           GError **error)
{
    GPtrArray *partners = pair_devices(old, new, (PairingHints){.pairs = options->pairs}, error);
    if (!partners)
        return NULL;
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){.old = old,
                               .new = new,
                               .paired = reports_are_paired(old, new),
                               .partners = partners,
                               .rows = g_array_new(FALSE, FALSE, sizeof(Row)),
                               .broken_drivers = g_ptr_array_new()};
    comparison->threshold_percent = choose_threshold(comparison, options);
    for (guint i = 0; i < old->devices->len; i++)
        add_rows(comparison, old->devices->pdata[i], partners->pdata[i]);
    for (guint i = 0; i < new->devices->len; i++)
        if (!g_ptr_array_find(partners, new->devices->pdata[i], NULL))
            add_rows(comparison, NULL, new->devices->pdata[i]);
    compare_speeds(comparison);
    find_broken_drivers(comparison);
    reach_verdict(comparison);
    return comparison;
}

void comparison_free(Comparison *comparison)
{
    if (!comparison)
        return;
    g_ptr_array_unref(comparison->partners);
    g_array_unref(comparison->rows);
    g_ptr_array_unref(comparison->broken_drivers);
    g_free(comparison);
}

static int compare_suspicions(const void *left, const void *right)
{
    const Speed *a = &(*(const Row *const *)left)->speed;
    const Speed *b = &(*(const Row *const *)right)->speed;
    return a->blocks != b->blocks ? b->blocks - a->blocks
                                  : compare_doubles(&b->suspicion, &a->suspicion);
}

GPtrArray *comparison_speed_suspects(const Comparison *comparison)
{
    /* Where many are suspect, time is better spent deciding some than nudging all. */
    enum { MOST_SUSPECTS = 48 };
    GPtrArray *rows = g_ptr_array_new();
    bool any_matters = false;
    for (guint i = 0; i < comparison->rows->len; i++) {
        Row *row = &g_array_index(comparison->rows, Row, i);
        if (row->speed.worth_a_round) {
            g_ptr_array_add(rows, row);
            any_matters |= row->speed.blocks || row->speed.suspicion > 2;
        }
    }
    g_ptr_array_sort(rows, compare_suspicions);
    g_ptr_array_set_size(rows, any_matters ? (int)MIN(rows->len, MOST_SUSPECTS) : 0);
    return rows;
}
