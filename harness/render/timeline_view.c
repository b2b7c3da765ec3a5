#include "render/timeline_view.h"

#include <math.h>

#include "analysis/shifts.h"
#include "base/text.h"
#include "render/comparison_view.h"
#include "render/failure_view.h"
#include "render/report_view.h"

enum { MOST_EVENTS = 20, MOST_CASES = 30, MOST_UPDATES = 20 };

char *entry_time(const Entry *entry, const char *format)
{
    g_autoptr(GDateTime) utc = g_date_time_to_utc(entry->started);
    return g_date_time_format(utc ? utc : entry->started, format);
}

static char *entry_date(const Entry *entry)
{
    return entry_time(entry, "%F");
}

static char *date_span(const History *history, guint first, guint last)
{
    g_autofree char *from = entry_date(history_entry(history, first));
    g_autofree char *to = entry_date(history_entry(history, last));
    return g_strjoin(" to ", from, g_str_equal(from, to) ? NULL : to, NULL);
}

char *event_time(const History *history, const Event *event)
{
    return finding_is_gradual(event->kind)
               ? date_span(history, event->before, event->entry)
               : entry_time(history_entry(history, event->entry), "%F %R");
}

static guint count_regressed_results(const Timeline *timeline)
{
    g_autoptr(GHashTable) regressed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < timeline->events->len; i++) {
        const GArray *findings = ((const Event *)timeline->events->pdata[i])->findings;
        for (guint j = 0; j < findings->len; j++)
            if (g_array_index(findings, SeriesFinding, j).regression)
                g_hash_table_add(regressed,
                                 (void *)g_array_index(findings, SeriesFinding, j).series);
    }
    return g_hash_table_size(regressed);
}

char *timeline_headline(const Timeline *timeline)
{
    guint count = timeline->history->entries->len;
    g_autofree char *span = date_span(timeline->history, 0, count - 1);
    guint results = count_regressed_results(timeline);
    g_autofree char *failure =
        g_strdup_printf("FAIL: %u result%s regressed in", results, plural(results));
    const char *starts[] = {
        [VERDICT_PASS] = "PASS: no regression stands after",
        [VERDICT_FAIL] = failure,
        [VERDICT_UNTESTED] = count > 1 ? "NOT TESTED: nothing passed in the newest of"
                                       : "NOT TESTED: there is no history in",
        [VERDICT_INCOMPLETE] = "INCOMPLETE: results are absent from the newest of"};
    return g_strdup_printf("%s %u report%s, %s", starts[timeline->verdict], count, plural(count),
                           span);
}

char *finding_change(const SeriesFinding *finding)
{
    if (finding_is_of_status(finding->kind))
        return g_strjoin(" → ", point_status_name(finding->old_status),
                         point_status_name(finding->new_status), NULL);
    return g_strdup_printf("%+.1f%% time", 100 * (finding->ratio - 1));
}

char *set_up_line(const GPtrArray *changes)
{
    GString *line = g_string_new(NULL);
    for (guint i = 0; i < changes->len; i++) {
        const SetUpChange *change = changes->pdata[i];
        g_string_append_printf(line, "%s%s %s → %s", i ? "; " : "", change->what, change->old,
                               change->new);
    }
    return g_string_free(line, FALSE);
}

/* A row for each case, which shows its greatest finding. */
static void add_findings(Document *document, const Event *event)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) greatest = g_ptr_array_new();
    for (guint i = 0; i < event->findings->len; i++) {
        SeriesFinding *finding = &g_array_index(event->findings, SeriesFinding, i);
        char *name = (char *)finding->series->case_name;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name));
        if (g_hash_table_insert(counts, name, GUINT_TO_POINTER(count + 1)))
            g_ptr_array_add(greatest, finding);
    }
    Section *table =
        document_add_table(document, "Result|Change|>More configurations that changed");
    for (guint i = 0; i < MIN(greatest->len, MOST_CASES); i++) {
        const SeriesFinding *finding = greatest->pdata[i];
        guint others =
            GPOINTER_TO_UINT(g_hash_table_lookup(counts, finding->series->case_name)) - 1;
        g_autofree char *change = finding_change(finding);
        table_add(table, TONE_PLAIN, "%s", finding->series->id);
        table_add(table, finding->regression ? TONE_BAD : TONE_PLAIN, "%s", change);
        table_take(table, others > 0 ? g_strdup_printf("%u", others) : NULL);
    }
    if (greatest->len > MOST_CASES)
        document_add(document, SECTION_TEXT, TONE_PLAIN, "And %u more cases; --json lists all.",
                     greatest->len - MOST_CASES);
    const SeriesFinding *first = greatest->pdata[0];
    GQuark message = series_point(first->series, first->at)->message;
    if (message)
        document_add(document, SECTION_DETAIL, TONE_PLAIN, "%s: %s", first->series->id,
                     g_quark_to_string(message));
}

static void add_event(Document *document, const History *history, const Event *event)
{
    bool worse = event->kind < FINDING_RECOVERED;
    g_autofree char *when = event_time(history, event);
    document_add(document, SECTION_HEADING,
                 event->regression ? TONE_BAD
                 : worse           ? TONE_PLAIN
                                   : TONE_GOOD,
                 "%s: %u result%s %s%s on %s%s", when, event->findings->len,
                 plural(event->findings->len),
                 event->kind == FINDING_SLOWER || event->kind == FINDING_FASTER ? "got " : "",
                 finding_names[event->kind], track_device(event->track)->name,
                 !worse || event->regression ? ""
                 : event->accepted           ? " (accepted by --since)"
                                             : " (back to normal later)");
    document_add(document, SECTION_TEXT, TONE_PLAIN, "From %s to %s.",
                 history_entry(history, event->before)->path,
                 history_entry(history, event->entry)->path);
    view_set_up(document, event->set_up);
    add_findings(document, event);
}

static void add_updates(Document *document, const Timeline *timeline)
{
    guint count = timeline->updates->len;
    if (count == 0)
        return;
    document_add(document, SECTION_HEADING, TONE_PLAIN, "Updates%s",
                 count > MOST_UPDATES ? " (the newest; --json lists all)" : "");
    Section *table = document_add_table(document, "When|Device|Changed|Old|New");
    for (guint i = count - MIN(count, MOST_UPDATES); i < count; i++) {
        const Update *update = &g_array_index(timeline->updates, Update, i);
        for (guint j = 0; j < update->set_up->len; j++) {
            const SetUpChange *change = update->set_up->pdata[j];
            const Entry *entry = history_entry(timeline->history, update->entry);
            table_take(table, j ? NULL : entry_time(entry, "%F %R"));
            table_take(table, j ? NULL : g_strdup(update->track->id));
            table_add(table, TONE_PLAIN, "%s", change->what);
            table_add(table, TONE_PLAIN, "%s", change->old);
            table_add(table, TONE_PLAIN, "%s", change->new);
        }
    }
}

static guint count_alike(const Entry *entry, const Device *device)
{
    guint count = 0;
    for (guint i = 0; i < entry->report->devices->len; i++)
        count += devices_are_alike(entry->report->devices->pdata[i], device);
    return count;
}

static void add_absent_device(Document *document, const History *history, const Track *track)
{
    const Entry *last = history_entry(history, track->newest);
    guint now = count_alike(history_newest(history), track_device(track));
    g_autofree char *title = device_title(track_device(track));
    if (last != history_newest(history) && now < count_alike(last, track_device(track)))
        document_add(document, SECTION_TEXT, TONE_UNSURE,
                     "The newest report %s %s, last seen in %s.",
                     now > 0 ? "lacks one" : "does not have", title, last->path);
}

/* What the verdict does not cover. */
static void add_reservations(Document *document, const History *history)
{
    const Entry *newest = history_newest(history);
    guint failures = 0;
    for (int status = STATUS_WRONG; status < STATUS_COUNT; status++)
        failures += newest->summary.results[status];
    view_unreadable(document, history->problems);
    if (failures > 0)
        document_add(document, SECTION_TEXT, TONE_UNSURE, "The newest report has %u failure%s: %s",
                     failures, plural(failures), newest->path);
    view_self_judged(document, newest->self_judged);
    if (history->entries->len < LEAST_SHIFT_VALUES)
        document_add(document, SECTION_TEXT, TONE_UNSURE,
                     "Speed is judged from %d reports on. To judge two, use clvet compare.",
                     LEAST_SHIFT_VALUES);
    for (guint i = 0; i < history->tracks->len; i++)
        add_absent_device(document, history, history->tracks->pdata[i]);
}

void view_timeline(Document *document, const Timeline *timeline)
{
    const History *history = timeline->history;
    g_autofree char *headline = timeline_headline(timeline);
    document_add(document, SECTION_VERDICT, verdict_tone(timeline->verdict), "%s", headline);
    document_add(document, SECTION_TEXT, TONE_PLAIN,
                 "%u change%s of status, or of speed by %g%% or more. Times of day are in UTC.",
                 timeline->events->len, plural(timeline->events->len), timeline->threshold_percent);
    add_reservations(document, history);
    for (guint i = 0; i < MIN(timeline->events->len, MOST_EVENTS); i++)
        add_event(document, history, timeline->events->pdata[i]);
    if (timeline->events->len > MOST_EVENTS)
        document_add(document, SECTION_HEADING, TONE_PLAIN, "And %u more changes; --json lists all",
                     timeline->events->len - MOST_EVENTS);
    add_updates(document, timeline);
    for (guint i = 0; i < history->tracks->len; i++)
        view_trends(document, timeline, history->tracks->pdata[i]);
}
