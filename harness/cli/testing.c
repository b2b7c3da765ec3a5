#include "cli/testing.h"

#include "base/file.h"
#include "cli/choice.h"
#include "cli/output.h"
#include "cli/print.h"
#include "runner/interrupt.h"

/* The largest that every JSON reader keeps exact. */
#define MAX_SEED ((guint64)999999999999999)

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
    g_free(testing->timeout);
    g_free(testing->rounds);
}

GOptionContext *testing_options(const GOptionEntry *own, Testing *testing, Gate *gate)
{
    GOptionContext *options = cli_options(own);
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
         "The driver that gives your own kernels' right answers (default: in ab the old driver, "
         "else PoCL)",
         "PATH"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &testing->seed,
         "Seed for generated inputs and the order of runs (default 1)", "N"},
        {"timeout", 0, 0, G_OPTION_ARG_FILENAME, &testing->timeout,
         "Limit for each configuration (default: the suite's)", "SECONDS"},
        {"rounds", 0, 0, G_OPTION_ARG_FILENAME, &testing->rounds,
         "Timed rounds, each in a fresh process; 0 only checks", "N"},
        {0},
    };
    g_option_context_add_main_entries(options, fixed, NULL);

    GOptionEntry sweeps[AXIS_COUNT + 1] = {0};
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        sweeps[axis] = (GOptionEntry){.long_name = axes[axis].option,
                                      .arg = G_OPTION_ARG_FILENAME_ARRAY,
                                      .arg_data = &testing->axes[axis],
                                      .description = axes[axis].help,
                                      .arg_description = axes[axis].example};
    g_option_context_add_main_entries(options, sweeps, NULL);
    gate_add_options(gate, options);
    gate_add_json_option(gate, options);
    gate_add_budget_option(gate, options);
    return options;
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

/* A pasted result id stands for its case. */
static void cut_result_ids(char **globs)
{
    g_autoptr(GRegex) configuration = g_regex_new("/[^/]+/wg=[^/]+/q=[0-9].*", 0, 0, NULL);
    for (; *globs; globs++) {
        if (!g_utf8_validate(*globs, -1, NULL) || !g_regex_match(configuration, *globs, 0, NULL))
            continue;
        g_autofree char *id = *globs;
        *globs = g_regex_replace_literal(configuration, id, -1, 0, "", 0, NULL);
        complain("--only chooses whole cases, so %s stands for %s", id, *globs);
    }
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
        if (!*testing->selection.only)
            return fail(error, ERROR_INPUT, "--only: the list is empty");
        cut_result_ids(testing->selection.only);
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

static void show_progress(const Progress *progress)
{
    g_autofree char *text =
        g_strdup_printf("%s %3d%%  %s", progress->stage,
                        100 * progress->done / MAX(progress->total, 1), progress->item);
    print_progress(text);
}

static void mention_unused_files(const Testing *testing)
{
    bool mesh = testing->mesh;
    bool image = testing->image;
    bool reference = testing->reference;
    for (guint i = 0; i < testing->suite->cases->len; i++) {
        const SuiteCase *spec = testing->suite->cases->pdata[i];
        mesh &= !spec->workload->takes_mesh;
        image &= !spec->workload->takes_image;
        reference &= !spec->outline.needs_reference;
    }
    if (mesh)
        complain("None of the chosen cases uses --mesh.");
    if (image)
        complain("None of the chosen cases uses --image.");
    if (reference)
        complain("None of the chosen cases uses --reference.");
}

bool testing_start(Testing *testing, const char *suite_name, const char *picture_directory,
                   GError **error)
{
    guint64 seed = 1;
    guint64 rounds = 0;
    double timeout_s = 0;
    if (!cli_read_whole("--seed", testing->seed, MAX_SEED, &seed, error) ||
        !cli_read_whole("--rounds", testing->rounds, MAX_ROUNDS, &rounds, error) ||
        !cli_read_positive("--timeout", testing->timeout, &timeout_s, error) ||
        !read_selection(testing, error))
        return false;
    testing->round_count = testing->rounds ? (int)rounds : -1;
    testing->suite = suite_load(suite_name, &testing->selection, error);
    if (!testing->suite)
        return false;
    mention_unused_files(testing);
    RunOptions options = {
        .mesh = testing->mesh,
        .image = testing->image,
        .reference = testing->reference,
        .seed = seed,
        .timeout_s =
            testing->timeout ? timeout_s : MAX(testing->suite->timeout_s, testing->least_timeout_s),
        .picture_directory = picture_directory,
        .given = testing->given,
        .show_progress = show_progress,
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
        complain("%s", survey->unmet);
    else if (survey->drivers->len == 0)
        complain("no OpenCL driver is installed; PoCL (pocl-opencl-icd) runs on any CPU");
    run_add_side(testing->run, survey);
    return true;
}

bool testing_choose(Testing *testing, Report *baseline, char **pairs)
{
    const Run *run = testing->run;
    bool paired = run->side_count == MAX_SIDES;
    g_autoptr(GError) error = NULL;
    g_autoptr(GHashTable) chosen =
        choose_devices(paired ? run->surveys[SIDE_OLD]->report : baseline,
                       run->surveys[run->side_count - 1]->report, testing->devices,
                       (PairingHints){pairs, paired}, &error);
    if (error)
        complain("%s", error->message);
    for (int side = 0; side < run->side_count; side++)
        survey_keep(run->surveys[side], chosen);
    for (guint i = baseline ? baseline->devices->len : 0; i-- > 0;)
        if (!chosen || !g_hash_table_contains(chosen, baseline->devices->pdata[i]))
            g_ptr_array_remove_index(baseline->devices, i);
    return chosen != NULL;
}

static char *side_path(const char *directory, const Report *report)
{
    g_autofree char *name = g_strconcat(report->side, ".json", NULL);
    return g_build_filename(directory, name, NULL);
}

static bool open_reports(Testing *testing, const char *output, GError **error)
{
    Run *run = testing->run;
    bool paired = run->side_count == MAX_SIDES;
    if (paired && !file_prepare_directory(output, 0, error))
        return false;
    for (int side = 0; side < run->side_count; side++) {
        char *path = paired ? side_path(output, run->surveys[side]->report) : g_strdup(output);
        run->paths[side] = path;
        if (!output_spares(path, testing->suite->file, error) ||
            !output_spares(path, testing->mesh, error) ||
            !output_spares(path, testing->image, error) || !file_claim(path, error))
            return false;
    }
    return run_save(run, error);
}

bool testing_open_reports(Testing *testing, const char *output, GError **error)
{
    if (output)
        return open_reports(testing, output, error);
    g_autofree char *made = output_new(testing->run->side_count == MAX_SIDES, error);
    bool opened = made && open_reports(testing, made, error);
    /* Left empty, it would be taken for a damaged report. */
    if (made && !opened)
        output_discard(made);
    return opened;
}

bool testing_finish(Testing *testing, GError **error)
{
    Run *run = testing->run;
    print_progress_end();
    if (run_finish(run, error))
        return true;
    g_prefix_error(error, "%s is incomplete: ", run->paths[run->side_count - 1]);
    return false;
}
