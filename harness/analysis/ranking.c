#include "analysis/ranking.h"

#include <math.h>
#include <string.h>

#include "analysis/speed.h"

static void contender_clear(void *contender)
{
    g_free(((Contender *)contender)->label);
}

static void contest_clear(void *pointer)
{
    Contest *contest = pointer;
    g_free(contest->name);
    g_free(contest->case_name);
    g_free(contest->standings);
}

/* Adds its detail to each label that is not unique. */
static void tell_apart(GArray *contenders, const GPtrArray *details)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) telling = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < contenders->len; i++) {
        const char *label = g_array_index(contenders, Contender, i).label;
        const char *first = g_hash_table_lookup(seen, label);
        if (!first)
            g_hash_table_insert(seen, g_strdup(label), details->pdata[i]);
        else if (strcmp(first, details->pdata[i]) != 0)
            g_hash_table_add(telling, g_strdup(label));
    }
    for (guint i = 0; i < contenders->len; i++) {
        char **label = &g_array_index(contenders, Contender, i).label;
        if (g_hash_table_contains(telling, *label)) {
            g_autofree char *shorter = *label;
            *label = g_strdup_printf("%s, %s", shorter, (const char *)details->pdata[i]);
        }
    }
}

/* Drivers of one processor each name it in their own way, which does not say whose they are. */
static char *first_label(const GArray *contenders, const Contender *contender)
{
    const Device *device = contender->device;
    const char *processor = contender->report->host.cpu;
    for (guint i = 0; device->type == DEVICE_CPU && i < contenders->len; i++) {
        const Contender *other = &g_array_index(contenders, Contender, i);
        if (other->device->type == DEVICE_CPU &&
            g_strcmp0(other->report->host.cpu, processor) == 0 &&
            (strcmp(other->device->platform, device->platform) != 0 ||
             strcmp(other->device->driver_version, device->driver_version) != 0))
            return g_strdup_printf("%s (%s %s)", processor ? processor : device->name,
                                   device->platform, device->driver_version);
    }
    return g_strdup(device->name);
}

static void add_contenders(Ranking *ranking, const GPtrArray *reports, char **names,
                           GHashTable *chosen)
{
    g_autoptr(GPtrArray) versions = g_ptr_array_new();
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    for (guint i = 0; i < reports->len; i++) {
        const Report *report = reports->pdata[i];
        for (guint j = 0; j < report->devices->len; j++) {
            const Device *device = report->devices->pdata[j];
            if (chosen && !g_hash_table_contains(chosen, device))
                continue;
            g_array_append_vals(ranking->contenders,
                                &(Contender){.report = report, .path = names[i], .device = device},
                                1);
            g_ptr_array_add(versions, device->driver_version);
            g_ptr_array_add(files, names[i]);
            g_ptr_array_add(ids, device->id);
        }
    }
    for (guint i = 0; i < ranking->contenders->len; i++) {
        Contender *contender = &g_array_index(ranking->contenders, Contender, i);
        contender->label = first_label(ranking->contenders, contender);
    }
    tell_apart(ranking->contenders, versions);
    tell_apart(ranking->contenders, files);
    tell_apart(ranking->contenders, ids);
}

/* Only the same parameters and input make a contest; the same name does not. */
static Contest *contest_for(Ranking *ranking, GHashTable *indices, const CaseSummary *summary)
{
    const char *fingerprint = ((const Result *)summary->results->pdata[0])->case_fingerprint;
    g_autofree char *name = g_strjoin("/", summary->workload, summary->case_name, NULL);
    g_autofree char *key = g_strjoin("\n", name, fingerprint ? fingerprint : "", NULL);
    void *index = NULL;
    if (!g_hash_table_lookup_extended(indices, key, NULL, &index)) {
        index = GUINT_TO_POINTER(ranking->contests->len);
        bool first_of_name = g_hash_table_add(indices, g_strdup(name));
        Contest contest = {.name = first_of_name
                                       ? g_strdup(name)
                                       : g_strconcat(name, " (other input or version)", NULL),
                           .case_name = g_strdup(name),
                           .standings = g_new0(Standing, ranking->contenders->len)};
        g_array_append_val(ranking->contests, contest);
        g_hash_table_insert(indices, g_steal_pointer(&key), index);
    }
    return &g_array_index(ranking->contests, Contest, GPOINTER_TO_UINT(index));
}

static double rate_of(const Standing *standing)
{
    return case_best_throughput(standing->summary);
}

static bool counts_for_score(const Standing *standing)
{
    return rate_of(standing) > 0 && standing->summary->status == STATUS_PASS;
}

static void score_contest(Contest *contest, guint count)
{
    Standing *fastest = contest->standings;
    for (guint i = 0; i < count; i++)
        if (rate_of(&contest->standings[i]) > rate_of(fastest))
            fastest = &contest->standings[i];
    contest->all_passed = true;
    double clearly_slower = 0; /* The highest share that is; ties end there. */
    for (guint i = 0; i < count; i++) {
        Standing *standing = &contest->standings[i];
        contest->all_passed &= counts_for_score(standing);
        if (rate_of(standing) <= 0)
            continue;
        standing->share = rate_of(standing) / rate_of(fastest);
        if (!speeds_tie(standing->summary->best, fastest->summary->best))
            clearly_slower = fmax(clearly_slower, standing->share);
    }
    for (guint i = 0; i < count; i++)
        if (&contest->standings[i] != fastest && contest->standings[i].share > clearly_slower)
            contest->standings[i].tied = fastest->tied = true;
}

static guint count_entrants(const Ranking *ranking, const Contest *contest)
{
    guint count = 0;
    for (guint i = 0; i < ranking->contenders->len; i++)
        count += contest->standings[i].summary != NULL;
    return count;
}

/* `contests` are those of one case, one for each input. The most usual input is the right one. */
static void explain_left_out(Ranking *ranking, const GPtrArray *contests)
{
    const Contest *usual = contests->pdata[0];
    for (guint i = 1; i < contests->len; i++)
        if (count_entrants(ranking, contests->pdata[i]) > count_entrants(ranking, usual))
            usual = contests->pdata[i];
    ranking->left_out_cases += !usual->all_passed;
    for (guint i = 0; i < ranking->contenders->len; i++) {
        LeftOut reason = LEFT_OUT_NOT_RUN;
        for (guint j = 0; j < contests->len; j++) {
            const Standing *standing = &((const Contest *)contests->pdata[j])->standings[i];
            if (standing->summary)
                reason = counts_for_score(standing) ? LEFT_OUT_OTHER_WORK : LEFT_OUT_NOT_PASSED;
        }
        if (!counts_for_score(&usual->standings[i]))
            g_array_index(ranking->contenders, Contender, i).left_out[reason]++;
    }
}

static void count_left_out(Ranking *ranking)
{
    g_autoptr(GHashTable) by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < ranking->contests->len; i++) {
        Contest *contest = &g_array_index(ranking->contests, Contest, i);
        if (!g_hash_table_contains(by_name, contest->case_name))
            g_hash_table_insert(by_name, contest->case_name, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_name, contest->case_name), contest);
    }
    g_autoptr(GList) cases = g_hash_table_get_values(by_name);
    for (const GList *each = cases; each; each = each->next)
        explain_left_out(ranking, each->data);
}

static void score_contenders(Ranking *ranking)
{
    for (guint i = 0; i < ranking->contenders->len && ranking->common_cases > 0; i++) {
        double sum = 0;
        for (guint j = 0; j < ranking->contests->len; j++) {
            const Contest *contest = &g_array_index(ranking->contests, Contest, j);
            sum += contest->all_passed ? log(contest->standings[i].share) : 0;
        }
        g_array_index(ranking->contenders, Contender, i).score = exp(sum / ranking->common_cases);
    }
}

static void add_standings(Ranking *ranking)
{
    g_autoptr(GHashTable) indices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Contender *contenders = (const Contender *)ranking->contenders->data;
    for (guint i = 0; i < ranking->contenders->len; i++) {
        if (i == 0 || contenders[i].report != contenders[i - 1].report)
            g_ptr_array_add(ranking->summaries, summarize_cases(contenders[i].report));
        const GPtrArray *summaries = ranking->summaries->pdata[ranking->summaries->len - 1];
        for (guint j = 0; j < summaries->len; j++) {
            const CaseSummary *summary = summaries->pdata[j];
            if (summary->device != contenders[i].device || case_is_probe(summary))
                continue;
            ranking->any_timed |= summary->best != NULL;
            contest_for(ranking, indices, summary)->standings[i].summary = summary;
        }
    }
}

Ranking *ranking_new(const GPtrArray *reports, char **names, GHashTable *chosen)
{
    Ranking *ranking = g_new0(Ranking, 1);
    ranking->contenders = g_array_new(FALSE, FALSE, sizeof(Contender));
    ranking->contests = g_array_new(FALSE, FALSE, sizeof(Contest));
    ranking->summaries = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_array_set_clear_func(ranking->contenders, contender_clear);
    g_array_set_clear_func(ranking->contests, contest_clear);
    add_contenders(ranking, reports, names, chosen);
    add_standings(ranking);
    for (guint i = 0; i < ranking->contests->len; i++) {
        Contest *contest = &g_array_index(ranking->contests, Contest, i);
        score_contest(contest, ranking->contenders->len);
        ranking->common_cases += contest->all_passed;
    }
    score_contenders(ranking);
    count_left_out(ranking);
    return ranking;
}

Ranking *ranking_of_report(Report *report, char *name)
{
    g_autoptr(GPtrArray) reports = g_ptr_array_new();
    g_ptr_array_add(reports, report);
    return ranking_new(reports, &name, NULL);
}

void ranking_free(Ranking *ranking)
{
    if (!ranking)
        return;
    g_array_unref(ranking->contenders);
    g_array_unref(ranking->contests);
    g_ptr_array_unref(ranking->summaries);
    g_free(ranking);
}
