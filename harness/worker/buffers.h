/* A job's buffers on the device, and their passage to and from the mailbox. */
#pragma once

#include "job/job.h"
#include "worker/session.h"

typedef struct {
    cl_mem memory;    /* NULL for host storage. */
    uint8_t *mailbox; /* Where its bytes lie in the mailbox. */
} DeviceBuffer;

/* Fills `buffers`, which has a zeroed entry for each of the job's. */
bool buffers_create(const Session *session, const Job *job, uint8_t *mailbox, DeviceBuffer *buffers,
                    GError **error);
void buffers_release(const Job *job, DeviceBuffer *buffers);

typedef enum { TO_DEVICE, FROM_DEVICE } Direction;

/* Moves the inputs, or else all the other buffers, with their guards, and waits. */
bool buffers_transfer(cl_command_queue queue, const Job *job, const DeviceBuffer *buffers,
                      Direction direction, bool inputs, GError **error);

/* The short cuts of job/digest.h. Their failures are no errors, since the job does not ask for
 * fills or maps: the probes judge those. */

/* Fills all but the inputs, with their guards. False unless the last byte of each shows it. */
bool buffers_poison(cl_command_queue queue, const Job *job, const DeviceBuffer *buffers,
                    uint8_t poison);
/* 0 on failure. */
uint64_t buffers_digest(cl_command_queue queue, const Job *job, const DeviceBuffer *buffers,
                        bool with_inputs);
