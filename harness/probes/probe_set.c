/* The workload hooks of a family of probe sets. */
#include "probes/probe_set.h"

#include <CL/cl.h>
#include <string.h>

#include "base/embedded.h"
#include "base/random.h"

typedef struct {
    const char *host_probe; /* If set, the rest is not. */
    const ProbeSet *set;
    const GArray *probes;
    Blob *input;
} State;

const Field probe_params[] = {
    {FIELD(ProbeParams, set, TEXT)}, {FIELD(ProbeParams, host, TEXT)}, {0}};
const Variant probe_variants[] = {{.name = "probe", .dimensions = 1}, {0}};

const char *probe_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(text);
}

const char *probe_kernel_name(const char *name)
{
    g_autofree char *kernel = g_strdelimit(g_strdup(name), "-", '_');
    return g_intern_string(kernel);
}

static GArray *list_probes(const ProbeSet *set)
{
    GArray *probes = g_array_new(FALSE, FALSE, sizeof(Probe));
    for (const Probe *probe = set->probes; probe && probe->name; probe++)
        g_array_append_val(probes, *probe);
    if (set->generate)
        set->generate(probes);
    for (guint i = 0; i < probes->len; i++) {
        Probe *probe = &g_array_index(probes, Probe, i);
        if (!probe->kernel)
            probe->kernel = probe_kernel_name(probe->name);
        if (!probe->rule)
            probe->rule = set->rule;
    }
    return probes;
}

/* A set's probes with their defaults filled in, listed once and kept. */
static const GArray *probes_of(const ProbeSet *set)
{
    static GMutex lock;
    static GHashTable *lists;
    g_mutex_lock(&lock);
    if (!lists)
        lists = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(lists, set))
        g_hash_table_insert(lists, (void *)set, list_probes(set));
    const GArray *probes = g_hash_table_lookup(lists, set);
    g_mutex_unlock(&lock);
    return probes;
}

static const ProbeSet *find_set(const ProbeSet *sets, const ProbeParams *params, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const ProbeSet *set = sets; set->name; set++)
        g_ptr_array_add(names, (char *)set->name);
    g_ptr_array_add(names, NULL);
    int index = choice_parse(params->set, (const char *const *)names->pdata, "set", error);
    return index < 0 ? NULL : &sets[index];
}

bool probe_outline(const ProbeSet *sets, const ProbeParams *params, Outline *outline,
                   GError **error)
{
    if (!params->set == !params->host)
        return fail(error, ERROR_INPUT, "give either \"set\" or \"host\"");
    if (params->host)
        return true;
    const ProbeSet *set = find_set(sets, params, error);
    if (!set)
        return false;
    const GArray *probes = probes_of(set);
    for (guint i = 0; i < probes->len; i++)
        g_ptr_array_add(outline->parts, g_strdup(g_array_index(probes, Probe, i).name));
    return true;
}

bool probe_offered(const Device *device, const char *need)
{
    if (g_ascii_isdigit(need[0]))
        return device_opencl_version(device) >= (int)(g_ascii_strtod(need, NULL) * 10 + 0.5);
    if (strcmp(need, "images") == 0)
        return device->max_image_width > 0;
    if (strcmp(need, "long") == 0)
        return device_has_int64(device);
    if (strcmp(need, "out-of-order") == 0)
        return device->queue_properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    return device_lists(device->extensions, need) || device_lists(device->c_versions, need) ||
           device_lists(device->c_features, need);
}

char *probe_lacks(const ProbeSet *sets, const ProbeParams *params, int part, const Device *device)
{
    if (params->host)
        return NULL;
    const Probe *probe = &g_array_index(probes_of(find_set(sets, params, NULL)), Probe, part);
    g_auto(GStrv) needs = g_strsplit(probe->needs ? probe->needs : "", " ", -1);
    for (char **need = needs; *need; need++) {
        if (**need && !probe_offered(device, *need))
            return g_strdup_printf("the device does not offer %s%s",
                                   g_ascii_isdigit(**need) ? "OpenCL " : "", *need);
    }
    size_t argument_bytes = 2 * sizeof(cl_ulong);
    for (const ProbeArg *arg = probe->args; arg < probe->args + MAX_PROBE_ARGS; arg++)
        argument_bytes += arg->kind == PASS_VALUE ? arg->size : 0;
    if (argument_bytes > device->max_parameter_size)
        return g_strdup_printf("the device does not take %zu bytes of arguments", argument_bytes);
    return probe->kind && probe->kind->lacks ? probe->kind->lacks(probe, device) : NULL;
}

void *probe_prepare(const ProbeSet *sets, const ProbeParams *params, const Inputs *inputs)
{
    State *state = g_new0(State, 1);
    state->host_probe = params->host;
    if (params->host)
        return state;
    state->set = find_set(sets, params, NULL);
    state->probes = probes_of(state->set);
    state->input = blob_new(PROBE_BYTES);
    uint32_t *words = state->input->data;
    Random random = random_stream(inputs->seed, 0);
    for (int i = 0; i < PROBE_ITEMS; i++) {
        /* An exponent whose top two bits differ is neither all zeros nor all ones. */
        uint32_t word = (uint32_t)random_bits(&random) & ~(3U << 29);
        words[i] = word | 1U << (29 + random_below(&random, 2));
    }
    return state;
}

void probe_free_state(void *state)
{
    blob_unref(((State *)state)->input);
    g_free(state);
}

/* Each probe has one expectation, so a part's index is also its expectation's. */
void probe_expect(void *pointer, FloatRules rules, GPtrArray *expectations)
{
    const State *state = pointer;
    for (guint part = 0; state->probes && part < state->probes->len; part++) {
        const Probe *probe = &g_array_index(state->probes, Probe, part);
        Expectation *expectation = (probe->kind ? probe->kind->expect : probe_expect_answers)(
            probe, state->input->data, rules);
        expectation->part = (int)part;
        expectation->rule = probe->rule;
        g_ptr_array_add(expectations, expectation);
    }
}

/* Appends a file's section, or with a NULL `section` the text before the first. */
static void append_section(GString *source, const char *file, const char *section)
{
    const char *text = embedded_text(probe_text("kernels/probes/%s", file));
    const char *start = section ? strstr(text, probe_text("//// %s\n", section)) : text;
    g_assert(start);
    const char *end = strstr(start, "\n//// ");
    int line = 1;
    for (const char *c = text; c < start; c++)
        line += *c == '\n';
    g_string_append_printf(source, "#line %d \"probes/%s\"\n", line, file);
    g_string_append_len(source, start, end ? end + 1 - start : -1);
}

static void append_kernel(GString *source, const char *file, const Probe *probe)
{
    if (!probe->section) {
        append_section(source, file, probe->kernel);
        return;
    }
    g_autofree char *list =
        g_strjoin(" ", probe_text("KERNEL=%s", probe->kernel), probe->macros, NULL);
    g_auto(GStrv) words = g_strsplit_set(list, " =", -1);
    for (char **word = words; *word; word += 2)
        g_string_append_printf(source, "#define %s %s\n", word[0], word[1]);
    append_section(source, file, probe->section);
    for (char **word = words; *word; word += 2)
        g_string_append_printf(source, "#undef %s\n", word[0]);
}

static void add_program(const State *state, const JobRequest *request, Job *job)
{
    g_string_append_printf(job->source, "#define ITEMS %d\n", PROBE_ITEMS);
    job_add_source(job, "probes/probe_set.cl");
    append_section(job->source, state->set->file, NULL);
    g_autoptr(GHashTable) added = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < request->part_count; i++) {
        const Probe *probe = &g_array_index(state->probes, Probe, request->parts[i]);
        if (g_hash_table_add(added, (char *)probe->kernel))
            append_kernel(job->source, state->set->file, probe);
        if (probe->option && g_hash_table_add(added, (char *)probe->option))
            job_add_option(job, "%s", probe->option);
    }
}

bool probe_make_job(void *pointer, const JobRequest *request, Job *job,
                    G_GNUC_UNUSED GError **error)
{
    const State *state = pointer;
    if (state->host_probe) {
        job->host_probe = g_strdup(state->host_probe);
        return true;
    }
    if (state->set->file)
        add_program(state, request, job);
    for (int i = 0; i < request->part_count; i++) {
        const Probe *probe = &g_array_index(state->probes, Probe, request->parts[i]);
        ProbeRun run = {.job = job,
                        .probe = probe,
                        .expectation = request->parts[i],
                        .group = &request->config->work_group,
                        .input = state->input};
        if (probe->kind)
            probe->kind->add_steps(&run);
        else
            probe_launch_plain(&run);
    }
    return true;
}
