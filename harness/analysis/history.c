#include "analysis/history.h"

#include <math.h>
#include <string.h>

#include "analysis/pairing.h"
#include "analysis/speed.h"
#include "report/report_set.h"
#include "report/timing.h"

/* All that is kept of a result. */
typedef struct {
    guint device; /* Its place among the report's. */
    GQuark id, case_name, rate_unit;
    Point point;
} Sample;

static void entry_free(void *pointer)
{
    Entry *entry = pointer;
    g_free(entry->path);
    report_free(entry->report);
    g_date_time_unref(entry->started);
    if (entry->samples)
        g_array_unref(entry->samples);
    g_free(entry);
}

static void series_free(void *series)
{
    g_array_unref(((Series *)series)->points);
    g_free(series);
}

static void track_free(void *pointer)
{
    Track *track = pointer;
    g_free((void *)track->devices);
    g_ptr_array_unref(track->series);
    g_free(track);
}

static Sample sample_of(const Report *report, const Result *result)
{
    const Device *device = report_find_device(report, result->device);
    g_autofree char *case_name = g_strjoin("/", result->workload, result->case_name, NULL);
    g_autofree char *rate_unit = result_rate_unit(result);
    Sample sample = {.id = g_quark_from_string(result->id),
                     .case_name = g_quark_from_string(case_name),
                     .rate_unit = g_quark_from_string(rate_unit),
                     .point = {.status = result->status,
                               .message = result->status == STATUS_PASS
                                              ? 0
                                              : g_quark_from_string(result->message),
                               .kernel = g_quark_from_string(result->fingerprint),
                               .input = g_quark_from_string(result->case_fingerprint),
                               .cost = NAN}};
    g_ptr_array_find(report->devices, device, &sample.device);
    if (isnormal(result_throughput(result))) {
        Range rounds = result_round_range(result);
        sample.point.cost = (float)(log(1e9) - log(result_throughput(result)));
        double jitter = result_jitter_ns(result) / fmax(result->time.median_ns, 1);
        sample.point.luck = (float)log(fmax(rounds.high / fmax(rounds.low, 1), 1 + jitter));
    }
    return sample;
}

static void *digest_report(Report *report, const char *path, GError **error)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    GDateTime *started = g_date_time_new_from_iso8601(report->started, utc);
    if (!started) {
        fail(error, ERROR_INPUT, "%s: $.started: expected a time such as 2027-01-02T16:00:00Z",
             path);
        report_free(report);
        return NULL;
    }
    g_autofree char *options = json_print(report->suite.options);
    g_autofree char *request =
        g_strjoin("\n", report->suite.name ? report->suite.name : "", options, NULL);
    Entry entry = {g_strdup(path),
                   report,
                   report_summarize(report),
                   started,
                   report_count_self_judged(report),
                   g_quark_from_string(request),
                   g_array_sized_new(FALSE, FALSE, sizeof(Sample), report->results->len)};
    for (guint i = 0; i < report->results->len; i++) {
        Sample sample = sample_of(report, report->results->pdata[i]);
        g_array_append_val(entry.samples, sample);
    }
    g_ptr_array_set_size(report->results, 0);
    return g_memdup2(&entry, sizeof entry);
}

static int compare_entries(const void *left, const void *right)
{
    const Entry *a = *(Entry *const *)left;
    const Entry *b = *(Entry *const *)right;
    int order = g_date_time_compare(a->started, b->started);
    /* The sides of a pair start together, and "old" goes first. */
    order = order ? order : g_strcmp0(b->report->side, a->report->side);
    return order ? order : strverscmp(a->path, b->path);
}

/* A second copy of a report, such as latest.json, must not pass for a second measurement. */
static bool is_copy(const Entry *a, const Entry *b)
{
    return g_date_time_equal(a->started, b->started) &&
           g_strcmp0(a->report->side, b->report->side) == 0 && a->samples->len == b->samples->len &&
           (a->samples->len == 0 ||
            memcmp(a->samples->data, b->samples->data, a->samples->len * sizeof(Sample)) == 0);
}

static void put_in_order(GPtrArray *entries)
{
    g_ptr_array_sort(entries, compare_entries);
    for (guint i = entries->len; i-- > 1;)
        if (is_copy(entries->pdata[i - 1], entries->pdata[i]))
            g_ptr_array_remove_index(entries, i);
}

static bool appears_from(const History *history, guint first, const char *id)
{
    for (guint i = first; i < history->entries->len; i++)
        if (report_find_device(history_entry(history, i)->report, id))
            return true;
    return false;
}

/* Whether `device` of this entry is the track's under a new id, the old one never to return. */
static bool is_renamed(const History *history, const Track *track, guint entry,
                       const Device *device)
{
    if (appears_from(history, entry, track->id) || track->newest == entry)
        return false;
    const Report *old = history_entry(history, track->newest)->report;
    g_autoptr(GPtrArray) partners =
        pair_devices(old, history_entry(history, entry)->report, (PairingHints){0}, NULL);
    guint place = 0;
    return partners && g_ptr_array_find(partners, device, &place) &&
           old->devices->pdata[place] == track_device(track);
}

bool devices_are_alike(const Device *left, const Device *right)
{
    return strcmp(left->name, right->name) == 0 && strcmp(left->platform, right->platform) == 0 &&
           strcmp(left->driver_version, right->driver_version) == 0;
}

/* The id to follow each device by. Where one run has several drivers for the same hardware, their
 * order decides who gets which id, so each track's id goes to the driver that the track had. */
static const char **ids_to_follow(const History *history, const GPtrArray *devices)
{
    const char **ids = g_new(const char *, devices->len);
    g_autofree bool *settled = g_new0(bool, devices->len);
    for (guint i = 0; i < devices->len; i++)
        ids[i] = ((const Device *)devices->pdata[i])->id;
    for (guint i = 0; i < history->tracks->len; i++) {
        const Track *track = history->tracks->pdata[i];
        guint holder = 0;
        while (holder < devices->len && strcmp(ids[holder], track->id) != 0)
            holder++;
        for (guint step = 0; holder < devices->len && step < devices->len; step++) {
            guint j = (holder + step) % devices->len;
            if (settled[j] || !devices_are_alike(devices->pdata[j], track_device(track)))
                continue;
            ids[holder] = ids[j];
            ids[j] = track->id;
            settled[j] = true;
            break;
        }
    }
    return ids;
}

static Track *track_for(History *history, guint entry, const Device *device, const char *id)
{
    for (guint i = 0; i < history->tracks->len; i++)
        if (strcmp(((const Track *)history->tracks->pdata[i])->id, id) == 0)
            return history->tracks->pdata[i];
    for (guint i = 0; i < history->tracks->len; i++)
        if (is_renamed(history, history->tracks->pdata[i], entry, device))
            return history->tracks->pdata[i];
    Track track = {id, g_new0(const Device *, history->entries->len), entry,
                   g_ptr_array_new_with_free_func(series_free)};
    g_ptr_array_add(history->tracks, g_memdup2(&track, sizeof track));
    return history->tracks->pdata[history->tracks->len - 1];
}

/* `index` holds the track's series by id. */
static void add_point(Track *track, GHashTable *index, guint entry, Sample *sample)
{
    Series *series = g_hash_table_lookup(index, GUINT_TO_POINTER(sample->id));
    if (!series) {
        series = g_new(Series, 1);
        *series = (Series){g_quark_to_string(sample->id), g_quark_to_string(sample->case_name),
                           g_quark_to_string(sample->rate_unit),
                           g_array_new(FALSE, FALSE, sizeof(Point))};
        g_ptr_array_add(track->series, series);
        g_hash_table_insert(index, GUINT_TO_POINTER(sample->id), series);
    }
    sample->point.entry = entry;
    g_array_append_val(series->points, sample->point);
}

/* A run on other devices says nothing of this one. A run on only some of the same ones does. */
static bool should_have_run(const History *history, const Track *track, guint earlier, guint entry)
{
    if (track->devices[entry])
        return true;
    for (guint i = 0; i < history->tracks->len; i++) {
        const Track *other = history->tracks->pdata[i];
        if (other->devices[entry] && !other->devices[earlier])
            return false;
    }
    return true;
}

static void mark_missing(const History *history, const Track *track, guint entry)
{
    const Entry *now = history_entry(history, entry);
    for (guint i = 0; now->report->complete && i < track->series->len; i++) {
        Series *series = track->series->pdata[i];
        const Point *last = series_last(series);
        if (last->entry != entry && last->status != STATUS_MISSING && last->status != STATUS_SKIP &&
            history_entry(history, last->entry)->request == now->request &&
            should_have_run(history, track, last->entry, entry))
            g_array_append_vals(series->points,
                                &(Point){.entry = entry, .status = STATUS_MISSING, .cost = NAN}, 1);
    }
}

static void make_series(History *history)
{
    g_autoptr(GHashTable) indices =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    for (guint i = 0; i < history->entries->len; i++) {
        Entry *entry = history->entries->pdata[i];
        const GPtrArray *devices = entry->report->devices;
        g_autofree Track **tracks = g_new(Track *, devices->len);
        g_autofree const char **ids = ids_to_follow(history, devices);
        for (guint j = 0; j < devices->len; j++) {
            tracks[j] = track_for(history, i, devices->pdata[j], ids[j]);
            tracks[j]->id = ids[j];
            tracks[j]->devices[i] = devices->pdata[j];
            tracks[j]->newest = i;
            if (!g_hash_table_contains(indices, tracks[j]))
                g_hash_table_insert(indices, tracks[j], g_hash_table_new(NULL, NULL));
        }
        for (guint j = 0; j < entry->samples->len; j++) {
            Sample *sample = &g_array_index(entry->samples, Sample, j);
            Track *track = tracks[sample->device];
            add_point(track, g_hash_table_lookup(indices, track), i, sample);
        }
        g_clear_pointer(&entry->samples, g_array_unref);
        for (guint j = 0; j < history->tracks->len; j++)
            mark_missing(history, history->tracks->pdata[j], i);
    }
}

History *history_read(char **paths, GError **error)
{
    g_autoptr(History) history = g_new0(History, 1);
    history->tracks = g_ptr_array_new_with_free_func(track_free);
    history->problems = g_ptr_array_new_with_free_func(g_free);
    history->entries = report_set_read(paths, digest_report, history->problems, error);
    if (!history->entries)
        return NULL;
    g_ptr_array_set_free_func(history->entries, entry_free);
    put_in_order(history->entries);
    make_series(history);
    return g_steal_pointer(&history);
}

void history_free(History *history)
{
    if (!history)
        return;
    if (history->entries)
        g_ptr_array_unref(history->entries);
    g_ptr_array_unref(history->tracks);
    g_ptr_array_unref(history->problems);
    g_free(history);
}

int track_previous(const History *history, const Track *track, guint entry)
{
    int last_run = -1;
    for (int i = (int)entry - 1; i >= 0; i--) {
        if (!track->devices[i])
            continue;
        if (history_entry(history, i)->request == history_entry(history, entry)->request)
            return i;
        last_run = MAX(last_run, i);
    }
    return last_run;
}
