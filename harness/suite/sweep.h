/* Sweeps: lists of values for the axes of a configuration, and their cross product. */
#pragma once

#include "workloads/workload.h"

enum { MAX_CONFIGURATIONS = 10000 }; /* In one suite. */

typedef enum {
    AXIS_VARIANTS,
    AXIS_WORK_GROUPS,
    AXIS_QUEUES,
    AXIS_SUBMISSIONS,
    AXIS_MEMORY,
    AXIS_BUILD_OPTIONS,
    AXIS_COUNT,
} AxisId;

typedef struct {
    const char *key;    /* In a suite file. */
    const char *option; /* On the command line, without its dashes. */
    const char *example;
    const char *help;
    bool (*parse)(const char *text, Config *config, const char *where, GError **error);
} Axis;

extern const Axis axes[AXIS_COUNT];

/* Each axis's values as text; NULL for its default, which for variants is all of them. */
typedef struct {
    char **values[AXIS_COUNT];
} Sweep;

void sweep_clear(Sweep *sweep);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sweep, sweep_clear)

/* Reads and checks an array of values, or a single one. Errors start with `where`. */
bool sweep_read_axis(Sweep *sweep, AxisId axis, const cJSON *values, const char *where,
                     GError **error);
bool sweep_read(Sweep *sweep, const cJSON *object, const char *where, GError **error);

/* Appends to `configs` each Config of the cross product whose name is not yet in the set `seen`.
 * Variants that the case lacks are left out. Fails at once if there are too many. */
bool sweep_expand(const Sweep *sweep, const GArray *variants, GHashTable *seen, GArray *configs,
                  const char *where, GError **error);

/* NULL if there is none. */
const Variant *variant_find(const GArray *variants, const char *name);
