#include "base/json.h"

#include <errno.h>
#include <string.h>

static const char trailing_comma[] = "; JSON allows no comma before a closing bracket";

/* For the slips that people make most. cJSON stops at the slip, or one byte after it. */
static const char *syntax_hint(const char *text, const char *stop, size_t left)
{
    const char *from = stop > text ? stop - 1 : stop;
    g_autofree char *before = g_strchomp(g_strndup(text, (size_t)(from - text)));
    g_autofree char *here = g_strndup(from, (size_t)(stop - from) + MIN(left, 3));
    g_autofree char *around = g_strconcat(g_str_has_suffix(before, ",") ? "," : "", here, NULL);
    static const char *const hints[][2] = {
        {"^,?.?(//|/\\*|#)", "; JSON has no comments"},
        {"^,\\s*[]}]", trailing_comma},
        {"^,?.?('|\xe2\x80)", "; JSON needs straight double quotes"},
        {"^,?.?\\\\", "; write a path with / between its parts"},
        {"^,?.(NaN|Inf|-In)", "; JSON has no such number"},
        {"^[]}\"\\s\\d][\"{[]", "; is a comma missing?"}};
    for (size_t i = 0; i < G_N_ELEMENTS(hints); i++)
        if (g_regex_match_simple(hints[i][0], around, G_REGEX_RAW | G_REGEX_DOTALL, 0))
            return hints[i][1];
    return "";
}

static bool fail_syntax(const char *text, size_t length, const char *stop, bool has_value,
                        const char *name, GError **error)
{
    while (stop > text && stop < text + length && (*stop & 0xc0) == 0x80)
        stop--;
    size_t line = 1;
    const char *line_start = text;
    for (const char *at = text; at < stop; at++) {
        if (*at == '\n') {
            line++;
            line_start = at + 1;
        }
    }
    size_t column = (size_t)(stop - line_start) + 1;
    size_t left = length - (size_t)(stop - text);
    const char *hint = syntax_hint(text, stop, left);
    const char *last = text + length - (length > 0);
    while (last > text && g_ascii_isspace(*last))
        last--;
    bool unclosed = length > 0 && *text == '{' && *last != '}';
    if (!has_value && (unclosed || (left <= 1 && hint != trailing_comma)))
        return fail(error, ERROR_INPUT, "%s:%zu:%zu: not valid JSON: it ends too soon (truncated?)",
                    name, line, column);
    /* Show something, even where the slip ends its line. */
    size_t back = stop > line_start && (left == 0 || g_ascii_isspace(*stop));
    g_autofree char *near = g_strndup(stop - back, MIN(left + back, 24));
    near[strcspn(near, "\r\n")] = '\0';
    return fail(error, ERROR_INPUT, "%s:%zu:%zu: not valid JSON at or just before `%s`%s", name,
                line, column, near, hint);
}

/* After a failure, `at` is where the text stopped making sense. */
typedef struct {
    const char *at, *end;
} Cursor;

static bool next_is(Cursor *cursor, char mark)
{
    /* This is what cJSON takes for white space. */
    while (cursor->at < cursor->end && (unsigned char)*cursor->at <= ' ')
        cursor->at++;
    return cursor->at < cursor->end && *cursor->at == mark;
}

static bool skip_mark(Cursor *cursor, char mark)
{
    bool found = next_is(cursor, mark);
    cursor->at += found;
    return found;
}

static cJSON *parse_value(Cursor *cursor)
{
    /* cJSON would skip a byte order mark, even here. */
    if (next_is(cursor, '\xef'))
        return NULL;
    return cJSON_ParseWithLengthOpts(cursor->at, (size_t)(cursor->end - cursor->at), &cursor->at,
                                     false);
}

/* From after the opening bracket. Returns an empty array. */
static cJSON *stream_elements(Cursor *cursor, const JsonStream *stream)
{
    if (skip_mark(cursor, ']'))
        return cJSON_CreateArray();
    do {
        g_autoptr(cJSON) element = parse_value(cursor);
        if (!element)
            return NULL;
        stream->take(element, stream->context);
    } while (skip_mark(cursor, ','));
    return skip_mark(cursor, ']') ? cJSON_CreateArray() : NULL;
}

/* From after the opening brace. */
static cJSON *stream_members(Cursor *cursor, const JsonStream *stream)
{
    g_autoptr(cJSON) object = cJSON_CreateObject();
    if (skip_mark(cursor, '}'))
        return g_steal_pointer(&object);
    bool seen = false; /* Of two equal keys, the first counts. */
    do {
        g_autoptr(cJSON) key = next_is(cursor, '"') ? parse_value(cursor) : NULL;
        if (!key || !skip_mark(cursor, ':'))
            return NULL;
        bool wanted = !seen && strcmp(key->valuestring, stream->key) == 0;
        seen |= wanted;
        cJSON *value = wanted && skip_mark(cursor, '[') ? stream_elements(cursor, stream)
                                                        : parse_value(cursor);
        if (!value)
            return NULL;
        cJSON_AddItemToObject(object, key->valuestring, value);
    } while (skip_mark(cursor, ','));
    return skip_mark(cursor, '}') ? g_steal_pointer(&object) : NULL;
}

cJSON *json_parse_streaming(const char *text, size_t length, const char *name,
                            const JsonStream *stream, GError **error)
{
    size_t mark = length > 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    Cursor cursor = {text + mark, text + length};
    /* cJSON fails in the same way for bad syntax and for want of memory. */
    errno = 0;
    g_autoptr(cJSON) json =
        stream && skip_mark(&cursor, '{') ? stream_members(&cursor, stream) : parse_value(&cursor);
    while (json && cursor.at < cursor.end && g_ascii_isspace(*cursor.at))
        cursor.at++;
    if (json && cursor.at == cursor.end)
        return g_steal_pointer(&json);
    if (!json && errno == ENOMEM)
        fail(error, ERROR_INPUT, "%s: not enough memory to read it", name);
    else if (memchr(text, '\0', length))
        fail(error, ERROR_INPUT, "%s: not JSON, nor any text in UTF-8", name);
    else
        fail_syntax(text, length, cursor.at, json != NULL, name, error);
    return NULL;
}

cJSON *json_parse(const char *text, size_t length, const char *name, GError **error)
{
    return json_parse_streaming(text, length, name, NULL, error);
}

const cJSON *list_first(const cJSON *list)
{
    return cJSON_IsArray(list) ? list->child : list;
}

const cJSON *list_next(const cJSON *list, const cJSON *item)
{
    return item == list ? NULL : item->next;
}

int list_length(const cJSON *list)
{
    return cJSON_IsArray(list) ? cJSON_GetArraySize(list) : list != NULL;
}

void json_add_text(cJSON *object, const char *key, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    cJSON_AddStringToObject(object, key, valid);
}

void json_add_texts(cJSON *object, const char *key, const GPtrArray *texts)
{
    cJSON *array = cJSON_AddArrayToObject(object, key);
    for (guint i = 0; i < texts->len; i++) {
        g_autofree char *valid = g_utf8_make_valid(texts->pdata[i], -1);
        cJSON_AddItemToArray(array, cJSON_CreateString(valid));
    }
}

cJSON *json_add_element(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

char *json_print(const cJSON *json)
{
    /* cJSON and GLib both allocate with malloc(). */
    return cJSON_PrintUnformatted(json);
}

void json_add_printed(cJSON *array, cJSON *element)
{
    g_autofree char *printed = json_print(element);
    cJSON_Delete(element);
    cJSON_AddItemToArray(array, cJSON_CreateRaw(printed));
}

static void append_compact(GString *text, const cJSON *json)
{
    g_autofree char *printed = json_print(json);
    g_string_append(text, printed);
}

char *json_print_lines(const cJSON *object)
{
    GString *text = g_string_new("{\n");
    const cJSON *member = NULL;
    cJSON_ArrayForEach(member, object) {
        g_autoptr(cJSON) key = cJSON_CreateStringReference(member->string);
        append_compact(text, key);
        g_string_append(text, ": ");
        if (cJSON_IsArray(member) && member->child) {
            g_string_append(text, "[\n");
            const cJSON *element = NULL;
            cJSON_ArrayForEach(element, member) {
                append_compact(text, element);
                g_string_append(text, element->next ? ",\n" : "\n]");
            }
        } else {
            append_compact(text, member);
        }
        g_string_append(text, member->next ? ",\n" : "\n");
    }
    return g_string_free(g_string_append(text, "}\n"), FALSE);
}
