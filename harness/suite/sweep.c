#include "suite/sweep.h"

#include <string.h>

#include "base/text.h"

static bool parse_variant(const char *text, Config *config, const char *where G_GNUC_UNUSED,
                          GError **error G_GNUC_UNUSED)
{
    config->variant = g_intern_string(text);
    return true;
}

static bool parse_work_group(const char *text, Config *config, const char *where, GError **error)
{
    return work_group_parse(text, &config->work_group, where, error);
}

static bool parse_queues(const char *text, Config *config, const char *where, GError **error)
{
    guint64 queues = 0;
    if (!g_ascii_string_to_unsigned(text, 10, 1, MAX_QUEUES, &queues, NULL))
        return fail(error, ERROR_INPUT, "%s: \"%s\" is not a number of queues from 1 to %d", where,
                    text, MAX_QUEUES);
    config->queues = (int)queues;
    return true;
}

static bool parse_submission(const char *text, Config *config, const char *where, GError **error)
{
    int choice = choice_parse(text, submission_names, where, error);
    config->submission = MAX(choice, 0);
    return choice >= 0;
}

static bool parse_memory(const char *text, Config *config, const char *where, GError **error)
{
    int choice = choice_parse(text, memory_mode_names, where, error);
    config->memory = MAX(choice, 0);
    return choice >= 0;
}

static bool parse_build_options(const char *text, Config *config, const char *where, GError **error)
{
    config->build_options = g_intern_string(text);
    return text[0] == '\0' || text[0] == '-' ||
           fail(error, ERROR_INPUT, "%s: \"%s\" is not a build option, such as -cl-mad-enable",
                where, text);
}

const Axis axes[AXIS_COUNT] = {
    {"variants", "variants", "plain,tuned", "Run only these variants", parse_variant},
    {"work_groups", "work-groups", "auto,64,16x16,max", "Work-group sizes", parse_work_group},
    {"queues", "queues", "1,4,50", "Numbers of command queues", parse_queues},
    {"submissions", "submission", "single,threads,locked", "How the host feeds the queues",
     parse_submission},
    {"memory", "memory", "copy,host-ptr,mapped", "How buffers reach the device", parse_memory},
    {"build_options", "build-options", "OPTIONS", "Compiler options; repeat it for each set",
     parse_build_options},
};

void sweep_clear(Sweep *sweep)
{
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        g_clear_pointer(&sweep->values[axis], g_strfreev);
}

static bool add_value(GPtrArray *texts, AxisId axis, const cJSON *value, const char *where,
                      GError **error)
{
    if (!cJSON_IsString(value) && !cJSON_IsNumber(value))
        return fail(error, ERROR_INPUT, "%s: expected values such as %s", where,
                    axes[axis].example);
    char *text = cJSON_IsString(value) ? g_strstrip(g_strdup(value->valuestring))
                                       : g_strdup_printf("%.15g", value->valuedouble);
    g_ptr_array_add(texts, text);
    return axes[axis].parse(text, &(Config){0}, where, error);
}

bool sweep_read_axis(Sweep *sweep, AxisId axis, const cJSON *values, const char *where,
                     GError **error)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    LIST_FOR_EACH(value, values)
        if (!add_value(texts, axis, value, where, error))
            return false;
    if (texts->len == 0)
        return fail(error, ERROR_INPUT, "%s: the list is empty", where);
    g_ptr_array_add(texts, NULL);
    g_strfreev(sweep->values[axis]);
    sweep->values[axis] = (char **)g_ptr_array_steal(texts, NULL);
    return true;
}

bool sweep_read(Sweep *sweep, const cJSON *object, const char *where, GError **error)
{
    cJSON *lists[AXIS_COUNT] = {0};
    Field fields[AXIS_COUNT + 1] = {0};
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        fields[axis] =
            (Field){.key = axes[axis].key, .type = FIELD_JSON, .offset = axis * sizeof(cJSON *)};
    bool ok = fields_read(fields, object, lists, UNKNOWN_KEYS_FAIL, where, error);
    for (int axis = 0; ok && axis < AXIS_COUNT; axis++) {
        g_autofree char *place = g_strdup_printf("%s.%s", where, axes[axis].key);
        ok = !lists[axis] || sweep_read_axis(sweep, axis, lists[axis], place, error);
    }
    fields_clear(fields, lists);
    return ok;
}

const Variant *variant_find(const GArray *variants, const char *name)
{
    for (guint i = 0; i < variants->len; i++)
        if (strcmp(g_array_index(variants, Variant, i).name, name) == 0)
            return &g_array_index(variants, Variant, i);
    return NULL;
}

/* Point `index` of the cross product of every axis but the variants; the last varies fastest. */
static Config config_at(const Sweep *sweep, const Variant *variant, size_t index)
{
    Config config = {.variant = g_intern_string(variant->name), .queues = 1, .build_options = ""};
    for (int axis = AXIS_COUNT - 1; axis > AXIS_VARIANTS; axis--) {
        if (!sweep->values[axis])
            continue;
        size_t count = g_strv_length(sweep->values[axis]);
        axes[axis].parse(sweep->values[axis][index % count], &config, "", NULL);
        index /= count;
    }
    bool unset = config.work_group.dimensions == 0 && !config.work_group.at_limit;
    if (unset || variant->only_own_group)
        config.work_group = variant->own_group;
    if (config.work_group.dimensions > MAX(variant->dimensions, 1))
        config.work_group = (WorkGroup){1, {work_group_items(&config.work_group)}, false};
    return config;
}

bool sweep_expand(const Sweep *sweep, const GArray *variants, GHashTable *seen, GArray *configs,
                  const char *where, GError **error)
{
    double points = 1;
    for (int axis = AXIS_VARIANTS + 1; axis < AXIS_COUNT; axis++)
        points *= sweep->values[axis] ? g_strv_length(sweep->values[axis]) : 1;

    const char *const *chosen = (const char *const *)sweep->values[AXIS_VARIANTS];
    for (guint i = 0; i < variants->len; i++) {
        const Variant *variant = &g_array_index(variants, Variant, i);
        if (chosen && !g_strv_contains(chosen, variant->name))
            continue;
        if (configs->len + points > MAX_CONFIGURATIONS)
            return fail(error, ERROR_INPUT,
                        "%s: the sweep has at least %.0f configurations, over the limit of %d",
                        where, configs->len + points, MAX_CONFIGURATIONS);
        for (size_t index = 0; index < (size_t)points; index++) {
            Config config = config_at(sweep, variant, index);
            if (g_hash_table_add(seen, config_name(&config)))
                g_array_append_val(configs, config);
        }
    }
    return true;
}
