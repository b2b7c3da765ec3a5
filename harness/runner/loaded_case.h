/* A case while it runs: its input, reference and expectations, each computed once and shared by all
 * devices and configurations. These functions may be called from several threads. */
#pragma once

#include "report/report.h"
#include "suite/case.h"

/* One for each combination of FloatRules. */
enum { RULE_SETS = 16 };

typedef struct {
    const SuiteCase *spec;
    const Inputs *inputs;
    char *fingerprint; /* Of its parameters and input. */

    GMutex lock; /* Guards the rest. */
    void *state; /* NULL until it is first needed. */
    bool has_reference;
    bool has_layout[2];
    double reference_ns;
    double layout_ns[2];
    GPtrArray *expectations[RULE_SETS];
} LoadedCase;

/* Does no work yet. The hashes identify the user's mesh and image, if there are any. */
LoadedCase *loaded_case_new(const SuiteCase *spec, const Inputs *inputs, uint64_t mesh_hash,
                            uint64_t image_hash);
void loaded_case_free(LoadedCase *loaded);
/* Frees the memory, to be filled again if it is needed again. */
void loaded_case_unload(LoadedCase *loaded);

/* Fails with ERROR_UNSUPPORTED if the device cannot run the job. */
Job *loaded_case_job(LoadedCase *loaded, const JobRequest *request, const Device *device,
                     GError **error);
/* Needs a job to have been made. The case keeps the array until it is unloaded. */
const GPtrArray *loaded_case_expectations(LoadedCase *loaded, const Device *device);

/* Sets a result's reference_ns and layout_ns. */
void loaded_case_times(LoadedCase *loaded, const Config *config, const Device *device,
                       Times *times);
/* Identifies the work of one of the case's jobs: its source, options and data. */
char *loaded_case_job_fingerprint(LoadedCase *loaded, const Job *job);
/* NULL if the workload draws none. */
Picture *loaded_case_draw(LoadedCase *loaded, const void *output);
