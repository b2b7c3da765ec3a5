#include "render/ranking_view.h"

#include "base/text.h"
#include "render/report_view.h"
#include "report/timing.h"

static int compare_falling(const void *left, const void *right, void *values)
{
    const double *all = values;
    return compare_doubles(&all[*(const guint *)right], &all[*(const guint *)left]);
}

/* The positions 0 to count - 1, by falling value. */
static GArray *falling_order(const double *values, guint count)
{
    GArray *order = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < count; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, compare_falling, (void *)values);
    return order;
}

static void add_left_out(Document *document, const Ranking *ranking)
{
    static const char *const reasons[] = {[LEFT_OUT_OTHER_WORK] =
                                              "with other parameters, input or clvet version",
                                          [LEFT_OUT_NOT_PASSED] = "not passed, or not timed",
                                          [LEFT_OUT_NOT_RUN] = "not run"};
    if (ranking->left_out_cases == 0)
        return;
    document_add(document, SECTION_TEXT, TONE_UNSURE,
                 "%d case%s left out:", ranking->left_out_cases,
                 ranking->left_out_cases == 1 ? " is" : "s are");
    bool curable = false;
    for (int reason = 0; reason < LEFT_OUT_REASONS; reason++) {
        for (guint i = 0; i < ranking->contenders->len; i++) {
            const Contender *contender = &g_array_index(ranking->contenders, Contender, i);
            if (contender->left_out[reason] == 0)
                continue;
            bool has_path = g_str_has_suffix(contender->label, contender->path);
            document_add(document, SECTION_DETAIL, TONE_PLAIN, "%d %s: %s%s%s",
                         contender->left_out[reason], reasons[reason], contender->label,
                         has_path ? "" : ", in ", has_path ? "" : contender->path);
            curable |= reason != LEFT_OUT_NOT_PASSED;
        }
    }
    if (curable)
        document_add(document, SECTION_DETAIL, TONE_PLAIN,
                     "To compare more, run again with the same clvet and options everywhere.");
}

static void add_scores(Document *document, const Ranking *ranking)
{
    if (ranking->common_cases == 0) {
        document_add(document, SECTION_HEADING, TONE_UNSURE,
                     "Ranking: no case was run alike, timed and passed on every device, so there "
                     "is no overall score");
        add_left_out(document, ranking);
        return;
    }
    document_add(document, SECTION_HEADING, TONE_PLAIN, "Ranking");
    document_add(document, SECTION_TEXT, TONE_PLAIN,
                 "The geometric mean of the ratio to the fastest, over the %d case%s that all ran "
                 "alike and passed.",
                 ranking->common_cases, plural(ranking->common_cases));
    add_left_out(document, ranking);
    guint count = ranking->contenders->len;
    g_autofree double *scores = g_new(double, count);
    for (guint i = 0; i < count; i++)
        scores[i] = g_array_index(ranking->contenders, Contender, i).score;
    g_autoptr(GArray) order = falling_order(scores, count);
    Section *table = document_add_table(document, "Device|Platform|Driver|>Mean");
    for (guint i = 0; i < count; i++) {
        const Contender *contender =
            &g_array_index(ranking->contenders, Contender, g_array_index(order, guint, i));
        table_add(table, TONE_PLAIN, "%s%s", contender->label,
                  report_gap(contender->report) ? " (incomplete run)" : "");
        table_add(table, TONE_PLAIN, "%s", contender->device->platform);
        table_add(table, TONE_PLAIN, "%s", contender->device->driver_version);
        table_add(table, TONE_PLAIN, "%#.3g", contender->score);
        table_set_gauge(table, contender->score, g_array_index(order, guint, i));
    }
}

static Tone standing_tone(const Standing *standing)
{
    const CaseSummary *summary = standing->summary;
    if (summary->status != STATUS_PASS)
        return status_tone(summary->status);
    return summary->self_judged ? TONE_UNSURE : TONE_PLAIN;
}

static char *standing_note(const Standing *standing)
{
    const CaseSummary *summary = standing->summary;
    if (summary->status != STATUS_PASS)
        return g_strconcat(status_names[summary->status],
                           summary->best ? " in other configurations" : "", NULL);
    if (summary->self_judged)
        return g_strconcat(standing->tied ? "tie, " : "", SELF_JUDGED, NULL);
    return g_strdup(standing->tied ? "tie" : summary->best ? "" : "not timed");
}

static void add_standing(Section *table, const Standing *standing)
{
    const CaseSummary *summary = standing->summary;
    if (summary->best) {
        table_add(table, TONE_PLAIN, "%s", result_config_name(summary->best));
        table_take(table, case_best_rate(summary));
        table_add(table, TONE_PLAIN, "%#.3g", standing->share);
    } else {
        for (int i = 0; i < 3; i++)
            table_take(table, NULL);
    }
    g_autofree char *note = standing_note(standing);
    table_add(table, standing_tone(standing), "%s", note);
}

static void add_contest_chart(Section *section, const Ranking *ranking, const Contest *contest)
{
    Chart *chart = chart_new(section->charts, CHART_BARS, contest->name, NULL);
    for (guint i = 0; i < ranking->contenders->len; i++) {
        const Standing *standing = &contest->standings[i];
        if (!standing->summary)
            continue;
        g_autofree char *rate = standing->summary->best ? case_best_rate(standing->summary) : NULL;
        g_autofree char *note = standing_note(standing);
        g_autofree char *text = rate ? g_strjoin(", ", rate, *note ? note : NULL, NULL) : NULL;
        chart_add_bar(chart, (Bar){.label = g_array_index(ranking->contenders, Contender, i).label,
                                   .text = text ? text : note,
                                   .value = standing->share,
                                   .tone = standing_tone(standing),
                                   .hue = i});
    }
}

void view_standings(Document *document, const Ranking *ranking)
{
    add_scores(document, ranking);
    Section *section = document_add_charts(
        document, "Side by side", "Each device at its best configuration. Longer is faster.");
    for (guint i = 0; i < ranking->contests->len; i++)
        add_contest_chart(section, ranking, &g_array_index(ranking->contests, Contest, i));
}

void view_ranking(Document *document, const Ranking *ranking)
{
    view_standings(document, ranking);
    document_add(document, SECTION_HEADING, TONE_PLAIN, "Case by case");
    Section *table =
        document_add_table(document, "Case|Device|Best configuration|>Throughput|>Ratio|Note");
    guint count = ranking->contenders->len;
    g_autofree double *shares = g_new(double, count);
    for (guint i = 0; i < ranking->contests->len; i++) {
        const Contest *contest = &g_array_index(ranking->contests, Contest, i);
        for (guint j = 0; j < count; j++)
            shares[j] = contest->standings[j].share;
        g_autoptr(GArray) order = falling_order(shares, count);
        const char *name = contest->name;
        for (guint j = 0; j < count; j++) {
            guint index = g_array_index(order, guint, j);
            if (!contest->standings[index].summary)
                continue;
            table_add(table, TONE_PLAIN, "%s", name);
            table_add(table, TONE_PLAIN, "%s",
                      g_array_index(ranking->contenders, Contender, index).label);
            add_standing(table, &contest->standings[index]);
            name = "";
        }
    }
}
