#include "report/timing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* The host's time also holds submitting the work and waking up after it, so an honest device time
 * is shorter by up to this much in the luckiest launch. */
#define LAUNCH_OVERHEAD_NS 300e3
#define LEAST_SHARE_OF_HOST_TIME 0.75
#define MOST_SHARE_OF_HOST_TIME 1.05
/* No device starts and ends a command in less. */
#define LEAST_DEVICE_TIME_NS 50

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

double median_of(const double *values, size_t count)
{
    if (count == 0)
        return 0;
    g_autofree double *sorted = g_memdup2(values, count * sizeof *values);
    qsort(sorted, count, sizeof *sorted, compare_doubles);
    return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
}

double median_of_array(const GArray *doubles)
{
    return median_of((const double *)(const void *)doubles->data, doubles->len);
}

const GArray *round_samples(const Round *round, Clock clock)
{
    return clock == CLOCK_HOST ? round->host_ns : round->device_ns;
}

double round_median(const Round *round, Clock clock)
{
    return median_of_array(round_samples(round, clock));
}

static double result_median(const Result *result, Clock clock)
{
    g_autofree double *medians = g_new(double, result->rounds->len);
    for (guint i = 0; i < result->rounds->len; i++)
        medians[i] = round_median(result->rounds->pdata[i], clock);
    return median_of(medians, result->rounds->len);
}

/* A busy host inflates most of its own times, so one close pair is enough. */
static bool some_launch_agrees(const Result *result)
{
    for (guint i = 0; i < result->rounds->len; i++) {
        const Round *round = result->rounds->pdata[i];
        for (guint j = 0; j < round->host_ns->len; j++)
            if (g_array_index(round->device_ns, double, j) + LAUNCH_OVERHEAD_NS * result->queues >=
                g_array_index(round->host_ns, double, j) * LEAST_SHARE_OF_HOST_TIME)
                return true;
    }
    return false;
}

static char *find_clock_fault(const Result *result, const Device *device)
{
    double host_ns = result_median(result, CLOCK_HOST);
    double device_ns = result_median(result, CLOCK_DEVICE);
    double tick_ns = MIN((double)device->timer_resolution_ns, LAUNCH_OVERHEAD_NS);
    if (device_ns >= LEAST_DEVICE_TIME_NS &&
        device_ns <= host_ns * MOST_SHARE_OF_HOST_TIME + tick_ns && some_launch_agrees(result))
        return NULL;
    g_autofree char *by_device = text_duration(device_ns);
    g_autofree char *by_host = text_duration(host_ns);
    return g_strdup_printf("the device timed %s at %s, and the host at %s", result->id, by_device,
                           by_host);
}

static bool is_timed(const Result *result)
{
    return result->status == STATUS_PASS && result->rounds->len > 0;
}

void report_settle_times(Report *report)
{
    for (guint i = 0; i < report->devices->len; i++)
        g_clear_pointer(&((Device *)report->devices->pdata[i])->clock_fault, g_free);

    /* A clock shown false on one launch is not believed on launches too short to show it. */
    for (guint i = 0; i < report->results->len; i++) {
        const Result *result = report->results->pdata[i];
        Device *device = report_find_device(report, result->device);
        if (is_timed(result) && !device->clock_fault)
            device->clock_fault = find_clock_fault(result, device);
    }
    for (guint i = 0; i < report->results->len; i++) {
        Result *result = report->results->pdata[i];
        const Device *device = report_find_device(report, result->device);
        result->time.clock = device->clock_fault ? CLOCK_HOST : CLOCK_DEVICE;
        result->time.median_ns = is_timed(result) ? result_median(result, result->time.clock) : 0;
    }
}
