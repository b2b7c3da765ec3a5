/* clvet repro */
#include <glib/gstdio.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "cli/choice.h"
#include "cli/cli.h"
#include "cli/print.h"
#include "report/report_json.h"
#include "repro/listing.h"
#include "repro/pictures.h"
#include "repro/program.h"
#include "runner/interrupt.h"

typedef struct {
    Sources sources;
    char *device;
    char *directory;
    gboolean force;
} Options;

static void options_clear(Options *options)
{
    g_free(options->sources.suite);
    g_free(options->sources.mesh);
    g_free(options->sources.image);
    g_strfreev(options->sources.drivers);
    g_free(options->sources.reference);
    g_free(options->device);
    g_free(options->directory);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool has_result(const Report *report, const char *id)
{
    for (guint i = 0; i < report->results->len; i++)
        if (strcmp(((Result *)report->results->pdata[i])->id, id) == 0)
            return true;
    return false;
}

/* The results on the wanted devices that have this id, or else whose ids start with these parts;
 * only the failures, if there are any. */
static GPtrArray *find_candidates(const Report *report, const char *id, char *device)
{
    GPtrArray *found = g_ptr_array_new();
    bool any_failed = false;
    bool whole = has_result(report, id);
    g_autofree char *start = g_strconcat(id, "/", NULL);
    for (guint i = 0; i < report->results->len; i++) {
        Result *result = report->results->pdata[i];
        if ((whole ? strcmp(result->id, id) == 0 : g_str_has_prefix(result->id, start)) &&
            device_is_wanted(report_find_device(report, result->device),
                             device ? (char *[]){device, NULL} : NULL)) {
            g_ptr_array_add(found, result);
            any_failed |= status_is_failure(result->status);
        }
    }
    for (guint i = found->len; any_failed && i-- > 0;)
        if (!status_is_failure(((Result *)found->pdata[i])->status))
            g_ptr_array_remove_index(found, i);
    return found;
}

static char *list_devices(const GPtrArray *results)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < results->len; i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", ((Result *)results->pdata[i])->device);
    return g_string_free(list, FALSE);
}

/* Fails, with the choices, unless the results differ only in their devices. */
static bool check_one_id(const GPtrArray *results, const char *id, GError **error)
{
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    for (guint i = 0; i < results->len; i++) {
        char *own = ((Result *)results->pdata[i])->id;
        if (!g_ptr_array_find_with_equal_func(ids, own, g_str_equal, NULL))
            g_ptr_array_add(ids, own);
    }
    if (ids->len < 2)
        return true;
    g_ptr_array_add(ids, NULL);
    g_autofree char *choices = text_suggest(id, (const char *const *)ids->pdata);
    return fail(error, ERROR_INPUT, "\"%s\" starts several results' ids; %s", id, choices);
}

static bool fail_for_unknown_id(const Report *report, const char *id, GError **error)
{
    g_autoptr(GPtrArray) failures = g_ptr_array_new();
    for (guint i = 0; i < report->results->len; i++)
        if (status_is_failure(((Result *)report->results->pdata[i])->status))
            g_ptr_array_add(failures, ((Result *)report->results->pdata[i])->id);
    g_ptr_array_add(failures, NULL);
    g_autofree char *suggestion = text_suggest(id, (const char *const *)failures->pdata);
    return fail(error, ERROR_INPUT, "there is no result \"%s\"; of its failures, %s", id,
                suggestion);
}

static const Result *find_result(const Report *report, const char *id, char *device, GError **error)
{
    g_autoptr(GPtrArray) found = find_candidates(report, id, device);
    if (!check_one_id(found, id, error))
        return NULL;
    g_autoptr(GPtrArray) anywhere = find_candidates(report, id, NULL);
    g_autofree char *devices = list_devices(found->len > 0 ? found : anywhere);
    const Result *result = found->len == 1 ? found->pdata[0] : NULL;
    if (anywhere->len == 0)
        fail_for_unknown_id(report, id, error);
    else if (!result)
        fail(error, ERROR_INPUT, "%s: choose one device with --device: %s", id, devices);
    else if (result->status == STATUS_SKIP)
        fail(error, ERROR_INPUT, "%s was skipped, so nothing ran: %s", id, result->message);
    else
        return result;
    return NULL;
}

static bool is_a_reproducers(const char *name)
{
    static const char *const names[] = {PROGRAM_FILE, EXPECTED_PICTURE, ACTUAL_PICTURE,
                                        DIFFERENCE_PICTURE, NULL};
    return g_strv_contains(names, name) ||
           g_pattern_match_simple(DATA_FILE_PREFIX "data_*" DATA_FILE_SUFFIX, name);
}

/* Removes an earlier reproducer, whose pictures would mislead, but nothing of the user's. */
static bool clear_directory(const char *path, GError **error)
{
    g_autofree char *program = g_build_filename(path, PROGRAM_FILE, NULL);
    g_autofree char *text = NULL;
    bool ours = g_file_test(program, G_FILE_TEST_IS_REGULAR) &&
                g_file_get_contents(program, &text, NULL, NULL) &&
                g_str_has_prefix(text, PROGRAM_MARK);
    g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        if (is_a_reproducers(name) && (!ours || g_unlink(file) != 0))
            return fail(error, ERROR_INPUT, "%s is in the way; give -o another directory", file);
    }
    return true;
}

/* What the suggested command lacks of the run's set-up, and what it should show. */
static void add_cautions(Document *document, const Subject *subject)
{
    if (subject->device->driver_path && !subject->sources->drivers) {
        g_autofree char *driver = text_shell_path(subject->device->driver_path);
        document_add(document, SECTION_TEXT, TONE_UNSURE,
                     "To test the run's own driver, give repro --driver %s", driver);
    }
    const cJSON *variables = cJSON_GetObjectItem(subject->report->suite.options, "variables");
    const cJSON *name = NULL;
    cJSON_ArrayForEach(name, variables)
        if (cJSON_IsString(name))
            document_add(document, SECTION_TEXT, TONE_UNSURE,
                         "The run set %s for this driver: set it again.", name->valuestring);
    if (subject->result->status == STATUS_PASS)
        document_add(document, SECTION_TEXT, TONE_UNSURE,
                     "%s passed in this report, so expect a pass: there is no failure to show.",
                     subject->result->id);
}

static void show_host_probe(const Subject *subject)
{
    const Suite *suite = subject->suite;
    const SuiteCase *spec = subject->trial->loaded->spec;
    g_autofree char *name = text_shell_path(suite->file ? suite->file : suite->name);
    g_autofree char *probe = g_strjoin("/", spec->workload->name, spec->name, NULL);
    g_autofree char *only = text_shell_word(probe);
    g_autofree char *device = text_shell_word(subject->device->id);
    g_autoptr(GString) drivers = g_string_new(NULL);
    for (char **path = subject->sources->drivers; path && *path; path++) {
        g_autofree char *driver = text_shell_path(*path);
        g_string_append_printf(drivers, " --driver %s", driver);
    }
    g_autoptr(Document) document = document_new();
    add_cautions(document, subject);
    document_add(document, SECTION_TEXT, TONE_PLAIN,
                 "This probe of the host API is a function in clvet, so there is no C file. Run");
    document_add(document, SECTION_CODE, TONE_PLAIN, "clvet run %s --only %s --device=%s%s", name,
                 only, device, drivers->str);
    print_document(document);
}

static void show_reproducer(const Subject *subject, const char *directory, guint data_files,
                            bool pictures)
{
    g_autofree char *word = text_shell_path(directory);
    g_autofree char *program = g_build_filename(directory, PROGRAM_FILE, NULL);
    const char *named = subject_named_driver(subject);
    g_autofree char *driver = named ? text_shell_word(named) : NULL;
    g_autofree char *setting =
        named ? g_strdup_printf("OCL_ICD_VENDORS=%s ", driver) : g_strdup("");
    g_autoptr(Document) document = document_new();
    document_add(document, SECTION_TEXT, TONE_PLAIN, "Wrote %s%s. Run it with", program,
                 data_files > 0 ? ", and its data beside it" : "");
    document_add(document, SECTION_CODE, TONE_PLAIN,
                 "cd %s && cc " PROGRAM_FILE " -lOpenCL && %s./a.out", word, setting);
    add_cautions(document, subject);
    if (subject->untried)
        document_add(document, SECTION_TEXT, TONE_UNSURE,
                     "It was not tried again, as its device was not found; --driver can name it.");
    if (pictures)
        document_add(document, SECTION_TEXT, TONE_PLAIN,
                     "Pictures: " EXPECTED_PICTURE ", " ACTUAL_PICTURE ", and " DIFFERENCE_PICTURE
                     " with the wrong pixels in red.");
    for (guint i = 0; i < subject->notes->len; i++)
        document_add(document, SECTION_TEXT, TONE_UNSURE, "%s",
                     (const char *)subject->notes->pdata[i]);
    print_document(document);
}

static bool accept_mismatch(Subject *subject, char *owned_mismatch, bool force, GError **error)
{
    g_autofree char *mismatch = owned_mismatch;
    if (mismatch && force)
        g_ptr_array_add(subject->notes,
                        g_strdup_printf("This is not quite the test that ran: %s.", mismatch));
    return !mismatch || force ||
           fail(error, ERROR_INPUT, "%s. With --force it is written all the same", mismatch);
}

static bool write_reproducer(Subject *subject, const Options *options, GError **error)
{
    const char *directory = options->directory ? options->directory : "repro";
    guint data_files = 0;
    bool pictures = false;
    interrupt_install();
    if (!accept_mismatch(subject, subject_job_mismatch(subject), options->force, error) ||
        !file_prepare_directory(directory, 0, error) || !subject_complete(subject, error) ||
        !accept_mismatch(subject, subject_answer_mismatch(subject), options->force, error) ||
        !clear_directory(directory, error) ||
        !program_write(subject, directory, &data_files, error) ||
        !pictures_write(subject, directory, &pictures, error))
        return false;
    show_reproducer(subject, directory, data_files, pictures);
    return true;
}

static ExitCode repro(char **argv, GError **error)
{
    g_auto(Options) options = {0};
    Sources *sources = &options.sources;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.directory,
         "Write the files here (default: repro)", "DIR"},
        {"device", 0, 0, G_OPTION_ARG_FILENAME, &options.device,
         "Which of the report's devices, by its id or part of its name", "TEXT"},
        {"driver", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &sources->drivers,
         "The device's .icd file or library, if it is not installed", "PATH"},
        {"reference", 0, 0, G_OPTION_ARG_FILENAME, &sources->reference,
         "The driver that gives your own kernel's right answer (default: PoCL)", "PATH"},
        {"suite", 0, 0, G_OPTION_ARG_FILENAME, &sources->suite, "The run's suite, if it has moved",
         "FILE"},
        {"mesh", 0, 0, G_OPTION_ARG_FILENAME, &sources->mesh, "Likewise, its mesh", "FILE"},
        {"image", 0, 0, G_OPTION_ARG_FILENAME, &sources->image, "Likewise, its image", "FILE"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &options.force,
         "Write it even if the job has changed since the run", NULL},
        {0},
    };
    g_auto(GStrv) operands = cli_parse(&repro_command, cli_options(entries), argv, error);
    g_autoptr(Report) report = operands ? report_read(operands[0], error) : NULL;
    if (!report)
        return EXIT_BAD_INPUT;
    const Result *result = find_result(report, operands[1], options.device, error);
    g_autoptr(Subject) subject = result ? subject_new(report, result, sources, error) : NULL;
    if (!subject) {
        g_prefix_error(error, "%s: ", operands[0]);
        return EXIT_BAD_INPUT;
    }
    if (subject->job->host_probe)
        show_host_probe(subject);
    else if (!write_reproducer(subject, &options, error))
        return EXIT_BAD_INPUT;
    return EXIT_PASSED;
}

const Command repro_command = {
    .name = "repro",
    .operands = "REPORT.json RESULT-ID",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Write one result's job as a standalone C program, for a driver's vendor",
    .examples =
        "  clvet repro report.json math/sin-float4/plain/wg=1/q=1 -o sin-bug\n"
        "  clvet repro new.json tonemap/360p/tuned/wg=64/q=1 --device gpu --driver new.icd\n",
    .run = repro,
};
