/* The shared memory through which a job's buffers reach the worker and come back. It holds each
 * buffer but the sub-buffers, in order, each followed by its guard bytes. */
#pragma once

#include "job/job.h"

/* What fills outputs and guards before a round's first and last judged launch. They differ in
 * every byte, so an element that is never written cannot be right both times, and as floats
 * both are huge. */
enum { FIRST_POISON = 0xe5, LAST_POISON = 0x7a };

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

/* Writes bytes [offset, offset + size) of what a buffer and its guard hold before a launch. */
void buffer_first_state(const Job *job, int buffer, uint8_t poison, size_t offset, size_t size,
                        uint8_t *bytes);
/* Puts the first state of the job's buffers into `data`; of its inputs only if asked. */
void mailbox_stage(const Job *job, uint8_t poison, bool with_inputs, uint8_t *data);
