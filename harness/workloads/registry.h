/* Every workload and family of probes. */
#pragma once

#include "workloads/workload.h"

/* NULL, with an error that starts with `where` and suggests a name, if there is none. */
const Workload *workload_find(const char *name, const char *where, GError **error);
