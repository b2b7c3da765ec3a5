#include "render/sweep_view.h"

#include <string.h>

#include "render/report_view.h"
#include "report/timing.h"

typedef struct {
    const char *heading;
    const char *caption;
    const char *key; /* As in a result's id. */
    char *(*name)(const Result *result);
    double (*size)(const Result *result);
} Axis;

static double group_size(const Result *result)
{
    return (double)work_group_items(&result->work_group);
}

static char *queues_name(const Result *result)
{
    return g_strdup_printf("%d", result->queues);
}

static double queues_size(const Result *result)
{
    return result->queues;
}

static const Axis axes[] = {
    {"Throughput against work-group size", "At “auto” the driver chooses. Higher is faster.", "wg",
     launched_group_name, group_size},
    {"Scaling with queue count", "The same work, divided among the queues. Higher is faster.", "q",
     queues_name, queues_size},
};

static bool is_plotted(const Result *result)
{
    return result->submission == SUBMISSION_SINGLE && result->memory == MEMORY_COPY &&
           !result->build_options &&
           (result_throughput(result) > 0 || status_is_failure(result->status));
}

static bool same_place(const Axis *axis, const Result *left, const Result *right)
{
    g_autofree char *a = axis->name(left);
    g_autofree char *b = axis->name(right);
    return strcmp(a, b) == 0;
}

/* The results that differ from `sample` in nothing but their place on the swept axis. */
static GPtrArray *sweep_through(const CaseSummary *summary, const Result *sample, const Axis *fixed)
{
    GPtrArray *sweep = g_ptr_array_new();
    for (guint i = 0; i < summary->results->len; i++) {
        Result *result = summary->results->pdata[i];
        if (is_plotted(result) && strcmp(result->variant, sample->variant) == 0 &&
            fixed->size(result) == fixed->size(sample) && same_place(fixed, result, sample))
            g_ptr_array_add(sweep, result);
    }
    return sweep;
}

/* For each variant, its longest sweep of at least two results; the first, among equals. */
static GPtrArray *longest_sweeps(const CaseSummary *summary, const Axis *fixed)
{
    GPtrArray *sweeps = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_variant = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < summary->results->len; i++) {
        Result *result = summary->results->pdata[i];
        g_autoptr(GPtrArray) sweep = sweep_through(summary, result, fixed);
        GPtrArray *longest = g_hash_table_lookup(by_variant, result->variant);
        if (sweep->len <= (longest ? longest->len : 1))
            continue;
        g_ptr_array_remove(sweeps, longest);
        g_ptr_array_add(sweeps, g_ptr_array_ref(sweep));
        g_hash_table_insert(by_variant, result->variant, sweep);
    }
    return sweeps;
}

static guint find_place(const GPtrArray *places, const Axis *axis, const Result *result)
{
    guint place = 0;
    while (place < places->len && !same_place(axis, places->pdata[place], result))
        place++;
    return place;
}

static int compare_sizes(const void *left, const void *right, void *pointer)
{
    const Axis *axis = pointer;
    double a = axis->size(*(const Result *const *)left);
    double b = axis->size(*(const Result *const *)right);
    return compare_doubles(&a, &b);
}

/* A Result for each place on the axis, in order. */
static GPtrArray *list_places(const GPtrArray *sweeps, const Axis *axis)
{
    GPtrArray *places = g_ptr_array_new();
    for (guint i = 0; i < sweeps->len; i++) {
        const GPtrArray *sweep = sweeps->pdata[i];
        for (guint j = 0; j < sweep->len; j++)
            if (find_place(places, axis, sweep->pdata[j]) == places->len)
                g_ptr_array_add(places, sweep->pdata[j]);
    }
    g_ptr_array_sort_with_data(places, compare_sizes, (void *)axis);
    return places;
}

/* The variant that is ranked goes first, and so has the same style in every chart. */
static int compare_sweeps(const void *left, const void *right, void *best_variant)
{
    const Result *a = (*(const GPtrArray *const *)left)->pdata[0];
    const Result *b = (*(const GPtrArray *const *)right)->pdata[0];
    return (strcmp(b->variant, best_variant) == 0) - (strcmp(a->variant, best_variant) == 0);
}

static void add_chart(Section *section, const CaseSummary *summary, const Axis *swept,
                      const Axis *fixed)
{
    g_autoptr(GPtrArray) sweeps = longest_sweeps(summary, fixed);
    g_autoptr(GPtrArray) places = list_places(sweeps, swept);
    if (places->len < 2)
        return;
    g_ptr_array_sort_with_data(sweeps, compare_sweeps, summary->best->variant);
    g_autofree char *title = g_strjoin("/", summary->workload, summary->case_name, NULL);
    g_autofree char *unit = result_rate_unit(summary->best);
    Chart *chart = chart_new(section->charts, CHART_SWEEP, title, unit);
    chart->places = places->len;
    for (guint i = 0; i < places->len; i++) {
        g_autofree char *name = swept->name(places->pdata[i]);
        ticks_add(chart->ticks, i, name);
    }
    for (guint i = 0; i < sweeps->len; i++) {
        const GPtrArray *sweep = sweeps->pdata[i];
        const Result *first = sweep->pdata[0];
        g_autofree char *setting = fixed->name(first);
        g_autofree char *label = g_strdup_printf("%s, %s=%s", first->variant, fixed->key, setting);
        double *values = chart_add_line(chart, label);
        for (guint j = 0; j < sweep->len; j++) {
            const Result *result = sweep->pdata[j];
            values[find_place(places, swept, result)] =
                result->status == STATUS_PASS ? result_throughput(result) : CHART_FAILED;
        }
    }
}

static int compare_lengths(const void *left, const void *right)
{
    return (int)(*(const Chart *const *)right)->places - (int)(*(const Chart *const *)left)->places;
}

void view_sweeps(Document *document, const GPtrArray *summaries, const Device *device)
{
    for (size_t axis = 0; axis < G_N_ELEMENTS(axes); axis++) {
        Section *section = document_add_charts(document, axes[axis].heading, axes[axis].caption);
        for (guint i = 0; i < summaries->len; i++) {
            const CaseSummary *summary = summaries->pdata[i];
            if (summary->device == device && summary->best)
                add_chart(section, summary, &axes[axis], &axes[1 - axis]);
        }
        g_ptr_array_sort(section->charts, compare_lengths);
    }
}
