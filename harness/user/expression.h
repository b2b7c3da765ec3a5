/* The arithmetic that a suite may write wherever a kernel's case takes a number: "N / TILE". */
#pragma once

#include "base/json.h"
#include "job/config.h"

#define IDENTIFIER_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

/* Names and their values. An inner scope lives on the stack and adds to its outer one. */
typedef struct Scope {
    struct Scope *outer;
    GHashTable *values; /* Name to long double; NULL while there are none. */
    bool used;          /* An expression has read one of this scope's own names. */
} Scope;

void scope_clear(Scope *scope);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scope, scope_clear)
void scope_set(Scope *scope, const char *name, long double value);
/* Sets local_x, local_y and local_z. */
void scope_set_work_group(Scope *scope, const WorkGroup *group);

bool is_identifier(const char *text);

/* `value` is a number, or a string with an expression. The result is finite, and exact for every
 * 64-bit integer. Errors start with `where`. */
bool evaluate(const cJSON *value, Scope *scope, long double *result, const char *where,
              GError **error);

typedef struct {
    size_t least;
    int most_count;
    bool round_up; /* Otherwise a fraction is an error. */
} SizeRules;

/* One size or an array of them. Returns how many, or 0 after an error. */
int evaluate_sizes(const cJSON *value, Scope *scope, SizeRules rules, size_t *sizes,
                   const char *where, GError **error);
