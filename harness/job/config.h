/* A configuration: one point of a sweep, the same work done one way. */
#pragma once

#include "base/error.h"
#include "job/device.h"

enum { MAX_QUEUES = 50 };

typedef struct {
    int dimensions; /* 0 leaves the size to the driver. */
    size_t size[3]; /* The first `dimensions` are set. */
    bool at_limit;  /* The kernel's own limit, which the runner fills in once it is built. */
} WorkGroup;

typedef enum {
    SUBMISSION_SINGLE,  /* One host thread feeds every queue. */
    SUBMISSION_THREADS, /* A thread for each queue, with its own kernel objects. */
    SUBMISSION_LOCKED,  /* The same, with one lock around the driver's calls. */
} Submission;

typedef enum {
    MEMORY_COPY,     /* Explicit reads and writes. */
    MEMORY_HOST_PTR, /* CL_MEM_USE_HOST_PTR, reached by mapping. */
    MEMORY_MAPPED,   /* CL_MEM_ALLOC_HOST_PTR, reached by mapping. */
} MemoryMode;

extern const char *const submission_names[];
extern const char *const memory_mode_names[];

/* A workload heeds the first three members; the core applies the rest to every job. */
typedef struct {
    const char *variant; /* Interned, as is build_options. */
    WorkGroup work_group;
    int queues;
    Submission submission;
    MemoryMode memory;
    const char *build_options; /* "" for none. */
} Config;

/* Reads "auto", "max", "64", "16x16" or "4x4x4". Errors start with `where`. */
bool work_group_parse(const char *text, WorkGroup *group, const char *where, GError **error);
char *work_group_name(const WorkGroup *group);
/* The work-items in a group; 0 for the driver's choice. */
size_t work_group_items(const WorkGroup *group);

/* "tuned/wg=64/q=1", followed by each further axis that is not at its default. */
char *config_name(const Config *config);
bool config_is_variant(const Config *config, const char *variant);
/* Whether the build options release the compiler from the specification's usual accuracy. */
bool config_lifts_accuracy(const Config *config, const Device *device);
