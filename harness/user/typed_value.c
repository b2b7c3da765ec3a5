#include "user/typed_value.h"

#include <string.h>

const cJSON *typed_value_member(const cJSON *object, const char *where, GError **error)
{
    if (cJSON_IsObject(object) && cJSON_GetArraySize(object) == 1)
        return object->child;
    fail(error, ERROR_INPUT, "%s: expected a value with its type, such as {\"int\": 5}", where);
    return NULL;
}

static void pad(GByteArray *bytes, size_t alignment)
{
    while (bytes->len % alignment != 0)
        g_byte_array_append(bytes, (const guint8[]){0}, 1);
}

size_t typed_value_append(GByteArray *bytes, const cJSON *member, Scope *scope, const char *where,
                          GError **error)
{
    g_autofree char *place = g_strjoin(".", where, member->string, NULL);
    if (strcmp(member->string, "struct") != 0) {
        static const char *const others[] = {"struct", "local", "sampler", NULL};
        DataType type = {0};
        if (!data_type_parse(member->string, others, &type, where, error))
            return 0;
        pad(bytes, data_type_size(type));
        return data_append(bytes, type, member, scope, place, error) ? data_type_size(type) : 0;
    }
    if (!cJSON_IsArray(member) || !member->child)
        return fail(error, ERROR_INPUT,
                    "%s: expected its members in order, such as [{\"int\": 1}, {\"float\": 2}]",
                    place);
    g_autoptr(GByteArray) inner = g_byte_array_new();
    size_t widest = 1;
    int index = 0;
    LIST_FOR_EACH(item, member) {
        g_autofree char *item_place = g_strdup_printf("%s[%d]", place, index++);
        const cJSON *field = typed_value_member(item, item_place, error);
        size_t alignment = field ? typed_value_append(inner, field, scope, item_place, error) : 0;
        if (alignment == 0)
            return 0;
        widest = MAX(widest, alignment);
    }
    pad(inner, widest);
    pad(bytes, widest);
    g_byte_array_append(bytes, inner->data, inner->len);
    return widest;
}
