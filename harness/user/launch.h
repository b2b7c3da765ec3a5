/* One launch in a kernel's case, as the suite gives it, and the step that it becomes. */
#pragma once

#include "user/arguments.h"

typedef struct {
    char *kernel;
    cJSON *args;
    cJSON *global;
    cJSON *offset;
    cJSON *local; /* If given, the launch's work-group size is never swept. */
    bool round_up;

    char *where;
    const Signature *signature; /* NULL where macros hide it. */
} UserLaunch;

extern const Field launch_fields[];

/* The program must outlive the launch. */
UserLaunch *user_launch_read(const cJSON *object, const Program *program, const char *where,
                             GError **error);
void user_launch_free(UserLaunch *launch);

/* Adds the launch to the job's timed work, in groups of the `swept` size unless it has its own.
 * Sets *needs_size if it is swept and its expressions use that size. */
bool user_launch_add(const UserLaunch *launch, Job *job, const GPtrArray *buffers, Scope *scope,
                     const WorkGroup *swept, bool *needs_size, GError **error);

/* Fails with ERROR_UNSUPPORTED unless the step's work-groups divide its global size. */
bool step_check_division(const Step *step, GError **error);
