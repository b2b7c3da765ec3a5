/* Tables that tie a struct's members to a JSON object's keys. One table gives a struct its
 * defaults, its reader with bounds and messages, its writer and its destructor. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/json.h"

typedef enum {
    FIELD_BOOL,   /* bool */
    FIELD_INT,    /* int */
    FIELD_SIZE,   /* uint64_t, up to 2^53 */
    FIELD_NUMBER, /* double */
    FIELD_CHOICE, /* int or enum: an index into `choices` */
    FIELD_TEXT,   /* char *, owned; NULL when absent */
    FIELD_JSON,   /* cJSON *, owned; NULL when absent; the caller checks its shape */
} FieldType;

/* A table ends with a row of zeros. */
typedef struct {
    const char *key;
    size_t offset;
    double fallback;            /* The value when the key is absent. */
    double min, max;            /* Inclusive; both zero for no bounds. */
    const char *const *choices; /* Ends with NULL. */
    FieldType type;
    bool required;
    bool sparse; /* Not written while it equals the fallback. */
} Field;

/* Starts a row for a member whose key is its name: {FIELD(Params, width, INT), .min = 1, ...} */
#define FIELD(record, member, kind) \
    .key = #member, .type = FIELD_##kind, .offset = offsetof(record, member)

typedef enum {
    UNKNOWN_KEYS_FAIL,   /* For what people type. */
    UNKNOWN_KEYS_IGNORE, /* For what programs write. */
} UnknownKeys;

/* Fills the table's members of a zeroed `record`. A NULL `object` is an empty one. Errors start
 * with `where`, the file and JSON path of the object. Call fields_clear() even after a failure. */
bool fields_read(const Field *fields, const cJSON *object, void *record, UnknownKeys unknown,
                 const char *where, GError **error);

/* What UNKNOWN_KEYS_FAIL checks: that it is an object, with only these keys, each at most once. */
bool fields_check_keys(const Field *fields, const cJSON *object, const char *where, GError **error);

/* A new object. Absent text and JSON are left out, and text is made valid UTF-8. */
cJSON *fields_write(const Field *fields, const void *record);

void fields_clear(const Field *fields, void *record);

/* The index of `name` in the NULL-terminated `choices`, or -1 and an error that starts `where`. */
int choice_parse(const char *name, const char *const *choices, const char *where, GError **error);
