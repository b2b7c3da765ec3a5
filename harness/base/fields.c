#include "base/fields.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/text.h"

int choice_parse(const char *name, const char *const *choices, const char *where, GError **error)
{
    for (int i = 0; choices[i]; i++)
        if (strcmp(choices[i], name) == 0)
            return i;
    g_autofree char *suggestion = text_suggest(name, choices);
    fail(error, ERROR_INPUT, "%s: unknown \"%s\"; %s", where, name, suggestion);
    return -1;
}

static void store_number(const Field *field, void *member, double value)
{
    if (field->type == FIELD_BOOL)
        *(bool *)member = value != 0;
    else if (field->type == FIELD_INT || field->type == FIELD_CHOICE)
        *(int *)member = (int)value;
    else if (field->type == FIELD_SIZE)
        *(uint64_t *)member = (uint64_t)value;
    else if (field->type == FIELD_NUMBER)
        *(double *)member = value;
}

static double load_number(const Field *field, const void *member)
{
    if (field->type == FIELD_BOOL)
        return *(const bool *)member;
    if (field->type == FIELD_SIZE)
        return (double)*(const uint64_t *)member;
    return field->type == FIELD_NUMBER ? *(const double *)member : *(const int *)member;
}

static bool mismatch(const Field *field, const cJSON *value, const char *wanted, const char *where,
                     GError **error)
{
    g_autofree char *found = json_print(value);
    return fail(error, ERROR_INPUT, "%s.%s: expected %s, found %.60s", where, field->key, wanted,
                found);
}

static bool read_number(const Field *field, const cJSON *value, void *member, const char *where,
                        GError **error)
{
    bool whole = field->type != FIELD_NUMBER;
    bool bounded = field->min != 0 || field->max != 0;
    double min = field->type == FIELD_SIZE ? 0 : whole ? INT_MIN : -G_MAXDOUBLE;
    double max = field->type == FIELD_SIZE ? 0x1p63 : whole ? INT_MAX : G_MAXDOUBLE;
    if (bounded) {
        min = field->min;
        max = field->max;
    }
    double number = cJSON_IsNumber(value) ? value->valuedouble : NAN;
    if (number >= min && number <= max && (!whole || number == floor(number))) {
        store_number(field, member, number);
        return true;
    }
    g_autofree char *wanted = whole || bounded ? g_strdup_printf("a %snumber from %.15g to %.15g",
                                                                 whole ? "whole " : "", min, max)
                                               : g_strdup("a number");
    return mismatch(field, value, wanted, where, error);
}

static bool read_value(const Field *field, const cJSON *value, void *member, const char *where,
                       GError **error)
{
    switch (field->type) {
    case FIELD_BOOL:
        *(bool *)member = cJSON_IsTrue(value);
        return cJSON_IsBool(value) || mismatch(field, value, "true or false", where, error);
    case FIELD_TEXT:
        *(char **)member = g_strdup(cJSON_GetStringValue(value));
        return cJSON_IsString(value) || mismatch(field, value, "a string", where, error);
    case FIELD_CHOICE:
        if (!cJSON_IsString(value))
            return mismatch(field, value, "a string", where, error);
        *(int *)member = choice_parse(value->valuestring, field->choices, field->key, error);
        if (*(int *)member < 0)
            g_prefix_error(error, "%s.", where);
        return *(int *)member >= 0;
    case FIELD_JSON:
        *(cJSON **)member = cJSON_Duplicate(value, true);
        return true;
    default:
        return read_number(field, value, member, where, error);
    }
}

static bool check_object(const cJSON *object, const char *where, GError **error)
{
    return !object || cJSON_IsObject(object) ||
           fail(error, ERROR_INPUT, "%s: expected an object", where);
}

bool fields_check_keys(const Field *fields, const cJSON *object, const char *where, GError **error)
{
    if (!check_object(object, where, error))
        return false;
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (const Field *field = fields; field->key; field++)
        g_ptr_array_add(keys, (char *)field->key);
    g_ptr_array_add(keys, NULL);

    const cJSON *member = NULL;
    cJSON_ArrayForEach(member, object) {
        if (!g_strv_contains((const char *const *)keys->pdata, member->string)) {
            g_autofree char *suggestion =
                text_suggest(member->string, (const char *const *)keys->pdata);
            return fail(error, ERROR_INPUT, "%s: unknown key \"%s\"; %s", where, member->string,
                        suggestion);
        }
        if (cJSON_GetObjectItemCaseSensitive(object, member->string) != member)
            return fail(error, ERROR_INPUT, "%s: the key \"%s\" appears twice", where,
                        member->string);
    }
    return true;
}

bool fields_read(const Field *fields, const cJSON *object, void *record, UnknownKeys unknown,
                 const char *where, GError **error)
{
    if (unknown == UNKNOWN_KEYS_FAIL ? !fields_check_keys(fields, object, where, error)
                                     : !check_object(object, where, error))
        return false;
    for (const Field *field = fields; field->key; field++) {
        void *member = (char *)record + field->offset;
        const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, field->key);
        if (value && !cJSON_IsNull(value)) {
            if (!read_value(field, value, member, where, error))
                return false;
        } else if (field->required) {
            return fail(error, ERROR_INPUT, "%s: the key \"%s\" is missing", where, field->key);
        } else {
            store_number(field, member, field->fallback);
        }
    }
    return true;
}

static cJSON *write_value(const Field *field, const void *member)
{
    if (field->type == FIELD_JSON)
        return cJSON_Duplicate(*(cJSON *const *)member, true);
    if (field->type == FIELD_TEXT) {
        const char *text = *(char *const *)member;
        g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
        return valid ? cJSON_CreateString(valid) : NULL;
    }
    double number = load_number(field, member);
    if (field->sparse && number == field->fallback)
        return NULL;
    if (field->type == FIELD_BOOL)
        return cJSON_CreateBool(number != 0);
    if (field->type == FIELD_CHOICE)
        return cJSON_CreateString(field->choices[(int)number]);
    /* JSON has no infinity. */
    return cJSON_CreateNumber(CLAMP(number, -1e308, 1e308));
}

cJSON *fields_write(const Field *fields, const void *record)
{
    cJSON *object = cJSON_CreateObject();
    for (const Field *field = fields; field->key; field++) {
        cJSON *value = write_value(field, (const char *)record + field->offset);
        if (value)
            cJSON_AddItemToObjectCS(object, field->key, value);
    }
    return object;
}

void fields_clear(const Field *fields, void *record)
{
    for (const Field *field = fields; field->key; field++) {
        void *member = (char *)record + field->offset;
        if (field->type == FIELD_TEXT)
            g_clear_pointer((char **)member, g_free);
        else if (field->type == FIELD_JSON)
            g_clear_pointer((cJSON **)member, cJSON_Delete);
    }
}
