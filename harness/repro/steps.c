#include "repro/steps.h"

#include "repro/c_text.h"

static const char *const phase_names[] = {"set_up", "reset", "work"};

enum { ANY_QUEUE = -1 };

/* "(uint32_t[]){1}" */
static char *bytes_literal(const void *data, size_t size)
{
    const char *type = NULL;
    g_autofree char *initializer = listing_initializer(data, size, &type);
    return g_strdup_printf("(%s[])%s", type, initializer);
}

static char *argument_value(const Listing *listing, const StepArg *arg)
{
    if (arg->kind == ARG_BUFFER)
        return g_strdup_printf("sizeof(cl_mem), &%s->memory", listing->buffers[arg->buffer]);
    if (arg->kind == ARG_SAMPLER)
        return g_strdup_printf("sizeof(cl_sampler), &%s",
                               (const char *)g_hash_table_lookup(listing->samplers, arg));
    g_autofree char *value = arg->value ? bytes_literal(arg->value, arg->size) : g_strdup("NULL");
    return g_strdup_printf("%zu, %s", arg->size, value);
}

/* NULL for all zeros. */
static void append_sizes(GString *call, const size_t *sizes, int dimensions)
{
    if (!sizes[0] && !sizes[1] && !sizes[2]) {
        g_string_append(call, ", NULL");
        return;
    }
    for (int i = 0; i < dimensions; i++)
        g_string_append_printf(call, "%s%zu", i ? ", " : ", (size_t[]){", sizes[i]);
    g_string_append_c(call, '}');
}

static void append_launch(const Listing *listing, const Step *step, GString *call)
{
    g_string_append_printf(call, "clEnqueueNDRangeKernel(queues[%d], %s, %d", step->queue,
                           listing->kernels[step->index], step->dimensions);
    append_sizes(call, step->offset, step->dimensions);
    append_sizes(call, step->global, step->dimensions);
    append_sizes(call, step->local, step->dimensions);
}

static void append_fill(const Listing *listing, const Step *step, GString *call)
{
    size_t size = g_bytes_get_size(step->pattern);
    g_autofree char *pattern = bytes_literal(g_bytes_get_data(step->pattern, NULL), size);
    g_string_append_printf(call, "clEnqueueFillBuffer(queues[%d], %s->memory, %s, %zu, %zu, %zu",
                           step->queue, listing->buffers[step->target], pattern, size,
                           step->target_offset, step->size);
}

static void append_copy(const Listing *listing, const Step *step, GString *call)
{
    const char *source = listing->buffers[step->source];
    const char *target = listing->buffers[step->target];
    const ImageShape *image = &job_buffer(listing->job, step->target)->image;
    const char *blocking = step->blocking ? "CL_TRUE" : "CL_FALSE";
    if (job_buffer(listing->job, step->target)->storage == STORAGE_IMAGE)
        g_string_append_printf(
            call,
            "clEnqueueCopyBufferToImage(queues[%d], %s->memory, %s->memory, 0, (size_t[3]){0}, "
            "(size_t[]){%zu, %zu, 1}",
            step->queue, source, target, image->width, image->height);
    else if (job_buffer(listing->job, step->source)->storage == STORAGE_HOST)
        g_string_append_printf(
            call, "clEnqueueWriteBuffer(queues[%d], %s->memory, %s, %zu, %zu, %s->after + %zu",
            step->queue, target, blocking, step->target_offset, step->size, source,
            step->source_offset);
    else if (job_buffer(listing->job, step->target)->storage == STORAGE_HOST)
        g_string_append_printf(
            call, "clEnqueueReadBuffer(queues[%d], %s->memory, %s, %zu, %zu, %s->after + %zu",
            step->queue, source, blocking, step->source_offset, step->size, target,
            step->target_offset);
    else
        g_string_append_printf(
            call, "clEnqueueCopyBuffer(queues[%d], %s->memory, %s->memory, %zu, %zu, %zu",
            step->queue, source, target, step->source_offset, step->target_offset, step->size);
}

static const Step *awaited(const Job *job, const Step *step, guint index)
{
    return job_step(job, g_array_index(step->after, int, index));
}

static void write_calls(const Listing *listing, const Step *step, GString *code)
{
    for (guint i = 0; i < step->after->len; i++)
        if (awaited(listing->job, step, i)->queue != step->queue)
            c_append_statement(code, "CHECK(clFlush(queues[%d]));",
                               awaited(listing->job, step, i)->queue);
    for (guint i = 0; i < step->args->len; i++) {
        g_autofree char *value = argument_value(listing, &g_array_index(step->args, StepArg, i));
        c_append_statement(code, "CHECK(clSetKernelArg(%s, %u, %s));",
                           listing->kernels[step->index], i, value);
    }
    g_autoptr(GString) call = g_string_new(NULL);
    (step->kind == STEP_LAUNCH ? append_launch
     : step->kind == STEP_FILL ? append_fill
                               : append_copy)(listing, step, call);
    g_string_append_printf(call, ", %u, ", step->after->len);
    for (guint i = 0; i < step->after->len; i++)
        g_string_append_printf(call, "%sevents[%d]", i ? ", " : "(cl_event[]){",
                               g_array_index(step->after, int, i));
    c_append_statement(code, "CHECK(%s%s, &events[%d]));", call->str,
                       step->after->len > 0 ? "}" : "NULL", step->index);
}

static bool is_awaited(const Job *job, const Step *step)
{
    for (int i = step->index; i < (int)job->steps->len; i++)
        for (guint j = 0; j < job_step(job, i)->after->len; j++)
            if (awaited(job, job_step(job, i), j) == step)
                return true;
    return false;
}

static void write_lock(Listing *listing, const char *action, GString *code)
{
    if (listing->job->submission != SUBMISSION_LOCKED)
        return;
    listing_need(listing, "DRIVER_LOCK");
    c_append_statement(code, "pthread_mutex_%s(&driver_lock);", action);
}

static void write_step(Listing *listing, const Step *step, GString *code)
{
    const Job *job = listing->job;
    bool threaded = job->submission != SUBMISSION_SINGLE;
    for (guint i = 0; threaded && i < step->after->len; i++)
        c_append_statement(code, "await_event(%d);", g_array_index(step->after, int, i));
    write_lock(listing, "lock", code);
    write_calls(listing, step, code);
    write_lock(listing, "unlock", code);
    if (threaded && is_awaited(job, step)) {
        listing_need(listing, "HANDOVER");
        c_append_statement(code, "announce_event(%d);", step->index);
    }
}

/* False if the phase has no step on the queue. */
static bool write_phase(Listing *listing, Phase phase, int queue, GString *code)
{
    bool any = false;
    for (int i = 0; i < (int)listing->job->steps->len; i++) {
        const Step *step = job_step(listing->job, i);
        if (step->phase != phase || (queue != ANY_QUEUE && step->queue != queue))
            continue;
        write_step(listing, step, g_string_append(code, any ? "\n" : ""));
        any = true;
    }
    return any;
}

/* Appends a function for each queue to `functions`, and their use to `code`. */
static bool write_threaded_phase(Listing *listing, Phase phase, GString *functions, GString *code)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (int queue = 0; queue < job_queue_count(listing->job); queue++) {
        g_autoptr(GString) body = g_string_new(NULL);
        if (!write_phase(listing, phase, queue, body))
            continue;
        write_lock(listing, "lock", body);
        c_append_statement(body, "CHECK(clFlush(queues[%d]));", queue);
        write_lock(listing, "unlock", body);
        g_string_append_printf(functions, "static void %s_on_queue_%d(void)\n{\n%s}\n\n",
                               phase_names[phase], queue, body->str);
        g_string_append_printf(names, "%s_on_queue_%d, ", phase_names[phase], queue);
    }
    if (names->len == 0)
        return false;
    listing_need(listing, "THREADS");
    c_append_statement(code, "run_threads((Feeder *[]){%sNULL});", names->str);
    return true;
}

void steps_write(Listing *listing, GString *code)
{
    g_autoptr(GString) body = g_string_new(NULL);
    for (Phase phase = PHASE_SETUP; phase <= PHASE_WORK; phase++) {
        g_autoptr(GString) calls = g_string_new(body->len > 0 ? "\n" : "");
        if (listing->job->submission == SUBMISSION_SINGLE
                ? write_phase(listing, phase, ANY_QUEUE, calls)
                : write_threaded_phase(listing, phase, code, calls))
            c_append_statement(g_string_append(body, calls->str), "wait_for_steps();");
    }
    if (g_hash_table_contains(listing->needs, "HANDOVER"))
        c_append_statement(body, "memset(is_enqueued, 0, sizeof is_enqueued);");
    g_string_append_printf(code, "static void run_steps(void)\n{\n%s}\n", body->str);
}
