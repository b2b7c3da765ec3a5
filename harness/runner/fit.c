#include "runner/fit.h"

#include <CL/cl.h>
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "job/mailbox.h"
#include "runner/host.h"

static bool within(double needed, double offered, const char *what, GError **error)
{
    if (needed <= offered)
        return true;
    g_autofree char *needed_text = text_bytes(needed);
    g_autofree char *offered_text = text_bytes(offered);
    return fail(error, ERROR_UNSUPPORTED, "needs %s of %s; the limit is %s", needed_text, what,
                offered_text);
}

static bool memory_fits(const Job *job, GError **error)
{
    const Device *device = job->device;
    double total = 0;
    for (int i = 0; i < (int)job->buffers->len; i++) {
        const JobBuffer *buffer = job_buffer(job, i);
        if (buffer->storage == STORAGE_HOST || buffer->storage == STORAGE_SUB_BUFFER)
            continue;
        total += (double)(buffer->size + buffer->guard);
        if (!within((double)buffer->size, (double)device->max_allocation,
                    "device memory in one buffer", error))
            return false;
        if (buffer->image.width > device->max_image_width ||
            buffer->image.height > device->max_image_height)
            return fail(error, ERROR_UNSUPPORTED,
                        "needs a %zux%zu image; the limit is %" PRIu64 "x%" PRIu64,
                        buffer->image.width, buffer->image.height, device->max_image_width,
                        device->max_image_height);
        if (buffer->storage == STORAGE_IMAGE &&
            !(*device->readable_image_formats && *device->writable_image_formats))
            return fail(error, ERROR_DRIVER,
                        "the device offers images, but gave no list of their formats");
    }
    /* The mailbox, the inputs and bounds, and on a CPU the buffers too. */
    double on_host = 2 * (double)mailbox_size(job) + (device->type == DEVICE_GPU ? 0 : total);
    return within(total, (double)device->global_memory, "device memory", error) &&
           within(on_host, (double)host_memory_bytes(), "host memory", error);
}

static bool options_fit(const Job *job, GError **error)
{
    static const char standard[] = "-cl-std=";
    const Device *device = job->device;
    g_auto(GStrv) options = g_strsplit(job->options->str, " ", -1);
    for (char **option = options; *option; option++) {
        if (g_str_has_prefix(*option, standard) &&
            !device_lists(device->c_versions, *option + strlen(standard)))
            return fail(error, ERROR_UNSUPPORTED, "needs %s; the device offers %s", *option,
                        device->c_versions);
        if (strcmp(*option, "-cl-fp32-correctly-rounded-divide-sqrt") == 0 &&
            !(device->float_config & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT))
            return fail(error, ERROR_UNSUPPORTED, "the device does not offer %s", *option);
    }
    return true;
}

static bool group_fits(const Step *step, uint64_t limit, const char *whose, GError **error)
{
    size_t items = 1;
    for (int i = 0; i < step->dimensions; i++)
        items *= step->local[i];
    return items <= limit ||
           fail(error, ERROR_UNSUPPORTED, "needs work-groups of %zu; the %s's limit is %" PRIu64,
                items, whose, limit);
}

static bool constants_fit(const Job *job, const Step *step, GError **error)
{
    for (guint i = 0; step->kind == STEP_LAUNCH && i < step->args->len; i++) {
        const StepArg *arg = &g_array_index(step->args, StepArg, i);
        const JobBuffer *buffer =
            arg->space == SPACE_CONSTANT ? job_buffer(job, arg->buffer) : NULL;
        if (buffer && buffer->size > job->device->constant_memory)
            return fail(error, ERROR_UNSUPPORTED,
                        "needs %zu bytes of constant memory for \"%s\"; the limit is %" PRIu64,
                        buffer->size, buffer->name, job->device->constant_memory);
    }
    return true;
}

static bool step_fits(const Device *device, const Step *step, GError **error)
{
    if (step->kind == STEP_FILL && device_opencl_version(device) < 12)
        return fail(error, ERROR_UNSUPPORTED, "needs clEnqueueFillBuffer, from OpenCL 1.2");
    if (!group_fits(step, device->max_work_group, "device", error))
        return false;
    for (int i = 0; i < step->dimensions; i++)
        if (step->local[i] > device->max_work_items[i])
            return fail(error, ERROR_UNSUPPORTED,
                        "needs %zu work-items in dimension %d; the device's limit is %" PRIu64,
                        step->local[i], i, device->max_work_items[i]);
    return true;
}

bool job_fits_device(const Job *job, GError **error)
{
    if (g_strcmp0(job->device->c_versions, "") == 0)
        return fail(error, ERROR_UNSUPPORTED, "needs a compiler of OpenCL C 1.1 or later");
    if (job->device->big_endian != (G_BYTE_ORDER == G_BIG_ENDIAN))
        return fail(error, ERROR_UNSUPPORTED, "needs a device with the host's byte order");
    if (job->out_of_order &&
        !(job->device->queue_properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        return fail(error, ERROR_UNSUPPORTED, "needs out-of-order queues");
    for (int i = 0; i < (int)job->steps->len; i++)
        if (!step_fits(job->device, job_step(job, i), error) ||
            !constants_fit(job, job_step(job, i), error))
            return false;
    return options_fit(job, error) && memory_fits(job, error);
}

bool job_fits_kernels(const Job *job, const KernelLimits *limits, GError **error)
{
    for (int i = 0; i < (int)job->steps->len; i++) {
        const Step *step = job_step(job, i);
        if (step->kind != STEP_LAUNCH)
            continue;
        double local_memory = (double)limits[i].local_memory;
        for (guint j = 0; j < step->args->len; j++) {
            const StepArg *arg = &g_array_index(step->args, StepArg, j);
            local_memory += arg->kind == ARG_LOCAL ? (double)arg->size : 0;
        }
        if (!group_fits(step, limits[i].work_group, "kernel", error) ||
            !within(local_memory, (double)job->device->local_memory, "local memory", error))
            return false;
    }
    return true;
}

WorkGroup job_largest_work_group(const Job *job, const KernelLimits *limits, int dimensions)
{
    const Device *device = job->device;
    size_t limit = device->max_work_group;
    for (int i = 0; i < (int)job->steps->len; i++)
        if (job_step(job, i)->swept)
            limit = MIN(limit, limits[i].work_group);
    limit = MAX(limit, 1);
    if (dimensions < 2)
        return (WorkGroup){1, {MIN(limit, device->max_work_items[0])}, true};

    size_t height = 1;
    while (limit % (2 * height) == 0 && 4 * height * height <= limit &&
           2 * height <= device->max_work_items[1])
        height *= 2;
    return (WorkGroup){2, {MIN(limit / height, device->max_work_items[0]), height}, true};
}
