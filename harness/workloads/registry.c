#include "workloads/registry.h"

extern const Workload voxelize_workload;
extern const Workload stencil_workload;
extern const Workload tonemap_workload;
extern const Workload reframe_workload;
extern const Workload etc1s_workload;
extern const Workload raytrace_workload;
extern const Workload pathtrace_workload;
extern const Workload peak_workload;
extern const Workload kernel_workload;
extern const Workload math_probes;
extern const Workload integer_probes;
extern const Workload common_probes;
extern const Workload relational_probes;
extern const Workload geometric_probes;
extern const Workload convert_probes;
extern const Workload vector_probes;
extern const Workload control_probes;
extern const Workload workitem_probes;
extern const Workload atomic_probes;
extern const Workload argument_probes;
extern const Workload memory_probes;
extern const Workload image_probes;
extern const Workload queue_probes;
extern const Workload program_probes;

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
    const char *names[G_N_ELEMENTS(workloads) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(workloads); i++)
        names[i] = workloads[i]->name;
    int index = choice_parse(name, names, where, error);
    return index < 0 ? NULL : workloads[index];
}
