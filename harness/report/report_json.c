#include "report/report_json.h"

#include <math.h>
#include <string.h>

#include "base/file.h"
#include "report/fields.h"

static const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* Writing. */

static cJSON *numbers_to_json(const GArray *numbers)
{
    cJSON *array = cJSON_CreateArray();
    for (guint i = 0; i < numbers->len; i++)
        cJSON_AddItemToArray(array, cJSON_CreateNumber(g_array_index(numbers, double, i)));
    return array;
}

static cJSON *time_to_json(const Result *result)
{
    cJSON *time = fields_write(times_fields, &result->time);
    cJSON *rounds = cJSON_AddArrayToObject(time, "rounds");
    for (guint i = 0; i < result->rounds->len; i++) {
        const Round *round = result->rounds->pdata[i];
        cJSON *object = cJSON_CreateObject();
        cJSON_AddNumberToObject(object, "number", round->number);
        cJSON_AddItemToObjectCS(object, "host_ns", numbers_to_json(round->host_ns));
        cJSON_AddItemToObjectCS(object, "device_ns", numbers_to_json(round->device_ns));
        cJSON_AddItemToObjectCS(object, "blocks", numbers_to_json(round->blocks));
        cJSON_AddItemToArray(rounds, object);
    }
    return time;
}

static cJSON *result_to_json(const Result *result)
{
    cJSON *object = fields_write(result_fields, result);
    const WorkGroup *group = &result->work_group;
    cJSON *sizes = group->dimensions > 0 ? cJSON_CreateArray() : cJSON_CreateNull();
    for (int i = 0; i < group->dimensions; i++)
        cJSON_AddItemToArray(sizes, cJSON_CreateNumber((double)group->size[i]));
    cJSON_AddItemToObjectCS(object, "work_group", sizes);
    cJSON_AddItemToObjectCS(object, "check", fields_write(check_fields, &result->check));

    bool timed = result_throughput(result) > 0;
    cJSON_AddItemToObjectCS(object, "time", timed ? time_to_json(result) : cJSON_CreateNull());
    cJSON *throughput = timed ? cJSON_CreateObject() : cJSON_CreateNull();
    if (timed) {
        g_autofree char *unit = result_rate_unit(result);
        cJSON_AddNumberToObject(throughput, "value", result_throughput(result));
        json_add_text(throughput, "unit", unit);
    }
    cJSON_AddItemToObjectCS(object, "throughput", throughput);
    return object;
}

static cJSON *summary_to_json(const Report *report)
{
    Summary summary = report_summarize(report);
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "verdict", verdict_names[summary.verdict]);
    for (int status = 0; status < STATUS_COUNT; status++)
        cJSON_AddNumberToObject(object, status_names[status], summary.results[status]);
    cJSON_AddNumberToObject(object, "failed_drivers", summary.failed_drivers);
    return object;
}

static void add_records(cJSON *json, const char *key, const Field *fields, const GPtrArray *records)
{
    cJSON *array = cJSON_AddArrayToObject(json, key);
    for (guint i = 0; i < records->len; i++)
        cJSON_AddItemToArray(array, fields_write(fields, records->pdata[i]));
}

cJSON *report_to_json(const Report *report)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", REPORT_FORMAT);
    g_autoptr(cJSON) head = fields_write(report_fields, report);
    while (head->child)
        cJSON_AddItemToArray(json, cJSON_DetachItemViaPointer(head, head->child));
    cJSON *tool = fields_write(tool_fields, report);
    cJSON_AddStringToObject(tool, "name", "clvet");
    cJSON_AddItemToObjectCS(json, "tool", tool);
    cJSON_AddItemToObjectCS(json, "host", fields_write(host_fields, &report->host));
    cJSON_AddItemToObjectCS(json, "suite", fields_write(suite_entry_fields, &report->suite));
    cJSON_AddItemToObjectCS(json, "summary", summary_to_json(report));
    add_records(json, "drivers", driver_entry_fields, report->drivers);
    add_records(json, "devices", device_fields, report->devices);
    cJSON *results = cJSON_AddArrayToObject(json, "results");
    for (guint i = 0; i < report->results->len; i++) {
        const Result *result = report->results->pdata[i];
        if (result_is_tried(result))
            json_add_printed(results, result_to_json(result));
    }
    return json;
}

bool report_write(const Report *report, const char *path, GError **error)
{
    g_autoptr(cJSON) json = report_to_json(report);
    g_autofree char *text = json_print_lines(json);
    return file_write(path, text, strlen(text), error);
}

/* Reading. An error's message is a JSON path, which each caller extends to the left. */

static bool read_part(const Field *fields, const cJSON *parent, const char *path, void *record,
                      GError **error)
{
    const cJSON *object = member(parent, path + 1);
    return fields_read(fields, cJSON_IsNull(object) ? NULL : object, record, UNKNOWN_KEYS_IGNORE,
                       path, error);
}

static bool read_numbers(const cJSON *round, const char *key, GArray *numbers, GError **error)
{
    const cJSON *array = member(round, key);
    const cJSON *item = NULL;
    bool valid = cJSON_IsArray(array) && array->child;
    cJSON_ArrayForEach(item, array) {
        valid = valid && cJSON_IsNumber(item) && item->valuedouble >= 0 && item->valuedouble < 1e19;
        g_array_append_val(numbers, item->valuedouble);
    }
    return valid ||
           fail(error, ERROR_INPUT, ".time.rounds[].%s: expected numbers, none negative", key);
}

static bool read_round(const cJSON *object, Result *result, GError **error)
{
    const cJSON *number = member(object, "number");
    if (!cJSON_IsNumber(number))
        return fail(error, ERROR_INPUT, ".time.rounds[].number: expected a number");
    Round *round = round_new(number->valueint);
    g_ptr_array_add(result->rounds, round);
    if (!read_numbers(object, "host_ns", round->host_ns, error) ||
        !read_numbers(object, "device_ns", round->device_ns, error) ||
        !read_numbers(object, "blocks", round->blocks, error))
        return false;
    double launches = 0;
    for (guint i = 0; i < round->blocks->len; i++) {
        double count = g_array_index(round->blocks, double, i);
        launches += count >= 1 && count == floor(count) ? count : NAN;
    }
    if (round->device_ns->len != round->host_ns->len || launches != round->host_ns->len)
        return fail(error, ERROR_INPUT,
                    ".time.rounds[]: host_ns, device_ns and blocks count different launches");
    return true;
}

static bool read_work_group(const cJSON *sizes, WorkGroup *group, GError **error)
{
    bool valid = !sizes || cJSON_IsNull(sizes) || cJSON_IsArray(sizes);
    const cJSON *size = NULL;
    cJSON_ArrayForEach(size, sizes) {
        valid = valid && group->dimensions < 3 && cJSON_IsNumber(size) && size->valueint > 0;
        if (valid)
            group->size[group->dimensions++] = (size_t)size->valueint;
    }
    return valid || fail(error, ERROR_INPUT, ".work_group: expected null or up to three sizes");
}

static bool read_result(const cJSON *object, Report *report, GError **error)
{
    Result *result = report_add_result(report);
    if (!fields_read(result_fields, object, result, UNKNOWN_KEYS_IGNORE, "", error) ||
        !read_work_group(member(object, "work_group"), &result->work_group, error) ||
        !read_part(check_fields, object, ".check", &result->check, error) ||
        !read_part(times_fields, object, ".time", &result->time, error))
        return false;
    const cJSON *round = NULL;
    cJSON_ArrayForEach(round, member(member(object, "time"), "rounds"))
        if (!read_round(round, result, error))
            return false;
    return true;
}

static bool read_device(const cJSON *object, Report *report, GError **error)
{
    g_autoptr(Device) device = device_from_json(object, "", error);
    if (!device)
        return false;
    if (report_find_device(report, device->id))
        return fail(error, ERROR_INPUT, ".id: \"%s\" appears twice", device->id);
    g_ptr_array_add(report->devices, g_steal_pointer(&device));
    return true;
}

static bool read_driver(const cJSON *object, Report *report, GError **error)
{
    return fields_read(driver_entry_fields, object, report_add_driver(report), UNKNOWN_KEYS_IGNORE,
                       "", error);
}

static bool check_array(const cJSON *json, const char *key, GError **error)
{
    return cJSON_IsArray(member(json, key)) ||
           fail(error, ERROR_INPUT, ".%s: expected an array", key);
}

static bool read_list(const cJSON *json, const char *key,
                      bool (*read)(const cJSON *, Report *, GError **), Report *report,
                      GError **error)
{
    if (!check_array(json, key, error))
        return false;
    int index = 0;
    const cJSON *object = NULL;
    cJSON_ArrayForEach(object, member(json, key)) {
        if (!read(object, report, error)) {
            g_prefix_error(error, ".%s[%d]", key, index);
            return false;
        }
        index++;
    }
    return true;
}

static bool check_results(const Report *report, const GError *bad_result, GError **error)
{
    if (bad_result)
        return fail(error, ERROR_INPUT, "%s", bad_result->message);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < report->results->len; i++) {
        const Result *result = report->results->pdata[i];
        if (!report_find_device(report, result->device))
            return fail(error, ERROR_INPUT,
                        ".results[%u].device: \"%s\" is not among the report's devices", i,
                        result->device);
        if (!g_hash_table_add(seen, g_strjoin("\n", result->device, result->id, NULL)))
            return fail(error, ERROR_INPUT, ".results[%u].id: \"%s\" appears twice for one device",
                        i, result->id);
    }
    return true;
}

static bool is_cut_down(const Report *report, const cJSON *summary)
{
    double counted = 0;
    for (int status = 0; status < STATUS_COUNT; status++)
        counted += fmax(cJSON_GetNumberValue(member(summary, status_names[status])), 0);
    return report->results->len < counted;
}

static bool check_format(const cJSON *json, const char *name, GError **error)
{
    const cJSON *format = member(json, "format");
    if (cJSON_IsNumber(format) && format->valuedouble > REPORT_FORMAT)
        return fail(error, ERROR_INPUT,
                    "%s: the report has format %g, but this clvet reads up to %d; update clvet",
                    name, format->valuedouble, REPORT_FORMAT);
    if (!cJSON_IsNumber(format) || format->valuedouble != REPORT_FORMAT || !member(json, "results"))
        return fail(error, ERROR_INPUT,
                    "%s: not a clvet report: it needs \"format\": %d and \"results\"", name,
                    REPORT_FORMAT);
    return true;
}

static bool read_head(const cJSON *json, Report *report, GError **error)
{
    return fields_read(report_fields, json, report, UNKNOWN_KEYS_IGNORE, "", error) &&
           read_part(tool_fields, json, ".tool", report, error) &&
           read_part(host_fields, json, ".host", &report->host, error) &&
           read_part(suite_entry_fields, json, ".suite", &report->suite, error) &&
           (!member(json, "drivers") || read_list(json, "drivers", read_driver, report, error)) &&
           read_list(json, "devices", read_device, report, error);
}

/* Results are read as they are parsed. A bad one is reported only if the rest is a sound report. */
typedef struct {
    Report *report;
    GError **bad_result;
} Reading;

static void take_result(const cJSON *object, void *context)
{
    const Reading *reading = context;
    guint index = reading->report->results->len;
    if (!*reading->bad_result && !read_result(object, reading->report, reading->bad_result))
        g_prefix_error(reading->bad_result, ".results[%u]", index);
}

Report *report_parse(const char *text, size_t length, const char *name, GError **error)
{
    g_autoptr(Report) report = report_new();
    g_autoptr(GError) bad_result = NULL;
    JsonStream results = {"results", take_result, &(Reading){report, &bad_result}};
    g_autoptr(cJSON) json = json_parse_streaming(text, length, name, &results, error);
    if (!json || !check_format(json, name, error))
        return NULL;
    if (!read_head(json, report, error) || !check_array(json, "results", error) ||
        !check_results(report, bad_result, error)) {
        g_prefix_error(error, "%s: $", name);
        return NULL;
    }
    report->cut_down = is_cut_down(report, member(json, "summary"));
    return g_steal_pointer(&report);
}

Report *report_read(const char *path, GError **error)
{
    g_autoptr(GBytes) text = file_read_text(path, MAX_REPORT_BYTES, error);
    return text ? report_parse(g_bytes_get_data(text, NULL), g_bytes_get_size(text), path, error)
                : NULL;
}
