/* The JSON that github-action-benchmark and Bencher read. */
#include "base/text.h"
#include "render/export.h"
#include "render/report_view.h"
#include "report/timing.h"

/* It survives driver updates. Trackers paste it into Markdown tables, as code. */
static char *benchmark_name(const Result *result)
{
    g_autofree char *name = g_strjoin(" ", result->device, result->id, NULL);
    return g_strdelimit(text_one_line(name), "`|", '_');
}

static void add_benchmarks(cJSON *json, const Report *report,
                           void (*add)(cJSON *, const char *, const Result *, const Device *))
{
    for (guint i = 0; i < report->results->len; i++) {
        const Result *result = report->results->pdata[i];
        g_autofree char *name = benchmark_name(result);
        if (result_throughput(result) > 0)
            add(json, name, result, report_find_device(report, result->device));
    }
}

static void add_action_entry(cJSON *json, const char *name, const Result *result,
                             const Device *device)
{
    Range rounds = result_round_range(result);
    g_autofree char *range = g_strdup_printf("± %.0f", (rounds.high - rounds.low) / 2);
    g_autofree char *title = device_title(device);
    g_autofree char *extra = text_one_line(title);
    cJSON *object = json_add_element(json);
    json_add_text(object, "name", name);
    json_add_text(object, "unit", "ns");
    cJSON_AddNumberToObject(object, "value", result->time.median_ns);
    json_add_text(object, "range", range);
    json_add_text(object, "extra", extra);
}

char *report_to_github_action_benchmark(const Report *report)
{
    g_autoptr(cJSON) json = cJSON_CreateArray();
    add_benchmarks(json, report, add_action_entry);
    g_autofree char *text = cJSON_Print(json);
    return g_strconcat(text, "\n", NULL);
}

static void add_bencher_entry(cJSON *json, const char *name, const Result *result,
                              const Device *device G_GNUC_UNUSED)
{
    Range rounds = result_round_range(result);
    cJSON *measures = cJSON_AddObjectToObject(json, name);
    cJSON *latency = cJSON_AddObjectToObject(measures, "latency");
    cJSON_AddNumberToObject(latency, "value", result->time.median_ns);
    cJSON_AddNumberToObject(latency, "lower_value", rounds.low);
    cJSON_AddNumberToObject(latency, "upper_value", rounds.high);
    cJSON_AddNumberToObject(cJSON_AddObjectToObject(measures, "throughput"), "value",
                            result_throughput(result));
}

char *report_to_bencher(const Report *report)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    add_benchmarks(json, report, add_bencher_entry);
    return json_print_lines(json);
}
