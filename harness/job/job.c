#include "job/job.h"

#include "base/embedded.h"

static void buffer_free(void *pointer)
{
    JobBuffer *buffer = pointer;
    g_free(buffer->name);
    blob_unref(buffer->contents);
    g_free(buffer);
}

static void arg_clear(void *pointer)
{
    g_free(((StepArg *)pointer)->value);
}

static void step_free(void *pointer)
{
    Step *step = pointer;
    g_array_unref(step->after);
    g_array_unref(step->args);
    g_free(step->kernel);
    g_bytes_unref(step->pattern);
    g_free(step);
}

Job *job_new(const Device *device)
{
    Job *job = g_new0(Job, 1);
    job->device = device;
    job->source = g_string_new(NULL);
    job->options = g_string_new(NULL);
    job->buffers = g_ptr_array_new_with_free_func(buffer_free);
    job->steps = g_ptr_array_new_with_free_func(step_free);
    job->checks = g_array_new(FALSE, FALSE, sizeof(JobCheck));
    return job;
}

void job_free(Job *job)
{
    if (!job)
        return;
    g_string_free(job->source, TRUE);
    g_string_free(job->options, TRUE);
    g_ptr_array_unref(job->buffers);
    g_ptr_array_unref(job->steps);
    g_array_unref(job->checks);
    g_free(job->host_probe);
    g_free(job);
}

void job_add_source(Job *job, const char *name)
{
    g_autofree char *path = g_strconcat("kernels/", name, NULL);
    const char *text = embedded_text(path);
    g_assert(text);
    g_string_append_printf(job->source, "#line 1 \"%s\"\n%s", name, text);
}

void job_add_option(Job *job, const char *format, ...)
{
    if (job->options->len > 0)
        g_string_append_c(job->options, ' ');
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(job->options, format, arguments);
    va_end(arguments);
}

JobBuffer *job_buffer(const Job *job, int index)
{
    g_assert(index >= 0 && (guint)index < job->buffers->len);
    return job->buffers->pdata[index];
}

static int add_storage(Job *job, const char *name, JobBuffer buffer)
{
    g_assert(!buffer.contents || buffer.contents->size <= buffer.size);
    buffer.name = g_strdup(name);
    if (buffer.contents)
        blob_ref(buffer.contents);
    g_ptr_array_add(job->buffers, g_memdup2(&buffer, sizeof buffer));
    return (int)job->buffers->len - 1;
}

/* A buffer that fits a limit must still fit with its guard. */
static void trim_guard(JobBuffer *buffer, size_t limit)
{
    if (buffer->size <= limit)
        buffer->guard = MIN(buffer->guard, limit - buffer->size);
}

int job_add_buffer(Job *job, const char *name, BufferRole role, size_t size, Blob *contents)
{
    JobBuffer buffer = {.role = role,
                        .storage = STORAGE_BUFFER,
                        .size = size,
                        .guard = GUARD_BYTES,
                        .contents = contents};
    if (job->device)
        trim_guard(&buffer, job->device->max_allocation);
    return add_storage(job, name, buffer);
}

void job_trim_constant_guards(Job *job)
{
    for (int i = 0; i < (int)job->steps->len; i++) {
        const GArray *args = job_step(job, i)->args;
        for (guint j = 0; j < args->len; j++) {
            const StepArg *arg = &g_array_index(args, StepArg, j);
            if (arg->space == SPACE_CONSTANT ||
                (arg->space == SPACE_UNKNOWN && job_buffer(job, arg->buffer)->role == BUFFER_INPUT))
                trim_guard(job_buffer(job, arg->buffer), job->device->constant_memory);
        }
    }
}

int job_add_input(Job *job, const char *name, Blob *contents)
{
    return job_add_buffer(job, name, BUFFER_INPUT, contents->size, contents);
}

int job_add_output(Job *job, const char *name, size_t size, int expectation)
{
    int buffer = job_add_buffer(job, name, BUFFER_OUTPUT, size, NULL);
    job_add_check(job, (JobCheck){.buffer = buffer, .expectation = expectation, .size = size});
    return buffer;
}

int job_add_sub_buffer(Job *job, int parent, size_t origin, size_t size, Blob *contents)
{
    const JobBuffer *whole = job_buffer(job, parent);
    g_assert(whole->storage == STORAGE_BUFFER && size > 0 && origin + size <= whole->size);
    g_assert(origin % job_alignment(job) == 0);
    return add_storage(job, whole->name,
                       (JobBuffer){.role = whole->role,
                                   .storage = STORAGE_SUB_BUFFER,
                                   .size = size,
                                   .contents = contents,
                                   .parent = parent,
                                   .origin = origin});
}

int job_add_image(Job *job, const char *name, BufferRole role, ImageShape shape, size_t pixel_bytes,
                  Blob *contents)
{
    return add_storage(job, name,
                       (JobBuffer){.role = role,
                                   .storage = STORAGE_IMAGE,
                                   .size = shape.width * shape.height * pixel_bytes,
                                   .contents = contents,
                                   .image = shape});
}

int job_add_host_memory(Job *job, const char *name, BufferRole role, size_t size, Blob *contents)
{
    return add_storage(job, name,
                       (JobBuffer){.role = role,
                                   .storage = STORAGE_HOST,
                                   .size = size,
                                   .guard = GUARD_BYTES,
                                   .contents = contents});
}

size_t job_alignment(const Job *job)
{
    /* The size of the widest vector, long16. */
    enum { LEAST_ALIGNMENT = 128 };
    return MAX(job->device ? job->device->alignment_bits / 8 : 0, LEAST_ALIGNMENT);
}

void job_add_check(Job *job, JobCheck check)
{
    const JobBuffer *buffer = job_buffer(job, check.buffer);
    g_assert(buffer->role == BUFFER_OUTPUT && check.offset + check.size <= buffer->size);
    g_array_append_val(job->checks, check);
}

Step *job_step(const Job *job, int index)
{
    return job->steps->pdata[index];
}

static Step *add_step(Job *job, StepKind kind, Phase phase, int queue)
{
    g_assert(queue >= 0 && queue < MAX_QUEUES);
    Step *step = g_new0(Step, 1);
    step->kind = kind;
    step->phase = phase;
    step->queue = queue;
    step->index = (int)job->steps->len;
    step->after = g_array_new(FALSE, FALSE, sizeof(int));
    step->args = g_array_new(FALSE, FALSE, sizeof(StepArg));
    g_array_set_clear_func(step->args, arg_clear);
    g_ptr_array_add(job->steps, step);
    return step;
}

Step *job_add_launch(Job *job, Phase phase, int queue, const char *kernel)
{
    Step *step = add_step(job, STEP_LAUNCH, phase, queue);
    step->kernel = g_strdup(kernel);
    return step;
}

Step *job_add_fill(Job *job, Phase phase, int queue, int target, const void *pattern,
                   size_t pattern_size)
{
    Step *step = add_step(job, STEP_FILL, phase, queue);
    step->target = target;
    step->size = job_buffer(job, target)->size;
    step->pattern = g_bytes_new(pattern, pattern_size);
    return step;
}

Step *job_add_copy(Job *job, Phase phase, int queue, int source, int target)
{
    Step *step = add_step(job, STEP_COPY, phase, queue);
    step->source = source;
    step->target = target;
    step->size = job_buffer(job, source)->size;
    return step;
}

int job_phase_steps(const Job *job, Phase phase)
{
    int steps = 0;
    for (int i = 0; i < (int)job->steps->len; i++)
        steps += job_step(job, i)->phase == phase;
    return steps;
}

int job_queue_count(const Job *job)
{
    int count = 1;
    for (guint i = 0; i < job->steps->len; i++)
        count = MAX(count, job_step(job, (int)i)->queue + 1);
    return count;
}

void step_cover(Step *step, const WorkGroup *group, size_t width, size_t height)
{
    /* A driver must choose a size that divides the global one, so give it some to choose from. */
    static const size_t room_to_choose[2][2] = {{256, 1}, {32, 4}};
    size_t items[2] = {width, height};
    step->dimensions = height > 0 ? 2 : 1;
    step->swept = true;
    if (group->dimensions == step->dimensions) {
        step->local[0] = group->size[0];
        step->local[1] = height > 0 ? group->size[1] : 0;
    } else if (group->dimensions > 0) {
        step->local[0] = work_group_items(group);
        step->local[1] = height > 0;
    }
    for (int i = 0; i < step->dimensions; i++) {
        size_t multiple = step->local[i] ? step->local[i] : room_to_choose[height > 0][i];
        step->global[i] = round_up(MAX(items[i], 1), multiple);
    }
}

void step_wait_for(Step *step, const Step *earlier)
{
    g_assert(earlier->index < step->index && earlier->phase == step->phase);
    g_array_append_val(step->after, earlier->index);
}

static void add_arg(Step *step, StepArg arg)
{
    g_array_append_val(step->args, arg);
}

void step_arg_buffer(Step *step, int buffer)
{
    add_arg(step, (StepArg){.kind = ARG_BUFFER, .buffer = buffer});
}

void step_arg_constant(Step *step, int buffer)
{
    add_arg(step, (StepArg){.kind = ARG_BUFFER, .buffer = buffer, .space = SPACE_CONSTANT});
}

void step_arg_value(Step *step, const void *value, size_t size)
{
    add_arg(step, (StepArg){.kind = ARG_VALUE, .size = size, .value = g_memdup2(value, size)});
}

void step_arg_uint(Step *step, uint32_t value)
{
    step_arg_value(step, &value, sizeof value);
}

void step_arg_float(Step *step, float value)
{
    step_arg_value(step, &value, sizeof value);
}

void step_arg_local(Step *step, size_t size)
{
    add_arg(step, (StepArg){.kind = ARG_LOCAL, .size = size});
}

void step_arg_sampler(Step *step, SamplerMode mode)
{
    add_arg(step, (StepArg){.kind = ARG_SAMPLER,
                            .size = sizeof mode,
                            .value = g_memdup2(&mode, sizeof mode)});
}
