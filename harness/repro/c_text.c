#include "repro/c_text.h"

#include <stdbool.h>
#include <string.h>

#include "base/text.h"

enum { LINE_WIDTH = 100, LONGEST_NAME = 40 };

/* Not so a control character, or one that changes the direction of the text round it. */
static bool is_visible(const char *at, size_t room)
{
    gunichar character = g_utf8_get_char_validated(at, (gssize)room);
    return g_unichar_validate(character) && (g_unichar_isgraph(character) || character == ' ');
}

static void append_literal(GString *code, const char *text, size_t length)
{
    g_string_append_c(code, '"');
    for (const char *at = text, *next, *end = text + length; at < end; at = next) {
        next = at + 1;
        /* Two question marks could start a trigraph. */
        if (*at == '"' || *at == '\\' || (*at == '?' && at > text && at[-1] == '?')) {
            g_string_append_printf(code, "\\%c", *at);
        } else if (*at == '\n' || *at == '\t') {
            g_string_append(code, *at == '\n' ? "\\n" : "\\t");
        } else if (is_visible(at, (size_t)(end - at))) {
            next = g_utf8_next_char(at);
            g_string_append_len(code, at, next - at);
        } else {
            g_string_append_printf(code, "\\%03o", (unsigned char)*at);
        }
    }
    g_string_append_c(code, '"');
}

void c_append_string(GString *code, const char *text)
{
    append_literal(code, text, strlen(text));
}

void c_append_lines(GString *code, const char *text)
{
    do {
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';
        append_literal(g_string_append(code, "\n    "), text, length);
        text += length;
    } while (*text);
}

/* One line in which nothing starts or ends a comment, or makes a trigraph. */
static char *comment_text(const char *text)
{
    g_autofree char *line = text_one_line(text);
    GString *safe = g_string_new(NULL);
    for (const char *at = line; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(safe, is_visible(at, strnlen(at, 4)) ? character : ' ');
        if (g_str_has_prefix(at, "*/") || g_str_has_prefix(at, "/*") || g_str_has_prefix(at, "??"))
            g_string_append_c(safe, ' ');
    }
    return g_string_free(safe, FALSE);
}

void c_append_comment(GString *code, const char *label, const char *text)
{
    g_autofree char *safe = comment_text(text);
    g_auto(GStrv) words = g_strsplit(safe, " ", -1);
    size_t line_start = code->len;
    g_string_append_printf(code, " * %s", label);
    size_t margin = code->len - line_start;
    for (char **word = words; *word; word++) {
        size_t column = code->len - line_start;
        if (column > margin && column + 1 + strlen(*word) > LINE_WIDTH) {
            line_start = code->len + 1;
            g_string_append_printf(code, "\n%-*s", (int)margin, " *");
        }
        if (**word)
            g_string_append_printf(code, "%s%s", code->len - line_start > margin ? " " : "", *word);
    }
    g_string_append_c(code, '\n');
}

/* The length of the text up to and including its first comma outside a literal. */
static size_t clause_length(const char *text)
{
    const char *at = text;
    for (bool quoted = false; *at && (quoted || *at != ','); at++) {
        quoted ^= *at == '"';
        at += *at == '\\';
    }
    return (size_t)(at - text) + (*at == ',');
}

void c_append_statement(GString *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *statement = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    size_t line_start = code->len;
    g_string_append(code, "    ");
    for (const char *clause = statement; *clause;) {
        size_t length = clause_length(clause);
        if (clause > statement && code->len - line_start + length > LINE_WIDTH) {
            line_start = code->len + 1;
            g_string_append(code, "\n       ");
        }
        g_string_append_len(code, clause, (gssize)length);
        clause += length;
    }
    g_string_append_c(code, '\n');
}

const char *c_identifier(GHashTable *taken, const char *prefix, const char *name)
{
    g_autofree char *stem = g_strdup_printf("%s_%.*s", prefix, LONGEST_NAME, name);
    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    char *identifier = g_strdup(stem);
    for (int number = 2; g_hash_table_contains(taken, identifier); number++) {
        g_free(identifier);
        identifier = g_strdup_printf("%s_%d", stem, number);
    }
    g_hash_table_add(taken, identifier);
    return identifier;
}
