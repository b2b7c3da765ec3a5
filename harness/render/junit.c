#include "analysis/causes.h"
#include "base/text.h"
#include "render/comparison_view.h"
#include "render/export.h"
#include "render/report_view.h"
#include "render/timeline_view.h"

typedef enum { TEST_PASSED, TEST_SKIPPED, TEST_FAILED, TEST_ERRED, TEST_OUTCOMES } TestOutcome;

typedef struct {
    const char *group;
    const char *name;
    TestOutcome outcome;
    const char *type;
    const char *message; /* For a pass, a note or "". */
    const char *log;
    double time_ns;
} Test;

typedef struct {
    GString *cases;
    int counts[TEST_OUTCOMES];
} Tests;

static void append_text(GString *xml, const char *text)
{
    g_autofree char *printable = text_printable(text ? text : "");
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    g_string_append(xml, escaped);
}

static void append_attribute(GString *xml, const char *name, const char *value)
{
    g_string_append_printf(xml, " %s=\"", name);
    append_text(xml, value);
    g_string_append_c(xml, '"');
}

static void add_test(Tests *tests, Test test)
{
    static const char *const elements[] = {"system-out", "skipped", "failure", "error"};
    GString *xml = tests->cases;
    tests->counts[test.outcome]++;
    g_string_append(xml, "    <testcase");
    append_attribute(xml, "classname", test.group);
    append_attribute(xml, "name", test.name);
    g_string_append_printf(xml, " time=\"%.3f\">", test.time_ns / 1e9);
    if (test.outcome != TEST_PASSED || *test.message) {
        g_string_append_printf(xml, "<%s", elements[test.outcome]);
        if (test.outcome >= TEST_FAILED)
            append_attribute(xml, "type", test.type);
        if (test.outcome != TEST_PASSED)
            append_attribute(xml, "message", test.message);
        g_string_append_c(xml, '>');
        g_autofree char *body = g_strjoin("\n", test.message, test.log, NULL);
        append_text(xml, body);
        g_string_append_printf(xml, "</%s>", elements[test.outcome]);
    }
    g_string_append(xml, "</testcase>\n");
}

static char *finish(Tests *tests, const Report *report)
{
    const int *counts = tests->counts;
    GString *xml =
        g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite");
    g_autofree char *name = g_strjoin(" ", "clvet", report->suite.name, NULL);
    append_attribute(xml, "name", name);
    g_string_append_printf(
        xml,
        " tests=\"%d\" skipped=\"%d\" failures=\"%d\" errors=\"%d\" time=\"%.3f\">\n"
        "%s  </testsuite>\n</testsuites>\n",
        counts[TEST_PASSED] + counts[TEST_SKIPPED] + counts[TEST_FAILED] + counts[TEST_ERRED],
        counts[TEST_SKIPPED], counts[TEST_FAILED], counts[TEST_ERRED], report->duration_s,
        tests->cases->str);
    g_string_free(tests->cases, TRUE);
    return g_string_free(xml, FALSE);
}

static void add_failed_driver(Tests *tests, const DriverEntry *driver)
{
    add_test(tests, (Test){"drivers", driver->name, TEST_ERRED, status_names[driver->status],
                           driver->message, driver->log, 0});
}

char *report_to_junit(const Report *report)
{
    static const TestOutcome outcomes[] = {TEST_PASSED, TEST_SKIPPED, TEST_FAILED, TEST_ERRED};
    Tests tests = {.cases = g_string_new(NULL)};
    for (guint i = 0; i < report->drivers->len; i++) {
        const DriverEntry *driver = report->drivers->pdata[i];
        if (driver_fails_run(driver))
            add_failed_driver(&tests, driver);
    }
    for (guint i = 0; i < report->results->len; i++) {
        const Result *result = report->results->pdata[i];
        add_test(&tests,
                 (Test){result->device, result->id, outcomes[MIN(result->status, STATUS_ERROR)],
                        status_names[result->status], result_remark(result), result->log,
                        result->time.median_ns});
    }
    /* A run that proves nothing must not look green. */
    Verdict verdict = report_summarize(report).verdict;
    if (verdict == VERDICT_UNTESTED || verdict == VERDICT_INCOMPLETE)
        add_test(&tests,
                 (Test){"clvet", "verdict", TEST_ERRED, verdict_names[verdict],
                        report_gap(report) ? report_gap(report) : "nothing was tested", NULL, 0});
    return finish(&tests, report);
}

static TestOutcome row_outcome(const Row *row)
{
    if (row_fails_gate(row))
        return TEST_FAILED;
    if (row_blocks_gate(row))
        return TEST_ERRED;
    return row->new && row->new->status == STATUS_PASS ? TEST_PASSED : TEST_SKIPPED;
}

char *comparison_to_junit(const Comparison *comparison)
{
    Tests tests = {.cases = g_string_new(NULL)};
    for (guint i = 0; i < comparison->broken_drivers->len; i++)
        add_failed_driver(&tests, comparison->broken_drivers->pdata[i]);
    for (guint i = 0; i < comparison->rows->len; i++) {
        const Row *row = &g_array_index(comparison->rows, Row, i);
        const Result *result = row_result(row);
        g_autofree char *story = row_story(comparison, row);
        const char *remark = result_remark(result);
        g_autofree char *message =
            g_strjoin(": ", row_what(row), story, *remark ? remark : NULL, NULL);
        add_test(&tests, (Test){row_device(row)->id, result->id, row_outcome(row), row_what(row),
                                message, result->log, result->time.median_ns});
    }
    g_autofree char *headline = comparison_headline(comparison);
    if (comparison->verdict == GATE_UNTESTED)
        add_test(&tests, (Test){"clvet", "verdict", TEST_ERRED, "untested", headline, NULL, 0});
    return finish(&tests, comparison->new);
}

/* For each Series that has one, the story of its newest regression. */
static GHashTable *tell_regressions(const Timeline *timeline)
{
    GHashTable *stories = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = timeline->regressions; i-- > 0;) {
        const Event *event = timeline->events->pdata[i];
        g_autofree char *when = event_time(timeline->history, event);
        g_autofree char *set_up = set_up_line(event->set_up);
        for (guint j = 0; j < event->findings->len; j++) {
            const SeriesFinding *finding = &g_array_index(event->findings, SeriesFinding, j);
            g_autofree char *change = finding_change(finding);
            if (finding->regression)
                g_hash_table_insert(stories, (void *)finding->series,
                                    g_strjoin(": ", when, change, *set_up ? set_up : NULL, NULL));
        }
    }
    return stories;
}

char *timeline_to_junit(const Timeline *timeline)
{
    const History *history = timeline->history;
    Tests tests = {.cases = g_string_new(NULL)};
    g_autoptr(GHashTable) stories = tell_regressions(timeline);
    for (guint i = 0; i < history->tracks->len; i++) {
        const Track *track = history->tracks->pdata[i];
        for (guint j = 0; j < track->series->len; j++) {
            const Series *series = track->series->pdata[j];
            const char *story = g_hash_table_lookup(stories, series);
            const Point *last = series_last(series);
            const char *remark = last->message ? g_quark_to_string(last->message) : "";
            TestOutcome outcome = story                         ? TEST_FAILED
                                  : last->status == STATUS_PASS ? TEST_PASSED
                                                                : TEST_SKIPPED;
            add_test(&tests, (Test){track->id, series->id, outcome, "regression",
                                    story ? story : remark, NULL, 0});
        }
    }
    for (guint i = 0; i < history->problems->len; i++)
        add_test(&tests, (Test){"files", history->problems->pdata[i], TEST_ERRED, "unreadable",
                                history->problems->pdata[i], NULL, 0});
    g_autofree char *headline = timeline_headline(timeline);
    if (timeline->verdict > VERDICT_FAIL)
        add_test(&tests, (Test){"clvet", "verdict", TEST_ERRED, verdict_names[timeline->verdict],
                                headline, NULL, 0});
    return finish(&tests, history_newest(history)->report);
}
