#include "job/staging.h"

#include <string.h>

#include "job/mailbox.h"

enum { STAGING_CHUNK = 1 << 20 };

static size_t filled_bytes(const JobBuffer *buffer)
{
    return !buffer->contents ? 0 : buffer->repeats ? buffer->size : buffer->contents->size;
}

void buffer_first_state(const Job *job, int buffer, uint8_t poison, size_t offset, size_t size,
                        uint8_t *bytes)
{
    const JobBuffer *whole = job_buffer(job, buffer);
    if (offset + size > filled_bytes(whole))
        memset(bytes, poison, size);
    for (int i = buffer; i < (int)job->buffers->len; i++) {
        const JobBuffer *part = job_buffer(job, i);
        if (i != buffer && (part->storage != STORAGE_SUB_BUFFER || part->parent != buffer))
            continue;
        size_t end = MIN(offset + size, part->origin + filled_bytes(part));
        for (size_t at = MAX(offset, part->origin); at < end;) {
            size_t first = (at - part->origin) % part->contents->size;
            size_t length = MIN(end - at, part->contents->size - first);
            memcpy(bytes + (at - offset), (const uint8_t *)part->contents->data + first, length);
            at += length;
        }
    }
}

void mailbox_stage(const Job *job, uint8_t poison, bool with_inputs, uint8_t *data)
{
    g_autofree size_t *offsets = mailbox_layout(job);
    for (int i = 0; i < (int)job->buffers->len; i++) {
        const JobBuffer *buffer = job_buffer(job, i);
        if (buffer->storage == STORAGE_SUB_BUFFER || (buffer->role == BUFFER_INPUT && !with_inputs))
            continue;
        size_t size = buffer->size + buffer->guard;
#pragma omp parallel for if (size > 8 * (size_t)STAGING_CHUNK)
        for (size_t at = 0; at < size; at += STAGING_CHUNK)
            buffer_first_state(job, i, poison, at, MIN(STAGING_CHUNK, size - at),
                               data + offsets[i] + at);
    }
}
