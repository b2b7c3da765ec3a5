/* Dividing an output between queues. Several queues may not modify one buffer at once, so each
 * gets an aligned sub-buffer of its own, with padding between that must stay untouched. */
#pragma once

#include "job/job.h"

typedef struct {
    const char *name;
    int expectation;    /* The output holds all of it. */
    size_t units;       /* What is dealt out: rows, layers, blocks. */
    size_t unit_bytes;  /* The size of one. */
    size_t total_bytes; /* Only if the last unit is short. */
    Blob *contents;     /* What the whole output starts with, or NULL for poison. */
    /* `contents` starts with this many bytes of input, which precede the output in its buffer. */
    size_t lead_bytes;
} SharedOutput;

typedef struct {
    size_t first; /* Units [first, first + count) ... */
    size_t count;
    int buffer; /* ... start at byte 0 of this buffer, or after the lead if it holds that. */
} Share;

/* Share i is for queue i. There are fewer shares than queues only if there are fewer units. */
typedef struct {
    int count;
    int lead; /* The buffer that starts with the lead, if there is one: a lone share's own. */
    Share share[MAX_QUEUES];
} Shares;

/* Adds the buffers and their checks. Outputs with equally many units are divided alike. */
Shares job_add_shared_output(Job *job, SharedOutput output, int queues);
