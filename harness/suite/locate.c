#include "suite/locate.h"

#include <stdlib.h>
#include <string.h>

/* Follows a JSON path as far as it leads, and on to a key that the message calls unknown. */
static const cJSON *follow(const cJSON *node, const char *path)
{
    static const char unknown[] = ": unknown key \"";
    const cJSON *next = NULL;
    const char *rest = "";
    if (*path == '[') {
        next = cJSON_GetArrayItem(node, (int)strtol(path + 1, (char **)&rest, 10));
        rest += *rest == ']';
    } else if (*path == '.' || g_str_has_prefix(path, unknown)) {
        const char *start = path + (*path == '.' ? 1 : strlen(unknown));
        g_autofree char *key = g_strndup(start, strcspn(start, ".[:\""));
        next = cJSON_GetObjectItemCaseSensitive(node, key);
        rest = start + strlen(key);
    }
    return next ? follow(next, rest) : node;
}

/* Counts the values that start before `wanted` in the text; true once it is found. */
static bool count_before(const cJSON *node, const cJSON *wanted, size_t *count)
{
    if (node == wanted)
        return true;
    ++*count;
    for (const cJSON *child = node->child; child; child = child->next)
        if (count_before(child, wanted, count))
            return true;
    return false;
}

/* A value, or its key, starts the text and follows each comma and each opening bracket. */
static int line_of_value(const char *text, size_t index)
{
    int line = 1;
    bool due = true;
    bool quoted = false;
    for (const char *at = text; *at; at++) {
        line += *at == '\n';
        if (quoted) {
            quoted = *at != '"';
            at += at[0] == '\\' && at[1];
        } else if (g_ascii_isgraph(*at)) {
            if (due && *at != ']' && *at != '}' && index-- == 0)
                break;
            due = strchr("[{,", *at) != NULL;
            quoted = *at == '"';
        }
    }
    return line;
}

void locate_error(GError *error, const char *path, const char *text, const cJSON *json)
{
    g_autofree char *root = g_strconcat(path, ": $", NULL);
    if (!error || !g_str_has_prefix(error->message, root))
        return;
    size_t index = 0;
    count_before(json, follow(json, error->message + strlen(root)), &index);
    g_autofree char *old = error->message;
    error->message =
        g_strdup_printf("%s:%d%s", path, line_of_value(text, index), old + strlen(path));
}
