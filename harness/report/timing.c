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
/* A busy host may be late in every launch of a few results, but not by this much. */
#define LONGEST_HOST_DELAY_NS 50e6
/* No device starts and ends a command in less. */
#define LEAST_DEVICE_TIME_NS 50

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

Range result_round_range(const Result *result)
{
    Range range = {result->time.median_ns, result->time.median_ns};
    for (guint i = 0; i < result->rounds->len; i++) {
        double median = round_median(result->rounds->pdata[i], result->time.clock);
        range = (Range){fmin(range.low, median), fmax(range.high, median)};
    }
    return range;
}

static double result_median(const Result *result, Clock clock)
{
    g_autofree double *medians = g_new(double, result->rounds->len);
    for (guint i = 0; i < result->rounds->len; i++)
        medians[i] = round_median(result->rounds->pdata[i], clock);
    return median_of(medians, result->rounds->len);
}

/* How much of the host's time the device's leaves unexplained, in the luckiest launch: a busy host
 * inflates most of its own times. With a `weight` of zero, as if the device's clock stood still. */
static double least_shortfall_ns(const Result *result, double weight)
{
    double least = INFINITY;
    for (guint i = 0; i < result->rounds->len; i++) {
        const Round *round = result->rounds->pdata[i];
        for (guint j = 0; j < round->host_ns->len; j++)
            least =
                fmin(least, g_array_index(round->host_ns, double, j) * LEAST_SHARE_OF_HOST_TIME -
                                g_array_index(round->device_ns, double, j) * weight);
    }
    return least - LAUNCH_OVERHEAD_NS * result->queues;
}

static bool proves_clock_false(const Result *result, const Device *device)
{
    double device_ns = result_median(result, CLOCK_DEVICE);
    double tick_ns = MIN((double)device->timer_resolution_ns, LAUNCH_OVERHEAD_NS);
    return device_ns < LEAST_DEVICE_TIME_NS ||
           device_ns > result_median(result, CLOCK_HOST) * MOST_SHARE_OF_HOST_TIME + tick_ns ||
           least_shortfall_ns(result, 1) > LONGEST_HOST_DELAY_NS;
}

static bool is_timed(const Result *result)
{
    return result->status == STATUS_PASS && result->rounds->len > 0;
}

/* A clock shown false on long launches is not believed on those too short to show it. */
static const Result *find_witness(const Report *report, const Device *device)
{
    const Result *witness = NULL;
    int telling = 0;
    int short_of_host = 0;
    for (guint i = 0; i < report->results->len; i++) {
        const Result *result = report->results->pdata[i];
        if (!is_timed(result) || strcmp(result->device, device->id) != 0)
            continue;
        if (proves_clock_false(result, device))
            return result;
        telling += least_shortfall_ns(result, 0) > 0;
        if (least_shortfall_ns(result, 1) > 0) {
            witness = result;
            short_of_host++;
        }
    }
    return 2 * short_of_host > telling ? witness : NULL;
}

static char *describe_clock_fault(const Result *witness)
{
    g_autofree char *by_device = text_duration(result_median(witness, CLOCK_DEVICE));
    g_autofree char *by_host = text_duration(result_median(witness, CLOCK_HOST));
    return g_strdup_printf("the device timed %s at %s, and the host at %s", witness->id, by_device,
                           by_host);
}

void report_settle_times(Report *report)
{
    for (guint i = 0; i < report->devices->len; i++) {
        Device *device = report->devices->pdata[i];
        const Result *witness = find_witness(report, device);
        g_free(device->clock_fault);
        device->clock_fault = witness ? describe_clock_fault(witness) : NULL;
    }
    for (guint i = 0; i < report->results->len; i++) {
        Result *result = report->results->pdata[i];
        const Device *device = report_find_device(report, result->device);
        result->time.clock = device->clock_fault ? CLOCK_HOST : CLOCK_DEVICE;
        result->time.median_ns = is_timed(result) ? result_median(result, result->time.clock) : 0;
    }
}
