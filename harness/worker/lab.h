/* What a host probe works with. A probe is straight-line code: after the first call that fails,
 * the rest are skipped, and the lab releases whatever the probe made. */
#pragma once

#include "worker/session.h"

#define HOST_KERNELS "kernels/probes/host.cl"

/* The size of the usual buffer. */
enum { LAB_WORDS = 1024, LAB_BYTES = LAB_WORDS * 4 };

/* How long to wait for what must happen at once: more than any loaded machine could need. */
enum { LAB_PATIENCE_S = 10 };

typedef struct {
    Session *session;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; /* In order, and with profiling. */
    cl_int code;            /* For calls that return theirs through a pointer. */
    bool abandoned;         /* Set it to leave everything unreleased. */

    GError *error;   /* What stopped the probe. */
    GString *faults; /* Wrong answers, which do not stop it. */
    GArray *owned;
} Lab;

Lab lab_open(Session *session);
/* Fails with what went wrong, if anything did. Nothing is then released, since the driver may
 * still be using it. */
bool lab_close(Lab *lab, GError **error);

/* Makes an OpenCL call. True if it succeeded. */
#define CALL(lab, function, ...) \
    ((lab)->error ? false : cl_ok(function(__VA_ARGS__), #function, &(lab)->error))

/* Makes an object for the lab to release, by a call whose last argument is left out. */
#define CREATE(lab, function, ...) \
    ((lab)->error ? NULL \
                  : lab_own(lab, KIND_OF(function(__VA_ARGS__, NULL)), \
                            function(__VA_ARGS__, &(lab)->code), #function))

/* Enqueues a map, likewise. */
#define MAP(lab, function, ...) \
    ((lab)->error ? NULL : lab_own(lab, OWNED_NOT, function(__VA_ARGS__, &(lab)->code), #function))

/* Notes a fault unless a call returns the error `right`. */
#define REFUSES(lab, right, mistake, function, ...) \
    ((lab)->error ? (void)0 \
                  : lab_refused(lab, function(__VA_ARGS__), right, right, #function, mistake))

/* The same for a call that creates an object. */
#define REFUSES_TO_CREATE(lab, right, ...) REFUSES_TO_CREATE_OR(lab, right, right, __VA_ARGS__)

/* The same for a mistake that also meets the condition for the error `other`. */
#define REFUSES_TO_CREATE_OR(lab, right, other, mistake, function, ...) \
    ((lab)->error ? (void)0 \
                  : ((lab)->code = CL_SUCCESS, (void)function(__VA_ARGS__, &(lab)->code), \
                     lab_refused(lab, (lab)->code, right, other, #function, mistake)))

/* Reads `variable` with a clGet...Info call, given its arguments up to the query's name. */
#define QUERY(lab, variable, function, ...) \
    CALL(lab, function, __VA_ARGS__, sizeof(variable), &(variable), NULL)

/* Returns the object made last, which the probe will release itself. */
void *lab_disown(Lab *lab, void *object);

/* Notes a fault unless `holds`, or the probe has stopped. */
void lab_check(Lab *lab, bool holds, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Skips the probe unless `offered`. True if it goes on. */
bool lab_needs(Lab *lab, bool offered, const char *what);
/* Whether the device has this OpenCL version: 12 for 1.2. */
bool lab_has_version(const Lab *lab, int version);

/* Zeroed memory that lasts until the worker ends, because a driver may still use it after a probe
 * has failed, or after the buffer that it backs is released. */
void *lasting_memory(size_t size);
/* LAB_WORDS words of it, arbitrary, and different for each seed. */
uint32_t *lasting_words(uint64_t seed);
/* A buffer that starts as a copy of LAB_WORDS words. */
cl_mem lab_buffer(Lab *lab, uint32_t *words);
cl_command_queue lab_queue(Lab *lab, cl_command_queue_properties properties);
/* A place for an enqueue call to put its event. */
cl_event *lab_event(Lab *lab);
/* A kernel of HOST_KERNELS, with a buffer as its first argument. */
cl_kernel lab_kernel(Lab *lab, const char *name, cl_mem buffer);
/* The same from another embedded file. */
cl_kernel lab_kernel_from(Lab *lab, const char *path, const char *options, const char *name,
                          cl_mem buffer);

/* Enqueues so many work-items, each in a group of its own. */
cl_event lab_launch_items(Lab *lab, cl_command_queue queue, cl_kernel kernel, size_t items);
/* Enqueues a change to every word of a usual buffer, to follow `after` unless that is NULL, and
 * makes the same change to `model`. Such changes do not commute. */
cl_event lab_advance(Lab *lab, cl_command_queue queue, cl_mem buffer, uint32_t *model,
                     cl_event after);
/* The same, given a kernel that does what advance() in host.cl does. */
cl_event lab_launch_advance(Lab *lab, cl_command_queue queue, cl_kernel kernel, uint32_t *model,
                            cl_event after);
/* Flushes the event's queue, and waits for the event. */
bool lab_wait(Lab *lab, cl_command_queue queue, cl_event event);
cl_int lab_status(Lab *lab, cl_event event);
/* Waits for callbacks to raise a count to `target`. */
void lab_await(Lab *lab, const int *count, int target, const char *what);

void lab_compare(Lab *lab, const char *what, const void *got, const void *right, size_t size);
/* Reads a usual buffer through lab->queue, and compares. */
void lab_compare_buffer(Lab *lab, const char *what, cl_mem buffer, const void *right);

/* The rest is for the macros. */

typedef enum {
    OWNED_NOT,
    OWNED_EVENT_PLACE,
    OWNED_EVENT,
    OWNED_MEMORY,
    OWNED_SAMPLER,
    OWNED_KERNEL,
    OWNED_PROGRAM,
    OWNED_QUEUE,
    OWNED_CONTEXT,
} OwnedKind;

#define KIND_OF(object) \
    _Generic((object), cl_event \
             : OWNED_EVENT, cl_mem \
             : OWNED_MEMORY, cl_sampler \
             : OWNED_SAMPLER, cl_kernel \
             : OWNED_KERNEL, cl_program \
             : OWNED_PROGRAM, cl_command_queue \
             : OWNED_QUEUE, cl_context \
             : OWNED_CONTEXT)

/* Returns `object`, or NULL if lab->code says that `call` failed. */
void *lab_own(Lab *lab, OwnedKind kind, void *object, const char *call);
void lab_refused(Lab *lab, cl_int got, cl_int right, cl_int other, const char *call,
                 const char *mistake);
