#include "user/defines.h"

#include <math.h>
#include <string.h>

enum { MAX_MEMBERS = 256 };

bool check_member_name(const cJSON *object, const cJSON *member, const char *where, GError **error)
{
    if (cJSON_GetArraySize(object) > MAX_MEMBERS)
        return fail(error, ERROR_INPUT, "%s: over the limit of %d names", where, MAX_MEMBERS);
    if (!is_identifier(member->string))
        return fail(error, ERROR_INPUT, "%s: \"%s\" is not a name; use letters, digits and _",
                    where, member->string);
    return cJSON_GetObjectItemCaseSensitive(object, member->string) == member ||
           fail(error, ERROR_INPUT, "%s: the key \"%s\" appears twice", where, member->string);
}

/* Drivers split options at spaces, and do not agree on quoting. */
static bool is_valid_value(const cJSON *value)
{
    if (!cJSON_IsString(value))
        return cJSON_IsNumber(value) && isfinite(value->valuedouble);
    for (const char *at = value->valuestring; *at; at++)
        if (!g_ascii_isgraph(*at) || strchr("\"'\\", *at))
            return false;
    return true;
}

/* Gives expressions the value if it is a number, in quotes or not. */
static void offer_value(Scope *scope, const char *name, const cJSON *value)
{
    const char *text = cJSON_GetStringValue(value);
    gint64 whole = 0;
    if (cJSON_IsNumber(value))
        scope_set(scope, name, value->valuedouble);
    /* To the compiler, a leading zero means octal. */
    else if (text && (text[0] != '0' || !text[1]) &&
             g_ascii_string_to_signed(text, 10, 0, G_MAXINT64, &whole, NULL))
        scope_set(scope, name, whole);
}

bool defines_read(const cJSON *defines, Scope *scope, const char *where, GError **error)
{
    double combinations = 1;
    const cJSON *define = NULL;
    cJSON_ArrayForEach(define, defines) {
        if (!check_member_name(defines, define, where, error))
            return false;
        bool valid = list_length(define) > 0;
        LIST_FOR_EACH(value, define)
            valid &= is_valid_value(value);
        if (!valid)
            return fail(error, ERROR_INPUT,
                        "%s.%s: expected a number, ASCII text without spaces or quotes, or an "
                        "array of them to sweep",
                        where, define->string);
        offer_value(scope, define->string, define);
        combinations *= list_length(define);
    }
    return combinations <= MAX_COMBINATIONS ||
           fail(error, ERROR_INPUT, "%s: the sweep has %.15g combinations, over the limit of %d",
                where, combinations, MAX_COMBINATIONS);
}

static void combination_free(Combination *combination)
{
    g_free(combination->name);
    g_free(combination->options);
    scope_clear(&combination->scope);
    g_free(combination);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Combination, combination_free)

static char *value_text(const cJSON *value)
{
    return cJSON_IsString(value) ? g_strdup(value->valuestring) : json_print(value);
}

/* `values` has one for each define. */
static Combination *combination_new(const cJSON *defines, const cJSON *const *values, Scope *outer)
{
    Combination *combination = g_new0(Combination, 1);
    combination->scope.outer = outer;
    GString *name = g_string_new(NULL);
    GString *options = g_string_new(NULL);
    const cJSON *define = NULL;
    cJSON_ArrayForEach(define, defines) {
        const cJSON *value = *values++;
        g_autofree char *text = value_text(value);
        g_string_append_printf(options, "%s-D%s=%s", options->len ? " " : "", define->string, text);
        if (cJSON_IsArray(define)) {
            g_string_append_printf(name, "%s%s=%s", name->len ? "+" : "", define->string, text);
            offer_value(&combination->scope, define->string, value);
        }
    }
    combination->name = g_string_free(name->len ? name : g_string_assign(name, "default"), FALSE);
    combination->options = g_string_free(options, FALSE);
    return combination;
}

/* Steps the values of `define` and those after it like an odometer; false once they wrap. */
static bool advance(const cJSON *define, const cJSON **values)
{
    if (!define)
        return false;
    if (advance(define->next, values + 1))
        return true;
    const cJSON *next = list_next(define, *values);
    *values = next ? next : list_first(define);
    return next != NULL;
}

GPtrArray *defines_combine(const cJSON *defines, const cJSON *conditions, Scope *scope,
                           const char *where, GError **error)
{
    const cJSON *values[MAX_MEMBERS] = {0};
    int count = 0;
    const cJSON *define = NULL;
    cJSON_ArrayForEach(define, defines)
        values[count++] = list_first(define);

    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func((GDestroyNotify)combination_free);
    do {
        g_autoptr(Combination) combination = combination_new(defines, values, scope);
        long double holds = 1;
        LIST_FOR_EACH(condition, conditions)
            if (holds != 0 && !evaluate(condition, &combination->scope, &holds, where, error))
                return NULL;
        if (holds != 0)
            g_ptr_array_add(kept, g_steal_pointer(&combination));
    } while (advance(defines ? defines->child : NULL, values));
    if (kept->len == 0)
        fail(error, ERROR_INPUT, "%s: no combination of the defines meets these conditions", where);
    return kept->len > 0 ? g_steal_pointer(&kept) : NULL;
}
