#include "job/mailbox.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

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
