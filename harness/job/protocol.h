/* What clvet and its worker say to each other: one request, then one reply, over a socket. Both
 * are always from the same build, which the worker's first argument confirms. */
#pragma once

#include "job/job.h"

/* The descriptors that a worker inherits. */
enum { WORKER_SOCKET = 3, WORKER_MAILBOX = 4 };

/* With the GVariant types of their arguments and of their replies. */
typedef enum {
    REQUEST_DEVICES, /* () → s: JSON with "library", "platforms" and "devices" */
    REQUEST_OPEN,    /* u: a device's index in that list → () */
    REQUEST_BUILD,  /* a job → (da(tt)): build time; each step's work-group limit, local memory */
    REQUEST_LOAD,   /* b: inherit the kept buffers → (): else makes them and uploads the inputs */
    REQUEST_CHECK,  /* b: read inputs back too → (dd): upload and download time */
    REQUEST_TIME,   /* (dduu): a Block → (adad): host and device time of each launch */
    REQUEST_REPEAT, /* y: a poison → b: if it can fill the outputs with that, runs every phase */
    REQUEST_DIGEST, /* b: of inputs too → t: a digest of the buffers as they are, or 0 */
    REQUEST_READ,   /* b: inputs too → (): brings back the buffers as they are */
    REQUEST_UNLOAD, /* b: keep the buffers until the next load → () */
    REPLY_READY,    /* (): unasked, before the worker touches its driver */
    REPLY_DONE,
    REPLY_FAILED, /* (is): an ErrorCode and its message */
} MessageKind;

/* An unbroken run of timed launches. */
typedef struct {
    double warm_up_ns; /* Launches that start in this time are dropped. */
    double duration_ns;
    uint32_t least_launches;
    uint32_t most_launches;
} Block;

/* Consumes a floating `body`; NULL is "()". False if the other side has gone. */
bool message_send(int socket, MessageKind kind, GVariant *body);

/* Moves what the socket holds into `pending`, waiting only if it holds nothing. False if the
 * other side has gone. */
bool message_read(int socket, GByteArray *pending);
/* Takes the message out of `pending`; NULL if it is not all there yet. */
GVariant *message_take(GByteArray *pending, MessageKind *kind);

/* A job without its checks or its buffers' contents. */
GVariant *job_to_variant(const Job *job);
Job *job_from_variant(GVariant *variant);
