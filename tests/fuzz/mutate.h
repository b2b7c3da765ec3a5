/* Seeded changes to a reader's input. Most changes to single bytes only break its JSON, so these
 * change whole values, and reach what lies behind the parser. */
#pragma once

#include <string.h>

#include "base/json.h"
#include "base/random.h"

static inline void list_values(cJSON *parent, GPtrArray *pairs)
{
    for (cJSON *child = parent->child; child; child = child->next) {
        g_ptr_array_add(pairs, parent);
        g_ptr_array_add(pairs, child);
        list_values(child, pairs);
    }
}

static inline cJSON *awkward_value(Random *random)
{
    g_autoptr(cJSON) values = cJSON_Parse(
        "[null, true, false, 0, 1, 2, 3, 7, 64, -1, 0.5, 1e-320, 65537, 2147483648, 4294967296,"
        " 1e19, 1e308, \"\", \"\\u001b=\\u00e9\", \"1 / 0\", \"local_x\", \"0xffffffffffffffff\","
        " \"max\", \"nan\", \"8\", \"3x3x3\", \"char3\", \"double16\", \"output\", \"scratch\", "
        "\"skip\", [], {},"
        " [0], [1, 2], [[1]], {\"struct\": [{\"char\": 1}, {\"long3\": 2}]}]");
    int index = (int)random_below(random, (uint32_t)cJSON_GetArraySize(values));
    return cJSON_DetachItemFromArray(values, index);
}

/* Deletes one value, replaces it, or puts a copy of another beside it. */
static inline void change_value(cJSON *json, Random *random)
{
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    list_values(json, pairs);
    if (pairs->len == 0)
        return;
    guint at = 2 * random_below(random, pairs->len / 2);
    cJSON *parent = pairs->pdata[at];
    cJSON *old = pairs->pdata[at + 1];
    const cJSON *other = pairs->pdata[2 * random_below(random, pairs->len / 2) + 1];
    enum { DELETE, ADD_COPY, REPLACE_BY_COPY, WAYS = 6 };
    uint32_t way = random_below(random, WAYS);
    if (way == DELETE) {
        cJSON_Delete(cJSON_DetachItemViaPointer(parent, old));
        return;
    }
    cJSON *new = way <= REPLACE_BY_COPY ? cJSON_Duplicate(other, true) : awkward_value(random);
    if (way == ADD_COPY) {
        cJSON_AddItemToObject(parent, other->string ? other->string : "a", new);
        return;
    }
    cJSON_free(new->string);
    new->string = g_steal_pointer(&old->string);
    cJSON_ReplaceItemViaPointer(parent, old, new);
}

/* The input with one value changed in the JSON that it starts with; NULL if there is none. */
static inline GString *mutate_json(const void *data, size_t size, Random *random)
{
    const char *end = NULL;
    g_autoptr(cJSON) json = cJSON_ParseWithLengthOpts(data, size, &end, false);
    if (!json)
        return NULL;
    change_value(json, random);
    g_autofree char *text = json_print(json);
    return g_string_append_len(g_string_new(text), end, (const char *)data + size - end);
}
