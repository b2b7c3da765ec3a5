/* Programs: build options, and what a device advertises under each version of the language. */
#include "probes/probe_set.h"

#define SAME_WORD .answer = answer_stirred

/* n[1] is the version: 12 for OpenCL C 1.2. */
static uint32_t language_version(ProbeItem item)
{
    return (uint32_t)item.probe->n[1] * 10;
}

static const char preprocessor_rule[] = "OpenCL API, Preprocessor Options";

static const Probe options[] = {
    {"default-version", "OpenCL API, Options Controlling the OpenCL C Version", "CL1.2",
     .answer = language_version, .n = {0, 12}},
    {"define", preprocessor_rule, .option = "-D PROBE_BARE", SAME_WORD},
    {"define-value", preprocessor_rule, .option = "-D PROBE_SUM=(3+4) -D PROBE_TYPE=ushort",
     SAME_WORD},
    {"single-precision-constant", .option = "-cl-single-precision-constant", SAME_WORD},
    {"fast-relaxed-math", .option = "-cl-fast-relaxed-math", SAME_WORD},
    {"denorms-are-zero", .kernel = "exact_floats", .option = "-cl-denorms-are-zero", SAME_WORD},
    {"mad-enable", .kernel = "exact_floats", .option = "-cl-mad-enable", SAME_WORD},
    {"no-signed-zeros", .kernel = "exact_floats", .option = "-cl-no-signed-zeros", SAME_WORD},
    {"finite-math-only", .kernel = "exact_floats", .option = "-cl-finite-math-only", SAME_WORD},
    {"unsafe-math-optimizations", .kernel = "exact_floats",
     .option = "-cl-unsafe-math-optimizations", SAME_WORD},
    {"no-warnings", .kernel = "exact_floats", .option = "-w", SAME_WORD},
    {"opt-disable", .option = "-cl-opt-disable", .answer = answer_stirred, .n = {2},
     .args = {{PASS_LOCAL_PER_ITEM, 4}}},
    {0},
};

/* Macros that must be defined if and only if the device advertises the name. */
static const char *const extension_macros[] = {
    "cl_khr_byte_addressable_store",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
    "cl_khr_3d_image_writes",
    "cl_khr_fp16",
    "cl_khr_fp64",
    NULL,
};
static const char *const feature_macros[] = {
    "__opencl_c_3d_image_writes",
    "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_device_enqueue",
    "__opencl_c_generic_address_space",
    "__opencl_c_fp64",
    "__opencl_c_images",
    "__opencl_c_int64",
    "__opencl_c_pipes",
    "__opencl_c_program_scope_global_variables",
    "__opencl_c_read_write_images",
    "__opencl_c_subgroups",
    "__opencl_c_work_group_collective_functions",
    NULL,
};

/* n[0] says whether the probe is of features. */
static const char *const *macros_of(const Probe *probe)
{
    return probe->n[0] ? feature_macros : extension_macros;
}

static char *describe_macro(const Expectation *expectation, size_t element)
{
    const char *const *names = macros_of(expectation->context);
    return g_strdup_printf("%s: 1 if only defined, -1 if only advertised",
                           element < g_strv_length((char **)names) ? names[element] : "no macro");
}

static Expectation *expect_agreement(const Probe *probe, G_GNUC_UNUSED const uint32_t *in,
                                     G_GNUC_UNUSED FloatRules rules)
{
    Expectation *expectation = expectation_new("out", EXPECT_EXACT, ELEMENT_I32, PROBE_ITEMS);
    expectation->describe = describe_macro;
    expectation->context = probe;
    return expectation;
}

static void add_macro_steps(const ProbeRun *run)
{
    const char *const *names = macros_of(run->probe);
    uint32_t advertised = 0;
    for (int i = 0; names[i]; i++)
        advertised |= (uint32_t)probe_offered(run->job->device, names[i]) << i;
    step_arg_uint(probe_launch_plain(run), advertised);
}

static const ProbeKind macro_list = {.expect = expect_agreement, .add_steps = add_macro_steps};

typedef struct {
    int since;           /* The first version of the language that has it. */
    const char *feature; /* What a device must advertise for it from OpenCL C 3.0 on. */
    Probe probe;
} Feature;

#define ATOMICS(order, scope) \
    .section = "atomics", .macros = "ORDER=memory_order_" #order " SCOPE=memory_scope_" #scope, \
    SAME_WORD, .args = {{PASS_SCRATCH, 4}}

static const char macro_rule[] = "OpenCL C, Preprocessor Directives and Macros";

static const Feature features[] = {
    {11, NULL, {"version", macro_rule, .answer = language_version}},
    {11, NULL, {"extension-macros", macro_rule, .section = "macros", .kind = &macro_list}},
    {30, NULL, {"feature-macros", .section = "macros", .kind = &macro_list, .n = {true}}},
    {11, NULL, {"long-integers", .needs = "long", SAME_WORD}},
    {11, NULL, {"fp64", .needs = "cl_khr_fp64", SAME_WORD}},
    {11, NULL, {"fp16", .needs = "cl_khr_fp16", SAME_WORD}},
    {11,
     NULL,
     {"int32-atomics",
      .needs = "cl_khr_global_int32_base_atomics cl_khr_local_int32_extended_atomics", SAME_WORD,
      .args = {{PASS_SCRATCH, 4}, {PASS_LOCAL_PER_ITEM, 4}}}},
    {11,
     NULL,
     {"int64-atomics", .needs = "cl_khr_int64_base_atomics", SAME_WORD,
      .args = {{PASS_SCRATCH, 8}}}},
    {11, NULL, {"images", .needs = "images", SAME_WORD}},
    {11, NULL, {"image-writes-3d", .needs = "images cl_khr_3d_image_writes", SAME_WORD}},
    {20, NULL, {"linear-ids", SAME_WORD}},
    {20, NULL, {"atomics-relaxed", ATOMICS(relaxed, work_group)}},
    {20, "__opencl_c_atomic_order_acq_rel", {"atomics-acq-rel", ATOMICS(acq_rel, work_group)}},
    {20, "__opencl_c_atomic_order_seq_cst", {"atomics-seq-cst", ATOMICS(seq_cst, work_group)}},
    {20, "__opencl_c_atomic_scope_device", {"atomics-device", ATOMICS(relaxed, device)}},
    {30,
     "__opencl_c_atomic_scope_all_devices",
     {"atomics-all-devices", ATOMICS(relaxed, all_devices)}},
    {20, "__opencl_c_read_write_images", {"read-write-images", .needs = "images", SAME_WORD}},
    {20, "__opencl_c_pipes", {"pipes", SAME_WORD}},
    {20, "__opencl_c_device_enqueue", {"device-enqueue", SAME_WORD}},
    {20,
     "__opencl_c_generic_address_space",
     {"generic-address-space", SAME_WORD, .args = {{PASS_LOCAL_PER_ITEM, 4}}}},
    {20, "__opencl_c_program_scope_global_variables", {"program-scope-variables", SAME_WORD}},
    {20, "__opencl_c_work_group_collective_functions", {"work-group-functions", SAME_WORD}},
    {30, "__opencl_c_subgroups", {"sub-groups", SAME_WORD}},
    {30, "__opencl_c_integer_dot_product_input_4x8bit_packed", {"integer-dot-product", SAME_WORD}},
};

static void add_features(GArray *probes, int version)
{
    const char *language = probe_text("CL%d.%d", version / 10, version % 10);
    for (const Feature *row = features; row < features + G_N_ELEMENTS(features); row++) {
        if (row->since > version)
            continue;
        Probe probe = row->probe;
        probe.kernel = probe_kernel_name(probe.name);
        probe.name = probe_text("%s-%s", language, probe.name);
        probe.needs = probe_text("%s %s %s", language, probe.needs ? probe.needs : "",
                                 version >= 30 && row->feature ? row->feature : "");
        probe.option = probe_text("-cl-std=%s", language);
        probe.n[1] = version;
        if (probe.kind == &macro_list) {
            g_autofree char *list = g_strjoinv("),IS_DEFINED(", (char **)macros_of(&probe));
            probe.macros = probe_text("LIST=IS_DEFINED(%s)", list);
        }
        g_array_append_val(probes, probe);
    }
}

#define LANGUAGE(version) \
    static void generate_##version(GArray *probes) \
    { \
        add_features(probes, version); \
    }

LANGUAGE(11)
LANGUAGE(12)
LANGUAGE(20)
LANGUAGE(30)
LANGUAGE(31)

static const char feature_rule[] = "OpenCL C, Optional functionality";

static const ProbeSet sets[] = {
    {"options", "OpenCL API, Compiler Options", "options.cl", .probes = options},
    {"CL1.1", feature_rule, "language.cl", .generate = generate_11},
    {"CL1.2", feature_rule, "language.cl", .generate = generate_12},
    {"CL2.0", feature_rule, "language.cl", .generate = generate_20},
    {"CL3.0", feature_rule, "language.cl", .generate = generate_30},
    {"CL3.1", feature_rule, "language.cl", .generate = generate_31},
    {0},
};

PROBE_FAMILY(program,
             "programs: build options, binaries, linking, and features by language version", sets);
