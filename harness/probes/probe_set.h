/* What the probes of the language and the runtime share. A probe is a row of a table and a part of
 * a case; a set is a table whose rows share a kernel file; a family is a workload made of sets.
 * docs/probes/runtime.md shows how to add a probe. */
#pragma once

#include "workloads/workload.h"

/* The words of the shared input, and the work-items that answer in a plain probe. Every word is a
 * normal float, and every pair a normal double, so no driver may alter one in passing. */
enum { PROBE_ITEMS = 512, PROBE_BYTES = PROBE_ITEMS * 4 };

typedef struct Probe Probe;

/* One work-item of a plain probe. */
typedef struct {
    const Probe *probe;
    const uint32_t *in;
    uint32_t id;
    uint32_t x; /* in[id] */
} ProbeItem;

typedef enum {
    PASS_NOTHING,
    PASS_VALUE,          /* `size` bytes of the input, from probe_value_offset(). */
    PASS_NULL,           /* A null buffer. */
    PASS_INPUT,          /* The input buffer again. */
    PASS_CONSTANT,       /* The same, in constant memory. */
    PASS_OUTPUT,         /* The output buffer again. */
    PASS_LOCAL,          /* `size` bytes of local memory. */
    PASS_LOCAL_PER_ITEM, /* `size` bytes of it for each work-item of a group. */
    PASS_SCRATCH,        /* A buffer with `size` bytes for each work-item of the launch. */
} PassKind;

typedef struct {
    PassKind kind;
    size_t size;
} ProbeArg;

enum { MAX_PROBE_ARGS = 12 };

/* One probe being added to a job. */
typedef struct {
    Job *job;
    const Probe *probe;
    int expectation;
    const WorkGroup *group;
    Blob *input;
} ProbeRun;

/* For probes that are not plain. */
typedef struct {
    Expectation *(*expect)(const Probe *probe, const uint32_t *in, FloatRules rules);
    void (*add_steps)(const ProbeRun *run);
    char *(*lacks)(const Probe *probe, const Device *device); /* Optional. */
} ProbeKind;

/* No string is owned. */
struct Probe {
    const char *name;
    const char *rule; /* The default is the set's. */
    /* Words that a device must offer: an OpenCL version such as "1.2", a language version such as
     * "CL3.0", an extension, an OpenCL C feature, "images", "long" or "out-of-order". */
    const char *needs;

    const char *kernel; /* The default is the name, with underscores for hyphens. */
    /* The section of the set's file that holds the kernel; the default is the kernel's name. A
     * section named here is a template, and sees that name as KERNEL. */
    const char *section;
    const char *macros; /* More for the template: "TYPE=int SPACE=local". */
    const char *option; /* A build option. */

    /* A plain probe is kernel(global uint *out, global const uint *in, args...), launched at the
     * swept size. It must leave answer() in each of the PROBE_ITEMS words of `out`. */
    uint32_t (*answer)(ProbeItem item);
    ProbeArg args[MAX_PROBE_ARGS];

    const ProbeKind *kind; /* NULL for a plain probe. */
    int n[6];              /* For `answer` or `kind` to interpret. */
};

typedef struct {
    const char *name;
    const char *rule;
    /* Under kernels/probes/, or NULL if no probe has a kernel. Each line "//// NAME" starts a
     * section. A job gets probe_set.cl, the text before the first section, and the sections of its
     * probes, so a kernel that does not build fails alone and reproducers stay short. */
    const char *file;
    const Probe *probes;          /* Optional; ends with a row of zeros. */
    void (*generate)(GArray *to); /* Optional: appends more Probes. */
} ProbeSet;

/* A formatted string that lasts as long as the program, for generated probes. */
const char *probe_text(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A name with underscores for its hyphens; lasts likewise. */
const char *probe_kernel_name(const char *name);

/* Whether a device offers one word of Probe.needs. */
bool probe_offered(const Device *device, const char *need);

/* The same scrambling as stir() in probe_set.cl, `times` over. */
uint32_t probe_stir(uint32_t x, uint32_t times);
/* The commonest answer: the item's word, stirred n[0] times. */
uint32_t answer_stirred(ProbeItem item);
/* Where in the input a plain probe's argument `index` is taken from, in bytes. */
size_t probe_value_offset(const Probe *probe, int index);

/* Adds a buffer that holds the shared input. */
int probe_input(const ProbeRun *run);
/* Adds a buffer that holds all of the probe's expectation. */
int probe_output(const ProbeRun *run, size_t size);
/* Launches the probe's kernel over PROBE_ITEMS work-items at the swept size. */
Step *probe_launch(const ProbeRun *run, int queue);
/* Appends local memory for each work-item of a group, whichever size the driver chooses. */
void probe_arg_local(Step *step, size_t bytes_per_item);
/* The two halves of a plain probe, for kinds that differ in only one. */
Expectation *probe_expect_answers(const Probe *probe, const uint32_t *in, FloatRules rules);
Step *probe_launch_plain(const ProbeRun *run);

/* The rest is for PROBE_FAMILY. `sets` ends with a row of zeros. */

/* A case has one of the two. */
typedef struct {
    char *set;
    char *host; /* A probe in the worker's table, harness/worker/host_probes.c. */
} ProbeParams;

extern const Field probe_params[];
extern const Variant probe_variants[];

bool probe_outline(const ProbeSet *sets, const ProbeParams *params, Outline *outline,
                   GError **error);
char *probe_lacks(const ProbeSet *sets, const ProbeParams *params, int part, const Device *device);
void *probe_prepare(const ProbeSet *sets, const ProbeParams *params, const Inputs *inputs);
void probe_free_state(void *state);
void probe_expect(void *pointer, FloatRules rules, GPtrArray *expectations);
bool probe_make_job(void *pointer, const JobRequest *request, Job *job, GError **error);

/* Defines the workload FAMILY_probes, whose cases each name one of `sets`, or a host probe. */
#define PROBE_FAMILY(family, description, sets) \
    static bool family##_outline(const void *params, Outline *outline, GError **error) \
    { \
        return probe_outline(sets, params, outline, error); \
    } \
    static char *family##_lacks(const void *params, int part, const Device *device) \
    { \
        return probe_lacks(sets, params, part, device); \
    } \
    static void *family##_prepare(const void *params, const Inputs *inputs, \
                                  G_GNUC_UNUSED GError **error) \
    { \
        return probe_prepare(sets, params, inputs); \
    } \
    const Workload family##_probes = { \
        .name = #family, \
        .summary = (description), \
        .unit = "probes", \
        .variants = probe_variants, \
        .params = probe_params, \
        .params_size = sizeof(ProbeParams), \
        .untimed = true, \
        .outline = family##_outline, \
        .lacks = family##_lacks, \
        .prepare = family##_prepare, \
        .free_state = probe_free_state, \
        .expect = probe_expect, \
        .make_job = probe_make_job, \
    }
