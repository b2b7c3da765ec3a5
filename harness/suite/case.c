#include "suite/case.h"

#include <string.h>

#include "base/text.h"
#include "workloads/registry.h"

typedef struct {
    char *workload;
    char *name;
    cJSON *params;
    cJSON *variants;
    bool defaults;
    cJSON *sweeps;
    double timeout_share;
} CaseText;

static const Field case_fields[] = {
    {FIELD(CaseText, workload, TEXT), .required = true},
    {FIELD(CaseText, name, TEXT), .required = true},
    {FIELD(CaseText, params, JSON)},
    {FIELD(CaseText, variants, JSON)},
    {FIELD(CaseText, defaults, BOOL), .fallback = true},
    {FIELD(CaseText, sweeps, JSON)},
    {FIELD(CaseText, timeout_share, NUMBER), .fallback = 1, .min = 0.01, .max = 1},
    {0},
};

static void case_text_clear(CaseText *text)
{
    fields_clear(case_fields, text);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CaseText, case_text_clear)

static const Field *param_fields(const Workload *workload)
{
    static const Field none[] = {{0}};
    return workload->params ? workload->params : none;
}

static SuiteCase *suite_case_new(const Workload *workload, const char *name)
{
    SuiteCase *spec = g_new0(SuiteCase, 1);
    spec->workload = workload;
    spec->name = g_strdup(name);
    spec->outline.unit = workload->unit;
    spec->outline.revision = workload->revision;
    spec->outline.variants = g_array_new(FALSE, FALSE, sizeof(Variant));
    for (const Variant *variant = workload->variants; variant && variant->name; variant++)
        g_array_append_vals(spec->outline.variants, variant, 1);
    spec->outline.parts = g_ptr_array_new_with_free_func(g_free);
    spec->parts = g_array_new(FALSE, FALSE, sizeof(int));
    spec->configs = g_array_new(FALSE, FALSE, sizeof(Config));
    return spec;
}

void suite_case_free(SuiteCase *spec)
{
    if (!spec)
        return;
    fields_clear(param_fields(spec->workload), spec->params);
    (spec->workload->free_params ? spec->workload->free_params : g_free)(spec->params);
    g_free(spec->name);
    g_array_unref(spec->outline.variants);
    g_ptr_array_unref(spec->outline.parts);
    g_array_unref(spec->parts);
    g_array_unref(spec->configs);
    g_free(spec);
}

int suite_case_part_count(const SuiteCase *spec)
{
    return MAX((int)spec->outline.parts->len, 1);
}

const char *suite_case_part_name(const SuiteCase *spec, int part)
{
    return spec->outline.parts->len > 0 ? spec->outline.parts->pdata[part] : spec->name;
}

static bool read_params(SuiteCase *spec, const cJSON *params, const char *directory,
                        const char *where, GError **error)
{
    const Workload *workload = spec->workload;
    g_autofree char *place = g_strconcat(where, ".params", NULL);
    if (workload->read_params) {
        spec->params = workload->read_params(params, directory, &spec->outline, place, error);
        return spec->params != NULL;
    }
    spec->params = g_malloc0(workload->params_size);
    if (!fields_read(param_fields(workload), params, spec->params, UNKNOWN_KEYS_FAIL, place, error))
        return false;
    if (workload->outline && !workload->outline(spec->params, &spec->outline, error)) {
        g_prefix_error(error, "%s: ", place);
        return false;
    }
    g_assert(workload->untimed || spec->outline.parts->len == 0);
    return true;
}

static bool check_variants(const SuiteCase *spec, char **names, const char *where, GError **error)
{
    const GArray *variants = spec->outline.variants;
    g_autofree const char **allowed = g_new0(const char *, variants->len + 1);
    for (guint i = 0; i < variants->len; i++)
        allowed[i] = g_array_index(variants, Variant, i).name;
    g_autofree char *place = g_strconcat(where, ".variants", NULL);
    for (; names && *names; names++)
        if (choice_parse(*names, allowed, place, error) < 0)
            return false;
    return true;
}

/* Adds the configurations of one sweep; of the defaults, for a NULL object. */
static bool add_sweep(SuiteCase *spec, const cJSON *object, char **case_variants,
                      const Selection *selection, GHashTable *seen, const char *where,
                      GError **error)
{
    g_auto(Sweep) sweep = {0};
    if (!sweep_read(&sweep, object, where, error) ||
        !check_variants(spec, sweep.values[AXIS_VARIANTS], where, error))
        return false;
    if (sweep.values[AXIS_QUEUES] && spec->workload->one_queue)
        return fail(error, ERROR_INPUT, "%s.queues: the workload \"%s\" runs on one queue", where,
                    spec->workload->name);
    if (!sweep.values[AXIS_VARIANTS])
        sweep.values[AXIS_VARIANTS] = g_strdupv(case_variants);
    selection_amend(selection, spec->workload, &sweep);
    return sweep_expand(&sweep, spec->outline.variants, seen, spec->configs, where, error);
}

static bool read_sweeps(SuiteCase *spec, const CaseText *text, const Selection *selection,
                        const char *where, GError **error)
{
    g_auto(Sweep) common = {0};
    g_autofree char *place = g_strconcat(where, ".variants", NULL);
    if (text->variants && !sweep_read_axis(&common, AXIS_VARIANTS, text->variants, place, error))
        return false;
    char **variants = common.values[AXIS_VARIANTS];
    if (!check_variants(spec, variants, where, error))
        return false;
    if (text->sweeps && !cJSON_IsArray(text->sweeps))
        return fail(error, ERROR_INPUT,
                    "%s.sweeps: expected an array, such as [{\"work_groups\": [64, 256]}]", where);
    if (!text->defaults && cJSON_GetArraySize(text->sweeps) == 0)
        return fail(error, ERROR_INPUT, "%s: without defaults or sweeps, nothing would run", where);

    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (text->defaults && !add_sweep(spec, NULL, variants, selection, seen, where, error))
        return false;
    int index = 0;
    const cJSON *sweep = NULL;
    cJSON_ArrayForEach(sweep, text->sweeps) {
        g_autofree char *sweep_place = g_strdup_printf("%s.sweeps[%d]", where, index++);
        if (!add_sweep(spec, sweep, variants, selection, seen, sweep_place, error))
            return false;
    }
    return true;
}

SuiteCase *suite_case_read(const cJSON *object, const Selection *selection, const char *directory,
                           const char *where, GError **error)
{
    g_auto(CaseText) text = {0};
    if (!fields_read(case_fields, object, &text, UNKNOWN_KEYS_FAIL, where, error))
        return NULL;
    if (!*text.name || strchr(text.name, '/') || !g_utf8_validate(text.name, -1, NULL)) {
        fail(error, ERROR_INPUT, "%s.name: expected a name in UTF-8, without \"/\"", where);
        return NULL;
    }
    g_autofree char *place = g_strconcat(where, ".workload", NULL);
    const Workload *workload = workload_find(text.workload, place, error);
    if (!workload)
        return NULL;

    g_autoptr(SuiteCase) spec = suite_case_new(workload, text.name);
    spec->timeout_share = text.timeout_share;
    if (!read_params(spec, text.params, directory, where, error) ||
        !read_sweeps(spec, &text, selection, where, error))
        return NULL;
    bool whole = selection_includes(selection, workload->name, spec->name);
    for (int part = 0; part < suite_case_part_count(spec); part++)
        if (whole ||
            selection_includes(selection, workload->name, suite_case_part_name(spec, part)))
            g_array_append_val(spec->parts, part);
    return g_steal_pointer(&spec);
}
