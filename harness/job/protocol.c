#include "job/protocol.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

typedef struct {
    uint32_t kind;
    uint32_t size;
} Header;

static bool send_all(int socket, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(socket, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(sent, 0);
    }
    return true;
}

bool message_send(int socket, MessageKind kind, GVariant *body)
{
    g_autoptr(GVariant) boxed =
        g_variant_ref_sink(g_variant_new_variant(body ? body : g_variant_new("()")));
    Header header = {kind, (uint32_t)g_variant_get_size(boxed)};
    return send_all(socket, &header, sizeof header) &&
           send_all(socket, g_variant_get_data(boxed), header.size);
}

bool message_read(int socket, GByteArray *pending)
{
    uint8_t bytes[1 << 16];
    ssize_t count = recv(socket, bytes, sizeof bytes, 0);
    if (count > 0)
        g_byte_array_append(pending, bytes, (guint)count);
    return count > 0 || (count < 0 && errno == EINTR);
}

GVariant *message_take(GByteArray *pending, MessageKind *kind)
{
    Header header;
    if (pending->len < sizeof header)
        return NULL;
    memcpy(&header, pending->data, sizeof header);
    if (pending->len - sizeof header < header.size)
        return NULL;
    g_autoptr(GBytes) bytes = g_bytes_new(pending->data + sizeof header, header.size);
    g_byte_array_remove_range(pending, 0, sizeof header + header.size);
    g_autoptr(GVariant) boxed =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE_VARIANT, bytes, FALSE));
    *kind = header.kind;
    return g_variant_get_variant(boxed);
}

/* A job travels as a row of byte strings: each struct as it lies in memory, followed by whatever
 * it points to. The reader replaces the pointers. */

static void put(GVariantBuilder *row, const void *bytes, size_t size)
{
    g_variant_builder_add_value(row,
                                g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, bytes, size, 1));
}

static void put_text(GVariantBuilder *row, const char *text)
{
    put(row, text, text ? strlen(text) + 1 : 0);
}

/* NULL for an empty string of bytes. */
static void *take(GVariantIter *row, size_t *size)
{
    g_autoptr(GVariant) bytes = g_variant_iter_next_value(row);
    if (size)
        *size = g_variant_get_size(bytes);
    return g_memdup2(g_variant_get_data(bytes), g_variant_get_size(bytes));
}

static GArray *take_array(GVariantIter *row, GArray *array)
{
    size_t size = 0;
    g_autofree void *elements = take(row, &size);
    return g_array_append_vals(array, elements, (guint)(size / g_array_get_element_size(array)));
}

static void put_step(GVariantBuilder *row, const Step *step)
{
    put(row, step, sizeof *step);
    put_text(row, step->kernel);
    put(row, step->after->data, step->after->len * sizeof(int));
    size_t pattern_size = 0;
    const void *pattern = step->pattern ? g_bytes_get_data(step->pattern, &pattern_size) : NULL;
    put(row, pattern, pattern_size);
    put(row, step->args->data, step->args->len * sizeof(StepArg));
    for (guint i = 0; i < step->args->len; i++) {
        const StepArg *arg = &g_array_index(step->args, StepArg, i);
        if (arg->value)
            put(row, arg->value, arg->size);
    }
}

static void take_step(GVariantIter *row, Job *job)
{
    g_autofree Step *sent = take(row, NULL);
    Step *step = job_add_launch(job, sent->phase, sent->queue, NULL);
    sent->kernel = take(row, NULL);
    sent->after = take_array(row, step->after);
    size_t pattern_size = 0;
    void *pattern = take(row, &pattern_size);
    sent->pattern = g_bytes_new_take(pattern, pattern_size);
    sent->args = take_array(row, step->args);
    for (guint i = 0; i < sent->args->len; i++) {
        StepArg *arg = &g_array_index(sent->args, StepArg, i);
        if (arg->value)
            arg->value = take(row, NULL);
    }
    *step = *sent;
}

typedef struct {
    Submission submission;
    MemoryMode memory;
    uint32_t out_of_order;
    uint32_t times_waiting;
    uint32_t first_in_turn;
    uint32_t buffers;
    uint32_t steps;
} JobHeader;

GVariant *job_to_variant(const Job *job)
{
    GVariantBuilder row;
    g_variant_builder_init(&row, G_VARIANT_TYPE("aay"));
    JobHeader header = {job->submission,    job->memory,        job->out_of_order,
                        job->times_waiting, job->first_in_turn, job->buffers->len,
                        job->steps->len};
    put(&row, &header, sizeof header);
    put_text(&row, job->source->str);
    put_text(&row, job->options->str);
    put_text(&row, job->host_probe);
    for (int i = 0; i < (int)header.buffers; i++) {
        put(&row, job_buffer(job, i), sizeof(JobBuffer));
        put_text(&row, job_buffer(job, i)->name);
    }
    for (int i = 0; i < (int)header.steps; i++)
        put_step(&row, job_step(job, i));
    return g_variant_builder_end(&row);
}

Job *job_from_variant(GVariant *variant)
{
    GVariantIter row;
    g_variant_iter_init(&row, variant);
    g_autofree JobHeader *header = take(&row, NULL);
    g_autofree char *source = take(&row, NULL);
    g_autofree char *options = take(&row, NULL);

    Job *job = job_new(NULL);
    job->submission = header->submission;
    job->memory = header->memory;
    job->out_of_order = header->out_of_order;
    job->times_waiting = header->times_waiting;
    job->first_in_turn = header->first_in_turn;
    g_string_assign(job->source, source);
    g_string_assign(job->options, options);
    job->host_probe = take(&row, NULL);
    for (uint32_t i = 0; i < header->buffers; i++) {
        JobBuffer *buffer = take(&row, NULL);
        buffer->name = take(&row, NULL);
        buffer->contents = NULL;
        g_ptr_array_add(job->buffers, buffer);
    }
    for (uint32_t i = 0; i < header->steps; i++)
        take_step(&row, job);
    return job;
}
