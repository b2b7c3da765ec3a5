#include "job/config.h"

#include <string.h>

enum { MAX_WORK_GROUP_SIDE = 1 << 16 };

const char *const submission_names[] = {"single", "threads", "locked", NULL};
const char *const memory_mode_names[] = {"copy", "host-ptr", "mapped", NULL};

bool work_group_parse(const char *text, WorkGroup *group, const char *where, GError **error)
{
    *group = (WorkGroup){.at_limit = strcmp(text, "max") == 0};
    if (group->at_limit || strcmp(text, "auto") == 0)
        return true;
    g_auto(GStrv) sides = g_strsplit_set(text, "xX", 3);
    bool valid = sides[0] != NULL;
    for (; valid && sides[group->dimensions]; group->dimensions++) {
        guint64 side = 0;
        valid = g_ascii_string_to_unsigned(g_strstrip(sides[group->dimensions]), 10, 1,
                                           MAX_WORK_GROUP_SIDE, &side, NULL);
        group->size[group->dimensions] = side;
    }
    return valid || fail(error, ERROR_INPUT,
                         "%s: \"%s\" is not a work-group size; allowed: auto, max, a number from 1 "
                         "to %d, or a shape such as 16x16",
                         where, text, MAX_WORK_GROUP_SIDE);
}

char *work_group_name(const WorkGroup *group)
{
    if (group->at_limit || group->dimensions == 0)
        return g_strdup(group->at_limit ? "max" : "auto");
    GString *name = g_string_new(NULL);
    for (int i = 0; i < group->dimensions; i++)
        g_string_append_printf(name, "%s%zu", i ? "x" : "", group->size[i]);
    return g_string_free(name, FALSE);
}

size_t work_group_items(const WorkGroup *group)
{
    size_t items = group->dimensions > 0;
    for (int i = 0; i < group->dimensions; i++)
        items *= group->size[i];
    return items;
}

char *config_name(const Config *config)
{
    g_autofree char *group = work_group_name(&config->work_group);
    GString *name = g_string_new(NULL);
    g_string_printf(name, "%s/wg=%s/q=%d", config->variant, group, config->queues);
    if (config->submission != SUBMISSION_SINGLE)
        g_string_append_printf(name, "/submit=%s", submission_names[config->submission]);
    if (config->memory != MEMORY_COPY)
        g_string_append_printf(name, "/mem=%s", memory_mode_names[config->memory]);
    if (*config->build_options)
        g_string_append_printf(name, "/opt=%s", config->build_options);
    return g_string_free(name, FALSE);
}

bool config_is_variant(const Config *config, const char *variant)
{
    return strcmp(config->variant, variant) == 0;
}

bool config_lifts_accuracy(const Config *config, const Device *device)
{
    static const char *const lifting[] = {"-cl-fast-relaxed-math", "-cl-unsafe-math-optimizations",
                                          "-cl-finite-math-only", "-cl-denorms-are-zero",
                                          "-cl-no-signed-zeros"};
    for (size_t i = 0; i < G_N_ELEMENTS(lifting); i++)
        if (device_lists(config->build_options, lifting[i]))
            return true;
    /* In the full profile, mad is as accurate as a product and a sum. */
    return device_is_embedded(device) && device_lists(config->build_options, "-cl-mad-enable");
}
