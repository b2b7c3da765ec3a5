/* Atomic functions: each one's values, and that none loses an update under contention. */
#include "probes/probe_set.h"

typedef enum { ADD, SUB, INC, DEC, XCHG, CMPXCHG, LEAST, MOST, AND, OR, XOR, OPERATIONS } Operation;

static const char *const operation_names[] = {"add", "sub", "inc", "dec", "xchg", "cmpxchg",
                                              "min", "max", "and", "or",  "xor"};

/* The cells that work-items contend for, as in atomics.cl, and the operations that each item does.
 * A CPU device's threads meet only in global memory, and only if the launch lasts a while. */
enum { CELLS = 16, LOCAL_ROUNDS = 4, GLOBAL_ROUNDS = 64 };

/* What a probe's n[] holds. */
enum { OPERATION, TYPE, IS_LOCAL };

static bool is_signed(ElementType type)
{
    return type == ELEMENT_I32 || type == ELEMENT_I64;
}

/* Of either sign, and small enough that no sum of two overflows. */
static int64_t sample(ElementType type, const uint32_t *in, size_t index)
{
    int32_t high = (int32_t)probe_stir(in[index / 2], 1 + index % 2) / 4;
    return element_size(type) == sizeof(int64_t) ? high * 0x100000000 + in[index / 2] : high;
}

static int64_t apply(Operation operation, ElementType type, int64_t old, int64_t operand,
                     bool guessed)
{
    bool less = is_signed(type) ? old < operand : (uint64_t)old < (uint64_t)operand;
    const int64_t results[OPERATIONS] = {
        [ADD] = old + operand,
        [SUB] = old - operand,
        [INC] = old + 1,
        [DEC] = old - 1,
        [XCHG] = operand,
        [CMPXCHG] = guessed ? operand : old,
        [LEAST] = less ? old : operand,
        [MOST] = less ? operand : old,
        [AND] = old & operand,
        [OR] = old | operand,
        [XOR] = old ^ operand,
    };
    return results[operation];
}

static char *describe_value(G_GNUC_UNUSED const Expectation *expectation, size_t element)
{
    return g_strdup(element % 2 ? "the value stored" : "the value returned");
}

static Expectation *expect_values(const Probe *probe, const uint32_t *in,
                                  G_GNUC_UNUSED FloatRules rules)
{
    ElementType type = probe->n[TYPE];
    Expectation *expectation = expectation_new("out", EXPECT_EXACT, type, 2 * (size_t)PROBE_ITEMS);
    for (size_t id = 0; id < PROBE_ITEMS; id++) {
        int64_t old = sample(type, in, 2 * id);
        element_set(type, expectation->low, 2 * id, old);
        element_set(
            type, expectation->low, 2 * id + 1,
            apply(probe->n[OPERATION], type, old, sample(type, in, 2 * id + 1), id % 2 == 0));
    }
    expectation->describe = describe_value;
    return expectation;
}

/* Launches one of the template's kernels, with the arguments that they share. */
static Step *add_launch(const ProbeRun *run, const char *suffix, int out, int in)
{
    Step *step =
        job_add_launch(run->job, PHASE_WORK, 0, probe_text("%s_%s", run->probe->kernel, suffix));
    step_cover(step, run->group, PROBE_ITEMS, 0);
    step_arg_buffer(step, out);
    step_arg_buffer(step, in);
    step_arg_uint(step, (uint32_t)run->probe->n[OPERATION]);
    return step;
}

static void add_value_steps(const ProbeRun *run)
{
    ElementType type = run->probe->n[TYPE];
    size_t size = element_size(type);
    g_autoptr(Blob) samples = blob_new(2 * size * PROBE_ITEMS);
    for (size_t i = 0; i < 2 * (size_t)PROBE_ITEMS; i++)
        element_set(type, samples->data, i, sample(type, run->input->data, i));
    int out = probe_output(run, samples->size);
    Step *step = add_launch(run, "alone", out, job_add_input(run->job, "in", samples));
    if (run->probe->n[IS_LOCAL])
        probe_arg_local(step, size);
    else
        step_arg_buffer(
            step, job_add_buffer(run->job, "cells", BUFFER_SCRATCH, size * PROBE_ITEMS, NULL));
}

static char *describe_loss(G_GNUC_UNUSED const Expectation *expectation,
                           G_GNUC_UNUSED size_t element)
{
    return g_strdup("the changes that work-items saw, less the change in memory");
}

static Expectation *expect_no_loss(const Probe *probe, G_GNUC_UNUSED const uint32_t *in,
                                   G_GNUC_UNUSED FloatRules rules)
{
    Expectation *expectation = expectation_new("lost", EXPECT_EXACT, probe->n[TYPE], 1);
    expectation->describe = describe_loss;
    /* The specification's least scope for these functions is the work-group, but applications
     * rely on their being atomic across a launch. */
    expectation->policy = !probe->n[IS_LOCAL];
    return expectation;
}

static void add_contended_steps(const ProbeRun *run)
{
    const int *n = run->probe->n;
    size_t size = element_size(n[TYPE]);
    g_autoptr(Blob) first = blob_new(size * CELLS);
    for (size_t i = 0; i < CELLS; i++)
        element_set(n[TYPE], first->data, i, n[OPERATION] == AND ? -1 : 1 << 24);
    int before = job_add_input(run->job, "in", first);
    int after = before;
    int changes = job_add_buffer(run->job, "changes", BUFFER_SCRATCH, size * PROBE_ITEMS, NULL);
    Step *step = add_launch(run, "together", changes, before);
    step_arg_uint(step, n[IS_LOCAL] ? LOCAL_ROUNDS : GLOBAL_ROUNDS);
    if (n[IS_LOCAL]) {
        step_arg_local(step, first->size);
    } else {
        after = job_add_buffer(run->job, "cells", BUFFER_SCRATCH, first->size, first);
        step_arg_buffer(step, after);
    }

    Step *tally =
        job_add_launch(run->job, PHASE_WORK, 0, probe_text("%s_tally", run->probe->kernel));
    tally->dimensions = 1;
    tally->global[0] = tally->local[0] = 1;
    step_arg_buffer(tally, probe_output(run, size));
    step_arg_buffer(tally, changes);
    step_arg_buffer(tally, before);
    step_arg_buffer(tally, after);
}

static const ProbeKind values = {.expect = expect_values, .add_steps = add_value_steps};
static const ProbeKind contended = {.expect = expect_no_loss, .add_steps = add_contended_steps};

static void add_operations(GArray *probes, ElementType type, bool local)
{
    bool wide = element_size(type) == sizeof(int64_t);
    const char *prefix = wide ? "atom" : "atomic";
    const char *type_name = element_type_names[type];
    const char *space = local ? "local" : "global";
    for (Operation operation = 0; operation < OPERATIONS; operation++) {
        const char *name = operation_names[operation];
        const char *extension =
            operation < LEAST ? "cl_khr_int64_base_atomics" : "cl_khr_int64_extended_atomics";
        Probe probe = {
            .name = probe_text("%s-%s-%s", name, type_name, space),
            .rule = wide ? "OpenCL C, Legacy 64-Bit Atomic Extensions" : NULL,
            .needs = wide ? extension : NULL,
            .kernel = probe_text("atomics_%s_%s", type_name, space),
            .section = "operations",
            .macros = probe_text("TYPE=%s UNSIGNED=%s SPACE=%s IS_LOCAL=%d PREFIX=%s", type_name,
                                 wide ? "ulong" : "uint", space, local, prefix),
            .option = probe_text("-D WITH_%s", name),
            .kind = &values,
            .n = {operation, type, local},
        };
        g_array_append_val(probes, probe);
        probe.name = probe_text("%s-contended", probe.name);
        probe.kind = &contended;
        g_array_append_val(probes, probe);
    }
}

static void generate_operations(GArray *probes)
{
    for (int local = 0; local < 2; local++) {
        for (ElementType type = ELEMENT_U32; type <= ELEMENT_I64; type++)
            add_operations(probes, type, local);
    }
}

static uint32_t xchg_float(ProbeItem item)
{
    return item.x - item.in[0];
}

static uint32_t histogram(ProbeItem item)
{
    uint32_t bin = item.id % 8;
    uint32_t total = 0;
    for (uint32_t i = 0; i < 64; i++) {
        if (item.in[i] % 8 == bin)
            total += bin == 0 ? i : 1;
    }
    return total;
}

static const Probe rows[] = {
    {"xchg-float-local", .answer = xchg_float, .args = {{PASS_LOCAL_PER_ITEM, 4}}},
    {"histogram-local", .answer = histogram},
    {"xchg-float-global", .answer = xchg_float, .args = {{PASS_SCRATCH, 4}}},
    {"tickets-global", .answer = answer_stirred, .args = {{PASS_SCRATCH, 4}}},
    {0},
};

static const ProbeSet sets[] = {
    {"functions", "OpenCL C, OpenCL C 1.x Legacy Atomics", "atomics.cl", rows,
     .generate = generate_operations},
    {0},
};

PROBE_FAMILY(atomic, "global and local atomics, alone and under contention", sets);
