#include "report/report.h"

#include <string.h>

#include "report/fields.h"

const char *const status_names[] = {"pass", "skip", "wrong", "error", "timeout", "crash", NULL};
const char *const verdict_names[] = {"pass", "fail", "untested", "incomplete", NULL};

void round_free(Round *round)
{
    if (!round)
        return;
    g_array_unref(round->host_ns);
    g_array_unref(round->device_ns);
    g_array_unref(round->blocks);
    g_free(round);
}

static void result_free(void *pointer)
{
    Result *result = pointer;
    fields_clear(result_fields, result);
    g_ptr_array_unref(result->rounds);
    g_free(result);
}

static void driver_entry_free(void *entry)
{
    fields_clear(driver_entry_fields, entry);
    g_free(entry);
}

Report *report_new(void)
{
    Report *report = g_new0(Report, 1);
    report->drivers = g_ptr_array_new_with_free_func(driver_entry_free);
    report->devices = g_ptr_array_new_with_free_func((GDestroyNotify)device_free);
    report->results = g_ptr_array_new_with_free_func(result_free);
    return report;
}

void report_free(Report *report)
{
    if (!report)
        return;
    fields_clear(report_fields, report);
    fields_clear(tool_fields, report);
    fields_clear(host_fields, &report->host);
    fields_clear(suite_entry_fields, &report->suite);
    g_ptr_array_unref(report->drivers);
    g_ptr_array_unref(report->devices);
    g_ptr_array_unref(report->results);
    g_free(report);
}

Result *report_add_result(Report *report)
{
    Result *result = g_new0(Result, 1);
    result->rounds = g_ptr_array_new_with_free_func((GDestroyNotify)round_free);
    result->check.worst_ulp = -1;
    g_ptr_array_add(report->results, result);
    return result;
}

DriverEntry *report_add_driver(Report *report)
{
    DriverEntry *entry = g_new0(DriverEntry, 1);
    g_ptr_array_add(report->drivers, entry);
    return entry;
}

Round *round_new(int number)
{
    Round *round = g_new(Round, 1);
    round->number = number;
    round->host_ns = g_array_new(FALSE, FALSE, sizeof(double));
    round->device_ns = g_array_new(FALSE, FALSE, sizeof(double));
    round->blocks = g_array_new(FALSE, FALSE, sizeof(double));
    return round;
}

Device *report_find_device(const Report *report, const char *id)
{
    for (guint i = 0; i < report->devices->len; i++) {
        Device *device = report->devices->pdata[i];
        if (strcmp(device->id, id) == 0)
            return device;
    }
    return NULL;
}

const char *report_gap(const Report *report)
{
    if (!report->complete)
        return "the run did not finish";
    return report->cut_down ? "it holds fewer results than its summary counts" : NULL;
}

const char *report_flaw(const Report *report)
{
    for (guint i = 0; i < report->devices->len; i++)
        if (((const Device *)report->devices->pdata[i])->given_up)
            return "a device hung too often";
    return report_gap(report);
}

bool result_is_tried(const Result *result)
{
    return result->check.attempts > 0;
}

bool result_is_self_judged(const Result *result)
{
    return result->status == STATUS_PASS && result->self_judged;
}

guint report_count_self_judged(const Report *report)
{
    guint count = 0;
    for (guint i = 0; i < report->results->len; i++)
        count += result_is_self_judged(report->results->pdata[i]);
    return count;
}

char *result_rate_unit(const Result *result)
{
    return g_strconcat(result->unit ? result->unit : "items", "/s", NULL);
}

double result_throughput(const Result *result)
{
    if (result->status != STATUS_PASS || result->time.median_ns <= 0)
        return 0;
    return result->work * 1e9 / result->time.median_ns;
}

const char *result_config_name(const Result *result)
{
    size_t prefix = strlen(result->workload) + strlen(result->case_name) + 2;
    return prefix < strlen(result->id) ? result->id + prefix : result->id;
}

Summary report_summarize(const Report *report)
{
    Summary summary = {0};
    bool failed = false;
    g_autoptr(GHashTable) tested = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < report->results->len; i++) {
        const Result *result = report->results->pdata[i];
        summary.results[result->status] += result_is_tried(result);
        failed |= status_is_failure(result->status);
        if (result->status == STATUS_PASS)
            g_hash_table_add(tested, result->device);
    }
    for (guint i = 0; i < report->drivers->len; i++) {
        const DriverEntry *driver = report->drivers->pdata[i];
        summary.failed_drivers += driver_fails_run(driver);
    }
    bool devices_were_chosen = cJSON_HasObjectItem(report->suite.options, "devices");
    if (failed || summary.failed_drivers > 0)
        summary.verdict = VERDICT_FAIL;
    else if (report_gap(report))
        summary.verdict = VERDICT_INCOMPLETE;
    else if (summary.results[STATUS_PASS] == 0 ||
             (devices_were_chosen && g_hash_table_size(tested) < report->devices->len))
        summary.verdict = VERDICT_UNTESTED;
    return summary;
}
