/* The shared memory through which a job's buffers reach the worker and come back. It holds each
 * buffer but the sub-buffers, in order, each followed by its guard bytes. */
#pragma once

#include "job/job.h"

typedef struct {
    int file;
    uint8_t *data;
    size_t size;
} Mailbox;

/* Creates the file, for a worker to inherit. */
bool mailbox_open(Mailbox *mailbox, GError **error);
/* Maps at least `size` bytes, growing the file if need be. The contents may move. */
bool mailbox_reserve(Mailbox *mailbox, size_t size, GError **error);
void mailbox_close(Mailbox *mailbox);

/* Where each of the job's buffers starts, sub-buffers too, followed by the total size. */
size_t *mailbox_layout(const Job *job);
size_t mailbox_size(const Job *job);
