/* Each case's throughput over a history, as a sparkline and as a chart. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "render/report_view.h"
#include "render/timeline_view.h"
#include "report/timing.h"

enum { SPARKLINE_LENGTH = 32 };
/* A sparkline's height stands for at least this much, so that the noise of a flat one looks flat.
 */
#define LEAST_SPARKLINE_RANGE 0.15

static double rate_of(double cost)
{
    return 1e9 / exp(cost);
}

static bool has_failed(const Point *point)
{
    return point->status >= STATUS_WRONG;
}

/* The newest timed point. Only the times of those with its input are shown. */
static const Point *newest_timed(const Series *series)
{
    guint place = series->points->len - 1;
    while (place > 0 && isnan(series_point(series, place)->cost))
        place--;
    return series_point(series, place);
}

static bool is_shown(const Point *point, const Point *newest)
{
    return !isnan(point->cost) && point->input == newest->input;
}

/* Each character is the median of an equal share of the points, or a cross if one of them failed.
 */
static char *sparkline(const Series *series)
{
    static const char *const heights[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const Point *newest = newest_timed(series);
    guint count = series->points->len;
    guint length = MIN(count, SPARKLINE_LENGTH);
    double costs[SPARKLINE_LENGTH];
    bool failed[SPARKLINE_LENGTH] = {0};
    Range range = {INFINITY, -INFINITY};
    for (guint i = 0; i < length; i++) {
        g_autoptr(GArray) share = g_array_new(FALSE, FALSE, sizeof(double));
        for (guint j = i * count / length; j < (i + 1) * count / length; j++) {
            const Point *point = series_point(series, j);
            failed[i] |= has_failed(point);
            if (is_shown(point, newest))
                g_array_append_vals(share, &(double){point->cost}, 1);
        }
        costs[i] = share->len > 0 ? median_of_array(share) : NAN;
        range = (Range){fmin(range.low, costs[i]), fmax(range.high, costs[i])};
    }
    double middle = (range.low + range.high) / 2;
    double span = fmax(range.high - range.low, LEAST_SPARKLINE_RANGE);
    GString *line = g_string_new(NULL);
    for (guint i = 0; i < length; i++)
        g_string_append(line, failed[i] ? "×"
                              : isnan(costs[i])
                                  ? "·"
                                  : heights[(int)(3.9 + 7 * (middle - costs[i]) / span)]);
    return g_string_free(line, FALSE);
}

/* The driver that gave its newest time, if the device has had another since; otherwise NULL. */
static const char *former_driver(const Track *track, const Series *series)
{
    const char *version = track->devices[newest_timed(series)->entry]->driver_version;
    return strcmp(version, track_device(track)->driver_version) == 0 ? NULL : version;
}

static char *series_title(const Track *track, const Series *series)
{
    const char *former = former_driver(track, series);
    return former ? g_strdup_printf("%s (last timed on driver %s)", series->id, former)
                  : g_strdup(series->id);
}

/* The level of the newest point, and its time over that of the oldest with the same input. */
static void add_trend_row(Section *table, const Track *track, const Series *series, Tone tone)
{
    const Point *newest = newest_timed(series);
    const Point *oldest = series_point(series, 0);
    while (!is_shown(oldest, newest))
        oldest++;
    Status status = series_last(series)->status;
    table_take(table, series_title(track, series));
    table_take(table, sparkline(series));
    if (status == STATUS_PASS)
        table_take(table, text_quantity(rate_of(newest->level), series->rate_unit));
    else
        table_add(table, status == STATUS_SKIP ? TONE_PLAIN : TONE_BAD, "%s",
                  point_status_name(status));
    if (newest->level == oldest->level || status != STATUS_PASS)
        table_take(table, NULL);
    else
        table_add(table, tone, "%+.1f%%", 100 * expm1((double)newest->level - oldest->level));
}

static void add_trend_chart(Section *section, const Timeline *timeline, const Track *track,
                            const Series *series)
{
    const History *history = timeline->history;
    g_autofree char *title = series_title(track, series);
    Chart *chart = chart_new(section->charts, CHART_TREND, title, series->rate_unit);
    chart->places = history->entries->len;
    double *measured = chart_add_line(chart, "measured");
    double *levels = chart_add_line(chart, "level");
    const Point *newest = newest_timed(series);
    for (guint i = 0; i < series->points->len; i++) {
        const Point *point = series_point(series, i);
        if (has_failed(point))
            measured[point->entry] = CHART_FAILED;
        if (is_shown(point, newest)) {
            measured[point->entry] = rate_of(point->cost);
            levels[point->entry] = rate_of(point->level);
        }
    }
    GTimeSpan span = g_date_time_difference(history_newest(history)->started,
                                            history_entry(history, 0)->started);
    for (guint half = 0; half <= 2; half++) {
        guint place = half * (chart->places - 1) / 2;
        g_autofree char *date =
            entry_time(history_entry(history, place), span < G_TIME_SPAN_DAY ? "%R" : "%F");
        ticks_add(chart->ticks, place, date);
    }
    for (guint i = 0; i < timeline->updates->len; i++) {
        const Update *update = &g_array_index(timeline->updates, Update, i);
        if (update->track == track)
            ticks_add(chart->marks, update->entry, track->devices[update->entry]->driver_version);
    }
}

/* For each case's name, its SeriesFinding that matters most: the events' order puts that first. */
static GHashTable *leading_findings(const Timeline *timeline, const Track *track)
{
    GHashTable *leading = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < timeline->events->len; i++) {
        const Event *event = timeline->events->pdata[i];
        for (guint j = 0; event->track == track && j < event->findings->len; j++) {
            SeriesFinding *finding = &g_array_index(event->findings, SeriesFinding, j);
            char *name = (char *)finding->series->case_name;
            if (!g_hash_table_contains(leading, name) && series_is_timed(finding->series))
                g_hash_table_insert(leading, name, finding);
        }
    }
    return leading;
}

/* A time on the present driver goes before any on a former one. */
static bool goes_before(const Track *track, const Series *left, const Series *right)
{
    if (!former_driver(track, left) != !former_driver(track, right))
        return !former_driver(track, left);
    return newest_timed(left)->level < newest_timed(right)->level;
}

/* Each timed case's fastest Series, in the order of the reports. */
static GPtrArray *fastest_series(const Track *track)
{
    GPtrArray *fastest = g_ptr_array_new();
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < track->series->len; i++) {
        Series *series = track->series->pdata[i];
        if (!series_is_timed(series))
            continue;
        void *place = NULL;
        if (!g_hash_table_lookup_extended(places, series->case_name, NULL, &place)) {
            g_hash_table_insert(places, (char *)series->case_name, GUINT_TO_POINTER(fastest->len));
            g_ptr_array_add(fastest, series);
        } else if (goes_before(track, series, fastest->pdata[GPOINTER_TO_UINT(place)])) {
            fastest->pdata[GPOINTER_TO_UINT(place)] = series;
        }
    }
    return fastest;
}

static int compare_changed_first(const void *left, const void *right, void *leading)
{
    return g_hash_table_contains(leading, (*(const Series *const *)right)->case_name) -
           g_hash_table_contains(leading, (*(const Series *const *)left)->case_name);
}

static void add_other_inputs(Document *document, const Track *track)
{
    guint count = 0;
    for (guint i = 0; i < track->series->len; i++) {
        const Series *series = track->series->pdata[i];
        const Point *newest = newest_timed(series);
        bool other = false;
        for (const Point *point = series_point(series, 0); point < newest; point++)
            other |= !isnan(point->cost) && !is_shown(point, newest);
        count += other;
    }
    if (count > 0)
        document_add(document, SECTION_TEXT, TONE_UNSURE,
                     "The parameters or input of %u result%s changed. Times are compared only for "
                     "one input, and shown only for the newest.",
                     count, plural(count));
}

void view_trends(Document *document, const Timeline *timeline, const Track *track)
{
    g_autoptr(GPtrArray) fastest = fastest_series(track);
    if (fastest->len == 0)
        return;
    g_autoptr(GHashTable) leading = leading_findings(timeline, track);
    g_ptr_array_sort_with_data(fastest, compare_changed_first, leading);
    g_autofree char *title = device_title(track_device(track));
    document_add(document, SECTION_HEADING, TONE_PLAIN, "%s, as %s", title, track->id);
    document_add(document, SECTION_TEXT, TONE_PLAIN,
                 "For each case, the result that changed most, or else the fastest.");
    add_other_inputs(document, track);
    Section *charts = document_add_charts(document, "Throughput over time",
                                          "The thin line is measured, and the thick one is its "
                                          "level. A dashed rule marks an update.");
    Section *table = document_add_table(document, "Result|Throughput|>Now|>Time vs first");
    for (guint i = 0; i < fastest->len; i++) {
        const Series *series = fastest->pdata[i];
        const SeriesFinding *finding = g_hash_table_lookup(leading, series->case_name);
        series = finding ? finding->series : series;
        add_trend_row(table, track, series, finding && finding->regression ? TONE_BAD : TONE_PLAIN);
        add_trend_chart(charts, timeline, track, series);
    }
}
