/* A workload turns a case into an expectation, and a case and a configuration into a job. It makes
 * no OpenCL call, and does no timing, sweeping or printing. Families of conformance probes are
 * workloads too. The core never calls two hooks of one case at once, but may for different cases.
 */
#pragma once

#include "inputs/image.h"
#include "inputs/mesh.h"
#include "job/expectation.h"
#include "job/shares.h"
#include "reference/float_rules.h"

typedef struct {
    const char *name;
    WorkGroup own_group; /* If it has dimensions, it stands in for the driver's choice ... */
    bool only_own_group; /* ... or for every size. */
    bool laid_out;       /* Needs the lay_out hook to have run. */
    int dimensions; /* Of its swept launch. A shape with more is flattened: 16x16 becomes 256. */
} Variant;

/* What a case offers, known before any input is made. */
typedef struct {
    const char *unit; /* What Job.work counts. Starts as the workload's. Not owned. */
    GArray *variants; /* Variant. Starts as the workload's. */
    /* Owned strings; starts empty. A case with parts has a result for each, named by the part in
     * place of the case, yet runs many in one job to save builds. When such a job fails as a whole,
     * the core splits it until the guilty part is alone. Names are unique within a workload. */
    GPtrArray *parts;
    int revision;         /* Starts as the workload's. */
    uint64_t params_hash; /* Set by read_params: of the parameters and the files that they name. */
    bool needs_reference; /* Its right answer comes from a device, by expect_like. */
} Outline;

/* Shared by all the cases of a run, which it outlives. */
typedef struct {
    uint64_t seed;
    const Mesh *mesh;                   /* The user's, to replace the generated one, or NULL. */
    const Image *image;                 /* Likewise. */
    const char *mesh_path, *image_path; /* Where they came from, for messages. */
} Inputs;

/* The job to make. */
typedef struct {
    const Config *config;
    const int *parts; /* In a case with parts, which ones: indices into Outline.parts. */
    int part_count;
} JobRequest;

typedef struct {
    const char *name;
    const char *summary;
    const char *unit;
    const Variant *variants; /* Ends with a row of zeros. */
    const Field *params;     /* A case's parameters, read into a struct of params_size. */
    size_t params_size;
    int revision; /* Raised when a release changes its speed, so old reports are not ranked with
                     new. */
    bool takes_mesh;
    bool takes_image;
    bool untimed;   /* Only judged, in every suite. */
    bool one_queue; /* Its work cannot be divided. */
    bool may_hang;  /* By its own fault, so hangs in a row do not show that the device is lost. */

    /* In place of `params` and `outline`, where no table will do. `object` may be NULL, relative
     * paths start from `directory`, and errors start with `where`. */
    void *(*read_params)(const cJSON *object, const char *directory, Outline *outline,
                         const char *where, GError **error);
    void (*free_params)(void *params);

    /* Optional, and quick: checks parameters against each other, and amends the outline. */
    bool (*outline)(const void *params, Outline *outline, GError **error);
    /* Optional: why a device cannot run a part (0 in a case without parts), or NULL if it can. */
    char *(*lacks)(const void *params, int part, const Device *device);

    /* Makes the case's input, and returns the state that the other hooks get. `params` and `inputs`
     * outlive the state. Fails with ERROR_INPUT if the user's file does not suit. */
    void *(*prepare)(const void *params, const Inputs *inputs, GError **error);
    void (*free_state)(void *state);

    /* Optional: computes the plain answer on the CPU, once, before `expect`, which may use it. Its
     * time is what speed-ups are measured against, so it should not include error bounds. */
    void (*reference)(void *state);
    /* Appends the case's Expectations, which hold for every configuration. */
    void (*expect)(void *state, FloatRules rules, GPtrArray *expectations);
    /* Optional: appends Expectations that agree with a device's outputs, which hold the bytes of
     * each. Without outputs, those that only a device could decide allow anything. */
    void (*expect_like)(const void *params, const GPtrArray *outputs, GPtrArray *expectations);

    /* Optional: rearranges fixed data, such as a table, for CPU devices or for the others. Called
     * at most once for each, and its time is reported apart. */
    void (*lay_out)(void *state, bool for_cpu);
    /* Fills an empty job for job->device. Called for every round, so it should be quick. For the
     * size "max" it is called first with the driver's choice, to learn the kernel's limit. Fails
     * with ERROR_UNSUPPORTED to skip; the core checks memory and work-group limits itself. */
    bool (*make_job)(void *state, const JobRequest *request, Job *job, GError **error);

    /* Optional: a picture of an output that has the form of expectation 0, and may hold anything.
     */
    Picture *(*draw)(const void *state, const void *output);
} Workload;
