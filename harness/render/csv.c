#include <math.h>
#include <string.h>

#include "render/document.h"
#include "render/export.h"
#include "render/report_view.h"
#include "render/timeline_view.h"

static void append_cell(GString *csv, const char *text, bool numeric)
{
    /* A spreadsheet runs text that starts like a formula, unless an apostrophe goes first. */
    char first = text[strspn(text, " ")];
    bool formula = !numeric && first && strchr("=+-@", first);
    if (!formula && !strpbrk(text, "\",;")) {
        g_string_append(csv, text);
        return;
    }
    g_autoptr(GString) quoted = g_string_new(text);
    g_string_replace(quoted, "\"", "\"\"", 0);
    g_string_append_printf(csv, "\"%s%s\"", formula ? "'" : "", quoted->str);
}

static char *table_to_csv(const Section *table)
{
    GString *csv = g_string_new(NULL);
    for (guint i = 0; i < table->cells->len; i++) {
        guint column = i % table->columns;
        append_cell(csv, g_array_index(table->cells, Cell, i).text, table->numeric >> column & 1);
        g_string_append(csv, column + 1 < table->columns ? "," : "\r\n");
    }
    return g_string_free(csv, FALSE);
}

static void add_texts(Section *table, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        table_take(table, g_strdup(texts[i]));
}

/* Empty for what was not measured. */
static void add_positive(Section *table, double number)
{
    table_take(table, number > 0 && isfinite(number) ? g_strdup_printf("%.10g", number) : NULL);
}

char *report_to_csv(const Report *report)
{
    g_autoptr(Document) document = document_new();
    Section *table = document_add_table(
        document,
        "device|device_name|driver_version|id|workload|case|variant|work_group|submission|memory|"
        "build_options|status|message|unit|>queues|>median_ns|>throughput");
    for (guint i = 0; i < report->results->len; i++) {
        const Result *result = report->results->pdata[i];
        const Device *device = report_find_device(report, result->device);
        g_autofree char *group = launched_group_name(result);
        g_autofree char *unit = result_throughput(result) > 0 ? result_rate_unit(result) : NULL;
        const char *texts[] = {device->id,
                               device->name,
                               device->driver_version,
                               result->id,
                               result->workload,
                               result->case_name,
                               result->variant,
                               group,
                               submission_names[result->submission],
                               memory_mode_names[result->memory],
                               result->build_options,
                               status_names[result->status],
                               result_remark(result),
                               unit};
        add_texts(table, texts, G_N_ELEMENTS(texts));
        add_positive(table, result->queues);
        add_positive(table, result->time.median_ns);
        add_positive(table, result_throughput(result));
    }
    return table_to_csv(table);
}

char *comparison_to_csv(const Comparison *comparison)
{
    g_autoptr(Document) document = document_new();
    Section *table =
        document_add_table(document, "device|id|old_status|new_status|change|speed|message|"
                                     ">old_median_ns|>new_median_ns|>ratio|>low|>high|>rounds");
    for (guint i = 0; i < comparison->rows->len; i++) {
        const Row *row = &g_array_index(comparison->rows, Row, i);
        const char *texts[] = {row_device(row)->id,
                               row_result(row)->id,
                               row->old ? status_names[row->old->status] : NULL,
                               row->new ? status_names[row->new->status] : NULL,
                               change_names[row->change],
                               speed_verdict_names[row->speed.verdict],
                               result_remark(row_result(row))};
        add_texts(table, texts, G_N_ELEMENTS(texts));
        add_positive(table, row->old ? row->old->time.median_ns : 0);
        add_positive(table, row->new ? row->new->time.median_ns : 0);
        add_positive(table, row->speed.ratio);
        add_positive(table, row->speed.low);
        add_positive(table, row->speed.high);
        add_positive(table, row->speed.rounds);
    }
    return table_to_csv(table);
}

char *timeline_to_csv(const Timeline *timeline)
{
    g_autoptr(Document) document = document_new();
    Section *table = document_add_table(
        document, "device|id|change|regression|file|started|old_status|new_status|set_up|>ratio");
    for (guint i = 0; i < timeline->events->len; i++) {
        const Event *event = timeline->events->pdata[i];
        const Entry *entry = history_entry(timeline->history, event->entry);
        g_autofree char *set_up = set_up_line(event->set_up);
        for (guint j = 0; j < event->findings->len; j++) {
            const SeriesFinding *finding = &g_array_index(event->findings, SeriesFinding, j);
            const char *texts[] = {event->track->id,
                                   finding->series->id,
                                   finding_names[finding->kind],
                                   finding->regression ? "true" : "false",
                                   entry->path,
                                   entry->report->started,
                                   point_status_name(finding->old_status),
                                   point_status_name(finding->new_status),
                                   set_up};
            add_texts(table, texts, G_N_ELEMENTS(texts));
            add_positive(table, finding->ratio);
        }
    }
    return table_to_csv(table);
}
