/* Buffers: fills, copies, reads and writes of awkward ranges, and sub-buffers. The judge sees to it
 * that the bytes round each range stay as they were. */
#include "probes/commands.h"

typedef enum { FILL, COPY, COPY_WITHIN, WRITE, READ } Command;

/* What a transfer's n[] holds. A fill's source is its pattern, and FROM is the pattern's size. */
enum { COMMAND, FROM, TO, SIZE, IN_SUB_BUFFERS };

static uint8_t source_byte(const uint32_t *in, size_t index)
{
    return probe_stir(in[index % PROBE_ITEMS] + (uint32_t)index, 1) >> 24;
}

static Expectation *expect_bytes(const Probe *probe, const uint32_t *in,
                                 G_GNUC_UNUSED FloatRules rules)
{
    size_t from = (size_t)probe->n[FROM];
    Expectation *expectation =
        expectation_new("target", EXPECT_EXACT, ELEMENT_U8, (size_t)probe->n[SIZE]);
    uint8_t *bytes = expectation->low;
    for (size_t i = 0; i < expectation->count; i++)
        bytes[i] = source_byte(in, probe->n[COMMAND] == FILL ? i % from : from + i);
    return expectation;
}

/* A sub-buffer in the middle of a new buffer. */
static int add_sub_buffer(Job *job, const char *name, BufferRole role, size_t size, Blob *contents)
{
    size_t origin = 3 * job_alignment(job);
    int parent = job_add_buffer(job, name, role, 2 * origin + size, NULL);
    return job_add_sub_buffer(job, parent, origin, size, contents);
}

static void add_transfer(const ProbeRun *run)
{
    Job *job = run->job;
    const int *n = run->probe->n;
    size_t length = (size_t)MAX(n[FROM], n[TO]) + (size_t)n[SIZE] + 100;
    g_autoptr(Blob) bytes = blob_new(length);
    for (size_t i = 0; i < length; i++)
        ((uint8_t *)bytes->data)[i] = source_byte(run->input->data, i);

    int (*add_buffer)(Job *, const char *, BufferRole, size_t, Blob *) =
        n[IN_SUB_BUFFERS] ? add_sub_buffer : job_add_buffer;
    int target = (n[COMMAND] == READ ? job_add_host_memory : add_buffer)(
        job, "target", BUFFER_OUTPUT, length, n[COMMAND] == COPY_WITHIN ? bytes : NULL);
    Step *step = NULL;
    if (n[COMMAND] == FILL) {
        step = job_add_fill(job, PHASE_WORK, 0, target, bytes->data, (size_t)n[FROM]);
    } else {
        int source = n[COMMAND] == COPY_WITHIN
                         ? target
                         : (n[COMMAND] == WRITE ? job_add_host_memory : add_buffer)(
                               job, "source", BUFFER_INPUT, length, bytes);
        step = job_add_copy(job, PHASE_WORK, 0, source, target);
        step->source_offset = (size_t)n[FROM];
    }
    step->target_offset = (size_t)n[TO];
    step->size = (size_t)n[SIZE];
    job_add_check(job, (JobCheck){.buffer = target,
                                  .offset = step->target_offset,
                                  .expectation = run->expectation,
                                  .size = step->size});
}

static const ProbeKind transfer = {.expect = expect_bytes, .add_steps = add_transfer};

static const char fill_rule[] = "OpenCL API, Filling Buffer Objects";
static const char sub_buffer_rule[] = "OpenCL API, Creating Buffer Objects: sub-buffers";

/* Large enough for a driver to split the work or take another path. */
enum { LARGE = 2100007 };

static const Probe transfers[] = {
    {"copy-byte", .kind = &transfer, .n = {COPY, 5, 2, 1}},
    {"copy-aligned", .kind = &transfer, .n = {COPY, 256, 128, 4096}},
    {"copy-unaligned", .kind = &transfer, .n = {COPY, 3, 17, 1001}},
    {"copy-large", .kind = &transfer, .n = {COPY, 64, 1, LARGE}},
    {"copy-within-up", .kind = &transfer, .n = {COPY_WITHIN, 7, 508, 501}},
    {"copy-within-down", .kind = &transfer, .n = {COPY_WITHIN, 508, 7, 501}},
    {"write-unaligned", .kind = &transfer, .n = {WRITE, 1, 13, 1001}},
    {"write-large", .kind = &transfer, .n = {WRITE, 0, 4099, LARGE}},
    {"read-unaligned", .kind = &transfer, .n = {READ, 13, 1, 1001}},
    {"read-large", .kind = &transfer, .n = {READ, 4099, 0, LARGE}},
    {"copy-sub-buffers", sub_buffer_rule, .kind = &transfer, .n = {COPY, 3, 17, 1001, true}},
    {"write-sub-buffer", sub_buffer_rule, .kind = &transfer, .n = {WRITE, 1, 13, 1001, true}},
    {"read-sub-buffer", sub_buffer_rule, .kind = &transfer, .n = {READ, 13, 1, 1001, true}},
    {"fill-sub-buffer", fill_rule, "1.2", .kind = &transfer, .n = {FILL, 4, 12, 1004, true}},
    {"fill-large", fill_rule, "1.2", .kind = &transfer, .n = {FILL, 2, 6, LARGE + 1}},
    {0},
};

static void generate_fills(GArray *probes)
{
    for (int size = 1; size <= 128; size *= 2) {
        Probe probe = {probe_text("fill-%d", size), fill_rule, "1.2", .kind = &transfer,
                       .n = {FILL, size, 3 * size, 37 * size}};
        g_array_append_val(probes, probe);
    }
}

static void add_sub_buffer_arguments(const ProbeRun *run)
{
    int in = add_sub_buffer(run->job, "in", BUFFER_INPUT, PROBE_BYTES, run->input);
    int out = add_sub_buffer(run->job, "out", BUFFER_OUTPUT, PROBE_BYTES, NULL);
    job_add_check(run->job,
                  (JobCheck){.buffer = out, .expectation = run->expectation, .size = PROBE_BYTES});
    launch_stirring(run, 0, in, out, 1);
}

/* Kernels take turns to use the same bytes through a sub-buffer and through its parent. */
static void add_parent_and_child(const ProbeRun *run)
{
    Job *job = run->job;
    int parent = job_add_buffer(job, "parent", BUFFER_SCRATCH, 2 * (size_t)PROBE_BYTES, NULL);
    int child = job_add_sub_buffer(job, parent, 0, PROBE_BYTES, NULL);
    int between = job_add_buffer(job, "between", BUFFER_SCRATCH, PROBE_BYTES, NULL);
    launch_stirring(run, 0, probe_input(run), child, 1);
    launch_stirring(run, 0, parent, between, 1);
    launch_stirring(run, 0, between, parent, 1);
    launch_stirring(run, 0, child, probe_output(run, PROBE_BYTES), 1);
}

static const ProbeKind as_arguments = {.expect = probe_expect_answers,
                                       .add_steps = add_sub_buffer_arguments};
static const ProbeKind with_parent = {.expect = probe_expect_answers,
                                      .add_steps = add_parent_and_child};

static const Probe sub_buffers[] = {
    {"sub-buffer-arguments", .kernel = "stir_words", .answer = answer_stirred,
     .kind = &as_arguments, .n = {1}},
    {"sub-buffer-and-parent", .kernel = "stir_words", .answer = answer_stirred,
     .kind = &with_parent, .n = {4}},
    {0},
};

static const ProbeSet sets[] = {
    {"transfers", "OpenCL API, Reading, Writing and Copying Buffer Objects", .probes = transfers,
     .generate = generate_fills},
    {"sub-buffers", sub_buffer_rule, "commands.cl", .probes = sub_buffers},
    {0},
};

PROBE_FAMILY(memory, "buffers: fills, copies, rectangles, sub-buffers, maps and host pointers",
             sets);
