/* Plain probes, and the pieces of them that other kinds use. */
#include "probes/probe_set.h"

uint32_t probe_stir(uint32_t x, uint32_t times)
{
    for (uint32_t i = 0; i < times; i++)
        x = (x ^ (x >> 15)) * 2654435761U + 12345;
    return x;
}

uint32_t answer_stirred(ProbeItem item)
{
    return probe_stir(item.x, (uint32_t)item.probe->n[0]);
}

size_t probe_value_offset(const Probe *probe, int index)
{
    size_t offset = 0;
    for (int i = 0; i < index; i++)
        offset += round_up(probe->args[i].size, sizeof(uint64_t));
    return offset;
}

static char *describe_item(const Expectation *expectation, size_t element)
{
    const uint32_t *in = expectation->context;
    return g_strdup_printf("in[%zu] = %u", element, in[element]);
}

Expectation *probe_expect_answers(const Probe *probe, const uint32_t *in,
                                  G_GNUC_UNUSED FloatRules rules)
{
    Expectation *expectation = expectation_new("out", EXPECT_EXACT, ELEMENT_U32, PROBE_ITEMS);
    uint32_t *answers = expectation->low;
    for (uint32_t id = 0; id < PROBE_ITEMS; id++)
        answers[id] = probe->answer((ProbeItem){.probe = probe, .in = in, .id = id, .x = in[id]});
    expectation->describe = describe_item;
    expectation->context = in;
    return expectation;
}

/* Each probe has a copy of its own, so that a kernel that damages it fails alone. */
int probe_input(const ProbeRun *run)
{
    return job_add_input(run->job, "in", run->input);
}

int probe_output(const ProbeRun *run, size_t size)
{
    return job_add_output(run->job, "out", size, run->expectation);
}

Step *probe_launch(const ProbeRun *run, int queue)
{
    Step *step = job_add_launch(run->job, PHASE_WORK, queue, run->probe->kernel);
    step_cover(step, run->group, PROBE_ITEMS, 0);
    return step;
}

void probe_arg_local(Step *step, size_t bytes_per_item)
{
    step_arg_local(step, bytes_per_item * (step->local[0] ? step->local[0] : step->global[0]));
}

Step *probe_launch_plain(const ProbeRun *run)
{
    static const uint64_t null_buffer = 0;
    int out = probe_output(run, PROBE_BYTES);
    int in = probe_input(run);
    Step *step = probe_launch(run, 0);
    step_arg_buffer(step, out);
    step_arg_buffer(step, in);
    for (int i = 0; i < MAX_PROBE_ARGS; i++) {
        ProbeArg arg = run->probe->args[i];
        switch (arg.kind) {
        case PASS_NOTHING:
            break;
        case PASS_VALUE:
            step_arg_value(step, (char *)run->input->data + probe_value_offset(run->probe, i),
                           arg.size);
            break;
        case PASS_NULL:
            step_arg_value(step, &null_buffer, sizeof(void *));
            break;
        case PASS_INPUT:
        case PASS_OUTPUT:
            step_arg_buffer(step, arg.kind == PASS_INPUT ? in : out);
            break;
        case PASS_CONSTANT:
            step_arg_constant(step, in);
            break;
        case PASS_LOCAL:
            step_arg_local(step, arg.size);
            break;
        case PASS_LOCAL_PER_ITEM:
            probe_arg_local(step, arg.size);
            break;
        case PASS_SCRATCH:
            step_arg_buffer(step, job_add_buffer(run->job, "scratch", BUFFER_SCRATCH,
                                                 arg.size * step->global[0], NULL));
            break;
        }
    }
    return step;
}
