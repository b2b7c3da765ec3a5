#include "job/staging.h"

#include <string.h>

#include "job/mailbox.h"

enum { STAGING_CHUNK = 1 << 20 };

void buffer_first_state(const Job *job, int buffer, uint8_t poison, size_t offset, size_t size,
                        uint8_t *bytes)
{
    const Blob *own = job_buffer(job, buffer)->contents;
    if (!own || offset + size > own->size)
        memset(bytes, poison, size);
    for (int i = buffer; i < (int)job->buffers->len; i++) {
        const JobBuffer *part = job_buffer(job, i);
        bool inside =
            i == buffer || (part->storage == STORAGE_SUB_BUFFER && part->parent == buffer);
        if (!inside || !part->contents)
            continue;
        size_t start = MAX(offset, part->origin);
        size_t end = MIN(offset + size, part->origin + part->contents->size);
        if (start < end)
            memcpy(bytes + (start - offset),
                   (const uint8_t *)part->contents->data + (start - part->origin), end - start);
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
