#include "user/indexing.h"

/* Before a name that is neither a member nor the end of a longer one. */
#define NAME_START "(?<![\\w.])(?<!->)"
/* A product, a large number, or a call that may hide either. */
#define SCALED "\\*|<<|\\b\\d{3}|\\b0x|\\b(?!get_\\w+_id|min\\b|max\\b|clamp\\b)\\w+\\("

/* Adds the pattern's first group for each match in `text`; "" where that group is unset. */
static void add_matches(GPtrArray *found, const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        char *group = g_match_info_fetch(match, 1);
        g_ptr_array_add(found, group ? group : g_strdup(""));
    }
}

/* Adds what each new variable of `expression` is set to, stepped by, or counted up to. */
static void add_sources(GPtrArray *expressions, const char *expression, const char *body,
                        GHashTable *followed)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    add_matches(names, NAME_START "([A-Za-z_]\\w*)", expression);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (!g_hash_table_add(followed, g_strdup(name)))
            continue;
        g_autofree char *pattern = g_strdup_printf(
            "(?|" NAME_START "%s((?:[+*]|<<)?=(?!=)[^;{]*)|;%s(<[^;]*))", name, name);
        add_matches(expressions, pattern, body);
    }
}

bool indexing_passes_launch(const Signature *signature, const Parameter *buffer)
{
    g_autofree char *name = g_regex_escape_string(buffer->name, -1);
    g_autofree char *use = g_strdup_printf(NAME_START "%s\\b(\\[(?:[^][]++|(?1))*\\]\\[?+)?", name);
    /* Also no index at all, or a second one. */
    const char *far =
        buffer->read_only ? "^$|\\[$|" SCALED "|\\+" : "^$|\\[$|" SCALED "|\\+(?!=?\\d\\b)";
    g_autoptr(GPtrArray) expressions = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) followed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_matches(expressions, use, signature->body);
    for (guint i = 0; i < expressions->len; i++) {
        if (g_regex_match_simple(far, expressions->pdata[i], G_REGEX_RAW, 0))
            return true;
        add_sources(expressions, expressions->pdata[i], signature->body, followed);
    }
    return false;
}
