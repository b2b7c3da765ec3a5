/* Which clock is believed. */
#include "report/timing.h"

typedef struct {
    double host_ns, device_ns;
} Launch;

/* For a device with a result for each launch. */
static Clock clock_for(const Launch *launches, size_t count)
{
    g_autoptr(Report) report = report_new();
    Device device = {.id = "d", .name = "D", .platform = "P", .driver_version = "1"};
    g_autoptr(cJSON) description = fields_write(device_fields, &device);
    g_ptr_array_add(report->devices, device_from_json(description, "device", NULL));
    for (size_t i = 0; i < count; i++) {
        Result *result = report_add_result(report);
        result->id = g_strdup("r");
        result->device = g_strdup("d");
        result->queues = 1;
        Round *round = round_new(1);
        g_array_append_vals(round->host_ns, &launches[i].host_ns, 1);
        g_array_append_vals(round->device_ns, &launches[i].device_ns, 1);
        g_ptr_array_add(result->rounds, round);
    }
    report_settle_times(report);
    return ((const Result *)report->results->pdata[0])->time.clock;
}

static void test_busy_host(void)
{
    const Launch launches[] = {{5.48e6, 3.25e6}, {2.1e6, 2e6}, {9.3e6, 9e6}, {2e4, 300}};
    g_assert_cmpint(clock_for(launches, G_N_ELEMENTS(launches)), ==, CLOCK_DEVICE);
}

static void test_false_clocks(void)
{
    const Launch halved[] = {{2e4, 1e4}, {3e4, 1e4}, {4e4, 1e4}, {4e6, 2e6}, {9e6, 4.5e6}};
    const Launch one_far_short[] = {{2.1e6, 2e6}, {9.3e6, 9e6}, {2e8, 1e6}};
    const Launch one_long[] = {{2.1e6, 2e6}, {9.3e6, 9e6}, {1e6, 1.1e6}};
    const Launch counter[] = {{2e4, 1}};
    g_assert_cmpint(clock_for(halved, G_N_ELEMENTS(halved)), ==, CLOCK_HOST);
    g_assert_cmpint(clock_for(one_far_short, G_N_ELEMENTS(one_far_short)), ==, CLOCK_HOST);
    g_assert_cmpint(clock_for(one_long, G_N_ELEMENTS(one_long)), ==, CLOCK_HOST);
    g_assert_cmpint(clock_for(counter, G_N_ELEMENTS(counter)), ==, CLOCK_HOST);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/timing/busy-host", test_busy_host);
    g_test_add_func("/timing/false-clocks", test_false_clocks);
    return g_test_run();
}
