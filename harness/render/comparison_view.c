#include "render/comparison_view.h"

#include <inttypes.h>
#include <math.h>

#include "analysis/causes.h"
#include "analysis/set_up.h"
#include "analysis/worsening.h"
#include "base/text.h"
#include "render/failure_view.h"
#include "render/report_view.h"
#include "report/timing.h"

enum { MOST_CASES_NAMED = 10 };

static void append_count(GString *text, int count, const char *name)
{
    if (count > 0)
        g_string_append_printf(text, "%s%d %s", text->str[text->len - 1] == ' ' ? "" : ", ", count,
                               name);
}

char *comparison_headline(const Comparison *comparison)
{
    static const char *const words[] = {"PASS: ", "FAIL: ", "NOT TESTED: ", "UNDECIDED: "};
    GString *text = g_string_new(words[comparison->verdict]);
    if (comparison->verdict == GATE_UNDECIDED)
        g_string_append_printf(
            text, "nothing is proved worse, but %d result%s may be slower by %g%% or more; ",
            comparison->blocking, plural(comparison->blocking), 2 * comparison->threshold_percent);
    const Report *cut = report_flaw(comparison->new) ? comparison->new : comparison->old;
    if (report_flaw(cut))
        g_string_append_printf(text, "the %s report is incomplete, as %s; ",
                               cut == comparison->new ? "new" : "old", report_flaw(cut));
    if (comparison->verdict == GATE_UNTESTED && comparison->passed_both == 0)
        return g_string_free(g_string_append(text, "nothing passed on both sides"), FALSE);

    append_count(text, (int)comparison->broken_drivers->len, "driver no longer loads");
    for (int change = 0; change <= CHANGE_MISSING; change++)
        append_count(text, comparison->changes[change], change_names[change]);
    append_count(text, comparison->speeds[SPEED_SLOWER], "slower");
    for (int change = CHANGE_MISSING + 1; change < CHANGE_NONE; change++)
        append_count(text, comparison->changes[change], change_names[change]);
    append_count(text, comparison->passed_both, "pass on both sides");
    return g_string_free(text, FALSE);
}

static void append_status(GString *text, const Result *result)
{
    g_string_append(text, result ? status_names[result->status] : "absent");
    if (result && result->check.failures > 0 && result->check.failures < result->check.attempts)
        g_string_append_printf(text, " in %d of %d attempts", result->check.failures,
                               result->check.attempts);
}

static void append_worsening(GString *text, const Row *row)
{
    Worsening worsening = find_worsening(row->old, row->new);
    if (worsening != WORSENING_NONE)
        g_string_append_printf(
            text, ", with %" PRIu64 " wrong elements, not %" PRIu64 "%s", row->new->check.bad,
            row->old->check.bad,
            worsening == WORSENING_CLEAR ? "" : "; too few attempts to tell that from chance");
}

static void append_advice(GString *text, const Comparison *comparison, const Speed *speed)
{
    if (speed->rounds_needed > 0 && comparison->paired)
        g_string_append_printf(text, "; about %d rounds would settle it: raise --budget",
                               speed->rounds_needed);
    else if (speed->rounds_needed > 0)
        g_string_append_printf(text, "; about --rounds %d for both reports would settle it",
                               speed->rounds_needed);
    else if (speed->host_drift > 0 && isfinite(speed->host_drift))
        g_string_append_printf(text,
                               "; the host's own speed may have differed by %.0f%% between the "
                               "runs, so use clvet ab or a quieter machine",
                               100 * expm1(speed->host_drift));
    else
        g_string_append_printf(text,
                               "; to settle it, use %sa quieter machine or a larger --threshold",
                               comparison->paired ? "" : "clvet ab, ");
}

char *row_story(const Comparison *comparison, const Row *row)
{
    const Speed *speed = &row->speed;
    GString *text = g_string_new(NULL);
    if (speed->verdict == SPEED_DIFFERENT_WORK) {
        g_string_append(text, "its kernel, parameters or input changed, so its times cannot be "
                              "compared; make both reports with one clvet and the same options");
    } else if (speed->verdict == SPEED_NOT_COMPARED) {
        append_status(text, row->old);
        g_string_append(text, " → ");
        append_status(text, row->new);
        append_worsening(text, row);
    } else if (speed->rounds == 0) {
        g_string_printf(text,
                        "takes %.3f× the time, but a report lacks the rounds to judge that by",
                        speed->ratio);
    } else {
        g_string_printf(text, "takes %.3f× the time%s (", speed->ratio,
                        speed->clock == CLOCK_HOST ? " by the host's clock" : "");
        if (isfinite(speed->high))
            g_string_append_printf(text, "%.3f to %.3f, ", speed->low, speed->high);
        g_string_append_printf(text, "%d rounds)", speed->rounds);
        size_t old_items = work_group_items(&row->old->work_group);
        size_t new_items = work_group_items(&row->new->work_group);
        if (old_items != new_items)
            g_string_append_printf(text, ", in work-groups of %zu, not %zu", new_items, old_items);
        if (speed->verdict == SPEED_INCONCLUSIVE)
            append_advice(text, comparison, speed);
    }
    return g_string_free(text, FALSE);
}

void view_set_up(Document *document, const GPtrArray *changes)
{
    if (changes->len == 0) {
        document_add(document, SECTION_TEXT, TONE_PLAIN,
                     "The drivers' versions, the host and clvet are unchanged.");
        return;
    }
    Section *table = document_add_table(document, "Changed|Old|New");
    for (guint i = 0; i < changes->len; i++) {
        const SetUpChange *change = changes->pdata[i];
        table_add(table, TONE_PLAIN, "%s", change->what);
        table_add(table, TONE_PLAIN, "%s", change->old);
        table_add(table, TONE_PLAIN, "%s", change->new);
    }
}

static void add_speed_counts(Document *document, const Comparison *comparison)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "Speed, at a threshold of %g%%: ", comparison->threshold_percent);
    size_t empty = text->len;
    for (int verdict = SPEED_COUNT - 1; verdict > SPEED_NOT_COMPARED; verdict--)
        append_count(text, comparison->speeds[verdict], speed_verdict_names[verdict]);
    document_add(document, SECTION_TEXT, TONE_PLAIN, "%s.",
                 text->len > empty ? text->str
                                   : "No speed was compared: nothing was timed on both sides");
    if (comparison->brief > 0)
        document_add(document, SECTION_TEXT, TONE_PLAIN,
                     "%d of them are too brief to show %g%%, and have thresholds of up to %.0f%%.",
                     comparison->brief, comparison->threshold_percent,
                     comparison->highest_threshold_percent);
}

static char *name_cases(const Cause *cause)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < cause->rows->len; i++) {
        char *name = row_result(cause->rows->pdata[i])->case_name;
        if (g_hash_table_add(seen, name) && g_hash_table_size(seen) <= MOST_CASES_NAMED)
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", name);
    }
    if (g_hash_table_size(seen) > MOST_CASES_NAMED)
        g_string_append_printf(text, " and %u more", g_hash_table_size(seen) - MOST_CASES_NAMED);
    return g_string_free(text, FALSE);
}

static void add_cause(Document *document, const Comparison *comparison, const Cause *cause,
                      const char *new_path)
{
    const Row *row = cause->rows->pdata[0];
    bool better = row->change == CHANGE_FIXED || row->speed.verdict == SPEED_FASTER;
    Tone tone = cause->fails    ? TONE_BAD
                : cause->blocks ? TONE_UNSURE
                : better        ? TONE_GOOD
                                : TONE_PLAIN;
    bool several =
        comparison->old->devices->len > 1 || comparison->new->devices->len > 1 || !row->new_device;
    g_autofree char *cases = name_cases(cause);
    g_autofree char *story = row_story(comparison, row);
    document_add(document, SECTION_TEXT, tone, "%s: %s%s%s, %u result%s: %s", cause->what,
                 cause->subject, several ? " on " : "", several ? row_device(row)->id : "",
                 cause->rows->len, plural(cause->rows->len), cases);
    document_add(document, SECTION_DETAIL, TONE_PLAIN, "%s: %s", row_result(row)->id, story);
    if (row->change < CHANGE_MISSING)
        view_failure(document, comparison->new, new_path, row->new);
    else if (row->change == CHANGE_MISSING && row->new)
        document_add(document, SECTION_DETAIL, TONE_PLAIN, "%s", row->new->message);
}

static void add_unrelated_devices(Document *document, const Comparison *comparison)
{
    for (guint i = 0; i < comparison->old->devices->len && comparison->new->devices->len > 0; i++)
        if (!comparison->partners->pdata[i])
            document_add(
                document, SECTION_TEXT, TONE_PLAIN,
                "No new device matches %s. To compare it all the same, use --pair OLD-ID=NEW-ID; "
                "for different hardware, use clvet rank.",
                ((const Device *)comparison->old->devices->pdata[i])->id);
}

/* The proved slowdowns first, and then by falling ratio. */
static int compare_rows(const void *left, const void *right)
{
    const Speed *a = &(*(const Row *const *)left)->speed;
    const Speed *b = &(*(const Row *const *)right)->speed;
    int proved = (b->verdict == SPEED_SLOWER) - (a->verdict == SPEED_SLOWER);
    return proved ? proved : compare_doubles(&b->ratio, &a->ratio);
}

static void add_ratio_chart(Section *section, const Comparison *comparison, const Device *device)
{
    static const Tone tones[SPEED_COUNT] = {
        [SPEED_SLOWER] = TONE_BAD, [SPEED_FASTER] = TONE_GOOD, [SPEED_INCONCLUSIVE] = TONE_UNSURE};
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (guint i = 0; i < comparison->rows->len; i++) {
        Row *row = &g_array_index(comparison->rows, Row, i);
        if (row->new_device == device && row->speed.rounds > 0)
            g_ptr_array_add(rows, row);
    }
    if (rows->len == 0)
        return;
    g_ptr_array_sort(rows, compare_rows);
    Chart *chart = chart_new(section->charts, CHART_RATIOS, device->name, NULL);
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        const Speed *speed = &row->speed;
        g_autofree char *text =
            g_strdup_printf("%.3f× %s", speed->ratio, speed_verdict_names[speed->verdict]);
        chart_add_bar(chart, (Bar){row->new->id, text, speed->ratio, speed->low, speed->high,
                                   tones[speed->verdict], 0});
    }
}

void view_comparison(Document *document, const Comparison *comparison, const char *new_path)
{
    static const Tone tones[] = {TONE_GOOD, TONE_BAD, TONE_UNSURE, TONE_UNSURE};
    g_autofree char *headline = comparison_headline(comparison);
    document_add(document, SECTION_VERDICT, tones[comparison->verdict], "%s", headline);
    view_self_judged(document, report_count_self_judged(comparison->new));
    g_autoptr(GPtrArray) changes = find_set_up_changes(comparison);
    bool any_device = comparison->old->devices->len + comparison->new->devices->len > 0;
    if (!any_device)
        document_add(document, SECTION_TEXT, TONE_UNSURE,
                     "Neither side had a device to test, so the drivers were not compared.");
    if (any_device || changes->len > 0)
        view_set_up(document, changes);
    add_speed_counts(document, comparison);
    view_failed_drivers(document, comparison->new);
    if (comparison->verdict == GATE_UNTESTED && comparison->passed_both == 0) {
        add_unrelated_devices(document, comparison);
        view_failed_drivers(document, comparison->old);
        return;
    }

    g_autoptr(GPtrArray) causes = find_causes(comparison);
    const char *heading = NULL;
    for (guint i = 0; i < causes->len; i++) {
        const Cause *cause = causes->pdata[i];
        const char *own = cause->fails    ? "Regressions"
                          : cause->blocks ? "Undecided"
                                          : "Other findings";
        if (g_strcmp0(own, heading) != 0)
            document_add(document, SECTION_HEADING, TONE_PLAIN, "%s", own);
        heading = own;
        add_cause(document, comparison, cause, new_path);
    }
    Section *ratios = document_add_charts(
        document, "Time, new over old",
        "Worst first. Each line is a 95% interval, and right of the upright rule is slower.");
    for (guint i = 0; i < comparison->new->devices->len; i++)
        add_ratio_chart(ratios, comparison, comparison->new->devices->pdata[i]);
}
