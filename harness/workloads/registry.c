#include "workloads/registry.h"

extern const Workload voxelize_workload __attribute__((weak));
extern const Workload stencil_workload __attribute__((weak));
extern const Workload tonemap_workload __attribute__((weak));
extern const Workload reframe_workload __attribute__((weak));
extern const Workload etc1s_workload __attribute__((weak));
extern const Workload raytrace_workload __attribute__((weak));
extern const Workload pathtrace_workload __attribute__((weak));
extern const Workload peak_workload __attribute__((weak));
extern const Workload kernel_workload __attribute__((weak));
extern const Workload math_probes __attribute__((weak));
extern const Workload integer_probes __attribute__((weak));
extern const Workload common_probes __attribute__((weak));
extern const Workload relational_probes __attribute__((weak));
extern const Workload geometric_probes __attribute__((weak));
extern const Workload convert_probes __attribute__((weak));
extern const Workload vector_probes __attribute__((weak));
extern const Workload control_probes __attribute__((weak));
extern const Workload workitem_probes __attribute__((weak));
extern const Workload atomic_probes __attribute__((weak));
extern const Workload argument_probes __attribute__((weak));
extern const Workload memory_probes __attribute__((weak));
extern const Workload image_probes __attribute__((weak));
extern const Workload queue_probes __attribute__((weak));
extern const Workload program_probes __attribute__((weak));

static const Workload *const workloads[] = {
    &voxelize_workload, &stencil_workload,  &tonemap_workload,   &reframe_workload,
    &etc1s_workload,    &raytrace_workload, &pathtrace_workload, &peak_workload,
    &kernel_workload,   &math_probes,       &integer_probes,     &common_probes,
    &relational_probes, &geometric_probes,  &convert_probes,     &vector_probes,
    &control_probes,    &workitem_probes,   &atomic_probes,      &argument_probes,
    &memory_probes,     &image_probes,      &queue_probes,       &program_probes,
};

const Workload *workload_find(const char *name, const char *where, GError **error)
{
    const Workload *found[G_N_ELEMENTS(workloads)];
    const char *names[G_N_ELEMENTS(workloads) + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(workloads); i++) {
        if (workloads[i]) {
            found[count] = workloads[i];
            names[count++] = workloads[i]->name;
        }
    }
    int index = choice_parse(name, names, where, error);
    return index < 0 ? NULL : found[index];
}
