#include "worker/steps.h"

/* The arguments that every clEnqueue call shares. */
typedef struct {
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
} Command;

static cl_int set_argument(const Execution *execution, cl_kernel kernel, cl_uint index,
                           const StepArg *arg)
{
    if (arg->kind == ARG_BUFFER)
        return clSetKernelArg(kernel, index, sizeof(cl_mem),
                              &execution->buffers[arg->buffer].memory);
    if (arg->kind == ARG_SAMPLER) {
        cl_sampler sampler = g_hash_table_lookup(execution->samplers, arg);
        return clSetKernelArg(kernel, index, sizeof(cl_sampler), &sampler);
    }
    return clSetKernelArg(kernel, index, arg->size, arg->value);
}

static bool enqueue_launch(const Execution *execution, const Step *step, Command command,
                           GError **error)
{
    cl_kernel kernel = execution->kernels[step->index];
    for (cl_uint i = 0; i < step->args->len; i++) {
        const StepArg *arg = &g_array_index(step->args, StepArg, i);
        if (!cl_ok(set_argument(execution, kernel, i, arg), "clSetKernelArg", error)) {
            g_prefix_error(error, "%s, argument %u: ", step->kernel, i);
            return false;
        }
    }
    bool offset = step->offset[0] || step->offset[1] || step->offset[2];
    cl_int code = clEnqueueNDRangeKernel(command.queue, kernel, (cl_uint)step->dimensions,
                                         offset ? step->offset : NULL, step->global,
                                         step->local[0] ? step->local : NULL, command.wait_count,
                                         command.waits, command.event);
    if (cl_ok(code, "clEnqueueNDRangeKernel", error))
        return true;
    g_prefix_error(error, "%s: ", step->kernel);
    return false;
}

static bool enqueue_fill(const Execution *execution, const Step *step, Command command,
                         GError **error)
{
    size_t pattern_size = 0;
    const void *pattern = g_bytes_get_data(step->pattern, &pattern_size);
    return cl_ok(clEnqueueFillBuffer(command.queue, execution->buffers[step->target].memory,
                                     pattern, pattern_size, step->target_offset, step->size,
                                     command.wait_count, command.waits, command.event),
                 "clEnqueueFillBuffer", error);
}

static bool enqueue_copy(const Execution *execution, const Step *step, Command command,
                         GError **error)
{
    const DeviceBuffer *source = &execution->buffers[step->source];
    const DeviceBuffer *target = &execution->buffers[step->target];
    const ImageShape *image = &job_buffer(execution->job, step->target)->image;
    if (job_buffer(execution->job, step->target)->storage == STORAGE_IMAGE)
        return cl_ok(clEnqueueCopyBufferToImage(command.queue, source->memory, target->memory, 0,
                                                (size_t[3]){0},
                                                (size_t[]){image->width, image->height, 1},
                                                command.wait_count, command.waits, command.event),
                     "clEnqueueCopyBufferToImage", error);
    if (!source->memory)
        return cl_ok(clEnqueueWriteBuffer(command.queue, target->memory, step->blocking,
                                          step->target_offset, step->size,
                                          source->mailbox + step->source_offset, command.wait_count,
                                          command.waits, command.event),
                     "clEnqueueWriteBuffer", error);
    if (!target->memory)
        return cl_ok(clEnqueueReadBuffer(command.queue, source->memory, step->blocking,
                                         step->source_offset, step->size,
                                         target->mailbox + step->target_offset, command.wait_count,
                                         command.waits, command.event),
                     "clEnqueueReadBuffer", error);
    return cl_ok(clEnqueueCopyBuffer(command.queue, source->memory, target->memory,
                                     step->source_offset, step->target_offset, step->size,
                                     command.wait_count, command.waits, command.event),
                 "clEnqueueCopyBuffer", error);
}

bool step_enqueue(const Execution *execution, const Step *step, cl_event *event, GError **error)
{
    g_autofree cl_event *waits = g_new(cl_event, step->after->len);
    for (guint i = 0; i < step->after->len; i++) {
        const Step *earlier = job_step(execution->job, g_array_index(step->after, int, i));
        waits[i] = execution->events[earlier->index];
        /* Another queue's event may be waited for only once that queue is flushed. */
        if (earlier->queue != step->queue &&
            !cl_ok(clFlush(execution->queues[earlier->queue]), "clFlush", error))
            return false;
    }
    Command command = {execution->queues[step->queue], step->after->len, waits, event};
    if (step->kind == STEP_LAUNCH)
        return enqueue_launch(execution, step, command, error);
    if (step->kind == STEP_FILL)
        return enqueue_fill(execution, step, command, error);
    return enqueue_copy(execution, step, command, error);
}
