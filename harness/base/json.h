/* Reading and writing JSON. */
#pragma once

#include <cJSON.h>

#include "base/error.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* Parses `length` bytes. An error gives `name`, the line and the column. */
cJSON *json_parse(const char *text, size_t length, const char *name, GError **error);

/* A tree takes many times the memory of its text, so a long array is best read element by element.
 */
typedef struct {
    const char *key; /* The array's, in the outermost object. */
    void (*take)(const cJSON *element, void *context);
    void *context;
} JsonStream;

/* Like json_parse(), but the elements that it hands to the stream are left out of the tree. */
cJSON *json_parse_streaming(const char *text, size_t length, const char *name,
                            const JsonStream *stream, GError **error);

/* Where a key takes one value or an array of them, these treat the two alike. */
const cJSON *list_first(const cJSON *list);
const cJSON *list_next(const cJSON *list, const cJSON *item);
int list_length(const cJSON *list);
#define LIST_FOR_EACH(item, list) \
    for (const cJSON *(item) = list_first(list); item; (item) = list_next(list, item))

/* Adds a string, made valid UTF-8. */
void json_add_text(cJSON *object, const char *key, const char *text);

/* The same for an array of strings. */
void json_add_texts(cJSON *object, const char *key, const GPtrArray *texts);
/* Appends an empty object, and returns it. */
cJSON *json_add_element(cJSON *array);
/* For long arrays: frees `element` and appends only its text, which can be printed but not read. */
void json_add_printed(cJSON *array, cJSON *element);

/* On one line. */
char *json_print(const cJSON *json);
/* An object with each member on a line, and each element of its arrays on a line: compact, yet
 * fit for grep and diff. */
char *json_print_lines(const cJSON *object);
