/* Queues and events. */
#include "probes/commands.h"

/* What a probe's n[] holds. */
enum { STIRS, QUEUES, OUT_OF_ORDER };

/* The first commands are slow, so that one that fails to wait finds its input unwritten. */
enum { SLOW = 200, LINKS = 8 };

static int add_scratch(const ProbeRun *run)
{
    return job_add_buffer(run->job, "scratch", BUFFER_SCRATCH, PROBE_BYTES, NULL);
}

/* Relies on the queue's own order wherever it has one. */
static void follow(const ProbeRun *run, Step *step, const Step *earlier)
{
    run->job->out_of_order = run->probe->n[OUT_OF_ORDER];
    if (run->job->out_of_order || step->queue != earlier->queue)
        step_wait_for(step, earlier);
}

/* Launches and copies alternate, each reading what the last wrote. The launches share a kernel
 * object, so each must also keep the arguments that it was enqueued with. */
static void add_chain(const ProbeRun *run)
{
    int from = add_scratch(run);
    Step *last = launch_stirring(run, 0, probe_input(run), from, run->probe->n[STIRS] - LINKS / 2);
    for (int link = 1; link <= LINKS; link++) {
        int queue = link % run->probe->n[QUEUES];
        int to = link < LINKS ? add_scratch(run) : probe_output(run, PROBE_BYTES);
        Step *step = link % 2 ? job_add_copy(run->job, PHASE_WORK, queue, from, to)
                              : launch_stirring(run, queue, from, to, 1);
        follow(run, step, last);
        last = step;
        from = to;
    }
}

/* One copy waits for many launches; it and further copies then take a slice from each. */
static void add_join(const ProbeRun *run)
{
    enum { SLICE = PROBE_BYTES / LINKS };
    int in = probe_input(run);
    int joined = add_scratch(run);
    Step *launches[LINKS];
    int results[LINKS];
    for (int i = 0; i < LINKS; i++) {
        results[i] = add_scratch(run);
        launches[i] =
            launch_stirring(run, i % run->probe->n[QUEUES], in, results[i], run->probe->n[STIRS]);
    }
    Step *last = NULL;
    for (int i = 0; i < LINKS; i++) {
        Step *copy = job_add_copy(run->job, PHASE_WORK, 0, results[LINKS - 1 - i], joined);
        copy->source_offset = copy->target_offset = (size_t)i * SLICE;
        copy->size = SLICE;
        for (int j = 0; !last && j < LINKS; j++)
            follow(run, copy, launches[j]);
        if (last)
            follow(run, copy, last);
        last = copy;
    }
    follow(run, launch_stirring(run, 0, joined, probe_output(run, PROBE_BYTES), 0), last);
}

static const ProbeKind chain = {.expect = probe_expect_answers, .add_steps = add_chain};
static const ProbeKind join = {.expect = probe_expect_answers, .add_steps = add_join};

#define STIRRING .kernel = "stir_words", .answer = answer_stirred

static const Probe in_order[] = {
    {"chain-on-one-queue", STIRRING, .kind = &chain, .n = {SLOW, 1}},
    {"chain-across-queues", STIRRING, .kind = &chain, .n = {SLOW, 3}},
    {"join-across-queues", STIRRING, .kind = &join, .n = {SLOW / 4, 4}},
    {0},
};

static const Probe out_of_order[] = {
    {"chain-out-of-order", .needs = "out-of-order", STIRRING, .kind = &chain, .n = {SLOW, 1, true}},
    {"join-out-of-order", .needs = "out-of-order", STIRRING, .kind = &join,
     .n = {SLOW / 4, 2, true}},
    {0},
};

static const char order_rule[] =
    "OpenCL API, Out-of-Order Execution of Kernels and Memory Object Commands";

static const ProbeSet sets[] = {
    {"in-order", order_rule, "commands.cl", .probes = in_order},
    {"out-of-order", order_rule, "commands.cl", .probes = out_of_order},
    {0},
};

PROBE_FAMILY(queue, "queues and events: order, waiting, threads and profiling", sets);
