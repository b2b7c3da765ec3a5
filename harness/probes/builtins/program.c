/* Writes the job for any of a case's probes. Each is a block in a kernel that it shares with
 * others, and has its own ranges of one input and one output buffer. */
#include <string.h>

#include "probes/builtins/probe.h"

/* Compiling costs a fixed time for each kernel, and more than in proportion for a long one. */
enum { PROBES_PER_KERNEL = 24, LANES_PER_KERNEL = 64 };

typedef struct {
    Job *job;
    GByteArray *input;
    size_t output_size;
    GArray *checks;
    GString *locals, *body; /* Of the kernel being written. */
} Writer;

/* The next place for a column after `end`. The gap before it shows a store that overruns. */
static size_t place_column(const Writer *writer, size_t end, Column column)
{
    size_t aligned = round_up(end + 1, job_alignment(writer->job));
    return aligned + (column.packed ? element_size(column.type) : 0);
}

/* Declares the pointer to a column: xs for x, and so on. */
static void write_pointer(GString *body, Column column, char name, const char *buffer, size_t place)
{
    if (column.in_memory)
        column.width = 1;
    g_autofree char *type = column.halves ? g_strdup("half") : column_type_name(column);
    g_string_append_printf(body, "        global %s *%cs = (global %s *)(%s + %zu);\n", type, name,
                           type, buffer, place);
}

static void write_operand(Writer *writer, const Probe *probe, int operand)
{
    Column column = probe->operands[operand];
    char name = "xyz"[operand];
    size_t end = writer->input->len, place = place_column(writer, end, column);
    g_byte_array_set_size(writer->input, place);
    memset(writer->input->data + end, 0, place - end);
    g_byte_array_append(writer->input, probe->data[operand], probe_bytes(probe, column));

    g_autofree char *type = column_type_name(column);
    write_pointer(writer->body, column, name, "in", place);
    if (!column.in_memory)
        g_string_append_printf(writer->body, "        %s %c = %cs[i];\n", type, name, name);
}

static void write_result(Writer *writer, const Probe *probe, int result, int expectation)
{
    Column column = probe->results[result];
    JobCheck check = {.offset = place_column(writer, writer->output_size, column),
                      .expectation = expectation,
                      .size = probe_bytes(probe, column)};
    g_array_append_val(writer->checks, check);
    writer->output_size = check.offset + check.size;

    g_autofree char *type = column_type_name(column);
    write_pointer(writer->body, column, "rs"[result], "out", check.offset);
    if (!column.in_memory)
        g_string_append_printf(writer->body, "        %s %c;\n", type, "rs"[result]);
}

static int first_expectation(const GArray *probes, int part)
{
    int count = 0;
    for (int i = 0; i < part; i++)
        count += g_array_index(probes, Probe, i).result_count;
    return count;
}

static void write_probe(Writer *writer, const GArray *probes, int part)
{
    const Probe *probe = &g_array_index(probes, Probe, part);
    GString *body = writer->body;
    g_autofree char *name = probe_name(probe), *code = probe_code(probe, part);
    if (probe->row->constants) {
        g_autofree char *constants = probe_expand(probe, probe->row->constants, part);
        g_string_append_printf(writer->job->source, "%s\n", constants);
    }
    if (probe->row->locals) {
        g_autofree char *locals = probe_expand(probe, probe->row->locals, part);
        g_string_append_printf(writer->locals, "    %s\n", locals);
    }
    g_string_append_printf(body, "    if (i < %zu) { /* %s */\n", probe->items, name);
    for (int i = 0; i < probe->operand_count; i++)
        write_operand(writer, probe, i);
    for (int i = 0; i < probe->result_count; i++)
        write_result(writer, probe, i, first_expectation(probes, part) + i);
    g_string_append_printf(body, strchr(code, ';') ? "        %s\n" : "        r = %s;\n", code);
    for (int i = 0; i < probe->result_count; i++) {
        if (!probe->results[i].in_memory)
            g_string_append_printf(body, "        %cs[i] = %c;\n", "rs"[i], "rs"[i]);
    }
    g_string_append(body, "    }\n");
}

/* Writes the parts from `first` on that fit one kernel, and returns the first that does not. */
static int write_kernel(Writer *writer, const GArray *probes, const JobRequest *request, int first)
{
    g_string_truncate(writer->locals, 0);
    g_string_truncate(writer->body, 0);
    size_t items = 0;
    int next = first, end = MIN(first + PROBES_PER_KERNEL, request->part_count);
    for (int lanes = 0; next < end && lanes < LANES_PER_KERNEL; next++) {
        const Probe *probe = &g_array_index(probes, Probe, request->parts[next]);
        write_probe(writer, probes, request->parts[next]);
        items = MAX(items, probe->items);
        lanes += probe->width;
    }
    g_autofree char *name = g_strdup_printf("probes%u", writer->job->steps->len);
    g_string_append_printf(writer->job->source,
                           "kernel void %s(global uchar *in, global uchar *out)\n"
                           "{\n%s    size_t i = get_global_id(0);\n%s}\n",
                           name, writer->locals->str, writer->body->str);
    Step *launch = job_add_launch(writer->job, PHASE_WORK, 0, name);
    step_cover(launch, &request->config->work_group, items, 0);
    return next;
}

static void choose_language(Job *job, const GArray *probes, const JobRequest *request)
{
    bool doubles = false;
    int since = 0;
    for (int i = 0; i < request->part_count; i++) {
        const Probe *probe = &g_array_index(probes, Probe, request->parts[i]);
        doubles = doubles || probe->type == ELEMENT_F64 || probe->results[0].type == ELEMENT_F64;
        since = MAX(since, probe->row->since);
    }
    if (doubles)
        g_string_append(job->source, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    int newest = newest_c_version(job->device);
    if (since >= 20)
        job_add_option(job, "-cl-std=CL%d.%d", newest / 10, newest % 10);
}

/* The buffers come last, as their sizes are known only when all the kernels are written. */
static void add_buffers(const Writer *writer)
{
    Job *job = writer->job;
    g_autoptr(Blob) contents = blob_copy(writer->input->data, writer->input->len);
    int input = job_add_input(job, "in", contents);
    int output = job_add_buffer(job, "out", BUFFER_OUTPUT, writer->output_size, NULL);
    for (guint i = 0; i < writer->checks->len; i++) {
        JobCheck check = g_array_index(writer->checks, JobCheck, i);
        check.buffer = output;
        job_add_check(job, check);
    }
    for (guint i = 0; i < job->steps->len; i++) {
        step_arg_buffer(job_step(job, (int)i), input);
        step_arg_buffer(job_step(job, (int)i), output);
    }
}

bool builtin_make_job(void *state, const JobRequest *request, Job *job, GError **error)
{
    (void)error;
    g_autoptr(GByteArray) input = g_byte_array_new();
    g_autoptr(GArray) checks = g_array_new(FALSE, FALSE, sizeof(JobCheck));
    g_autoptr(GString) locals = g_string_new(NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    Writer writer = {.job = job, .input = input, .checks = checks, .locals = locals, .body = body};
    choose_language(job, state, request);
    for (int first = 0; first < request->part_count;)
        first = write_kernel(&writer, state, request, first);
    add_buffers(&writer);
    return true;
}
