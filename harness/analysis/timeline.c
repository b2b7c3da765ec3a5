#include "analysis/timeline.h"

#include <math.h>

#include "base/text.h"
#include "report/timing.h"

/* Where the data leave a step's place open, a change of set-up is the likelier one. */
#define SET_UP_WEIGHT 1.25
/* Breaks ties for the place where most findings fit best. */
#define BEST_FIT_WEIGHT 1.001
enum { YARDSTICK_ENTRIES = 5 };

/* The events of one track are found together. */
typedef struct {
    Timeline *timeline;
    const Track *track;
    GDateTime *since;
    bool *set_up_changed; /* For each entry. */
} Gathering;

static void event_free(void *pointer)
{
    Event *event = pointer;
    g_array_unref(event->findings);
    g_ptr_array_unref(event->set_up);
    g_free(event);
}

static void update_clear(void *update)
{
    g_ptr_array_unref(((Update *)update)->set_up);
}

static GPtrArray *set_up_between(const Gathering *gathering, guint old, guint new)
{
    const History *history = gathering->timeline->history;
    GPtrArray *changes = set_up_changes_new();
    add_device_changes(changes, gathering->track->devices[old], gathering->track->devices[new]);
    add_report_changes(changes, history_entry(history, old)->report,
                       history_entry(history, new)->report);
    return changes;
}

static void find_updates(Gathering *gathering)
{
    const History *history = gathering->timeline->history;
    const Device *last = NULL;
    for (guint i = 0; i < history->entries->len; i++) {
        const Device *device = gathering->track->devices[i];
        if (device && last) {
            g_autoptr(GPtrArray) all =
                set_up_between(gathering, track_previous(history, gathering->track, i), i);
            gathering->set_up_changed[i] = all->len > 0;
            Update update = {gathering->track, i, set_up_changes_new()};
            add_device_changes(update.set_up, last, device);
            if (update.set_up->len > 0)
                g_array_append_val(gathering->timeline->updates, update);
            else
                update_clear(&update);
        }
        last = device ? device : last;
    }
}

static guint entry_at(const SeriesFinding *finding, guint place)
{
    return series_point(finding->series, place)->entry;
}

static bool kernel_changed(const Series *series, guint old, guint new)
{
    GQuark before = series_point(series, old)->kernel;
    GQuark after = series_point(series, new)->kernel;
    return before && after && before != after;
}

/* The entry at which most of these findings may have happened. */
static guint likeliest_entry(const Gathering *gathering, const GArray *findings)
{
    guint count = gathering->timeline->history->entries->len;
    g_autofree double *votes = g_new0(double, count);
    for (guint i = 0; i < findings->len; i++) {
        const SeriesFinding *finding = &g_array_index(findings, SeriesFinding, i);
        for (guint place = MAX(finding->first, 1); place <= finding->last; place++) {
            guint entry = entry_at(finding, place);
            bool changed = gathering->set_up_changed[entry] ||
                           kernel_changed(finding->series, place - 1, place);
            votes[entry] +=
                (changed ? SET_UP_WEIGHT : 1) * (place == finding->at ? BEST_FIT_WEIGHT : 1);
        }
    }
    guint best = 0;
    for (guint i = 0; i < count; i++)
        best = votes[i] > votes[best] ? i : best;
    return best;
}

static int compare_findings(const void *left, const void *right)
{
    const SeriesFinding *a = left;
    const SeriesFinding *b = right;
    if (a->regression != b->regression || a->ratio == 0)
        return b->regression - a->regression;
    return compare_doubles(&(double){fabs(log(b->ratio))}, &(double){fabs(log(a->ratio))});
}

static const Point *point_until(const Series *series, guint entry)
{
    guint place = series->points->len - 1;
    while (place > 0 && series_point(series, place)->entry > entry)
        place--;
    return series_point(series, place);
}

/* Kernels belong to results, so the first result that has another one speaks for the event. */
static void add_kernel_change(Event *event)
{
    for (guint i = 0; i < event->findings->len; i++) {
        const Series *series = g_array_index(event->findings, SeriesFinding, i).series;
        const Point *old = point_until(series, event->before);
        const Point *new = point_until(series, event->entry);
        if (old->kernel && new->kernel && old->kernel != new->kernel) {
            add_set_up_change(event->set_up, old->input == new->input ? "kernel" : "input",
                              g_quark_to_string(old->kernel), g_quark_to_string(new->kernel));
            return;
        }
    }
}

/* The median time of the host's driver-free work in a few entries, from `entry` on in a direction.
 */
static double yardstick_near(const History *history, guint entry, int direction)
{
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = entry; i < history->entries->len && times->len < YARDSTICK_ENTRIES;
         i += direction) {
        Moments yardstick = report_yardstick(history_entry(history, i)->report);
        if (yardstick.count > 0)
            g_array_append_vals(times, &(double){exp(yardstick.mean)}, 1);
    }
    return median_of_array(times);
}

/* A host that itself changed speed by half as much is a likelier cause than its driver. */
static void add_host_speed_change(Event *event, const History *history)
{
    double old = yardstick_near(history, event->before, -1);
    double new = yardstick_near(history, event->entry, 1);
    double ratio = g_array_index(event->findings, SeriesFinding, event->findings->len / 2).ratio;
    if (old > 0 && new > 0 && log(new / old) / log(ratio) > 0.5) {
        g_autofree char *before = text_duration(old);
        g_autofree char *after = text_duration(new);
        add_set_up_change(event->set_up, "host's yardstick", before, after);
    }
}

/* Moves the findings that may have happened at the likeliest entry into a new event. */
static void take_event(const Gathering *gathering, GArray *findings, FindingKind kind)
{
    const History *history = gathering->timeline->history;
    guint entry = likeliest_entry(gathering, findings);
    Event event = {.track = gathering->track,
                   .kind = kind,
                   .before = MAX(track_previous(history, gathering->track, entry), 0),
                   .entry = entry,
                   .findings = g_array_new(FALSE, FALSE, sizeof(SeriesFinding))};
    guint kept = 0;
    for (guint i = 0; i < findings->len; i++) {
        SeriesFinding finding = g_array_index(findings, SeriesFinding, i);
        if (entry < entry_at(&finding, finding.first) || entry > entry_at(&finding, finding.last)) {
            g_array_index(findings, SeriesFinding, kept++) = finding;
            continue;
        }
        if (finding_is_gradual(kind)) {
            event.before = MIN(event.before, entry_at(&finding, finding.first));
            event.entry = MAX(event.entry, entry_at(&finding, finding.last));
        }
        g_array_append_val(event.findings, finding);
    }
    g_array_set_size(findings, kept);

    event.accepted =
        gathering->since &&
        g_date_time_compare(history_entry(history, event.entry)->started, gathering->since) < 0;
    for (guint i = 0; i < event.findings->len; i++) {
        SeriesFinding *finding = &g_array_index(event.findings, SeriesFinding, i);
        finding->regression &= !event.accepted;
        event.regression |= finding->regression;
    }
    g_array_sort(event.findings, compare_findings);
    event.set_up = set_up_between(gathering, event.before, event.entry);
    add_kernel_change(&event);
    if (!finding_is_of_status(kind))
        add_host_speed_change(&event, history);
    gathering->timeline->regressions += event.regression;
    g_ptr_array_add(gathering->timeline->events, g_memdup2(&event, sizeof event));
}

static void add_events(const Gathering *gathering, const GArray *findings)
{
    for (int kind = 0; kind < FINDING_KINDS; kind++) {
        g_autoptr(GArray) alike = g_array_new(FALSE, FALSE, sizeof(SeriesFinding));
        for (guint i = 0; i < findings->len; i++)
            if (g_array_index(findings, SeriesFinding, i).kind == (FindingKind)kind)
                g_array_append_val(alike, g_array_index(findings, SeriesFinding, i));
        while (alike->len > 0)
            take_event(gathering, alike, kind);
    }
}

static int compare_events(const void *left, const void *right)
{
    const Event *a = *(Event *const *)left;
    const Event *b = *(Event *const *)right;
    return a->regression != b->regression ? b->regression - a->regression
                                          : (int)b->entry - (int)a->entry;
}

static int compare_updates(const void *left, const void *right)
{
    return (int)((const Update *)left)->entry - (int)((const Update *)right)->entry;
}

static guint count_judged_series(const History *history)
{
    guint count = 0;
    for (guint i = 0; i < history->tracks->len; i++) {
        const Track *track = history->tracks->pdata[i];
        for (guint j = 0; j < track->series->len; j++)
            count += series_is_judged(track->series->pdata[j]);
    }
    return count;
}

static Verdict reach_verdict(const Timeline *timeline)
{
    guint count = timeline->history->entries->len;
    const Entry *newest = history_newest(timeline->history);
    if (timeline->regressions > 0)
        return VERDICT_FAIL;
    if (report_gap(newest->report))
        return VERDICT_INCOMPLETE;
    return count > 1 && newest->summary.results[STATUS_PASS] > 0 ? VERDICT_PASS : VERDICT_UNTESTED;
}

Timeline *timeline_new(History *history, const TimelineOptions *options)
{
    Timeline *timeline = g_new(Timeline, 1);
    *timeline = (Timeline){.history = history,
                           .threshold_percent = options->threshold_percent,
                           .events = g_ptr_array_new_with_free_func(event_free),
                           .updates = g_array_new(FALSE, FALSE, sizeof(Update))};
    g_array_set_clear_func(timeline->updates, update_clear);
    guint judged_series = MAX(count_judged_series(history), 1);
    for (guint i = 0; i < history->tracks->len; i++) {
        g_autofree bool *changed = g_new0(bool, history->entries->len);
        Gathering gathering = {timeline, history->tracks->pdata[i], options->since, changed};
        find_updates(&gathering);
        g_autoptr(GArray) findings =
            find_findings(gathering.track, options->threshold_percent / 100, judged_series);
        add_events(&gathering, findings);
    }
    g_array_sort(timeline->updates, compare_updates);
    g_ptr_array_sort(timeline->events, compare_events);
    timeline->verdict = reach_verdict(timeline);
    return timeline;
}

void timeline_free(Timeline *timeline)
{
    if (!timeline)
        return;
    g_ptr_array_unref(timeline->events);
    g_array_unref(timeline->updates);
    history_free(timeline->history);
    g_free(timeline);
}
