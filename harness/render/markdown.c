/* Documents as GitHub-flavoured Markdown. */
#include <string.h>

#include "render/document.h"

/* Whether this is the punctuation that would make its line a list, a rule or a link. */
static bool starts_markup(const char *text, const char *at)
{
    bool after_number = at > text && text + strspn(text, G_CSET_DIGITS) == at;
    bool ends_word = at[1] == ' ' || at[1] == '\0';
    return (at == text && strchr("-+", *at) && !g_ascii_isalnum(at[1])) ||
           (after_number && strchr(".)", *at) && ends_word);
}

/* GitHub finds addresses and mentions even in escaped text, but not across a word joiner. */
static bool needs_joiner(const char *text, const char *at)
{
    return *at == '@' || g_str_has_prefix(at, "://") ||
           (at >= text + 2 && g_ascii_strncasecmp(at - 2, "www.", 4) == 0);
}

static void append_escaped(GString *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        if (strchr("<>&", *at) || (*at == ' ' && (at == text || !at[1])))
            g_string_append_printf(out, "&#%d;", *at);
        else if (strchr("\\`*_[]|#~$!", *at) || starts_markup(text, at))
            g_string_append_printf(out, "\\%c", *at);
        else
            g_string_append_c(out, *at);
        if (needs_joiner(text, at))
            g_string_append(out, "&#8288;");
    }
}

static void append_cell(GString *out, const Cell *cell)
{
    const char *emphasis = cell->tone == TONE_BAD && *cell->text ? "**" : "";
    g_string_append(out, emphasis);
    append_escaped(out, cell->text);
    g_string_append(out, emphasis);
}

static void append_table(GString *out, const Section *table)
{
    for (guint i = 0; i < table->cells->len; i++) {
        g_string_append(out, "| ");
        append_cell(out, &g_array_index(table->cells, Cell, i));
        g_string_append(out, (i + 1) % table->columns ? " " : " |\n");
        if (i + 1 != table->columns)
            continue;
        for (guint column = 0; column < table->columns; column++)
            g_string_append(out, table->numeric >> column & 1 ? "|--:" : "|---");
        g_string_append(out, "|\n");
    }
}

/* The fence is longer than any run of backticks inside. */
static void append_code(GString *out, const Section *code)
{
    g_autofree char *text = code_head(code);
    size_t length = 3;
    for (const char *at = text; *at; at++)
        length = MAX(length, strspn(at, "`") + 1);
    g_autofree char *fence = g_strnfill(length, '`');
    g_string_append_printf(out, "%s\n%s\n%s\n", fence, text, fence);
}

char *document_to_markdown(const Document *document)
{
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < document->sections->len; i++) {
        const Section *section = document->sections->pdata[i];
        if (section->kind == SECTION_CHARTS)
            continue;
        g_string_append(out, i > 0 ? "\n" : "");
        if (section->kind == SECTION_TABLE) {
            append_table(out, section);
        } else if (section->kind == SECTION_CODE) {
            append_code(out, section);
        } else {
            g_string_append(out, section->kind == SECTION_VERDICT   ? "## "
                                 : section->kind == SECTION_HEADING ? "### "
                                 : section->kind == SECTION_DETAIL  ? "> "
                                                                    : "");
            append_cell(out, &section->line);
            g_string_append_c(out, '\n');
        }
    }
    return g_string_free(out, FALSE);
}
