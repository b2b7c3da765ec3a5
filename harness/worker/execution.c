#include "worker/execution.h"

#include "base/clock.h"
#include "worker/feeders.h"
#include "worker/steps.h"

static void release_kernel(void *kernel)
{
    clReleaseKernel(kernel);
}

static void release_sampler(void *sampler)
{
    clReleaseSampler(sampler);
}

/* Setting a kernel's arguments is not thread-safe, so each feeding thread has its own object. */
static bool create_kernel(Execution *execution, cl_program program, const Step *step,
                          GError **error)
{
    int thread = execution->job->submission == SUBMISSION_SINGLE ? 0 : step->queue;
    g_autofree char *key = g_strdup_printf("%d %s", thread, step->kernel);
    cl_kernel kernel = g_hash_table_lookup(execution->kernel_objects, key);
    if (!kernel) {
        cl_int code = CL_SUCCESS;
        kernel = clCreateKernel(program, step->kernel, &code);
        if (!cl_ok(code, "clCreateKernel", error)) {
            g_prefix_error(error, "%s: ", step->kernel);
            return false;
        }
        g_hash_table_insert(execution->kernel_objects, g_steal_pointer(&key), kernel);
    }
    execution->kernels[step->index] = kernel;
    return true;
}

Execution *execution_new(Session *session, Job *job, GError **error)
{
    g_autoptr(Execution) execution = g_new0(Execution, 1);
    execution->session = session;
    execution->job = job;
    execution->kernel_objects =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release_kernel);
    execution->samplers = g_hash_table_new_full(NULL, NULL, NULL, release_sampler);
    execution->kernels = g_new0(cl_kernel, job->steps->len);
    execution->events = g_new0(cl_event, job->steps->len);
    execution->buffers = g_new0(DeviceBuffer, job->buffers->len);

    cl_program program = NULL;
    for (int i = 0; i < (int)job->steps->len; i++) {
        if (job_step(job, i)->kind != STEP_LAUNCH)
            continue;
        if (!program)
            program = session_build(session, job->source->str, job->options->str,
                                    &execution->build_ns, error);
        if (!program || !create_kernel(execution, program, job_step(job, i), error))
            return NULL;
    }
    return g_steal_pointer(&execution);
}

void execution_keep_only_buffers(Execution *execution)
{
    feeders_free(g_steal_pointer(&execution->feeders));
    g_hash_table_remove_all(execution->kernel_objects);
    g_hash_table_remove_all(execution->samplers);
    while (execution->queue_count > 0)
        clReleaseCommandQueue(execution->queues[--execution->queue_count]);
}

void execution_free(Execution *execution)
{
    if (!execution)
        return;
    execution_keep_only_buffers(execution);
    buffers_release(execution->job, execution->buffers);
    g_hash_table_unref(execution->kernel_objects);
    g_hash_table_unref(execution->samplers);
    g_free(execution->kernels);
    g_free(execution->events);
    g_free(execution->buffers);
    job_free(execution->job);
    g_free(execution);
}

bool execution_limits(const Execution *execution, int step, size_t *work_group,
                      cl_ulong *local_memory, GError **error)
{
    cl_kernel kernel = execution->kernels[step];
    cl_device_id device = execution->session->device;
    return !kernel || (cl_ok(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE,
                                                      sizeof *work_group, work_group, NULL),
                             "clGetKernelWorkGroupInfo", error) &&
                       cl_ok(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE,
                                                      sizeof *local_memory, local_memory, NULL),
                             "clGetKernelWorkGroupInfo", error));
}

static bool create_samplers(Execution *execution, const Step *step, GError **error)
{
    for (guint i = 0; i < step->args->len; i++) {
        StepArg *arg = &g_array_index(step->args, StepArg, i);
        if (arg->kind != ARG_SAMPLER)
            continue;
        const SamplerMode *mode = arg->value;
        cl_int code = CL_SUCCESS;
        cl_sampler sampler = clCreateSampler(execution->session->context, mode->normalized,
                                             mode->addressing, mode->filter, &code);
        if (!cl_ok(code, "clCreateSampler", error))
            return false;
        g_hash_table_insert(execution->samplers, arg, sampler);
    }
    return true;
}

static bool transfer(const Execution *execution, Direction direction, bool inputs, double *time_ns,
                     GError **error)
{
    int64_t start = clock_now_ns();
    bool ok = buffers_transfer(execution->queues[0], execution->job, execution->buffers, direction,
                               inputs, error);
    if (time_ns)
        *time_ns += clock_since_ns(start);
    return ok;
}

void execution_inherit(Execution *execution, Execution *earlier)
{
    DeviceBuffer *empty = execution->buffers;
    execution->buffers = earlier->buffers;
    earlier->buffers = empty;
    execution->input_upload_ns = earlier->input_upload_ns;
    execution->inherited = true;
}

bool execution_load(Execution *execution, uint8_t *mailbox, GError **error)
{
    const Job *job = execution->job;
    for (int count = job_queue_count(job); execution->queue_count < count;) {
        cl_command_queue queue = session_new_queue(execution->session, job->out_of_order, error);
        if (!queue)
            return false;
        execution->queues[execution->queue_count++] = queue;
    }
    for (int i = 0; i < (int)job->steps->len; i++)
        if (!create_samplers(execution, job_step(job, i), error))
            return false;
    if (job->submission != SUBMISSION_SINGLE)
        execution->feeders = feeders_new(execution);
    return execution->inherited ||
           (buffers_create(execution->session, job, mailbox, execution->buffers, error) &&
            transfer(execution, TO_DEVICE, true, &execution->input_upload_ns, error));
}

static bool submit_alone(Execution *execution, Phase phase, GError **error)
{
    for (int i = 0; i < (int)execution->job->steps->len; i++) {
        const Step *step = job_step(execution->job, i);
        if (step->phase == phase && !step_enqueue(execution, step, &execution->events[i], error))
            return false;
    }
    for (int i = 0; i < execution->queue_count; i++)
        if (!cl_ok(clFlush(execution->queues[i]), "clFlush", error))
            return false;
    return true;
}

static bool submit_in_turn(Execution *execution, Phase phase, GError **error)
{
    for (int i = 0; i < (int)execution->job->steps->len; i++) {
        const Step *step = job_step(execution->job, i);
        if (step->phase == phase &&
            !(step_enqueue(execution, step, &execution->events[i], error) &&
              cl_ok(clFlush(execution->queues[step->queue]), "clFlush", error) &&
              cl_wait(1, &execution->events[i], error)))
            return false;
    }
    return true;
}

static bool submit(Execution *execution, Phase phase, GError **error)
{
    if (execution->job->first_in_turn && !execution->launched)
        return submit_in_turn(execution, phase, error);
    return execution->feeders ? feeders_submit(execution->feeders, phase, error)
                              : submit_alone(execution, phase, error);
}

/* From the first start to the last end of what is timed; 0 if the device gives no usable time. */
static double device_span_ns(const Job *job, const GPtrArray *events)
{
    cl_profiling_info from =
        job->times_waiting ? CL_PROFILING_COMMAND_QUEUED : CL_PROFILING_COMMAND_START;
    cl_profiling_info to =
        job->times_waiting ? CL_PROFILING_COMMAND_START : CL_PROFILING_COMMAND_END;
    cl_ulong first = CL_ULONG_MAX;
    cl_ulong last = 0;
    for (guint i = 0; i < events->len; i++) {
        cl_ulong start = 0;
        cl_ulong end = 0;
        if (clGetEventProfilingInfo(events->pdata[i], from, sizeof start, &start, NULL) !=
                CL_SUCCESS ||
            clGetEventProfilingInfo(events->pdata[i], to, sizeof end, &end, NULL) != CL_SUCCESS ||
            end < start)
            return 0;
        first = MIN(first, start);
        last = MAX(last, end);
    }
    return last > first ? (double)MIN(last - first, (cl_ulong)CL_LONG_MAX) : 0;
}

static void release_event(void *event)
{
    clReleaseEvent(event);
}

typedef struct {
    double host_ns;
    double device_ns;
} Sample;

static bool run_phase(Execution *execution, Phase phase, Sample *sample, GError **error)
{
    const Job *job = execution->job;
    guint steps = (guint)job_phase_steps(job, phase);
    if (steps == 0)
        return true;

    g_autoptr(GPtrArray) events = g_ptr_array_new_full(steps, release_event);
    int64_t start = clock_now_ns();
    bool ok = submit(execution, phase, error);
    for (guint i = 0; i < job->steps->len; i++)
        if (execution->events[i])
            g_ptr_array_add(events, g_steal_pointer(&execution->events[i]));
    ok = ok && cl_wait(events->len, (const cl_event *)events->pdata, error);
    if (ok && sample) {
        sample->host_ns = clock_since_ns(start);
        sample->device_ns = device_span_ns(job, events);
    }
    return ok;
}

static bool launch(Execution *execution, Sample *sample, GError **error)
{
    return run_phase(execution, PHASE_RESET, NULL, error) &&
           run_phase(execution, PHASE_WORK, sample, error);
}

bool execution_check(Execution *execution, bool with_inputs, double *upload_ns, double *download_ns,
                     GError **error)
{
    *upload_ns = execution->input_upload_ns;
    *download_ns = 0;
    return transfer(execution, TO_DEVICE, false, upload_ns, error) &&
           execution_launch(execution, error) &&
           execution_read(execution, with_inputs, download_ns, error);
}

bool execution_read(Execution *execution, bool with_inputs, double *download_ns, GError **error)
{
    return transfer(execution, FROM_DEVICE, false, download_ns, error) &&
           (!with_inputs || transfer(execution, FROM_DEVICE, true, NULL, error));
}

bool execution_launch(Execution *execution, GError **error)
{
    bool ok = run_phase(execution, PHASE_SETUP, NULL, error) && launch(execution, NULL, error);
    execution->launched = true;
    return ok;
}

bool execution_time(Execution *execution, const Block *block, GArray *host_ns, GArray *device_ns,
                    GError **error)
{
    int64_t start = clock_now_ns();
    while (host_ns->len < block->least_launches ||
           (host_ns->len < block->most_launches && clock_since_ns(start) < block->duration_ns)) {
        bool warm = clock_since_ns(start) >= block->warm_up_ns;
        Sample sample = {0};
        if (!launch(execution, &sample, error))
            return false;
        /* Starting cold is nothing to a launch that outlasts the whole block. */
        if (warm || sample.host_ns > block->duration_ns) {
            g_array_append_val(host_ns, sample.host_ns);
            g_array_append_val(device_ns, sample.device_ns);
        }
    }
    return true;
}
