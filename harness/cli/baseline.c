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

static bool is_paired_by_hand(const Device *device, char **pairs)
{
    g_autofree char *start = g_strconcat(device->id, "=", NULL);
    for (; pairs && *pairs; pairs++)
        if (g_str_has_prefix(*pairs, start))
            return true;
    return false;
}

static bool device_is_left_out(const Device *device, const Testing *testing,
                               bool drivers_were_named)
{
    const GPtrArray *chosen = testing->run->surveys[0]->report->devices;
    bool platform_is_chosen = false;
    for (guint i = 0; i < chosen->len; i++) {
        const Device *other = chosen->pdata[i];
        bool same_platform = strcmp(other->platform, device->platform) == 0;
        platform_is_chosen |= same_platform;
        /* It may be a chosen device under its old name. */
        if (same_platform && strcmp(other->id, device->id) == 0)
            return false;
    }
    return !device_is_wanted(device, testing->devices) ||
           (drivers_were_named && chosen->len > 0 && !platform_is_chosen);
}

static bool changes_an_axis(const Selection *selection)
{
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (selection->sweep.values[axis])
            return true;
    return false;
}

bool baseline_narrow(Report *baseline, const Testing *testing, bool drivers_were_named,
                     char **pairs, GError **error)
{
    for (guint i = baseline->devices->len; i-- > 0;)
        if (!is_paired_by_hand(baseline->devices->pdata[i], pairs) &&
            device_is_left_out(baseline->devices->pdata[i], testing, drivers_were_named))
            g_ptr_array_remove_index(baseline->devices, i);

    const GPtrArray *planned = testing->run->surveys[0]->report->results;
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < planned->len; i++)
        g_hash_table_add(ids, ((Result *)planned->pdata[i])->id);
    bool reshaped =
        planned->len > 0 && (g_strcmp0(baseline->suite.name, testing->suite->name) != 0 ||
                             changes_an_axis(&testing->selection));

    for (guint i = baseline->results->len; i-- > 0;) {
        const Result *result = baseline->results->pdata[i];
        bool left_out = !g_hash_table_contains(ids, result->id) &&
                        (reshaped || !selection_includes(&testing->selection, result->workload,
                                                         result->case_name));
        if (left_out || !report_find_device(baseline, result->device))
            g_ptr_array_remove_index(baseline->results, i);
    }
    g_autoptr(GPtrArray) partners = pair_devices(baseline, testing->run->surveys[0]->report,
                                                 (PairingHints){.pairs = pairs}, error);
    return partners != NULL;
}
