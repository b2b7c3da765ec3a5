#include "job/mailbox.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE_BYTES = 4096, STAGING_CHUNK = 1 << 20 };

bool mailbox_open(Mailbox *mailbox, GError **error)
{
    *mailbox = (Mailbox){.file = memfd_create("clvet", MFD_CLOEXEC)};
    return mailbox->file >= 0 ||
           fail(error, ERROR_INPUT, "cannot create shared memory: %s", g_strerror(errno));
}

static void unmap(Mailbox *mailbox)
{
    if (mailbox->data)
        munmap(mailbox->data, mailbox->size);
    mailbox->data = NULL;
    mailbox->size = 0;
}

bool mailbox_reserve(Mailbox *mailbox, size_t size, GError **error)
{
    if (size <= mailbox->size)
        return true;
    unmap(mailbox);
    void *data = MAP_FAILED;
    if (lseek(mailbox->file, 0, SEEK_END) >= (off_t)size ||
        ftruncate(mailbox->file, (off_t)size) == 0)
        data =
            mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, mailbox->file, 0);
    if (data == MAP_FAILED)
        return fail(error, ERROR_INPUT, "cannot get %zu bytes of shared memory: %s", size,
                    g_strerror(errno));
    mailbox->data = data;
    mailbox->size = size;
    return true;
}

void mailbox_close(Mailbox *mailbox)
{
    unmap(mailbox);
    if (mailbox->file >= 0)
        close(mailbox->file);
}

size_t *mailbox_layout(const Job *job)
{
    size_t *offsets = g_new(size_t, job->buffers->len + 1);
    size_t end = 0;
    for (int i = 0; i < (int)job->buffers->len; i++) {
        const JobBuffer *buffer = job_buffer(job, i);
        if (buffer->storage == STORAGE_SUB_BUFFER) {
            offsets[i] = offsets[buffer->parent] + buffer->origin;
        } else {
            offsets[i] = end;
            end += round_up(buffer->size + buffer->guard, PAGE_BYTES);
        }
    }
    offsets[job->buffers->len] = end;
    return offsets;
}

size_t mailbox_size(const Job *job)
{
    g_autofree size_t *offsets = mailbox_layout(job);
    return offsets[job->buffers->len];
}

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
