/* A job: one program, its buffers, and the steps to run on them, as plain data. Workloads make
 * jobs, the worker executes them, and the judge checks what comes back.
 *
 * A judged launch restores every output and scratch buffer to its first state, runs the set-up,
 * reset and work phases, and reads the buffers back. A timed launch runs reset, then work. */
#pragma once

#include "base/blob.h"
#include "job/config.h"
#include "job/device.h"

/* The bytes after each buffer that no kernel may touch. */
enum { GUARD_BYTES = 4096 };

typedef enum {
    BUFFER_INPUT,   /* Must come back unchanged. */
    BUFFER_OUTPUT,  /* Judged where a check covers it; unchanged elsewhere. */
    BUFFER_SCRATCH, /* May come back holding anything. */
} BufferRole;

typedef enum {
    STORAGE_BUFFER,
    STORAGE_SUB_BUFFER,
    STORAGE_IMAGE, /* 2-D, with its rows packed in `contents` and on read-back. No guard. */
    STORAGE_HOST,  /* The worker's own memory: one end of a copy step. */
} Storage;

typedef struct {
    uint32_t channel_order; /* CL_RGBA and so on. */
    uint32_t channel_type;  /* CL_FLOAT and so on. */
    size_t width, height;
    bool also_read; /* Kernels may read it, though it is an output. */
} ImageShape;

typedef struct {
    char *name; /* For messages: the kernel's name for the argument. */
    BufferRole role;
    Storage storage;
    size_t size;
    size_t guard;
    Blob *contents; /* What the buffer starts with. Any bytes beyond it start as poison. */
    bool repeats;   /* The contents repeat to the buffer's end instead. */
    int parent;     /* Sub-buffers only, as is origin. */
    size_t origin;
    ImageShape image;
} JobBuffer;

/* The role whose access from kernels an image needs: reading, writing, or both. */
static inline BufferRole image_access(const JobBuffer *buffer)
{
    return buffer->image.also_read ? BUFFER_SCRATCH : buffer->role;
}

typedef enum {
    PHASE_SETUP, /* Once before the timed launches. */
    PHASE_RESET, /* Untimed, before each launch: for work that changes its own input. */
    PHASE_WORK,  /* Timed: everything that must be repeated for new input. */
} Phase;

typedef enum { STEP_LAUNCH, STEP_FILL, STEP_COPY } StepKind;

typedef enum { ARG_BUFFER, ARG_VALUE, ARG_LOCAL, ARG_SAMPLER } ArgKind;

typedef struct {
    uint32_t normalized; /* A boolean. */
    uint32_t addressing; /* CL_ADDRESS_CLAMP and so on. */
    uint32_t filter;     /* CL_FILTER_NEAREST or CL_FILTER_LINEAR. */
} SamplerMode;

/* Where a kernel takes a buffer. */
typedef enum { SPACE_GLOBAL, SPACE_CONSTANT, SPACE_UNKNOWN } AddressSpace;

typedef struct {
    ArgKind kind;
    int buffer;
    AddressSpace space;
    size_t size;
    void *value; /* `size` bytes for a value; a SamplerMode for a sampler. */
} StepArg;

/* Steps on one queue run in order. A phase ends before the next begins. */
typedef struct {
    StepKind kind;
    Phase phase;
    int queue;
    int index;     /* In the job. */
    GArray *after; /* int: earlier steps of the same phase, on other queues, to wait for. */

    /* Launch. */
    char *kernel;
    GArray *args; /* StepArg */
    int dimensions;
    size_t offset[3];
    size_t global[3];
    size_t local[3]; /* All zero for the driver's choice. */
    bool swept;      /* Its work-group size is the configuration's, so it counts towards "max". */

    /* Fill and copy. A copy to or from host storage is a read or a write. */
    int target;
    size_t target_offset;
    int source;
    size_t source_offset;
    size_t size;
    GBytes *pattern;
    bool blocking; /* The call for a read or a write returns only when that is done. */
} Step;

/* Says that `size` bytes at `offset` of a buffer hold an expectation's bytes from `first` on. */
typedef struct {
    int buffer;
    size_t offset;
    int expectation; /* An index into the case's expectations. */
    size_t first;
    size_t size;
} JobCheck;

typedef struct {
    const Device *device; /* What it is made for. NULL in the worker. */
    GString *source;
    GString *options;
    GPtrArray *buffers; /* JobBuffer */
    GPtrArray *steps;   /* Step */
    GArray *checks;     /* JobCheck. Never sent to the worker. */
    Submission submission;
    MemoryMode memory;
    bool out_of_order;  /* The queues are out-of-order ones, so only `after` orders steps. */
    bool times_waiting; /* The device times the work from its enqueueing to its start. */
    bool first_in_turn; /* In the first launch, each step ends before the next is enqueued. */
    char *host_probe;   /* If set, the job is this function of the worker and nothing else. */

    /* One pass of the work phase. */
    double work;  /* In the case's unit: pixels, triangles. */
    double bytes; /* The least memory traffic that does it, or 0. */
    double flops; /* The least float arithmetic that does it, or 0. */
} Job;

Job *job_new(const Device *device);
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

/* Appends kernels/`name` to the source. Each distinct source and options costs a build, about a
 * second on some drivers, so pass as arguments what need not be fixed at compile time. */
void job_add_source(Job *job, const char *name);
/* Appends a build option: job_add_option(job, "-DLENGTH=%d", length). */
void job_add_option(Job *job, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* These return the new buffer's index, and take their own reference to `contents`, which may be
 * NULL except for an input. */
int job_add_buffer(Job *job, const char *name, BufferRole role, size_t size, Blob *contents);
int job_add_input(Job *job, const char *name, Blob *contents);
/* An output that holds all of an expectation. */
int job_add_output(Job *job, const char *name, size_t size, int expectation);
/* `origin` must be a multiple of job_alignment(). */
int job_add_sub_buffer(Job *job, int parent, size_t origin, size_t size, Blob *contents);
int job_add_image(Job *job, const char *name, BufferRole role, ImageShape shape, size_t pixel_bytes,
                  Blob *contents);
int job_add_host_memory(Job *job, const char *name, BufferRole role, size_t size, Blob *contents);
JobBuffer *job_buffer(const Job *job, int index);
/* Shortens the guard of each buffer that may go in constant memory, if it would not fit. */
void job_trim_constant_guards(Job *job);
/* Of a sub-buffer's origin, in bytes. */
size_t job_alignment(const Job *job);

/* Together, a job's checks must cover each of its expectations whole. */
void job_add_check(Job *job, JobCheck check);

/* The job owns the steps that these return. */
Step *job_add_launch(Job *job, Phase phase, int queue, const char *kernel);
/* Fills a whole buffer, which needs OpenCL 1.2. Change the step's range for a part. The target may
 * also be a whole image. */
Step *job_add_fill(Job *job, Phase phase, int queue, int target, const void *pattern,
                   size_t pattern_size);
/* Copies a whole buffer. Change the step's range for a part. */
Step *job_add_copy(Job *job, Phase phase, int queue, int source, int target);
Step *job_step(const Job *job, int index);
int job_queue_count(const Job *job);
int job_phase_steps(const Job *job, Phase phase);

/* Sizes a launch to cover `width` by `height` work-items (height 0 for one dimension) in groups of
 * the swept size. The global size is rounded up, so the kernel must check its bounds. */
void step_cover(Step *step, const WorkGroup *group, size_t width, size_t height);
void step_wait_for(Step *step, const Step *earlier);

/* Each appends the next kernel argument. */
void step_arg_buffer(Step *step, int buffer);
void step_arg_constant(Step *step, int buffer); /* For a __constant pointer. */
void step_arg_value(Step *step, const void *value, size_t size);
void step_arg_uint(Step *step, uint32_t value);
void step_arg_float(Step *step, float value);
void step_arg_local(Step *step, size_t size);
void step_arg_sampler(Step *step, SamplerMode mode);

static inline size_t divide_up(size_t value, size_t divisor)
{
    return (value + divisor - 1) / divisor;
}

static inline size_t round_up(size_t value, size_t multiple)
{
    return divide_up(value, multiple) * multiple;
}
