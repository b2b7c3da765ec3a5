#include "analysis/cases.h"

#include "analysis/speed.h"
#include "base/text.h"
#include "report/timing.h"

typedef enum { HALF_CHOOSING, HALF_QUOTING } Half;

/* The median over every other round; where there is only one, over every other launch. */
static double half_median(const Result *result, Half half)
{
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));
    if (result->rounds->len == 1) {
        const GArray *samples = round_samples(result->rounds->pdata[0], result->time.clock);
        for (guint i = half; i < samples->len; i += 2)
            g_array_append_val(times, g_array_index(samples, double, i));
    }
    for (guint i = half; result->rounds->len > 1 && i < result->rounds->len; i += 2) {
        double median = round_median(result->rounds->pdata[i], result->time.clock);
        g_array_append_val(times, median);
    }
    double median = median_of_array(times);
    return median > 0 ? median : result->time.median_ns;
}

static bool is_ranked(const Result *result)
{
    return result_throughput(result) > 0 && result->check.bound != BOUND_LIFTED;
}

static void choose_best(CaseSummary *summary)
{
    double best_rate = 0;
    for (guint i = 0; i < summary->results->len; i++) {
        const Result *result = summary->results->pdata[i];
        if (!is_ranked(result))
            continue;
        double rate = result->work / half_median(result, HALF_CHOOSING);
        if (rate > best_rate) {
            best_rate = rate;
            summary->best = result;
        }
    }
    if (summary->best)
        summary->best_ns = half_median(summary->best, HALF_QUOTING);
}

static void case_summary_free(void *pointer)
{
    g_ptr_array_unref(((CaseSummary *)pointer)->results);
    g_free(pointer);
}

GPtrArray *summarize_cases(const Report *report)
{
    GPtrArray *summaries = g_ptr_array_new_with_free_func(case_summary_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < report->results->len; i++) {
        const Result *result = report->results->pdata[i];
        if (!result_is_tried(result))
            continue;
        char *name = g_strjoin("\n", result->device, result->workload, result->case_name, NULL);
        CaseSummary *summary = g_hash_table_lookup(by_name, name);
        if (!summary) {
            summary = g_new(CaseSummary, 1);
            *summary = (CaseSummary){.device = report_find_device(report, result->device),
                                     .workload = result->workload,
                                     .case_name = result->case_name,
                                     .results = g_ptr_array_new(),
                                     .status = STATUS_SKIP};
            g_ptr_array_add(summaries, summary);
        }
        g_hash_table_insert(by_name, name, summary);
        g_ptr_array_add(summary->results, (void *)result);
        summary->counts[result->status]++;
        summary->status = status_combine(summary->status, result->status);
        summary->self_judged |= result_is_self_judged(result);
    }
    for (guint i = 0; i < summaries->len; i++)
        choose_best(summaries->pdata[i]);
    return summaries;
}

static int compare_rates(const void *left, const void *right)
{
    double a = result_throughput(*(const Result *const *)left);
    double b = result_throughput(*(const Result *const *)right);
    return compare_doubles(&b, &a);
}

GPtrArray *case_ties(const CaseSummary *summary)
{
    GPtrArray *ties = g_ptr_array_new();
    const Result *best = summary->best;
    for (guint i = 0; best && i < summary->results->len; i++) {
        const Result *result = summary->results->pdata[i];
        if (result != best && is_ranked(result) &&
            (result_throughput(result) >= result_throughput(best) || speeds_tie(result, best)))
            g_ptr_array_add(ties, (void *)result);
    }
    g_ptr_array_sort(ties, compare_rates);
    return ties;
}

bool case_is_probe(const CaseSummary *summary)
{
    return !((const Result *)summary->results->pdata[0])->unit;
}

char *case_best_rate(const CaseSummary *summary)
{
    g_autofree char *unit = result_rate_unit(summary->best);
    return text_quantity(summary->best->work * 1e9 / summary->best_ns, unit);
}
