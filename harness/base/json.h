/* Reading and writing JSON files. */
#pragma once

#include <cJSON.h>

#include "base/error.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* Parses `length` bytes. An error gives `name`, the line and the column. */
cJSON *json_parse(const char *text, size_t length, const char *name, GError **error);

/* Reads a file of at most `max_bytes`. */
cJSON *json_read_file(const char *path, size_t max_bytes, GError **error);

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

/* On one line. */
char *json_print(const cJSON *json);
/* An object with each member on a line, and each element of its arrays on a line: compact, yet
 * fit for grep and diff. */
char *json_print_lines(const cJSON *object);
