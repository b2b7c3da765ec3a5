/* The case of a user's kernel: what a suite says of it, with the files that it names read in.
 * docs/own-kernels.md describes the keys. */
#pragma once

#include "user/defines.h"
#include "user/launch.h"
#include "workloads/workload.h"

typedef struct {
    GString *source;
    Program *program;
    char *options;
    char **extensions;
    Scope scope;             /* The constants, and the defines that are not swept. */
    GPtrArray *combinations; /* Combination */
    GPtrArray *buffers;      /* UserBuffer */
    GPtrArray *launches;     /* UserLaunch */
    char *unit;
    double work, bytes, flops;
} KernelCase;

/* Checks every variant, so that no mistake waits for the middle of a run. */
KernelCase *kernel_case_read(const cJSON *object, const char *directory, Outline *outline,
                             const char *where, GError **error);
void kernel_case_free(KernelCase *kernel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KernelCase, kernel_case_free)

/* The UserBuffers that are outputs, in the order of their expectations. */
GPtrArray *kernel_case_outputs(const KernelCase *kernel);
