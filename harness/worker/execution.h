/* One job in the worker: built, then loaded, then launched any number of times. */
#pragma once

#include "job/protocol.h"
#include "worker/buffers.h"

typedef struct Feeders Feeders;

typedef struct {
    Session *session;
    Job *job;
    double build_ns;
    double input_upload_ns;
    GHashTable *kernel_objects; /* Owns the kernels, by host thread and name. */
    cl_kernel *kernels;         /* For each step that is a launch. */
    GHashTable *samplers;       /* For each StepArg that is one. */
    DeviceBuffer *buffers;
    bool inherited; /* The buffers are an earlier job's, with its inputs in them. */
    bool launched;
    int queue_count;
    cl_command_queue queues[MAX_QUEUES];
    cl_event *events; /* For each step, while its phase runs. */
    Feeders *feeders; /* NULL where one thread submits. */
} Execution;

/* Takes the job, and builds its kernels. */
Execution *execution_new(Session *session, Job *job, GError **error);
void execution_free(Execution *execution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Execution, execution_free)

/* The most work-items in a group of a step's kernel, and the local memory that it declares. */
bool execution_limits(const Execution *execution, int step, size_t *work_group,
                      cl_ulong *local_memory, GError **error);

/* Releases the rest, so that a fault in doing so is this job's and not its heir's. */
void execution_keep_only_buffers(Execution *execution);
/* Takes the buffers of a job that has the same ones. */
void execution_inherit(Execution *execution, Execution *earlier);
/* Creates queues and, unless they are inherited, buffers, with the inputs from the mailbox. */
bool execution_load(Execution *execution, uint8_t *mailbox, GError **error);

/* Uploads the other buffers from the mailbox, runs every phase, and brings them back to it. */
bool execution_check(Execution *execution, bool with_inputs, double *upload_ns, double *download_ns,
                     GError **error);

/* Only brings them back. `download_ns` may be NULL. */
bool execution_read(Execution *execution, bool with_inputs, double *download_ns, GError **error);

/* Only runs every phase. */
bool execution_launch(Execution *execution, GError **error);

/* Appends each timed launch's time (double) by both clocks. */
bool execution_time(Execution *execution, const Block *block, GArray *host_ns, GArray *device_ns,
                    GError **error);
