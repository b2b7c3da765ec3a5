/* A case's -D parameters. Those with a list of values are swept, and each combination of them that
 * meets the case's conditions is one of its variants. */
#pragma once

#include "user/expression.h"

enum { MAX_COMBINATIONS = 10000 };

/* One value for each define. */
typedef struct {
    char *name;    /* "TILE=8+UNROLL=2"; "default" if nothing is swept. */
    char *options; /* "-DTILE=8 -DUNROLL=2 -DN=64" */
    Scope scope;   /* The swept numbers, within the case's scope. */
} Combination;

/* Checks the object, and puts the numbers that are not swept into the scope. */
bool defines_read(const cJSON *defines, Scope *scope, const char *where, GError **error);

/* The Combinations of checked `defines` for which each of `conditions` holds; the last define
 * varies fastest. The scope must outlive them. `where` is the place of the conditions. */
GPtrArray *defines_combine(const cJSON *defines, const cJSON *conditions, Scope *scope,
                           const char *where, GError **error);

/* Checks that `member` of `object` has a key that C accepts as a name, and is the only such. */
bool check_member_name(const cJSON *object, const cJSON *member, const char *where, GError **error);
