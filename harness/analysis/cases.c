#include "analysis/cases.h"

#include "analysis/speed.h"
#include "base/text.h"
#include "report/timing.h"

static bool is_ranked(const Result *result)
{
    return result_throughput(result) > 0 && result->check.bound != BOUND_LIFTED;
}

static void choose_best(CaseSummary *summary)
{
    for (guint i = 0; i < summary->results->len; i++) {
        const Result *result = summary->results->pdata[i];
        if (is_ranked(result) && result_throughput(result) > case_best_throughput(summary))
            summary->best = result;
    }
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
        if (result != best && is_ranked(result))
            g_ptr_array_add(ties, (void *)result);
    }
    g_ptr_array_sort(ties, compare_rates);
    guint count = 0;
    while (count < ties->len && speeds_tie(ties->pdata[count], best))
        count++;
    g_ptr_array_set_size(ties, (int)count);
    return ties;
}

bool case_is_probe(const CaseSummary *summary)
{
    return !((const Result *)summary->results->pdata[0])->unit;
}

double case_best_throughput(const CaseSummary *summary)
{
    return summary && summary->best ? result_throughput(summary->best) : 0;
}

char *case_best_rate(const CaseSummary *summary)
{
    g_autofree char *unit = result_rate_unit(summary->best);
    return text_quantity(result_throughput(summary->best), unit);
}
