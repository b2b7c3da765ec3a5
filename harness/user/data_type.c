#include "user/data_type.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/text.h"

bool data_type_find(const char *name, DataType *type)
{
    static const char *const suffixes[] = {"", "2", "3", "4", "8", "16"};
    static const int lanes[] = {1, 2, 3, 4, 8, 16};
    for (int element = 0; element_type_names[element]; element++) {
        if (!g_str_has_prefix(name, element_type_names[element]))
            continue;
        for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
            if (strcmp(name + strlen(element_type_names[element]), suffixes[i]) == 0) {
                *type = (DataType){element, lanes[i]};
                return true;
            }
        }
    }
    return false;
}

bool data_type_parse(const char *name, const char *const *others, DataType *type, const char *where,
                     GError **error)
{
    if (data_type_find(name, type))
        return true;
    if (g_str_has_prefix(name, "half"))
        return fail(error, ERROR_INPUT, "%s: half is not supported; pass its bits as ushort",
                    where);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)element_type_names);
    if (others)
        g_strv_builder_addv(builder, (const char **)others);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    g_autofree char *suggestion = text_suggest(name, (const char *const *)names);
    return fail(error, ERROR_INPUT, "%s: unknown type \"%s\"; %s, and vectors such as float4",
                where, name, suggestion);
}

char *data_type_name(DataType type)
{
    const char *element = element_type_names[type.element];
    return type.lanes > 1 ? g_strdup_printf("%s%d", element, type.lanes) : g_strdup(element);
}

int data_type_stored_lanes(DataType type)
{
    return type.lanes == 3 ? 4 : type.lanes;
}

size_t data_type_size(DataType type)
{
    return element_size(type.element) * (size_t)data_type_stored_lanes(type);
}

static bool is_unsigned(ElementType type)
{
    return element_type_names[type][0] == 'u';
}

long double element_most(ElementType type)
{
    if (element_is_float(type))
        return type == ELEMENT_F32 ? FLT_MAX : DBL_MAX;
    return ldexpl(1, 8 * (int)element_size(type) - !is_unsigned(type)) - 1;
}

long double element_least(ElementType type)
{
    return is_unsigned(type) ? 0 : -element_most(type) - !element_is_float(type);
}

bool element_check(ElementType type, long double value, const char *where, GError **error)
{
    /* The usual spelling of the largest float, 3.4028235e38, is a little more than it. */
    bool fits =
        element_is_float(type)
            ? fabsl(value) < element_most(type) * (1 + 0x1p-25L) && fabsl(value) <= DBL_MAX
            : value >= element_least(type) && value <= element_most(type) && value == floorl(value);
    return fits || fail(error, ERROR_INPUT, "%s: the type %s cannot hold %.20Lg", where,
                        element_type_names[type], value);
}

bool element_evaluate(ElementType type, const cJSON *text, Scope *scope, long double *value,
                      const char *where, GError **error)
{
    if (!evaluate(text, scope, value, where, error))
        return false;
    if (!element_is_float(type) && element_size(type) == 8 && cJSON_IsNumber(text) &&
        fabsl(*value) >= 0x1p53)
        return fail(error, ERROR_INPUT,
                    "%s: a JSON number of 2^53 or more loses digits; write it as a string", where);
    return element_check(type, *value, where, error);
}

/* JSON has no way to write these. */
static bool read_special(ElementType type, const cJSON *text, long double *value)
{
    static const struct {
        const char *name;
        double value;
    } specials[] = {{"inf", INFINITY}, {"-inf", -INFINITY}, {"nan", NAN}};
    for (size_t i = 0; i < G_N_ELEMENTS(specials); i++) {
        if (element_is_float(type) &&
            g_strcmp0(cJSON_GetStringValue(text), specials[i].name) == 0) {
            *value = specials[i].value;
            return true;
        }
    }
    return false;
}

bool data_append(GByteArray *bytes, DataType type, const cJSON *list, Scope *scope,
                 const char *where, GError **error)
{
    int count = list_length(list);
    if (count == 0 || (cJSON_IsArray(list) && count % type.lanes != 0))
        return fail(error, ERROR_INPUT, "%s: found %d numbers, but each value needs %d", where,
                    count, type.lanes);
    for (const cJSON *item = list_first(list); item;) {
        g_autofree void *vector = g_malloc0(data_type_size(type));
        for (int lane = 0; lane < type.lanes; lane++) {
            long double value = 0;
            if (!read_special(type.element, item, &value) &&
                !element_evaluate(type.element, item, scope, &value, where, error))
                return false;
            element_set(type.element, vector, (size_t)lane, value);
            if (item != list || lane + 1 == type.lanes)
                item = list_next(list, item);
        }
        g_byte_array_append(bytes, vector, (guint)data_type_size(type));
    }
    return true;
}
