#include "user/guards.h"

#include <string.h>

#include "user/expression.h"

const char *directive(const char *line, const char *word)
{
    line += strspn(line, " \t");
    if (*line != '#')
        return NULL;
    line += 1 + strspn(line + 1, " \t");
    if (strspn(line, IDENTIFIER_CHARACTERS) != strlen(word) || !g_str_has_prefix(line, word))
        return NULL;
    return line + strlen(word) + strspn(line + strlen(word), " \t");
}

bool is_pragma_once(const char *line)
{
    const char *pragma = directive(line, "pragma");
    return pragma && g_str_has_prefix(pragma, "once");
}

bool opens_branch(const char *line)
{
    return directive(line, "if") || directive(line, "ifdef") || directive(line, "ifndef");
}

bool switches_branch(const char *line)
{
    return directive(line, "else") || directive(line, "elif");
}

static char *first_name(const char *text)
{
    return g_strndup(text, strspn(text, IDENTIFIER_CHARACTERS));
}

/* The X of `#ifndef X` or `#if !defined(X)`, or NULL. */
static char *negated_macro(const char *line)
{
    if (directive(line, "ifndef"))
        return first_name(directive(line, "ifndef"));
    const char *condition = directive(line, "if");
    if (!condition || !g_regex_match_simple("^!\\s*defined\\b[\\s(]*\\w+[\\s)]*$", condition, 0, 0))
        return NULL;
    const char *name = strstr(condition, "defined") + strlen("defined");
    return first_name(name + strspn(name, " \t("));
}

/* Any other value makes it a setting's default, which a build option may well override. */
static bool defines_guard(const char *line, const char *macro)
{
    const char *definition = directive(line, "define");
    if (!definition || !macro || !g_str_has_prefix(definition, macro))
        return false;
    const char *value = definition + strlen(macro);
    return *value == '\0' ||
           (g_ascii_isspace(*value) && strcmp(value + strspn(value, " \t"), "1") == 0);
}

Guard guard_find(const char *text)
{
    g_autofree char *copy = g_strdup(text);
    g_autofree char *macro = NULL;
    bool once = false;
    bool encloses = true;
    int depth = 0;
    int count = 0;
    for (char *rest = copy, *line = NULL; (line = strsep(&rest, "\n"));) {
        once |= is_pragma_once(g_strstrip(line));
        if (!*line || is_pragma_once(line))
            continue;
        if (++count == 1)
            macro = negated_macro(line);
        else if (count == 2)
            encloses = defines_guard(line, macro);
        else if (depth == 0 || (depth == 1 && switches_branch(line)))
            encloses = false;
        depth += opens_branch(line) - (directive(line, "endif") != NULL);
    }
    return (Guard){encloses && depth == 0 ? g_steal_pointer(&macro) : NULL, once};
}

/* It has not ended while `branches`, outermost first, has its number at its depth. */
typedef struct {
    guint depth, number;
} Branch;

static void open_branch(Macros *macros)
{
    Branch branch = {macros->branches->len, macros->branch_count++};
    g_array_append_val(macros->branches, branch);
}

static Branch innermost(const Macros *macros)
{
    return g_array_index(macros->branches, Branch, macros->branches->len - 1);
}

Macros macros_new(void)
{
    Macros macros = {g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     g_array_new(FALSE, FALSE, sizeof(Branch)), 0};
    open_branch(&macros);
    return macros;
}

void macros_clear(Macros *macros)
{
    g_hash_table_unref(macros->defined);
    g_hash_table_unref(macros->undefined);
    g_array_unref(macros->branches);
}

bool macros_surely_define(const Macros *macros, const char *name)
{
    const Branch *branch = g_hash_table_lookup(macros->defined, name);
    return branch && branch->depth < macros->branches->len &&
           g_array_index(macros->branches, Branch, branch->depth).number == branch->number;
}

void macros_define(Macros *macros, const char *name)
{
    Branch branch = innermost(macros);
    if (!macros_surely_define(macros, name) && !g_hash_table_contains(macros->undefined, name))
        g_hash_table_insert(macros->defined, g_strdup(name), g_memdup2(&branch, sizeof branch));
}

void macros_follow(Macros *macros, const char *line, bool is_guard)
{
    if (directive(line, "define")) {
        g_autofree char *name = first_name(directive(line, "define"));
        macros_define(macros, name);
    } else if (directive(line, "undef")) {
        char *name = first_name(directive(line, "undef"));
        g_hash_table_remove(macros->defined, name);
        g_hash_table_add(macros->undefined, name);
    } else if (opens_branch(line)) {
        Branch outer = innermost(macros);
        if (is_guard)
            g_array_append_val(macros->branches, outer);
        else
            open_branch(macros);
    } else if ((switches_branch(line) || directive(line, "endif")) && macros->branches->len > 1) {
        g_array_set_size(macros->branches, macros->branches->len - 1);
        if (switches_branch(line))
            open_branch(macros);
    }
}
