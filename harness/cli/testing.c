#include "cli/testing.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "cli/choice.h"
#include "runner/interrupt.h"

#define RESULTS_DIRECTORY "clvet-results"
#define PROGRESS_INTERVAL_NS 1e8
/* The largest that every JSON reader keeps exact. */
#define MAX_SEED ((guint64)999999999999999)
enum { ROUNDS_NOT_GIVEN = G_MININT };

void testing_clear(Testing *testing)
{
    run_free(testing->run);
    suite_free(testing->suite);
    cJSON_Delete(testing->given);
    selection_clear(&testing->selection);
    g_strfreev(testing->devices);
    g_strfreev(testing->only);
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        g_strfreev(testing->axes[axis]);
    g_free(testing->mesh);
    g_free(testing->image);
    g_free(testing->reference);
    g_free(testing->seed);
}

char **testing_parse(Testing *testing, const Command *command, char **argv,
                     const GOptionEntry *own_options, GError **error)
{
    testing->rounds = ROUNDS_NOT_GIVEN;
    testing->timeout_s = INFINITY;
    const GOptionEntry fixed[] = {
        {"device", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &testing->devices,
         "Test devices by part of a name, or cpu or gpu; repeatable, and each must match", "TEXT"},
        {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &testing->only,
         "Run only these workloads, or workload/case", "GLOB[,GLOB]"},
        {"mesh", 0, 0, G_OPTION_ARG_FILENAME, &testing->mesh,
         "Replace the generated meshes: OBJ, STL, PLY, OFF and more", "FILE"},
        {"image", 0, 0, G_OPTION_ARG_FILENAME, &testing->image,
         "Replace the generated images: EXR, Radiance, PNG or JPEG", "FILE"},
        {"reference", 0, 0, G_OPTION_ARG_FILENAME, &testing->reference,
         "The driver that gives your own kernels' right answers (default: PoCL)", "PATH"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &testing->seed,
         "Seed for generated inputs and the order of runs (default 1)", "N"},
        {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &testing->timeout_s,
         "Limit for each configuration (default: the suite's)", "SECONDS"},
        {"rounds", 0, 0, G_OPTION_ARG_INT, &testing->rounds,
         "Timed rounds, each in a fresh process; 0 only checks", "N"},
    };
    g_autoptr(GArray) options = g_array_new(TRUE, FALSE, sizeof(GOptionEntry));
    g_array_append_vals(options, fixed, G_N_ELEMENTS(fixed));
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        GOptionEntry option = {.long_name = axes[axis].option,
                               .arg = G_OPTION_ARG_FILENAME_ARRAY,
                               .arg_data = &testing->axes[axis],
                               .description = axes[axis].help,
                               .arg_description = axes[axis].example};
        g_array_append_val(options, option);
    }
    return cli_parse(command, argv, own_options, &g_array_index(options, GOptionEntry, 0), error);
}

static char **split_commas(char **lists)
{
    g_autofree char *joined = g_strjoinv(",", lists);
    char **values = g_strsplit(joined, ",", -1);
    for (char **value = values; *value; value++)
        g_strstrip(*value);
    return values;
}

static cJSON *note_given(Testing *testing, const char *key, char **values)
{
    cJSON *array = cJSON_AddArrayToObject(testing->given, key);
    for (; *values; values++) {
        g_autofree char *valid = g_utf8_make_valid(*values, -1);
        cJSON_AddItemToArray(array, cJSON_CreateString(valid));
    }
    return array;
}

static bool read_selection(Testing *testing, GError **error)
{
    testing->given = cJSON_CreateObject();
    if (testing->devices && g_strv_contains((const char *const *)testing->devices, ""))
        return fail(error, ERROR_INPUT,
                    "--device: expected part of a name, or cpu or gpu, not nothing");
    if (testing->devices)
        note_given(testing, "devices", testing->devices);
    if (testing->only) {
        testing->selection.only = split_commas(testing->only);
        note_given(testing, "only", testing->selection.only);
    }
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        if (!testing->axes[axis])
            continue;
        g_auto(GStrv) values = axis == AXIS_BUILD_OPTIONS ? g_strdupv(testing->axes[axis])
                                                          : split_commas(testing->axes[axis]);
        g_autofree char *option = g_strconcat("--", axes[axis].option, NULL);
        if (!sweep_read_axis(&testing->selection.sweep, axis,
                             note_given(testing, axes[axis].key, values), option, error))
            return false;
    }
    return true;
}

static bool check_numbers(const Testing *testing, guint64 *seed, GError **error)
{
    if (testing->seed && !g_ascii_string_to_unsigned(testing->seed, 10, 0, MAX_SEED, seed, NULL))
        return fail(error, ERROR_INPUT, "--seed: \"%s\" is not a whole number of at most 15 digits",
                    testing->seed);
    if (!(testing->timeout_s > 0))
        return fail(error, ERROR_INPUT, "--timeout: expected a positive number of seconds");
    if (testing->rounds != ROUNDS_NOT_GIVEN &&
        (testing->rounds < 0 || testing->rounds > MAX_ROUNDS))
        return fail(error, ERROR_INPUT, "--rounds: expected a number from 0 to %d", MAX_ROUNDS);
    return true;
}

static void show_progress(const Progress *progress)
{
    static int64_t shown_ns;
    if (clock_since_ns(shown_ns) < PROGRESS_INTERVAL_NS)
        return;
    shown_ns = clock_now_ns();
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    g_autofree char *item = text_one_line(progress->item);
    g_autofree char *line = g_strdup_printf("%s %3d%%  %s", progress->stage,
                                            100 * progress->done / MAX(progress->total, 1), item);
    glong columns = size.ws_col > 1 ? size.ws_col - 1 : 79;
    *g_utf8_offset_to_pointer(line, MIN(g_utf8_strlen(line, -1), columns)) = '\0';
    (void)fprintf(stderr, "\r%s\033[K", line);
}

bool testing_start(Testing *testing, const char *suite_name, const char *picture_directory,
                   GError **error)
{
    guint64 seed = 1;
    if (!check_numbers(testing, &seed, error) || !read_selection(testing, error))
        return false;
    testing->suite = suite_load(suite_name, &testing->selection, error);
    if (!testing->suite)
        return false;
    bool terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    RunOptions options = {
        .mesh = testing->mesh,
        .image = testing->image,
        .reference = testing->reference,
        .seed = seed,
        .timeout_s = isinf(testing->timeout_s) ? testing->suite->timeout_s : testing->timeout_s,
        .picture_directory = picture_directory,
        .given = testing->given,
        .show_progress = terminal ? show_progress : NULL,
    };
    testing->run = run_new(testing->suite, &options, error);
    interrupt_install();
    return testing->run != NULL;
}

bool testing_survey(Testing *testing, char **drivers, char **settings, GError **error)
{
    SurveyRequest request = {drivers, settings, testing->devices != NULL,
                             testing->run->options.timeout_s};
    Survey *survey = survey_new(&request, error);
    if (!survey)
        return false;
    if (survey->unmet)
        cli_complain("%s", survey->unmet);
    else if (survey->drivers->len == 0)
        cli_complain("no OpenCL driver is installed; PoCL (pocl-opencl-icd) runs on any CPU");
    run_add_side(testing->run, survey);
    return true;
}

void testing_choose(Testing *testing, Report *baseline, char **pairs)
{
    const Run *run = testing->run;
    bool paired = run->side_count == MAX_SIDES;
    g_autoptr(GError) error = NULL;
    g_autoptr(GHashTable) chosen =
        choose_devices(paired ? run->surveys[SIDE_OLD]->report : baseline,
                       run->surveys[run->side_count - 1]->report, testing->devices,
                       (PairingHints){pairs, paired}, &error);
    if (error)
        cli_complain("%s", error->message);
    for (int side = 0; side < run->side_count; side++)
        survey_keep(run->surveys[side], chosen);
    for (guint i = baseline ? baseline->devices->len : 0; i-- > 0;)
        if (!chosen || !g_hash_table_contains(chosen, baseline->devices->pdata[i]))
            g_ptr_array_remove_index(baseline->devices, i);
}

bool testing_open_reports(Testing *testing, char *const *paths, GError **error)
{
    Run *run = testing->run;
    char *inputs[] = {testing->suite->file, testing->mesh, testing->image};
    for (int side = 0; side < run->side_count; side++) {
        for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++)
            if (!cli_check_output(paths[side], (char *[]){inputs[i], NULL}, error))
                return false;
        run->paths[side] = paths[side] ? g_strdup(paths[side]) : testing_new_output(false, error);
        if (!run->paths[side])
            return false;
    }
    return run_save(run, error);
}

bool testing_finish(Testing *testing, GError **error)
{
    if (testing->run->options.show_progress)
        (void)fputs("\r\033[K", stderr);
    if (run_finish(testing->run, error))
        return true;
    if (g_error_matches(*error, CLVET_ERROR, ERROR_INTERRUPTED))
        g_prefix_error(error,
                       "%s is incomplete: ", testing->run->paths[testing->run->side_count - 1]);
    return false;
}

char *testing_new_output(bool directory, GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *stamp = g_date_time_format(now, "%Y%m%dT%H%M%SZ");
    bool usable = g_mkdir_with_parents(RESULTS_DIRECTORY, 0777) == 0;
    /* Creating it reserves the name against another run in the same second. */
    for (int number = 1; usable; number++) {
        g_autofree char *serial = number > 1 ? g_strdup_printf("-%d", number) : g_strdup("");
        g_autofree char *path =
            g_strconcat(RESULTS_DIRECTORY "/", stamp, serial, directory ? "" : ".json", NULL);
        if (directory ? mkdir(path, 0777) == 0 : mknod(path, S_IFREG | 0666, 0) == 0)
            return g_steal_pointer(&path);
        usable = errno == EEXIST;
    }
    fail(error, ERROR_INPUT, "cannot write in %s/: %s; choose a place with -o", RESULTS_DIRECTORY,
         g_strerror(errno));
    return NULL;
}
