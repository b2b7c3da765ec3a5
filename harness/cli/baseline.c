#include "cli/baseline.h"

#include <string.h>

#include "analysis/pairing.h"

const char *baseline_suite(const Report *baseline, GError **error)
{
    g_auto(GStrv) names = suite_built_in_names();
    const char *name = baseline->suite.name ? baseline->suite.name : "";
    if (!baseline->suite.file && g_strv_contains((const char *const *)names, name))
        return name;
    fail(error, ERROR_INPUT,
         "the baseline ran the suite \"%s\": name it, as in `clvet run SUITE --baseline ...`",
         baseline->suite.file ? baseline->suite.file : name);
    return NULL;
}

static void lend_list(const Report *baseline, const char *key, char ***option)
{
    const cJSON *values = cJSON_GetObjectItem(baseline->suite.options, key);
    if (*option || !cJSON_IsArray(values))
        return;
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    const cJSON *value = NULL;
    cJSON_ArrayForEach(value, values)
        if (cJSON_IsString(value))
            g_strv_builder_add(list, value->valuestring);
    *option = g_strv_builder_end(list);
}

static bool check_given_again(const char *option, const void *before, const void *now,
                              GError **error)
{
    return !before || now ||
           fail(error, ERROR_INPUT, "the baseline ran with --%s: give it again", option);
}

/* A file's path depends on where it is seen from, so only its last part counts. */
static bool is_same_suite(const SuiteEntry *entry, const char *suite)
{
    if (!entry->file)
        return g_strcmp0(suite, entry->name) == 0;
    g_autofree char *before = g_path_get_basename(entry->file);
    g_autofree char *now = g_path_get_basename(suite);
    return strcmp(before, now) == 0;
}

bool baseline_lend_options(const Report *baseline, const char *suite, Testing *testing,
                           GError **error)
{
    const SuiteEntry *entry = &baseline->suite;
    lend_list(baseline, "devices", &testing->devices);
    if (!testing->seed)
        testing->seed = g_strdup_printf("%" G_GUINT64_FORMAT, entry->seed);
    testing->least_timeout_s = entry->timeout_s;
    if (!is_same_suite(entry, suite))
        return true;
    lend_list(baseline, "only", &testing->only);
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (axis != AXIS_BUILD_OPTIONS)
            lend_list(baseline, axes[axis].key, &testing->axes[axis]);
    const Axis *options = &axes[AXIS_BUILD_OPTIONS];
    return check_given_again("mesh", entry->mesh, testing->mesh, error) &&
           check_given_again("image", entry->image, testing->image, error) &&
           check_given_again(options->option, cJSON_GetObjectItem(entry->options, options->key),
                             testing->axes[AXIS_BUILD_OPTIONS], error);
}

static bool has_platform(const Report *report, const char *platform)
{
    for (guint i = 0; i < report->devices->len; i++)
        if (strcmp(((const Device *)report->devices->pdata[i])->platform, platform) == 0)
            return true;
    return false;
}

/* Options that the baseline lent, or that the user gave again, leave nothing out. */
static bool changes_an_axis(const Report *baseline, const Testing *testing)
{
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const cJSON *before = cJSON_GetObjectItem(baseline->suite.options, axes[axis].key);
        const cJSON *now = cJSON_GetObjectItem(testing->given, axes[axis].key);
        if ((before || now) && !cJSON_Compare(before, now, true))
            return true;
    }
    return false;
}

bool baseline_narrow(Report *baseline, const Testing *testing, bool drivers_were_named,
                     char **pairs, GError **error)
{
    const Report *report = testing->run->surveys[0]->report;
    g_autoptr(GPtrArray) partners =
        pair_devices(baseline, report, (PairingHints){.pairs = pairs}, error);
    if (!partners)
        return false;
    /* Naming drivers leaves out other platforms' devices, but excuses no device of their own. */
    for (guint i = drivers_were_named && report->devices->len > 0 ? partners->len : 0; i-- > 0;)
        if (!partners->pdata[i] &&
            !has_platform(report, ((Device *)baseline->devices->pdata[i])->platform))
            g_ptr_array_remove_index(baseline->devices, i);

    const GPtrArray *planned = report->results;
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < planned->len; i++)
        g_hash_table_add(ids, ((Result *)planned->pdata[i])->id);
    bool reshaped =
        planned->len > 0 && (g_strcmp0(baseline->suite.name, testing->suite->name) != 0 ||
                             changes_an_axis(baseline, testing));

    for (guint i = baseline->results->len; i-- > 0;) {
        const Result *result = baseline->results->pdata[i];
        bool left_out = !g_hash_table_contains(ids, result->id) &&
                        (reshaped || !selection_includes(&testing->selection, result->workload,
                                                         result->case_name));
        if (left_out || !report_find_device(baseline, result->device))
            g_ptr_array_remove_index(baseline->results, i);
    }
    return true;
}
