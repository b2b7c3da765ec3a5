#include "analysis/peers.h"

#include <math.h>
#include <string.h>

#include "analysis/speed.h"
#include "base/text.h"
#include "report/timing.h"

/* The chance that normal scatter alone makes any member of a model look slow. */
#define FALSE_ALARM_RATE 0.005
#define NORMAL_DEGREES 1000

/* The members' results, side by side. */
typedef struct {
    Model *model;
    guint count;     /* Of members. */
    GPtrArray *rows; /* For each id and input, an array of each member's Result or NULL. */
    GArray *oddities;
} Peers;

static void add_oddity(const Peers *peers, guint index, OddKind kind, char *detail)
{
    const Member *member = model_member(peers->model, index);
    Oddity oddity = {kind, member->report, member->path, member->device, detail};
    g_array_append_val(peers->oddities, oddity);
}

static void gather_rows(Peers *peers)
{
    g_autoptr(GHashTable) rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < peers->count; i++) {
        const Member *member = model_member(peers->model, i);
        for (guint j = 0; j < member->report->results->len; j++) {
            const Result *result = member->report->results->pdata[j];
            if (strcmp(result->device, member->device->id) != 0)
                continue;
            char *key = g_strjoin("\n", result->id, result->case_fingerprint, NULL);
            const Result **row = g_hash_table_lookup(rows, key);
            if (!row)
                g_ptr_array_add(peers->rows, row = g_new0(const Result *, peers->count));
            g_hash_table_insert(rows, key, row);
            row[i] = result;
        }
    }
}

/* The results in which a member is odd in one way. */
typedef struct {
    guint count;
    const Result *first;
} Tally;

static void tally_add(Tally *tally, const Result *result)
{
    tally->first = tally->count++ ? tally->first : result;
}

/* For each member, whether it has more results than most. Then what only the others have comes
 * from their narrower options. */
static bool *find_wider_runs(const Peers *peers)
{
    g_autofree double *counts = g_new0(double, peers->count);
    for (guint i = 0; i < peers->rows->len; i++)
        for (guint j = 0; j < peers->count; j++)
            counts[j] += ((const Result **)peers->rows->pdata[i])[j] != NULL;
    double usual = median_of(counts, peers->count);
    bool *wider = g_new(bool, peers->count);
    for (guint j = 0; j < peers->count; j++)
        wider[j] = counts[j] > usual;
    return wider;
}

static bool has_other_input(const Member *member, const Result *usual)
{
    for (guint i = 0; i < member->report->results->len; i++) {
        const Result *own = member->report->results->pdata[i];
        if (strcmp(own->device, member->device->id) == 0 && strcmp(own->id, usual->id) == 0)
            return g_strcmp0(own->case_fingerprint, usual->case_fingerprint) != 0;
    }
    return false;
}

static void compare_statuses(const Peers *peers)
{
    g_autofree bool *wider = find_wider_runs(peers);
    g_autofree Tally *failing = g_new0(Tally, peers->count);
    g_autofree Tally *missing = g_new0(Tally, peers->count);
    for (guint i = 0; i < peers->rows->len; i++) {
        const Result **row = peers->rows->pdata[i];
        Tally passes = {0};
        guint failures = 0;
        for (guint j = 0; j < peers->count; j++) {
            if (row[j] && row[j]->status == STATUS_PASS)
                tally_add(&passes, row[j]);
            failures += row[j] && status_is_failure(row[j]->status);
        }
        bool most_fail = 2 * failures > peers->count;
        peers->model->shared_failures += most_fail;
        for (guint j = 0; j < peers->count && !most_fail; j++) {
            if (row[j] && status_is_failure(row[j]->status))
                tally_add(&failing[j], row[j]);
            else if (2 * passes.count > peers->count &&
                     (row[j] ? row[j]->status == STATUS_SKIP : !wider[j]))
                tally_add(&missing[j], passes.first);
        }
    }
    for (guint i = 0; i < peers->count; i++) {
        const Result *first = failing[i].first;
        if (first)
            add_oddity(peers, i, ODD_FAILING,
                       g_strdup_printf("%u result%s, first %s: %s: %s", failing[i].count,
                                       plural(failing[i].count), first->id,
                                       status_names[first->status], first->message));
        if (missing[i].first && model_member(peers->model, i)->report->complete)
            add_oddity(
                peers, i, ODD_MISSING,
                g_strdup_printf("%u result%s that most pass, first %s%s", missing[i].count,
                                plural(missing[i].count), missing[i].first->id,
                                has_other_input(model_member(peers->model, i), missing[i].first)
                                    ? ", which it ran with other parameters, input or clvet version"
                                    : ""));
    }
}

/* Of those that are not NAN; NAN if they are fewer than `least`. */
static double known_median(const double *values, guint count, guint least)
{
    g_autoptr(GArray) known = g_array_sized_new(FALSE, FALSE, sizeof(double), count);
    for (guint i = 0; i < count; i++)
        if (!isnan(values[i]))
            g_array_append_val(known, values[i]);
    return known->len < least ? NAN : median_of_array(known);
}

/* A standard deviation about zero that outliers do not inflate. */
static double scatter_of(const double *values, guint count)
{
    g_autofree double *sizes = g_new(double, count);
    for (guint i = 0; i < count; i++)
        sizes[i] = fabs(values[i]);
    return DEVIATIONS_PER_MAD * known_median(sizes, count, 1);
}

/* How much slower than its peers each member is in one case: means over its configurations of the
 * logarithm of its time over their median. */
typedef struct {
    char *name;
    double *slowness;
    double *least_slowness; /* By its fastest round. */
    guint *results;
} CaseSpeeds;

static void case_speeds_free(void *pointer)
{
    CaseSpeeds *speeds = pointer;
    g_free(speeds->name);
    g_free(speeds->slowness);
    g_free(speeds->least_slowness);
    g_free(speeds->results);
    g_free(speeds);
}

static CaseSpeeds *speeds_for(GPtrArray *cases, GHashTable *by_name, const Result *result,
                              guint count)
{
    g_autofree char *name = g_strjoin("/", result->workload, result->case_name, NULL);
    CaseSpeeds *speeds = g_hash_table_lookup(by_name, name);
    if (!speeds) {
        speeds = g_new(CaseSpeeds, 1);
        *speeds = (CaseSpeeds){g_steal_pointer(&name), g_new0(double, count), g_new0(double, count),
                               g_new0(guint, count)};
        g_ptr_array_add(cases, speeds);
        g_hash_table_insert(by_name, speeds->name, speeds);
    }
    return speeds;
}

static void add_row_speeds(GPtrArray *cases, GHashTable *by_name, const Result **row, guint count)
{
    g_autofree double *costs = g_new(double, count);
    for (guint i = 0; i < count; i++) {
        double rate = row[i] ? result_throughput(row[i]) : 0;
        costs[i] = isnormal(rate) ? -log(rate) : NAN;
    }
    double median = known_median(costs, count, LEAST_PEERS);
    CaseSpeeds *speeds = NULL;
    for (guint i = 0; i < count && !isnan(median); i++) {
        if (!row[i] || isnan(costs[i]))
            continue;
        speeds = speeds ? speeds : speeds_for(cases, by_name, row[i], count);
        double best_ns = fmax(result_round_range(row[i]).low - result_jitter_ns(row[i]), 1);
        double luck = log(best_ns / row[i]->time.median_ns);
        speeds->slowness[i] += costs[i] - median;
        speeds->least_slowness[i] += costs[i] - median + luck;
        speeds->results[i]++;
    }
}

static GPtrArray *compare_case_speeds(const Peers *peers)
{
    GPtrArray *cases = g_ptr_array_new_with_free_func(case_speeds_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < peers->rows->len; i++)
        add_row_speeds(cases, by_name, peers->rows->pdata[i], peers->count);
    for (guint i = 0; i < cases->len; i++) {
        CaseSpeeds *speeds = cases->pdata[i];
        for (guint j = 0; j < peers->count; j++) {
            double weight = speeds->results[j] > 0 ? 1.0 / speeds->results[j] : NAN;
            speeds->slowness[j] *= weight;
            speeds->least_slowness[j] *= weight;
        }
        /* Where each is slow in another configuration, all means are above zero. */
        double middle = known_median(speeds->slowness, peers->count, 1);
        for (guint j = 0; j < peers->count; j++) {
            speeds->slowness[j] -= middle;
            speeds->least_slowness[j] -= middle;
        }
    }
    return cases;
}

/* The least slowness that is odd, where values scatter so and `looks` of them are examined. */
static double odd_slowness(double threshold, double scatter, double looks)
{
    return fmax(log1p(threshold),
                scatter * student_critical(FALSE_ALARM_RATE / looks, NORMAL_DEGREES));
}

/* One slow case is weaker evidence than many, so it must be slow even in its fastest round. */
static void add_slow_cases(const Peers *peers, const GPtrArray *cases, double threshold,
                           const bool *named)
{
    g_autofree double *scatters = g_new(double, cases->len);
    for (guint i = 0; i < cases->len; i++)
        scatters[i] = scatter_of(((CaseSpeeds *)cases->pdata[i])->slowness, peers->count);
    double usual_scatter = median_of(scatters, cases->len);
    g_autofree const CaseSpeeds **worst = g_new0(const CaseSpeeds *, peers->count);
    g_autofree guint *counts = g_new0(guint, peers->count);
    for (guint i = 0; i < cases->len; i++) {
        const CaseSpeeds *speeds = cases->pdata[i];
        double limit = odd_slowness(threshold, fmax(scatters[i], usual_scatter),
                                    (double)peers->count * cases->len);
        for (guint j = 0; j < peers->count; j++)
            if (!named[j] && speeds->least_slowness[j] > limit &&
                (counts[j]++ == 0 || speeds->slowness[j] > worst[j]->slowness[j]))
                worst[j] = speeds;
    }
    for (guint i = 0; i < peers->count; i++)
        if (worst[i])
            add_oddity(peers, i, ODD_SLOWER,
                       g_strdup_printf("in %u case%s: %s takes %.0f%% more time", counts[i],
                                       plural(counts[i]), worst[i]->name,
                                       100 * expm1(worst[i]->slowness[i])));
}

static void compare_speeds(const Peers *peers, double threshold)
{
    g_autoptr(GPtrArray) cases = compare_case_speeds(peers);
    if (cases->len == 0)
        return;
    g_autofree double *overall = g_new(double, peers->count);
    g_autofree double *by_case = g_new(double, cases->len);
    for (guint i = 0; i < peers->count; i++) {
        for (guint j = 0; j < cases->len; j++)
            by_case[j] = ((CaseSpeeds *)cases->pdata[j])->slowness[i];
        overall[i] = known_median(by_case, cases->len, 1);
    }
    double middle = known_median(overall, peers->count, 1);
    for (guint i = 0; i < peers->count; i++) {
        overall[i] -= middle;
        model_member(peers->model, i)->slowness = overall[i];
    }
    double limit = odd_slowness(threshold, scatter_of(overall, peers->count), peers->count);
    g_autofree bool *slow = g_new(bool, peers->count);
    for (guint i = 0; i < peers->count; i++)
        if ((slow[i] = overall[i] > limit))
            add_oddity(peers, i, ODD_SLOWER,
                       g_strdup_printf("takes %.0f%% more time than the others, in its median case",
                                       100 * expm1(overall[i])));
    add_slow_cases(peers, cases, threshold, slow);
}

/* Where no version has a majority, the newcomer cannot be told from the straggler, but the first
 * of the most common is as good as any to differ from. */
static void compare_drivers(const Peers *peers)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    const char *common = NULL;
    guint most = 0;
    for (guint i = 0; i < peers->count; i++) {
        char *version = model_member(peers->model, i)->device->driver_version;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, version)) + 1;
        g_hash_table_insert(counts, version, GUINT_TO_POINTER(count));
        common = count > most ? version : common;
        most = MAX(most, count);
    }
    for (guint i = 0; i < peers->count; i++) {
        const char *version = model_member(peers->model, i)->device->driver_version;
        if (g_strcmp0(version, common) != 0)
            add_oddity(
                peers, i, ODD_DRIVER,
                g_strdup_printf("%s, where %u of %u have %s", version, most, peers->count, common));
    }
}

/* The member nearest the median speed, from those that are not odd if there are any. */
static void choose_typical(const Peers *peers)
{
    g_autoptr(GHashTable) odd = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < peers->oddities->len; i++)
        g_hash_table_add(odd, (void *)g_array_index(peers->oddities, Oddity, i).device);
    double least = INFINITY;
    for (guint i = 0; i < peers->count; i++) {
        const Member *member = model_member(peers->model, i);
        double distance = fmin(fabs(member->slowness), 1) +
                          g_hash_table_contains(odd, member->device) + !member->report->complete;
        if (distance < least)
            peers->model->typical = member;
        least = fmin(least, distance);
    }
}

void compare_peers(Model *model, double threshold, GArray *oddities)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    Peers peers = {model, model->members->len, rows, oddities};
    gather_rows(&peers);
    compare_statuses(&peers);
    if (peers.count < LEAST_PEERS)
        return;
    compare_speeds(&peers, threshold);
    compare_drivers(&peers);
    choose_typical(&peers);
}
