#include "render/fleet_view.h"

#include <math.h>

#include "base/text.h"
#include "render/failure_view.h"
#include "render/ranking_view.h"
#include "render/report_view.h"
#include "report/timing.h"

enum { MOST_ODDITIES = 100 };

static void add_verdict(Document *document, const Fleet *fleet)
{
    static const char *const words[] = {"PASS", "FAIL", "NOT TESTED"};
    g_autoptr(GHashTable) odd = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < fleet->oddities->len; i++) {
        const Oddity *oddity = &g_array_index(fleet->oddities, Oddity, i);
        g_hash_table_add(odd, oddity->device ? (void *)oddity->device : (void *)oddity->report);
    }
    guint devices = 0;
    guint shared_failures = 0;
    for (guint i = 0; i < fleet->models->len; i++) {
        devices += ((const Model *)fleet->models->pdata[i])->members->len;
        shared_failures += ((const Model *)fleet->models->pdata[i])->shared_failures;
    }
    g_autofree char *shared = g_strdup_printf("; most of a model's devices share %u failure%s",
                                              shared_failures, plural(shared_failures));
    document_add(document, SECTION_VERDICT, verdict_tone(fleet->verdict),
                 "%s: %u odd one%s out among %u devices of %u model%s, in %u report%s%s",
                 words[fleet->verdict], g_hash_table_size(odd), plural(g_hash_table_size(odd)),
                 devices, fleet->models->len, plural(fleet->models->len), fleet->reports->len,
                 plural(fleet->reports->len), shared_failures > 0 ? shared : "");
}

static bool has_failure(const Contender *contender)
{
    for (guint i = 0; i < contender->report->results->len; i++) {
        const Result *result = contender->report->results->pdata[i];
        if (status_is_failure(result->status) && g_str_equal(result->device, contender->device->id))
            return true;
    }
    return false;
}

static int count_ties(const Ranking *ranking, const Contender *contender)
{
    ptrdiff_t index = contender - &g_array_index(ranking->contenders, Contender, 0);
    int ties = 0;
    for (guint i = 0; i < ranking->contests->len; i++) {
        const Contest *contest = &g_array_index(ranking->contests, Contest, i);
        ties += contest->all_passed && contest->standings[index].tied;
    }
    return ties;
}

/* Without peers, all that there is to say is who leads. */
static void add_leader(Document *document, const Ranking *ranking)
{
    const Contender *leader = NULL;
    double next_score = 0;
    guint failing = 0;
    for (guint i = 0; i < ranking->contenders->len; i++) {
        const Contender *contender = &g_array_index(ranking->contenders, Contender, i);
        next_score = leader ? fmax(next_score, fmin(leader->score, contender->score)) : 0;
        leader = !leader || contender->score > leader->score ? contender : leader;
        failing += has_failure(contender);
    }
    g_autofree char *warning =
        failing > 0 ? g_strdup_printf("; %u of the devices failed some results", failing) : NULL;
    g_autoptr(GString) line =
        g_string_new("NOT RANKED: no case was run alike, timed and passed everywhere");
    if (leader && ranking->common_cases > 0)
        g_string_printf(line, "RANKED: %s comes first of %u", leader->label,
                        ranking->contenders->len);
    if (leader && next_score > 0) {
        g_autofree char *ratio = text_ratio(leader->score / next_score);
        g_string_append_printf(line, ", at %s the speed of the next", ratio);
        int ties = count_ties(ranking, leader);
        if (2 * ties > ranking->common_cases)
            g_string_append_printf(line, ", but only ties in %d of %d case%s", ties,
                                   ranking->common_cases, plural(ranking->common_cases));
    }
    document_add(document, SECTION_VERDICT,
                 warning || ranking->common_cases == 0 ? TONE_UNSURE : TONE_PLAIN, "%s%s",
                 line->str, warning ? warning : "");
}

static void add_oddities(Document *document, const GArray *oddities)
{
    if (oddities->len > 0)
        document_add(document, SECTION_HEADING, TONE_PLAIN, "Odd ones out");
    for (guint i = 0; i < MIN(oddities->len, MOST_ODDITIES); i++) {
        const Oddity *oddity = &g_array_index(oddities, Oddity, i);
        const Device *device = oddity->device;
        g_autoptr(GString) where = g_string_new(oddity->path);
        if (oddity->report->host.name)
            g_string_append_printf(where, ", host %s", oddity->report->host.name);
        if (device)
            g_string_append_printf(where, ", %s (%s)", device->name,
                                   device->pci_address ? device->pci_address : device->id);
        document_add(document, SECTION_TEXT, oddity->kind == ODD_DRIVER ? TONE_UNSURE : TONE_BAD,
                     "%s: %s", odd_names[oddity->kind], where->str);
        document_add(document, SECTION_DETAIL, TONE_PLAIN, "%s", oddity->detail);
    }
    if (oddities->len > MOST_ODDITIES)
        document_add(document, SECTION_TEXT, TONE_BAD, "And %u more; --json lists all.",
                     oddities->len - MOST_ODDITIES);
}

/* Each timed member's time, in percent of the model's, from the least. */
static GArray *sorted_times(const Model *model)
{
    GArray *times = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < model->members->len; i++)
        if (!isnan(model_member(model, i)->slowness))
            g_array_append_vals(times, &(double){100 * exp(model_member(model, i)->slowness)}, 1);
    g_array_sort(times, compare_doubles);
    return times;
}

static void add_spread_chart(Section *section, const Device *device, const GArray *times)
{
    Chart *chart = chart_new(section->charts, CHART_TREND, device->name, "% of the median time");
    chart->places = times->len;
    chart_add_line(chart, "");
    double *values = chart_add_line(chart, "time");
    for (guint i = 0; i < times->len; i++)
        values[i] = g_array_index(times, double, i);
    ticks_add(chart->ticks, 0, "fastest");
    ticks_add(chart->ticks, times->len - 1, "slowest");
}

static void add_models(Document *document, const GPtrArray *models)
{
    document_add(document, SECTION_HEADING, TONE_PLAIN, "Models");
    Section *table = document_add_table(
        document, "Model|Driver|>Devices|>Time vs median|>Shared failures|Ranked by");
    Section *charts =
        document_add_charts(document, "Spread", "Each model's devices, in the order of speed.");
    for (guint i = 0; i < models->len; i++) {
        const Model *model = models->pdata[i];
        const Device *device = model_device(model);
        g_autoptr(GArray) times = sorted_times(model);
        table_add(table, TONE_PLAIN, "%s", device->name);
        table_add(table, TONE_PLAIN, "%s", device->driver_version);
        table_add(table, TONE_PLAIN, "%u", model->members->len);
        table_take(table, times->len == 0
                              ? NULL
                              : g_strdup_printf(
                                    "%+.1f%% to %+.1f%%", g_array_index(times, double, 0) - 100,
                                    g_array_index(times, double, times->len - 1) - 100));
        table_add(table, model->shared_failures ? TONE_BAD : TONE_PLAIN, "%u",
                  model->shared_failures);
        table_add(table, TONE_PLAIN, "%s", model->typical ? model->typical->path : "each device");
        if (times->len > 0)
            add_spread_chart(charts, device, times);
    }
}

void view_fleet(Document *document, const Fleet *fleet)
{
    if (fleet->has_peers) {
        add_verdict(document, fleet);
        add_oddities(document, fleet->oddities);
        add_models(document, fleet->models);
    } else {
        add_leader(document, fleet->ranking);
    }
    if (!fleet->has_peers || (fleet->ranking->any_timed && fleet->ranking->contenders->len > 1))
        view_ranking(document, fleet->ranking);
    view_unreadable(document, fleet->problems);
}
