/* Include guards, and whether one is sure to be defined at a point in a program. No condition is
 * evaluated: a definition counts until the end of the #if branch that it stands in.
 *
 * All text here is without comments. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* What follows `#word` in the line, or NULL if it is no such directive. */
const char *directive(const char *line, const char *word);
bool is_pragma_once(const char *line);
bool opens_branch(const char *line);
bool switches_branch(const char *line);

typedef struct {
    char *macro; /* Of an `#ifndef X`, `#define X` and `#endif` that enclose everything, or NULL. */
    bool once;   /* It has a `#pragma once`, perhaps in a branch. */
} Guard;

Guard guard_find(const char *text);

typedef struct {
    GHashTable *defined;   /* From a name to its branch. */
    GHashTable *undefined; /* Names that had an #undef, after which nothing is sure. */
    GArray *branches;
    guint branch_count;
} Macros;

Macros macros_new(void);
void macros_clear(Macros *macros);

/* Takes note of the program's next line. The #ifndef that `is_guard` opens no branch of its own:
 * what it encloses is either taken now, or was taken before. */
void macros_follow(Macros *macros, const char *line, bool is_guard);
void macros_define(Macros *macros, const char *name);
bool macros_surely_define(const Macros *macros, const char *name);
