/* Faults of kernel launches, their arguments and their clocks:
 *   crash, hang, exit, error   in place of the launch
 *   skip            the launch does nothing
 *   lost-queue      likewise, on each queue but the first "queues" that had a launch
 *   overlap         a crash, if another queue has a launch that was not waited for; with "first",
 *                   only among so many of a process's launches
 *   drop-group      the last row of work-groups does not run
 *   most-groups     only the first "groups" run in each dimension
 *   twice           the launch runs twice
 *   narrow-offset   the global offset keeps only its lowest "bits"
 *   own-local-size  the driver chooses the work-group size, whatever was asked for
 *   short-wait-list the launch waits for only the first "events" of its list
 *   corrupt         afterwards, flips "bytes" (4) at "offset" of argument "arg"
 *                   (a negative offset counts from the allocation's end, where the guard is)
 *   unwritten       those bytes keep what they held before the launch
 *   short-value     an argument passed by value is zero after its first "bytes"
 *   short-local     a local argument gets half of its memory
 *   slow            runs the first "percent" of the range a second time
 *   clock           device timestamps are multiplied by "scale"
 */
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "layer.h"

typedef struct {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint dimensions;
    const size_t *offset;
    size_t global[3];
    const size_t *local;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
} Launch;

static GMutex lock;
static GHashTable *target_buffers; /* For each kernel, its argument "arg". */
static GHashTable *first_halves;   /* For the event of a slow launch, that of its extra work. */
static GHashTable *served_queues;
static cl_command_queue busy_queue; /* That of the latest launch, until the next wait. */

static void remember(GHashTable *table, void *key, void *value)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_hash_table_insert(table, key, value);
}

static void *recall(GHashTable *table, void *key)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    return g_hash_table_lookup(table, key);
}

static cl_int set_kernel_arg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    if (index == fault_number("arg", -1) && size == sizeof(cl_mem) && value)
        remember(target_buffers, kernel, *(const cl_mem *)value);
    if (fault_is("short-local") && !value && size > sizeof(cl_mem))
        size /= 2;
    size_t kept = fault_is("short-value") && value ? (size_t)fault_number("bytes", 8) : size;
    g_autofree void *shortened = kept < size ? memcpy(g_malloc0(size), value, kept) : NULL;
    return driver->clSetKernelArg(kernel, index, size, shortened ? shortened : value);
}

static bool strikes(const Launch *launch)
{
    static int launches;
    char name[256] = "";
    driver->clGetKernelInfo(launch->kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    double items = launch->local != NULL;
    for (cl_uint i = 0; launch->local && i < launch->dimensions; i++)
        items *= (double)launch->local[i];
    if ((fault_text("kernel") && fnmatch(fault_text("kernel"), name, 0) != 0) ||
        fault_number("local", items) != items ||
        g_atomic_int_add(&launches, 1) < fault_number("after", 0))
        return false;
    const char *once = fault_text("once");
    return !once ||
           (!g_file_test(once, G_FILE_TEST_EXISTS) && g_file_set_contents(once, "", 0, NULL));
}

static cl_int enqueue(const Launch *l)
{
    return driver->clEnqueueNDRangeKernel(l->queue, l->kernel, l->dimensions, l->offset, l->global,
                                          l->local, l->wait_count, l->waits, l->event);
}

static cl_int enqueue_nothing(const Launch *l)
{
    return driver->clEnqueueMarkerWithWaitList(l->queue, l->wait_count, l->waits, l->event);
}

static size_t last_group_side(const Launch *launch)
{
    return launch->local ? launch->local[launch->dimensions - 1] : 1;
}

static cl_int enqueue_without_last_groups(Launch *launch)
{
    launch->global[launch->dimensions - 1] -= last_group_side(launch);
    return launch->global[launch->dimensions - 1] > 0 ? enqueue(launch) : enqueue_nothing(launch);
}

static cl_int enqueue_and_damage(const Launch *launch)
{
    cl_mem buffer = recall(target_buffers, launch->kernel);
    size_t size = buffer_size(buffer);
    double place = fault_number("offset", 0);
    size_t offset = (size_t)(place < 0 ? (double)size + place : place);
    size_t count = (size_t)fault_number("bytes", 4);
    g_autofree unsigned char *bytes = g_malloc0(count);

    if (fault_is("unwritten"))
        driver->clEnqueueReadBuffer(launch->queue, buffer, CL_TRUE, offset, count, bytes, 0, NULL,
                                    NULL);
    cl_int code = enqueue(launch);
    if (fault_is("corrupt")) {
        driver->clEnqueueReadBuffer(launch->queue, buffer, CL_TRUE, offset, count, bytes, 0, NULL,
                                    NULL);
        for (size_t i = 0; i < count; i++)
            bytes[i] ^= 0x10;
    }
    driver->clEnqueueWriteBuffer(launch->queue, buffer, CL_TRUE, offset, count, bytes, 0, NULL,
                                 NULL);
    return code;
}

static cl_int enqueue_slowly(const Launch *launch)
{
    /* Whole groups, and sizes that leave the driver its usual choice of them. */
    size_t step = launch->local ? last_group_side(launch) : launch->dimensions == 1 ? 256 : 4;
    Launch extra = *launch;
    size_t *side = &extra.global[launch->dimensions - 1];
    double groups = (double)*side / (double)step * fault_number("percent", 10) / 100;
    *side = MIN(*side, (size_t)fmax(round(groups), 1) * step);
    cl_event first = NULL;
    extra.event = &first;
    cl_int code = enqueue(&extra);
    code = code == CL_SUCCESS ? enqueue(launch) : code;
    if (code == CL_SUCCESS)
        remember(first_halves, *launch->event, first);
    return code;
}

static bool is_served(cl_command_queue queue)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (g_hash_table_size(served_queues) < fault_number("queues", 1))
        g_hash_table_add(served_queues, queue);
    return g_hash_table_contains(served_queues, queue);
}

static bool overlaps(cl_command_queue queue)
{
    static int launches;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    bool other_is_busy = busy_queue && busy_queue != queue;
    busy_queue = queue;
    return launches++ < fault_number("first", INFINITY) && other_is_busy;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    g_atomic_pointer_set(&busy_queue, NULL);
    return driver->clWaitForEvents(count, events);
}

/* The faults that change only what is asked of the driver. */
static cl_int enqueue_altered(Launch launch)
{
    size_t offset[3] = {0};
    for (cl_uint i = 0; i < launch.dimensions; i++) {
        if (launch.offset)
            offset[i] = launch.offset[i] % ((size_t)1 << (int)fault_number("bits", 0));
        if (fault_is("most-groups") && launch.local)
            launch.global[i] =
                MIN(launch.global[i], launch.local[i] * (size_t)fault_number("groups", 1));
    }
    if (fault_is("narrow-offset"))
        launch.offset = offset;
    if (fault_is("own-local-size"))
        launch.local = NULL;
    if (fault_is("short-wait-list")) {
        launch.wait_count = MIN(launch.wait_count, (cl_uint)fault_number("events", 0));
        launch.waits = launch.wait_count > 0 ? launch.waits : NULL;
    }
    if (fault_is("twice")) {
        Launch first = launch;
        first.event = NULL;
        enqueue(&first);
    }
    return enqueue(&launch);
}

static cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                             const size_t *offset, const size_t *global, const size_t *local,
                             WAITS_AND_EVENT)
{
    if (!global || dimensions < 1 || dimensions > 3)
        return driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                              wait_count, waits, event);
    Launch launch = {queue, kernel, dimensions, offset, {0}, local, wait_count, waits, event};
    memcpy(launch.global, global, dimensions * sizeof *global);
    if (!strikes(&launch))
        return enqueue(&launch);

    if (fault_is("crash") || (fault_is("overlap") && overlaps(queue))) {
        g_printerr("the driver's last words\n");
        abort();
    }
    if (fault_is("exit"))
        _exit(0);
    while (fault_is("hang"))
        pause();
    if (fault_is("error"))
        return CL_INVALID_OPERATION;
    if (fault_is("skip") || (fault_is("lost-queue") && !is_served(queue)))
        return enqueue_nothing(&launch);
    if (fault_is("drop-group"))
        return enqueue_without_last_groups(&launch);
    if (fault_is("corrupt") || fault_is("unwritten"))
        return enqueue_and_damage(&launch);
    return fault_is("slow") && event ? enqueue_slowly(&launch) : enqueue_altered(launch);
}

static cl_int get_profiling_info(cl_event event, cl_profiling_info query, size_t size, void *value,
                                 size_t *size_out)
{
    cl_event first = query == CL_PROFILING_COMMAND_END ? NULL : recall(first_halves, event);
    cl_int code =
        driver->clGetEventProfilingInfo(first ? first : event, query, size, value, size_out);
    if (code == CL_SUCCESS && value && fault_is("clock"))
        *(cl_ulong *)value = (cl_ulong)((long double)*(cl_ulong *)value * fault_number("scale", 1));
    return code;
}

static cl_int release_event(cl_event event)
{
    cl_event first = recall(first_halves, event);
    if (first) {
        remember(first_halves, event, NULL);
        driver->clReleaseEvent(first);
    }
    return driver->clReleaseEvent(event);
}

void install_launch_faults(cl_icd_dispatch *table)
{
    target_buffers = g_hash_table_new(NULL, NULL);
    first_halves = g_hash_table_new(NULL, NULL);
    served_queues = g_hash_table_new(NULL, NULL);
    table->clSetKernelArg = set_kernel_arg;
    table->clEnqueueNDRangeKernel = enqueue_kernel;
    table->clGetEventProfilingInfo = get_profiling_info;
    table->clReleaseEvent = release_event;
    if (fault_is("overlap"))
        table->clWaitForEvents = wait_for_events;
}
