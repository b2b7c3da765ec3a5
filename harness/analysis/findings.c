#include "analysis/findings.h"

#include <math.h>

#include "analysis/shifts.h"
#include "report/timing.h"

/* A slowdown is undone when what remains of it is within so many standard errors. */
#define UNDONE_ERRORS 3

const char *const finding_names[] = {
    "broke", "slower", "crept slower", "recovered", "faster", "crept faster", NULL};

/* A series' timed points that had one input, and so can be compared. */
typedef struct {
    const Series *series;
    GArray *places; /* guint, among its points. */
    GArray *costs;  /* double */
    GArray *shifts;
} Stretch;

static void stretch_free(void *pointer)
{
    Stretch *stretch = pointer;
    g_array_unref(stretch->places);
    g_array_unref(stretch->costs);
    g_array_unref(stretch->shifts);
    g_free(stretch);
}

static guint count_times(const Series *series)
{
    guint count = 0;
    for (guint i = 0; i < series->points->len; i++)
        count += !isnan(series_point(series, i)->cost);
    return count;
}

bool series_is_timed(const Series *series)
{
    return count_times(series) > 0;
}

bool series_is_judged(const Series *series)
{
    return count_times(series) >= LEAST_SHIFT_VALUES;
}

static void add_stretches(GPtrArray *stretches, const Series *series)
{
    g_autoptr(GHashTable) by_input = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < series->points->len; i++) {
        const Point *point = series_point(series, i);
        double cost = point->cost;
        if (isnan(cost))
            continue;
        Stretch *stretch = g_hash_table_lookup(by_input, GUINT_TO_POINTER(point->input));
        if (!stretch) {
            stretch = g_new(Stretch, 1);
            *stretch = (Stretch){series, g_array_new(FALSE, FALSE, sizeof(guint)),
                                 g_array_new(FALSE, FALSE, sizeof(double)), NULL};
            g_hash_table_insert(by_input, GUINT_TO_POINTER(point->input), stretch);
            g_ptr_array_add(stretches, stretch);
        }
        g_array_append_val(stretch->places, i);
        g_array_append_val(stretch->costs, cost);
    }
}

static const double *costs_of(const Stretch *stretch)
{
    return &g_array_index(stretch->costs, double, 0);
}

static guint place_of(const Stretch *stretch, guint index)
{
    return g_array_index(stretch->places, guint, index);
}

static double outlier_share(const GPtrArray *stretches)
{
    double outliers = 0;
    double values = 0;
    for (guint i = 0; i < stretches->len; i++) {
        const Stretch *stretch = stretches->pdata[i];
        if (stretch->costs->len < LEAST_SHIFT_VALUES)
            continue;
        outliers += count_outliers(costs_of(stretch), stretch->costs->len);
        values += stretch->costs->len;
    }
    return outliers / fmax(values, 1);
}

static void fit_stretch(Stretch *stretch, ShiftContext context)
{
    guint count = stretch->costs->len;
    g_autofree double *luck = g_new(double, count);
    g_autofree double *levels = g_new(double, count);
    for (guint i = 0; i < count; i++)
        luck[i] = series_point(stretch->series, place_of(stretch, i))->luck;
    context.process_luck = median_of(luck, count);
    stretch->shifts = find_shifts(costs_of(stretch), count, &context, levels);
    for (guint i = 0; i < count; i++)
        series_point(stretch->series, place_of(stretch, i))->level = (float)levels[i];
}

static bool is_undone(const GArray *shifts, guint index, double threshold)
{
    const Shift *slowdown = &g_array_index(shifts, Shift, index);
    for (guint i = index + 1; i < shifts->len; i++) {
        const Shift *later = &g_array_index(shifts, Shift, i);
        double doubt = UNDONE_ERRORS * hypot(slowdown->error, later->error);
        if (later->after < later->before &&
            later->after - slowdown->before < fmax(threshold, doubt))
            return true;
    }
    return false;
}

static void add_speed_findings(GArray *findings, const Stretch *stretch, double threshold)
{
    static const FindingKind kinds[2][2] = {{FINDING_FASTER, FINDING_CREPT_FASTER},
                                            {FINDING_SLOWER, FINDING_CREPT_SLOWER}};
    for (guint i = 0; i < stretch->shifts->len; i++) {
        const Shift *shift = &g_array_index(stretch->shifts, Shift, i);
        bool slower = shift->after > shift->before;
        SeriesFinding finding = {stretch->series,
                                 kinds[slower][shift->gradual],
                                 place_of(stretch, shift->first),
                                 place_of(stretch, shift->at),
                                 place_of(stretch, shift->last),
                                 STATUS_PASS,
                                 STATUS_PASS,
                                 exp(shift->after - shift->before),
                                 slower && !is_undone(stretch->shifts, i, threshold)};
        g_array_append_val(findings, finding);
    }
}

static Status gravity(const Point *point)
{
    return point->status == STATUS_MISSING ? STATUS_SKIP : point->status;
}

/* No single wrong answer is an outlier: every change of status counts. */
static void add_status_findings(GArray *findings, const Series *series)
{
    bool passes_later = false;
    for (guint i = series->points->len; i-- > 1;) {
        const Point *old = series_point(series, i - 1);
        const Point *new = series_point(series, i);
        passes_later |= new->status == STATUS_PASS;
        bool worse = gravity(new) > gravity(old) || new->status == STATUS_MISSING;
        SeriesFinding finding = {series,
                                 worse ? FINDING_BROKE : FINDING_RECOVERED,
                                 i,
                                 i,
                                 i,
                                 old->status,
                                 new->status,
                                 0,
                                 worse && !passes_later};
        if (new->status != old->status)
            g_array_append_val(findings, finding);
    }
}

GArray *find_findings(const Track *track, double threshold, guint judged_series)
{
    GArray *findings = g_array_new(FALSE, FALSE, sizeof(SeriesFinding));
    g_autoptr(GPtrArray) stretches = g_ptr_array_new_with_free_func(stretch_free);
    for (guint i = 0; i < track->series->len; i++) {
        add_status_findings(findings, track->series->pdata[i]);
        add_stretches(stretches, track->series->pdata[i]);
    }
    ShiftContext context = {log1p(threshold), judged_series, outlier_share(stretches), 0};
#pragma omp parallel for schedule(dynamic)
    for (guint i = 0; i < stretches->len; i++)
        fit_stretch(stretches->pdata[i], context);
    for (guint i = 0; i < stretches->len; i++)
        add_speed_findings(findings, stretches->pdata[i], context.threshold);
    return findings;
}
