#include "repro/program.h"

#include <CL/cl.h>
#include <math.h>
#include <string.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/text.h"
#include "config.h"
#include "repro/c_text.h"
#include "repro/objects.h"
#include "repro/steps.h"

/* Both poisons; enough to warm a driver up, as timing does; enough for a fault that comes and goes.
 */
enum { PROBE_LAUNCHES = 2, TIMED_LAUNCHES = 20, INTERMITTENT_LAUNCHES = 200 };

/* The files under support/ are no part of clvet's own code, but text for each reproducer. A block
 * under "#ifdef WITH_..." is copied only where the job needs it. */
static void append_support(GString *code, const Listing *listing, const char *name)
{
    static const char opening[] = "#ifdef WITH_";
    g_autofree char *path = g_strdup_printf("harness/repro/support/%s.h", name);
    g_auto(GStrv) lines = g_strsplit(embedded_text(path), "\n", -1);
    bool needed = true;
    for (char **line = lines; line[1]; line++) {
        if (g_str_has_prefix(*line, opening))
            needed = g_hash_table_contains(listing->needs, *line + strlen(opening));
        else if (strcmp(*line, "#endif") == 0)
            needed = true;
        else if (needed)
            g_string_append_printf(code, "%s\n", *line);
    }
}

static void append_environment(GString *code, const cJSON *environment)
{
    g_autoptr(GString) settings = g_string_new(NULL);
    const cJSON *setting = NULL;
    cJSON_ArrayForEach(setting, environment) {
        if (!setting->string || !cJSON_IsString(setting))
            continue;
        g_autofree char *name = text_shell_word(setting->string);
        g_autofree char *value = text_shell_word(setting->valuestring);
        g_string_append_printf(settings, "%s=%s ", name, value);
    }
    if (settings->len > 0)
        c_append_comment(code, "Settings:  ", settings->str);
}

static void append_heading(GString *code, const Subject *subject, const Listing *listing)
{
    const Result *result = subject->result;
    const Device *device = subject->device;
    const Host *host = &subject->report->host;
    g_autofree char *outcome = g_strconcat(status_names[result->status],
                                           *result->message ? ": " : "", result->message, NULL);
    g_autofree char *driver =
        g_strdup_printf("%s, version %s", device->platform, device->driver_version);
    const char *facts[][2] = {
        {"Test:      ", result->id},
        {"Outcome:   ", outcome},
        {"Device:    ", device->name},
        {"Driver:    ", driver},
        {"Platform:  ", device->platform_version},
        {"System:    ", host->system},
        {"CPU:       ", host->cpu},
        {"Reference: ", subject->trial->unjudged ? NULL : trial_result(subject->trial)->reference},
    };
    g_string_append(code, PROGRAM_MARK " " PACKAGE_VERSION ".\n *\n");
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        if (facts[i][1])
            c_append_comment(code, facts[i][0], facts[i][1]);
    append_environment(code, host->environment);
    for (guint i = 0; i < subject->notes->len; i++)
        c_append_comment(code, "Note:      ", subject->notes->pdata[i]);
    g_string_append_printf(code,
                           " *\n"
                           " *     cc " PROGRAM_FILE
                           " -lOpenCL && ./a.out [PART OF A PLATFORM'S OR DEVICE'S NAME]\n"
                           " *\n"
                           " * It prints expected against actual values, and exits with 0 if all "
                           "is right, 1 if not, and\n"
                           " * 2 if it cannot run. The calls that matter are under \"The test\", "
                           "after the helpers.%s */\n",
                           g_hash_table_size(listing->files) > 0
                               ? "\n * It needs the " DATA_FILE_SUFFIX " files that came with it."
                               : "");
}

static int launch_count(const Subject *subject)
{
    const Check *check = &subject->result->check;
    if (check->failures > 0 && check->failures < check->attempts)
        return INTERMITTENT_LAUNCHES;
    return subject->trial->loaded->spec->workload->untimed ? PROBE_LAUNCHES : TIMED_LAUNCHES;
}

static void append_text(GString *code, const char *variable, const char *text)
{
    g_string_append_printf(code, "static const char %s[] = ", variable);
    c_append_string(code, text);
    g_string_append(code, ";\n");
}

static void append_settings(GString *code, const Subject *subject, const Listing *listing)
{
    static const char *const memory_flags[] = {[MEMORY_COPY] = "",
                                               [MEMORY_HOST_PTR] = " | CL_MEM_USE_HOST_PTR",
                                               [MEMORY_MAPPED] = " | CL_MEM_ALLOC_HOST_PTR"};
    const Job *job = subject->job;
    if (g_hash_table_contains(listing->needs, "KERNELS")) {
        c_append_lines(g_string_append(code, "\nstatic const char source[] ="), job->source->str);
        append_text(g_string_append(code, ";\n"), "options", job->options->str);
    }
    append_text(g_string_append_c(code, '\n'), "original_platform", subject->device->platform);
    append_text(code, "original_device", subject->device->name);
    append_text(code, "original_version", subject->device->driver_version);
    g_string_append_printf(
        code,
        "\n#define LAUNCHES %d /* It stops at the first that is wrong. */\n"
        "#define TIMEOUT_SECONDS %.0f /* For the build, and for each launch. */\n"
        "#define QUEUE_PROPERTIES (%s%s)\n"
        "#define MEMORY_FLAGS (CL_MEM_READ_WRITE%s)\n"
        "enum { QUEUES = %d, STEPS = %u, BUFFERS = %u };\n\n",
        launch_count(subject),
        ceil(subject->run->options.timeout_s * subject->trial->loaded->spec->timeout_share),
        subject->device->queue_properties & CL_QUEUE_PROFILING_ENABLE ? "CL_QUEUE_PROFILING_ENABLE"
                                                                      : "0",
        job->out_of_order ? " | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE" : "",
        memory_flags[job->memory], job_queue_count(job), job->steps->len, job->buffers->len);
}

static const char *write_expectation(Listing *listing, const Expectation *expectation, bool lifted,
                                     GString *code)
{
    static const char *const kinds[] = {"EXACT", "INTERVAL", "BITS"};
    size_t size = expectation_bytes(expectation);
    g_autofree char *low_name =
        g_strconcat(expectation->name, expectation->high ? "_low" : "_expected", NULL);
    g_autofree char *high_name = g_strconcat(expectation->name, "_high", NULL);
    const char *low = listing_data(listing, low_name, expectation->low, size);
    const char *high =
        expectation->high ? listing_data(listing, high_name, expectation->high, size) : low;
    g_autofree char *type = g_ascii_strup(element_type_names[expectation->type], -1);
    g_autofree char *shown = text_one_line(expectation->name);
    g_autoptr(GString) name = g_string_new(NULL);
    c_append_string(name, shown);
    const char *variable = c_identifier(listing->identifiers, "right", expectation->name);
    c_append_statement(code, "Expectation %s = {%s, %s, %s, %s, %s, .signed_zeros = %d%s};",
                       variable, name->str, type, kinds[expectation->kind], low, high,
                       expectation->signed_zeros,
                       lifted && expectation_is_liftable(expectation) ? ", .lifted = 1" : "");
    return variable;
}

/* Another probe of the same program may have a fault of its own, which is not this one. */
static void write_checks(Listing *listing, const Subject *subject, GString *code)
{
    const GArray *checks = subject->job->checks;
    g_autofree const char **variables = g_new0(const char *, subject->expectations->len);
    for (guint i = 0; i < checks->len; i++) {
        const JobCheck *check = &g_array_index(checks, JobCheck, i);
        const Expectation *expectation = subject->expectations->pdata[check->expectation];
        const char *buffer = listing->buffers[check->buffer];
        size_t size = element_size(expectation->type);
        if (expectation->part != subject->part) {
            c_append_statement(code, "allow_anything(%s, %zu, %zu);", buffer, check->offset,
                               check->size);
            continue;
        }
        if (!variables[check->expectation])
            variables[check->expectation] = write_expectation(
                listing, expectation,
                config_lifts_accuracy(&subject->trial->config, subject->trial->target->device),
                code);
        c_append_statement(code, "expect(%s, %zu, &%s, %zu, %zu);", buffer, check->offset,
                           variables[check->expectation], check->first / size, check->size / size);
    }
}

static GString *write_code(const Subject *subject, Listing *listing)
{
    g_autoptr(GString) objects = g_string_new(NULL);
    g_autoptr(GString) steps = g_string_new(NULL);
    g_autoptr(GString) checks = g_string_new(NULL);
    objects_write(listing, objects);
    steps_write(listing, steps);
    write_checks(listing, subject, checks);

    GString *code = g_string_new(NULL);
    append_heading(code, subject, listing);
    append_support(code, listing, "includes");
    append_settings(code, subject, listing);
    append_support(code, listing, "device");
    append_support(code, listing, "buffers");
    append_support(g_string_append_c(code, '\n'), listing, "steps");
    append_support(code, listing, "checks");
    g_string_append_printf(code,
                           "\n/* ---- The test ---- */\n\n%s\n"
                           "static void create_objects(void)\n{\n%s%s}\n\n%s\n"
                           "static void check_outputs(void)\n{\n%s}\n\n",
                           listing->declarations->str, listing->loading->str, objects->str,
                           steps->str, checks->str);
    append_support(code, listing, "main");
    if (listing->arrays->len > 0)
        g_string_append_printf(code, "\n/* ---- Data, little-endian ---- */\n%s",
                               listing->arrays->str);
    return code;
}

static bool write_file(const char *directory, const char *name, const void *data, size_t size,
                       GError **error)
{
    g_autofree char *path = g_build_filename(directory, name, NULL);
    return file_write(path, data, size, error);
}

bool program_write(const Subject *subject, const char *directory, guint *data_files, GError **error)
{
    g_autoptr(Listing) listing = listing_new(subject->job);
    g_autoptr(GString) code = write_code(subject, listing);
    *data_files = g_hash_table_size(listing->files);
    bool ok = write_file(directory, PROGRAM_FILE, code->str, code->len, error);
    GHashTableIter files;
    g_hash_table_iter_init(&files, listing->files);
    for (void *name, *bytes; ok && g_hash_table_iter_next(&files, &name, &bytes);)
        ok = write_file(directory, name, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                        error);
    return ok;
}
