#include "suite/selection.h"

#include <fnmatch.h>
#include <string.h>

void selection_clear(Selection *selection)
{
    g_clear_pointer(&selection->only, g_strfreev);
    sweep_clear(&selection->sweep);
}

bool selection_glob_matches(const char *glob, const char *workload, const char *case_name)
{
    g_autofree char *name = g_strjoin("/", workload, case_name, NULL);
    return strcmp(glob, name) == 0 || fnmatch(glob, strchr(glob, '/') ? name : workload, 0) == 0;
}

bool selection_includes(const Selection *selection, const char *workload, const char *case_name)
{
    for (char **glob = selection->only; glob && *glob; glob++)
        if (selection_glob_matches(*glob, workload, case_name))
            return true;
    return !selection->only;
}

static void keep_common(char **values, char **others)
{
    char **kept = values;
    for (; *values; values++) {
        if (g_strv_contains((const char *const *)others, *values))
            *kept++ = *values;
        else
            g_free(*values);
    }
    *kept = NULL;
}

void selection_amend(const Selection *selection, const Workload *workload, Sweep *sweep)
{
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        char **values = selection->sweep.values[axis];
        /* A probe uses the queues that its rule is about. */
        if (!values || (axis == AXIS_QUEUES && (workload->untimed || workload->one_queue)))
            continue;
        if (axis == AXIS_VARIANTS && sweep->values[axis]) {
            keep_common(sweep->values[axis], values);
        } else {
            g_strfreev(sweep->values[axis]);
            sweep->values[axis] = g_strdupv(values);
        }
    }
}
