/* Work-item functions. Their values depend on the work-group size, so each probe launches the same
 * few ranges whatever the configuration. */
#include "probes/probe_set.h"

typedef struct {
    int dimensions;
    /* Dimensions that are not in use hold what the functions must return for them. */
    size_t global[3], local[3];
    uint64_t offset[3];
} Range;

static const Range ranges[] = {
    {1, {5, 1, 1}, {1, 1, 1}, {0, 0, 0}},
    {2, {16, 6, 1}, {8, 3, 1}, {1000, 3, 0}},
    {3, {4, 9, 8}, {2, 3, 4}, {5, 6, 7}},
    /* Only for the probes of wide offsets. */
    {2, {8, 2, 1}, {4, 1, 1}, {0xfffffffc, 0x300000001, 0}},
};
enum { USUAL_RANGES = 3 };

typedef enum {
    GLOBAL_ID,
    GLOBAL_OFFSET,
    GLOBAL_SIZE,
    LOCAL_ID,
    LOCAL_SIZE,
    GROUP_ID,
    NUM_GROUPS,
    FUNCTIONS
} Function;

static const char *const function_names[] = {
    "get_global_id",  "get_global_offset", "get_global_size", "get_local_id",
    "get_local_size", "get_group_id",      "get_num_groups",
};

/* How the kernel comes by the dimension argument, or that it is beyond the third. */
typedef enum { LITERAL, LOOP, VARIABLE, BEYOND, FORMS } Form;

static const char *const form_names[] = {"literal", "loop", "variable", "beyond"};

/* The argument for each of a work-item's values, or a mark for get_work_dim(). */
enum { SLOTS = 4, WORK_DIM = 99 };
static const uint32_t arguments[FORMS][SLOTS] = {
    [LITERAL] = {0, 1, 2, WORK_DIM},
    [LOOP] = {0, 1, 2, WORK_DIM},
    [VARIABLE] = {2, 0, 1, 0},
    [BEYOND] = {3, 3, 4, 1000},
};

/* A probe's n[] holds its function, its form, and whether its offsets are wide. */
static const Range *first_range(const Probe *probe)
{
    return probe->n[2] ? ranges + USUAL_RANGES : ranges;
}

static const Range *end_of_ranges(const Probe *probe)
{
    return probe->n[2] ? ranges + G_N_ELEMENTS(ranges) : ranges + USUAL_RANGES;
}

static size_t range_values(const Range *range)
{
    return range->global[0] * range->global[1] * range->global[2] * SLOTS;
}

static uint64_t right_value(Function function, const Range *range, size_t item, uint32_t d)
{
    if (d == WORK_DIM)
        return (uint64_t)range->dimensions;
    if (d >= 3)
        return function == GLOBAL_SIZE || function == LOCAL_SIZE || function == NUM_GROUPS;
    for (uint32_t faster = 0; faster < d; faster++)
        item /= range->global[faster];
    size_t place = item % range->global[d];
    const uint64_t values[FUNCTIONS] = {
        [GLOBAL_ID] = range->offset[d] + place,
        [GLOBAL_OFFSET] = range->offset[d],
        [GLOBAL_SIZE] = range->global[d],
        [LOCAL_ID] = place % range->local[d],
        [LOCAL_SIZE] = range->local[d],
        [GROUP_ID] = place / range->local[d],
        [NUM_GROUPS] = range->global[d] / range->local[d],
    };
    return values[function];
}

static char *describe_call(const Expectation *expectation, size_t element)
{
    const Probe *probe = expectation->context;
    const Range *range = first_range(probe);
    for (; element >= range_values(range); range++)
        element -= range_values(range);
    uint32_t d = arguments[probe->n[1]][element % SLOTS];
    g_autofree char *call = d == WORK_DIM
                                ? g_strdup("get_work_dim()")
                                : g_strdup_printf("%s(%u)", function_names[probe->n[0]], d);
    return g_strdup_printf("%s in work-item %zu of a %d-D launch", call, element / SLOTS,
                           range->dimensions);
}

static Expectation *expect_values(const Probe *probe, G_GNUC_UNUSED const uint32_t *in,
                                  G_GNUC_UNUSED FloatRules rules)
{
    size_t count = 0;
    for (const Range *range = first_range(probe); range < end_of_ranges(probe); range++)
        count += range_values(range);
    Expectation *expectation = expectation_new("out", EXPECT_EXACT, ELEMENT_U64, count);
    uint64_t *value = expectation->low;
    for (const Range *range = first_range(probe); range < end_of_ranges(probe); range++) {
        for (size_t i = 0; i < range_values(range); i++)
            *value++ =
                right_value(probe->n[0], range, i / SLOTS, arguments[probe->n[1]][i % SLOTS]);
    }
    expectation->describe = describe_call;
    expectation->context = probe;
    return expectation;
}

static void add_launches(const ProbeRun *run)
{
    const Probe *probe = run->probe;
    g_autoptr(Blob) blob = blob_copy(arguments[probe->n[1]], sizeof arguments[0]);
    int dimensions = job_add_input(run->job, "dimensions", blob);
    size_t first = 0;
    for (const Range *range = first_range(probe); range < end_of_ranges(probe); range++) {
        size_t size = range_values(range) * sizeof(uint64_t);
        int out = job_add_buffer(run->job, "out", BUFFER_OUTPUT, size, NULL);
        job_add_check(run->job, (JobCheck){.buffer = out,
                                           .expectation = run->expectation,
                                           .first = first,
                                           .size = size});
        first += size;

        Step *step = job_add_launch(run->job, PHASE_WORK, 0, probe->kernel);
        step->dimensions = range->dimensions;
        uint32_t bounds[8] = {0};
        for (int d = 0; d < 3; d++) {
            bounds[d] = (uint32_t)range->global[d];
            bounds[4 + d] = (uint32_t)range->offset[d];
        }
        for (int d = 0; d < range->dimensions; d++) {
            step->global[d] = range->global[d];
            step->local[d] = range->local[d];
            step->offset[d] = range->offset[d];
        }
        step_arg_buffer(step, out);
        step_arg_value(step, bounds, sizeof bounds);
        step_arg_buffer(step, dimensions);
    }
}

static char *lacks_wide_offsets(const Probe *probe, const Device *device)
{
    bool wide = device->address_bits >= 64 && sizeof(size_t) >= 8;
    return probe->n[2] && !wide ? g_strdup("size_t has only 32 bits") : NULL;
}

static const ProbeKind fixed_ranges = {expect_values, add_launches, lacks_wide_offsets};

static void add_probe(GArray *probes, Function function, Form form, bool wide)
{
    Probe probe = {
        .name = probe_text("%s-%s", function_names[function], wide ? "wide" : form_names[form]),
        .kernel = probe_text("%s_%s", form_names[form], function_names[function]),
        .section = form_names[form],
        .macros = probe_text("FUNCTION=%s", function_names[function]),
        .kind = &fixed_ranges,
        .n = {function, form, wide},
    };
    g_array_append_val(probes, probe);
}

static void generate_functions(GArray *probes)
{
    for (Function function = 0; function < FUNCTIONS; function++) {
        for (Form form = 0; form < FORMS; form++)
            add_probe(probes, function, form, false);
    }
    add_probe(probes, GLOBAL_ID, LITERAL, true);
    add_probe(probes, GLOBAL_OFFSET, LITERAL, true);
}

/* More than 16 bits can count, which is all that some hardware has for a dimension. */
enum { MANY_GROUPS = 66000 };

static Expectation *expect_group_ids(G_GNUC_UNUSED const Probe *probe,
                                     G_GNUC_UNUSED const uint32_t *in,
                                     G_GNUC_UNUSED FloatRules rules)
{
    Expectation *expectation = expectation_new("out", EXPECT_EXACT, ELEMENT_U32, MANY_GROUPS);
    for (uint32_t id = 0; id < MANY_GROUPS; id++)
        ((uint32_t *)expectation->low)[id] = id;
    return expectation;
}

/* Groups of one work-item, all along dimension n[0]. */
static void add_long_launch(const ProbeRun *run)
{
    Step *step = job_add_launch(run->job, PHASE_WORK, 0, run->probe->kernel);
    step->dimensions = run->probe->n[0] + 1;
    for (int d = 0; d < step->dimensions; d++)
        step->global[d] = step->local[d] = 1;
    step->global[run->probe->n[0]] = MANY_GROUPS;
    step_arg_buffer(step, probe_output(run, MANY_GROUPS * sizeof(uint32_t)));
}

static const ProbeKind long_range = {.expect = expect_group_ids, .add_steps = add_long_launch};

static const Probe rows[] = {
    {"consistent-ids", .answer = answer_stirred},
    {"many-groups-x", .kernel = "many_groups", .kind = &long_range, .n = {0}},
    {"many-groups-y", .kernel = "many_groups", .kind = &long_range, .n = {1}},
    {"many-groups-z", .kernel = "many_groups", .kind = &long_range, .n = {2}},
    {0},
};

static const ProbeSet sets[] = {
    {"functions", "OpenCL C, Work-Item Functions", "workitem.cl", rows,
     .generate = generate_functions},
    {0},
};

PROBE_FAMILY(workitem, "work-item functions, with offsets and any dimension argument", sets);
