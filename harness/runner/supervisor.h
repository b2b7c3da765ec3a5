/* clvet's side of a worker process: starts it, talks to it against a deadline, and kills it. */
#pragma once

#include "job/mailbox.h"
#include "job/protocol.h"
#include "runner/driver.h"

enum { NO_DEVICE = -1 };

/* Outlives its processes: the next call after one has gone starts another. A process dies with the
 * thread that started it. */
typedef struct Worker Worker;

/* Each process opens the driver's device of this index first, unless it is NO_DEVICE. */
Worker *worker_new(const Driver *driver, int device_index);
/* The same for later processes; the present one is killed. */
void worker_assign(Worker *worker, const Driver *driver, int device_index);
void worker_free(Worker *worker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Worker, worker_free)

/* Gives the calls from now on this much waiting time between them, and forgets earlier output. */
void worker_set_timeout(Worker *worker, double seconds);
/* For time that the worker is asked to spend. */
void worker_extend_timeout(Worker *worker, double ns);

/* Consumes a floating `request`, and returns the reply's body. After any failure but a failed build
 * or a skip the process is gone, and the tail of its output follows the message's first line. */
GVariant *worker_call(Worker *worker, MessageKind kind, GVariant *request, GError **error);

/* At least `size` bytes, which the worker's processes share. They move when they grow. */
uint8_t *worker_mailbox(Worker *worker, size_t size, GError **error);

/* Kills the process, if there is one, with all that it has started. */
void worker_stop(Worker *worker);
