#include "render/report_view.h"

#include <string.h>

#include "analysis/ceilings.h"
#include "base/text.h"
#include "render/failure_view.h"
#include "render/ranking_view.h"
#include "render/sweep_view.h"

enum { MOST_TIES_NAMED = 8 };
#define SPEED_UP_TITLE "vs host C"

const char *result_remark(const Result *result)
{
    return result_is_self_judged(result) ? SELF_JUDGED ": " SELF_JUDGED_MEANING : result->message;
}

Tone status_tone(Status status)
{
    return status == STATUS_PASS ? TONE_GOOD : status == STATUS_SKIP ? TONE_PLAIN : TONE_BAD;
}

Tone verdict_tone(Verdict verdict)
{
    return verdict == VERDICT_PASS ? TONE_GOOD : verdict == VERDICT_FAIL ? TONE_BAD : TONE_UNSURE;
}

char *device_title(const Device *device)
{
    return g_strdup_printf("%s (%s, driver %s)", device->name, device->platform,
                           device->driver_version);
}

char *launched_group_name(const Result *result)
{
    WorkGroup launched = result->work_group;
    launched.at_limit = false;
    return work_group_name(&launched);
}

/* "12 pass, 1 skip, 2 wrong" */
static char *count_statuses(const int *counts)
{
    GString *text = g_string_new(NULL);
    for (int status = 0; status < STATUS_COUNT; status++)
        if (counts[status] > 0)
            g_string_append_printf(text, "%s%d %s", text->len ? ", " : "", counts[status],
                                   status_names[status]);
    return g_string_free(text->len ? text : g_string_assign(text, "no results"), FALSE);
}

void view_self_judged(Document *document, guint count)
{
    if (count > 0)
        document_add(document, SECTION_TEXT, TONE_UNSURE,
                     "%u result%s only " SELF_JUDGED ": " SELF_JUDGED_MEANING
                     ". Give an expected file, or another driver with --reference.",
                     count, count == 1 ? " is" : "s are");
}

static void add_verdict(Document *document, const Report *report)
{
    static const char *const words[] = {"PASS", "FAIL", "NOT TESTED", "INCOMPLETE"};
    Summary summary = report_summarize(report);
    g_autofree char *counts = count_statuses(summary.results);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s: %s, %s", words[summary.verdict],
                    report->suite.name ? report->suite.name : "suite", counts);
    if (report_count_self_judged(report) > 0)
        g_string_append_printf(line, " (%u only " SELF_JUDGED ")",
                               report_count_self_judged(report));
    for (guint i = 0; i < report->devices->len; i++)
        g_string_append_printf(line, "%s%s", i ? ", " : ", on ",
                               ((const Device *)report->devices->pdata[i])->name);
    for (guint i = 0; i < report->drivers->len; i++) {
        const DriverEntry *driver = report->drivers->pdata[i];
        if (driver->devices == 0)
            g_string_append_printf(line, "; %s %s", driver->name,
                                   driver->status == STATUS_PASS ? "has no device" : "failed");
    }
    if (report_gap(report))
        g_string_append_printf(line, "; %s", report_gap(report));
    document_add(document, SECTION_VERDICT, verdict_tone(summary.verdict), "%s", line->str);
}

static void add_case_row(Section *table, const CaseSummary *summary)
{
    const Result *best = summary->best;
    table_add(table, TONE_PLAIN, "%s/%s", summary->workload, summary->case_name);
    if (summary->status == STATUS_PASS && summary->self_judged)
        table_add(table, TONE_UNSURE, SELF_JUDGED);
    else
        table_add(table, status_tone(summary->status), "%s", status_names[summary->status]);
    if (!best) {
        const Result *first = summary->results->pdata[0];
        table_take(table, summary->status == STATUS_SKIP ? g_strdup(first->message)
                                                         : count_statuses(summary->counts));
        table_take(table, NULL);
        return;
    }
    table_add(table, TONE_PLAIN, "%s", result_config_name(best));
    table_take(table, case_best_rate(summary));
}

/* Over the CPU reference; 0 where either was not timed. */
static double speed_up(const CaseSummary *summary)
{
    const Result *best = summary->best;
    return best ? best->time.reference_ns / best->time.median_ns : 0;
}

/* The one whose table explains the column, if any has it. */
static const Device *first_with_speed_up(const GPtrArray *summaries)
{
    for (guint i = 0; i < summaries->len; i++)
        if (speed_up(summaries->pdata[i]) > 0)
            return ((const CaseSummary *)summaries->pdata[i])->device;
    return NULL;
}

static void add_ties(Document *document, const CaseSummary *summary)
{
    g_autoptr(GPtrArray) ties = case_ties(summary);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < MIN(ties->len, MOST_TIES_NAMED); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", result_config_name(ties->pdata[i]));
    if (ties->len > MOST_TIES_NAMED)
        g_string_append_printf(names, " and %u more", ties->len - MOST_TIES_NAMED);
    if (ties->len > 0)
        document_add(document, SECTION_ASIDE, TONE_PLAIN, "Tied with the best of %s/%s: %s",
                     summary->workload, summary->case_name, names->str);
}

static void add_ceiling_cell(Section *table, CeilingShare ceiling)
{
    if (ceiling.limit == LIMIT_UNKNOWN)
        table_take(table, NULL);
    else if (ceiling.limit == LIMIT_LAUNCH)
        table_add(table, TONE_UNSURE, "too small");
    else
        table_add(table, TONE_PLAIN, "%.*f%% %s", ceiling.share < 0.0095, 100 * ceiling.share,
                  ceiling.limit == LIMIT_ARITHMETIC ? "arithmetic"
                  : ceiling.share > 1               ? "memory (cached)"
                                                    : "memory");
    table_set_gauge(table, ceiling.share, 0);
}

static void add_case_table(Document *document, const GPtrArray *summaries, const Device *device)
{
    Ceilings ceilings = find_ceilings(summaries, device);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    guint limits[LIMIT_LAUNCH + 1] = {0};
    bool any_speed_up = false;
    for (guint i = 0; i < summaries->len; i++) {
        CaseSummary *summary = summaries->pdata[i];
        if (summary->device == device && !case_is_probe(summary)) {
            g_ptr_array_add(rows, summary);
            limits[ceiling_share(&ceilings, summary).limit]++;
            any_speed_up |= speed_up(summary) > 0;
        }
    }
    if (rows->len == 0)
        return;
    bool any_share = limits[LIMIT_UNKNOWN] < rows->len;
    g_autofree char *titles = g_strconcat("Case|Verdict|Best configuration|>Throughput",
                                          any_speed_up ? "|>" SPEED_UP_TITLE : "",
                                          any_share ? "|Share of ceiling" : "", NULL);
    Section *table = document_add_table(document, titles);
    for (guint i = 0; i < rows->len; i++) {
        add_case_row(table, rows->pdata[i]);
        double ratio = speed_up(rows->pdata[i]);
        if (any_speed_up)
            table_take(table, ratio > 0 ? text_ratio(ratio) : NULL);
        if (any_share)
            add_ceiling_cell(table, ceiling_share(&ceilings, rows->pdata[i]));
    }
    if (device == first_with_speed_up(summaries))
        document_add(document, SECTION_TEXT, TONE_PLAIN,
                     SPEED_UP_TITLE
                     ": the speed-up over clvet's own threaded C reference on this host.");
    g_autofree char *launch = text_duration(ceilings.launch_ns);
    if (limits[LIMIT_LAUNCH] > 0)
        document_add(document, SECTION_TEXT, TONE_PLAIN,
                     "Too small: the time is under twice the latency of a launch, %s.", launch);
    for (guint i = 0; i < rows->len; i++)
        add_ties(document, rows->pdata[i]);
}

/* Probes are too many for a row each, so a family shares one. */
static void add_probe_rows(Document *document, const GPtrArray *summaries, const Device *device)
{
    Section *table = NULL;
    g_autoptr(GHashTable) done = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < summaries->len; i++) {
        const CaseSummary *first = summaries->pdata[i];
        if (first->device != device || !case_is_probe(first) ||
            !g_hash_table_add(done, (char *)first->workload))
            continue;
        CaseSummary family = {.status = STATUS_SKIP};
        for (guint j = i; j < summaries->len; j++) {
            const CaseSummary *probe = summaries->pdata[j];
            if (probe->device == device && strcmp(probe->workload, first->workload) == 0) {
                family.counts[probe->status]++;
                family.status = status_combine(family.status, probe->status);
            }
        }
        table = table ? table : document_add_table(document, "Family|Verdict|Probes");
        table_add(table, TONE_PLAIN, "%s", first->workload);
        table_add(table, status_tone(family.status), "%s", status_names[family.status]);
        table_take(table, count_statuses(family.counts));
    }
}

static void add_lifted_results(Document *document, const Report *report, const Device *device)
{
    int count = 0;
    const Result *worst = NULL;
    for (guint i = 0; i < report->results->len; i++) {
        const Result *result = report->results->pdata[i];
        if (result->check.bound != BOUND_LIFTED || strcmp(result->device, device->id) != 0)
            continue;
        count++;
        if (!worst || result->check.worst_error > worst->check.worst_error)
            worst = result;
    }
    if (worst)
        document_add(document, SECTION_TEXT, TONE_PLAIN,
                     "Build options lift the accuracy guarantee of %d result%s, never ranked. "
                     "The largest error beyond the usual bound is %.3g, in %s.",
                     count, plural(count), worst->check.worst_error, worst->id);
}

static void add_device(Document *document, const Report *report, const GPtrArray *summaries,
                       const Device *device)
{
    g_autofree char *title = device_title(device);
    document_add(document, SECTION_HEADING, TONE_PLAIN, "%s", title);
    add_case_table(document, summaries, device);
    add_probe_rows(document, summaries, device);
    add_lifted_results(document, report, device);
    if (device->given_up)
        document_add(document, SECTION_TEXT, TONE_BAD,
                     "The device hung too often, and the rest of its run was not attempted.");
    if (device->clock_fault)
        document_add(document, SECTION_TEXT, TONE_UNSURE, "Times are by the host's clock: %s.",
                     device->clock_fault);
}

void view_report(Document *document, const Report *report, const char *path, guint most_failures)
{
    g_autoptr(GPtrArray) summaries = summarize_cases(report);
    add_verdict(document, report);
    view_self_judged(document, report_count_self_judged(report));
    for (guint i = 0; i < report->devices->len; i++)
        add_device(document, report, summaries, report->devices->pdata[i]);
    view_failures(document, report, path, summaries, most_failures);
}

static void add_origin(Document *document, const Report *report)
{
    const char *parts[] = {report->host.name, report->host.cpu, report->host.system};
    g_autoptr(GString) host = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i])
            g_string_append_printf(host, "%s%s", host->len ? ", " : " on ", parts[i]);
    document_add(document, SECTION_TEXT, TONE_PLAIN, "Run at %s%s. It took %.0f s.",
                 report->started, host->str, report->duration_s);
}

void view_whole_report(Document *document, Report *report, char *path)
{
    g_autoptr(GPtrArray) summaries = summarize_cases(report);
    add_verdict(document, report);
    add_origin(document, report);
    view_self_judged(document, report_count_self_judged(report));
    view_failures(document, report, path, summaries, G_MAXUINT);
    g_autoptr(Ranking) ranking = ranking_of_report(report, path);
    if (report->devices->len > 1 && ranking->any_timed)
        view_standings(document, ranking);
    for (guint i = 0; i < report->devices->len; i++) {
        add_device(document, report, summaries, report->devices->pdata[i]);
        view_sweeps(document, summaries, report->devices->pdata[i]);
    }
}
