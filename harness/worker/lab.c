#include "worker/lab.h"

#include "base/clock.h"
#include "base/embedded.h"
#include "base/random.h"

typedef struct {
    OwnedKind kind;
    void *object;
} Owned;

Lab lab_open(Session *session)
{
    Lab lab = {.session = session,
               .device = session->device,
               .context = session->context,
               .faults = g_string_new(NULL),
               .owned = g_array_new(FALSE, FALSE, sizeof(Owned))};
    lab.queue = lab_queue(&lab, CL_QUEUE_PROFILING_ENABLE);
    return lab;
}

static cl_int release(Owned owned)
{
    switch (owned.kind) {
    case OWNED_EVENT_PLACE:
        return *(cl_event *)owned.object ? clReleaseEvent(*(cl_event *)owned.object) : CL_SUCCESS;
    case OWNED_EVENT:
        return clReleaseEvent(owned.object);
    case OWNED_MEMORY:
        return clReleaseMemObject(owned.object);
    case OWNED_SAMPLER:
        return clReleaseSampler(owned.object);
    case OWNED_KERNEL:
        return clReleaseKernel(owned.object);
    case OWNED_PROGRAM:
        return clReleaseProgram(owned.object);
    case OWNED_QUEUE:
        return clReleaseCommandQueue(owned.object);
    case OWNED_CONTEXT:
        return clReleaseContext(owned.object);
    default:
        return CL_SUCCESS;
    }
}

bool lab_close(Lab *lab, GError **error)
{
    g_autoptr(GArray) owned = lab->owned;
    g_autoptr(GString) faults = lab->faults;
    g_autoptr(GError) stop = lab->error;
    if (faults->len > 0)
        return fail(error, ERROR_WRONG, "%s%s%s", faults->str, stop ? "; then " : "",
                    stop ? stop->message : "");
    for (guint i = owned->len; i-- > 0 && !stop && !lab->abandoned;)
        cl_ok(release(g_array_index(owned, Owned, i)), "releasing an object", &stop);
    if (!stop)
        return true;
    g_propagate_error(error, g_steal_pointer(&stop));
    return false;
}

void *lab_own(Lab *lab, OwnedKind kind, void *object, const char *call)
{
    if (!cl_ok(lab->code, call, &lab->error))
        return NULL;
    if (!object)
        fail(&lab->error, ERROR_WRONG, "%s returned NULL, yet no error", call);
    g_array_append_vals(lab->owned, &(Owned){kind, object}, 1);
    return object;
}

void *lab_disown(Lab *lab, void *object)
{
    if (object)
        g_array_set_size(lab->owned, lab->owned->len - 1);
    return object;
}

void lab_check(Lab *lab, bool holds, const char *format, ...)
{
    if (holds || lab->error)
        return;
    if (lab->faults->len > 0)
        g_string_append(lab->faults, "; ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(lab->faults, format, arguments);
    va_end(arguments);
}

void lab_refused(Lab *lab, cl_int got, cl_int right, cl_int other, const char *call,
                 const char *mistake)
{
    lab_check(lab, got == right || got == other, "%s with %s gave %s, not %s", call, mistake,
              cl_error_name(got), cl_error_name(right));
}

bool lab_needs(Lab *lab, bool offered, const char *what)
{
    if (!offered && !lab->error)
        fail(&lab->error, ERROR_UNSUPPORTED, "the device does not offer %s", what);
    return !lab->error;
}

bool lab_has_version(const Lab *lab, int version)
{
    return device_opencl_version(lab->session->description) >= version;
}

void *lasting_memory(size_t size)
{
    return g_malloc0(size);
}

uint32_t *lasting_words(uint64_t seed)
{
    uint32_t *words = lasting_memory(LAB_BYTES);
    Random random = random_stream(seed, 0);
    for (int i = 0; i < LAB_WORDS; i++)
        words[i] = (uint32_t)random_bits(&random);
    return words;
}

cl_mem lab_buffer(Lab *lab, uint32_t *words)
{
    return CREATE(lab, clCreateBuffer, lab->context, CL_MEM_COPY_HOST_PTR, LAB_BYTES, words);
}

cl_command_queue lab_queue(Lab *lab, cl_command_queue_properties properties)
{
    return CREATE(lab, clCreateCommandQueue, lab->context, lab->device, properties);
}

cl_event *lab_event(Lab *lab)
{
    cl_event *place = lasting_memory(sizeof(cl_event));
    g_array_append_vals(lab->owned, &(Owned){OWNED_EVENT_PLACE, place}, 1);
    return place;
}

cl_kernel lab_kernel_from(Lab *lab, const char *path, const char *options, const char *name,
                          cl_mem buffer)
{
    cl_program program =
        lab->error ? NULL
                   : session_build(lab->session, embedded_text(path), options, NULL, &lab->error);
    cl_kernel kernel = CREATE(lab, clCreateKernel, program, name);
    CALL(lab, clSetKernelArg, kernel, 0, sizeof(cl_mem), &buffer);
    return kernel;
}

cl_kernel lab_kernel(Lab *lab, const char *name, cl_mem buffer)
{
    return lab_kernel_from(lab, HOST_KERNELS, "", name, buffer);
}

cl_event lab_launch_items(Lab *lab, cl_command_queue queue, cl_kernel kernel, size_t items)
{
    cl_event *event = lab_event(lab);
    CALL(lab, clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &items, &(size_t){1}, 0, NULL, event);
    return *event;
}

cl_event lab_launch_advance(Lab *lab, cl_command_queue queue, cl_kernel kernel, uint32_t *model,
                            cl_event after)
{
    cl_uint amount = model[0];
    cl_event *event = lab_event(lab);
    CALL(lab, clSetKernelArg, kernel, 1, sizeof amount, &amount);
    CALL(lab, clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &(size_t){LAB_WORDS}, NULL,
         after != NULL, after ? &after : NULL, event);
    for (int i = 0; i < LAB_WORDS; i++)
        model[i] = model[i] * 5 + (amount >> 8);
    return *event;
}

cl_event lab_advance(Lab *lab, cl_command_queue queue, cl_mem buffer, uint32_t *model,
                     cl_event after)
{
    return lab_launch_advance(lab, queue, lab_kernel(lab, "advance", buffer), model, after);
}

bool lab_wait(Lab *lab, cl_command_queue queue, cl_event event)
{
    return CALL(lab, clFlush, queue) && cl_wait(1, &event, &lab->error);
}

cl_int lab_status(Lab *lab, cl_event event)
{
    cl_int status = CL_QUEUED;
    QUERY(lab, status, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    return status;
}

void lab_await(Lab *lab, const int *count, int target, const char *what)
{
    int64_t start = clock_now_ns();
    while (!lab->error && g_atomic_int_get(count) < target &&
           clock_since_ns(start) < LAB_PATIENCE_S * 1e9)
        g_usleep(1000);
    lab_check(lab, g_atomic_int_get(count) == target, "%d calls of %s, not %d",
              g_atomic_int_get(count), what, target);
}

void lab_compare(Lab *lab, const char *what, const void *got, const void *right, size_t size)
{
    const uint8_t *got_bytes = got;
    const uint8_t *right_bytes = right;
    for (size_t i = 0; i < size && !lab->error; i++) {
        if (got_bytes[i] != right_bytes[i]) {
            lab_check(lab, false, "byte %zu of %s is %u, not %u", i, what, got_bytes[i],
                      right_bytes[i]);
            return;
        }
    }
}

void lab_compare_buffer(Lab *lab, const char *what, cl_mem buffer, const void *right)
{
    void *got = lasting_memory(LAB_BYTES);
    CALL(lab, clEnqueueReadBuffer, lab->queue, buffer, CL_TRUE, 0, LAB_BYTES, got, 0, NULL, NULL);
    lab_compare(lab, what, got, right, LAB_BYTES);
}
