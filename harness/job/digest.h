/* Digests let a sweep recognise output that has passed before, without moving or judging it again.
 * The worker digests the device's buffers, and clvet the mailbox that it judged. */
#pragma once

#include "job/job.h"

/* Whether a job may be judged by digests, and may inherit the buffers of the job before it. Those
 * that exist to try another way of moving data may not. */
bool job_is_repeatable(const Job *job);
/* Whether two such jobs start from the same bytes, and are judged in the same places. */
bool job_same_buffers(const Job *left, const Job *right);

typedef struct {
    size_t offset;
    size_t size;
} Extent;

/* The part of a buffer and its guard that comes back to be judged. */
Extent buffer_judged_extent(const JobBuffer *buffer, bool with_inputs);

/* Extends a digest, which starts as 0, by one buffer's judged extent. */
uint64_t digest_add(uint64_t digest, const void *bytes, size_t size);
uint64_t mailbox_digest(const Job *job, const uint8_t *mailbox, bool with_inputs);
