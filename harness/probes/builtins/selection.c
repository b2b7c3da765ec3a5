/* Which probes a case holds, and which of them a device can run. */
#include "probes/builtins/probe.h"

const Field builtin_fields[] = {
    {FIELD(BuiltinParams, functions, JSON)},
    {FIELD(BuiltinParams, except, JSON)},
    {FIELD(BuiltinParams, types, JSON)},
    {FIELD(BuiltinParams, widths, JSON)},
    {0},
};

const Variant builtin_variants[] = {{.name = "plain", .dimensions = 1}, {0}};

static const char *const width_names[] = {"1", "2", "3", "4", "8", "16", NULL};
static const int widths[] = {1, 2, 3, 4, 8, 16};

/* Sets chosen[i] if `list` has choices[i], as text or as a number, or if there is no list. */
static bool read_choices(const cJSON *list, const char *const *choices, bool *chosen,
                         const char *key, GError **error)
{
    for (int i = 0; choices[i]; i++)
        chosen[i] = !list;
    if (list && (!cJSON_IsArray(list) || cJSON_GetArraySize(list) == 0))
        return fail(error, ERROR_INPUT, "%s: must be a list that is not empty", key);
    const cJSON *entry;
    cJSON_ArrayForEach(entry, list) {
        if (!cJSON_IsString(entry) && !cJSON_IsNumber(entry))
            return fail(error, ERROR_INPUT, "%s: may hold only names and numbers", key);
        g_autofree char *name = cJSON_IsString(entry) ? g_strdup(entry->valuestring)
                                                      : g_strdup_printf("%g", entry->valuedouble);
        int index = choice_parse(name, choices, key, error);
        if (index < 0)
            return false;
        chosen[index] = true;
    }
    return true;
}

/* The scalar, and one vector width that depends on the name and type alone, so that a new row
 * renames no result. A function's types take turns through its widths. */
static unsigned sample_widths(const Builtin *row, ElementType type, unsigned offered)
{
    unsigned vectors = offered & VECTORS;
    if (!vectors)
        return offered;
    for (unsigned skip = (g_str_hash(row->name) + type) % __builtin_popcount(vectors); skip; skip--)
        vectors &= vectors - 1;
    return (offered & BIT(1)) | (vectors & -vectors);
}

static void add_probes(GArray *probes, const Family *family, const Builtin *row, ElementType type,
                       const bool *chosen_widths)
{
    unsigned offered = row->widths ? row->widths : ANY_WIDTH;
    if (!chosen_widths)
        offered = sample_widths(row, type, offered);
    for (size_t i = 0; i < G_N_ELEMENTS(widths); i++) {
        if (offered & BIT(widths[i]) && (!chosen_widths || chosen_widths[i])) {
            Probe probe = probe_of(family, row, type, widths[i]);
            g_array_append_val(probes, probe);
        }
    }
}

/* Rows may share a name if their types differ. */
static bool read_functions(const Family *family, const BuiltinParams *params, GPtrArray *rows,
                           GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Builtin *row = family->rows; row->name; row++) {
        if (!g_ptr_array_find_with_equal_func(names, row->name, g_str_equal, NULL))
            g_ptr_array_add(names, (void *)row->name);
    }
    g_ptr_array_add(names, NULL);
    g_autofree bool *chosen = g_new(bool, names->len);
    g_autofree bool *excepted = g_new(bool, names->len);
    const char *const *choices = (const char *const *)names->pdata;
    if (!read_choices(params->functions, choices, chosen, "functions", error) ||
        !read_choices(params->except, choices, excepted, "except", error))
        return false;
    for (const Builtin *row = family->rows; row->name; row++) {
        guint index = 0;
        g_ptr_array_find_with_equal_func(names, row->name, g_str_equal, &index);
        /* A function of OpenCL C 2.0 changes the language of its whole program. */
        bool wanted = params->functions ? chosen[index] : row->since < 20;
        if (wanted && !(params->except && excepted[index]))
            g_ptr_array_add(rows, (void *)row);
    }
    return true;
}

GArray *probes_select(const Family *family, const BuiltinParams *params, GError **error)
{
    bool chosen_types[ELEMENT_F64 + 1] = {0}, chosen_widths[G_N_ELEMENTS(widths)] = {0};
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    if (!read_functions(family, params, rows, error) ||
        !read_choices(params->types, element_type_names, chosen_types, "types", error) ||
        !read_choices(params->widths, width_names, chosen_widths, "widths", error))
        return NULL;
    GArray *probes = g_array_new(FALSE, FALSE, sizeof(Probe));
    g_array_set_clear_func(probes, probe_clear);
    for (ElementType type = 0; type <= ELEMENT_F64; type++) {
        for (guint i = 0; chosen_types[type] && i < rows->len; i++) {
            const Builtin *row = rows->pdata[i];
            if (row->types & BIT(type))
                add_probes(probes, family, row, type, params->widths ? chosen_widths : NULL);
        }
    }
    return probes;
}

bool builtin_outline(const Family *family, const void *params, Outline *outline, GError **error)
{
    g_autoptr(GArray) probes = probes_select(family, params, error);
    if (!probes)
        return false;
    if (probes->len == 0)
        return fail(error, ERROR_INPUT, "none of these functions has these types and widths");
    for (guint i = 0; i < probes->len; i++)
        g_ptr_array_add(outline->parts, probe_name(&g_array_index(probes, Probe, i)));
    return true;
}

int newest_c_version(const Device *device)
{
    static const int versions[] = {31, 30, 20, 12, 11};
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        g_autofree char *name = g_strdup_printf("CL%d.%d", versions[i] / 10, versions[i] % 10);
        if (device_lists(device->c_versions, name))
            return versions[i];
    }
    return 10;
}

char *builtin_lacks(const Family *family, const void *params, int part, const Device *device)
{
    g_autoptr(GArray) probes = probes_select(family, params, NULL);
    const Probe *probe = &g_array_index(probes, Probe, part);
    unsigned types = BIT(probe->type) | BIT(probe->results[0].type);
    bool embedded = device_is_embedded(device);
    if (types & BIT(ELEMENT_F64) && !device_lists(device->extensions, "cl_khr_fp64"))
        return g_strdup("the device has no double precision");
    if (types & (BIT(ELEMENT_I64) | BIT(ELEMENT_U64)) && !device_has_int64(device))
        return g_strdup("the device has no 64-bit integers");
    if (probe->row->full_profile && embedded && probe->type != ELEMENT_F64)
        return g_strdup("the embedded profile does not limit this function's error");
    int since = MAX(probe->row->since, 11);
    if (newest_c_version(device) < since)
        return g_strdup_printf("the device has no OpenCL C %d.%d", since / 10, since % 10);
    return NULL;
}
