#include "analysis/set_up.h"

#include <inttypes.h>

static void change_free(void *pointer)
{
    SetUpChange *change = pointer;
    g_free(change->old);
    g_free(change->new);
    g_free(change);
}

GPtrArray *set_up_changes_new(void)
{
    return g_ptr_array_new_with_free_func(change_free);
}

void add_set_up_change(GPtrArray *changes, const char *what, const char *old, const char *new)
{
    if (g_strcmp0(old, new) == 0)
        return;
    SetUpChange change = {what, g_strdup(old ? old : "none"), g_strdup(new ? new : "none")};
    g_ptr_array_add(changes, g_memdup2(&change, sizeof change));
}

static void add_number(GPtrArray *changes, const char *what, uint64_t old, uint64_t new)
{
    g_autofree char *before = g_strdup_printf("%" PRIu64, old);
    g_autofree char *after = g_strdup_printf("%" PRIu64, new);
    add_set_up_change(changes, what, before, after);
}

/* "NAME=VALUE ..." for the settings, then the bare names of any other variables set for one side.
 */
static char *settings_text(const Report *report)
{
    GString *text = g_string_new(NULL);
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, report->host.environment)
        if (item->string && cJSON_IsString(item))
            g_string_append_printf(text, "%s=%s ", item->string, item->valuestring);
    cJSON_ArrayForEach(item, cJSON_GetObjectItem(report->suite.options, "variables"))
        if (cJSON_IsString(item) &&
            !cJSON_HasObjectItem(report->host.environment, item->valuestring))
            g_string_append_printf(text, "%s ", item->valuestring);
    return g_strchomp(g_string_free(text->len ? text : g_string_assign(text, "none"), FALSE));
}

void add_device_changes(GPtrArray *changes, const Device *old, const Device *new)
{
    add_set_up_change(changes, "device", old ? old->name : NULL, new ? new->name : NULL);
    if (!old || !new)
        return;
    add_set_up_change(changes, "platform", old->platform, new->platform);
    add_set_up_change(changes, "driver", old->driver_version, new->driver_version);
    if (g_strcmp0(old->driver_version, new->driver_version) == 0)
        add_set_up_change(changes, "driver build", old->platform_version, new->platform_version);
    add_set_up_change(changes, "clock", old->clock_fault ? "host" : "device",
                      new->clock_fault ? "host" : "device");
    add_number(changes, "compute units", old->compute_units, new->compute_units);
}

void add_report_changes(GPtrArray *changes, const Report *old, const Report *new)
{
    g_autofree char *old_settings = settings_text(old);
    g_autofree char *new_settings = settings_text(new);
    add_set_up_change(changes, "settings", old_settings, new_settings);
    add_set_up_change(changes, "host", old->host.name, new->host.name);
    add_set_up_change(changes, "system", old->host.system, new->host.system);
    add_set_up_change(changes, "processor", old->host.cpu, new->host.cpu);
    add_number(changes, "cores", (uint64_t)old->host.cores, (uint64_t) new->host.cores);
    add_set_up_change(changes, "clvet", old->tool_version, new->tool_version);
    add_set_up_change(changes, "suite", old->suite.name, new->suite.name);
    add_number(changes, "seed", old->suite.seed, new->suite.seed);
    add_set_up_change(changes, "mesh", old->suite.mesh, new->suite.mesh);
    add_set_up_change(changes, "image", old->suite.image, new->suite.image);
}

GPtrArray *find_set_up_changes(const Comparison *comparison)
{
    GPtrArray *changes = set_up_changes_new();
    for (guint i = 0; i < comparison->old->devices->len; i++)
        add_device_changes(changes, comparison->old->devices->pdata[i],
                           comparison->partners->pdata[i]);
    for (guint i = 0; i < comparison->new->devices->len; i++)
        if (!g_ptr_array_find(comparison->partners, comparison->new->devices->pdata[i], NULL))
            add_device_changes(changes, NULL, comparison->new->devices->pdata[i]);
    add_report_changes(changes, comparison->old, comparison->new);
    return changes;
}
