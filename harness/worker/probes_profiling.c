/* Host probes of profiling. Load on the machine can lengthen any span on the host's clock, so the
 * probes rest on bounds that load cannot break. */
#include "base/clock.h"
#include "worker/probes.h"

typedef struct {
    cl_ulong queued, submitted, started, ended;
} Stamps;

static Stamps wait_for_stamps(Lab *lab, cl_event event)
{
    Stamps stamps = {0};
    lab_wait(lab, lab->queue, event);
    QUERY(lab, stamps.queued, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_QUEUED);
    QUERY(lab, stamps.submitted, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_SUBMIT);
    QUERY(lab, stamps.started, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START);
    QUERY(lab, stamps.ended, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END);
    return stamps;
}

static double span_ns(cl_ulong from, cl_ulong to)
{
    return to >= from ? (double)(to - from) : -(double)(from - to);
}

static void check_order(Lab *lab, const char *command, cl_event event)
{
    Stamps s = wait_for_stamps(lab, event);
    lab_check(lab, s.queued <= s.submitted && s.submitted <= s.started && s.started <= s.ended,
              "a %s was submitted %.0f ns, started %.0f ns and ended %.0f ns after it was queued",
              command, span_ns(s.queued, s.submitted), span_ns(s.queued, s.started),
              span_ns(s.queued, s.ended));
}

static void profiling_order(Lab *lab)
{
    uint32_t *model = lasting_words(1);
    cl_mem buffer = lab_buffer(lab, model);
    cl_mem other = lab_buffer(lab, model);
    cl_event *events[3] = {lab_event(lab), lab_event(lab), lab_event(lab)};
    check_order(lab, "launch", lab_advance(lab, lab->queue, buffer, model, NULL));
    CALL(lab, clEnqueueWriteBuffer, lab->queue, buffer, CL_FALSE, 0, LAB_BYTES, model, 0, NULL,
         events[0]);
    CALL(lab, clEnqueueCopyBuffer, lab->queue, buffer, other, 0, 0, LAB_BYTES, 0, NULL, events[1]);
    CALL(lab, clEnqueueReadBuffer, lab->queue, other, CL_FALSE, 0, LAB_BYTES, lasting_words(2), 0,
         NULL, events[2]);
    check_order(lab, "write", *events[0]);
    check_order(lab, "copy", *events[1]);
    check_order(lab, "read", *events[2]);
}

/* Two launches with a sleep between: the gap between them is at least the sleep, and the two
 * together take at most what the host saw. The margin is for clocks that drift or are adjusted. */
static void profiling_clock(Lab *lab)
{
    uint32_t *model = lasting_words(1);
    cl_mem buffer = lab_buffer(lab, model);
    lab_wait(lab, lab->queue, lab_advance(lab, lab->queue, buffer, model, NULL));

    int64_t start = clock_now_ns();
    Stamps first = wait_for_stamps(lab, lab_advance(lab, lab->queue, buffer, model, NULL));
    int64_t pause = clock_now_ns();
    g_usleep(100000);
    double slept_ns = clock_since_ns(pause);
    Stamps second = wait_for_stamps(lab, lab_advance(lab, lab->queue, buffer, model, NULL));
    double total_ns = clock_since_ns(start);

    double margin_ns = 0.1 * slept_ns + 2 * (double)lab->session->description->timer_resolution_ns;
    double gap_ns = span_ns(first.ended, second.started);
    double whole_ns = span_ns(first.started, second.ended);
    lab_check(lab, gap_ns >= slept_ns - margin_ns,
              "the device counted %.0f ns across a sleep of %.0f ns", gap_ns, slept_ns);
    lab_check(lab, whole_ns <= 1.1 * total_ns + margin_ns,
              "the device counted %.0f ns within the host's %.0f ns", whole_ns, total_ns);
}

/* A launch's own time must account for a fair part of what the host waited. A pause on a loaded
 * machine does not grow with the work, so the work doubles until the device's time does account for
 * it, or the host's has kept step with the work over several long launches. */
static void profiling_duration(Lab *lab)
{
    enum { MOST_ITEMS = 1 << 30, LONG_LAUNCHES = 4 };
    static const double measurable_ns = 20e6;
    static const double long_ns = 100e6;
    cl_kernel kernel = lab_kernel(lab, "spin", lab_buffer(lab, lasting_words(1)));
    double host_ns = 0;
    double device_ns = 0;
    int in_step = 0;
    for (size_t items = 1; items <= MOST_ITEMS && in_step < LONG_LAUNCHES && !lab->error;
         items *= 2) {
        double earlier_ns = host_ns;
        int64_t start = clock_now_ns();
        Stamps stamps = wait_for_stamps(lab, lab_launch_items(lab, lab->queue, kernel, items));
        host_ns = clock_since_ns(start);
        device_ns = span_ns(stamps.started, stamps.ended);
        if (host_ns >= measurable_ns && device_ns >= host_ns / 4)
            return;
        in_step = host_ns < long_ns ? 0 : in_step + (host_ns > 1.3 * earlier_ns);
    }
    lab_check(lab, false, "the device counted %.0f ns for a launch that took the host %.0f ns",
              device_ns, host_ns);
}

static const char rule[] = "Profiling Operations on Memory Objects and Kernels";

const HostProbe profiling_host_probes[] = {
    {"profiling-order", profiling_order, .rule = rule},
    {"profiling-clock", profiling_clock, .rule = rule},
    {"profiling-duration", profiling_duration, .rule = rule},
    {0},
};
