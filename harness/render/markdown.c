/* Documents as GitHub-flavoured Markdown. */
#include <string.h>

#include "render/document.h"

/* Whatever could start markup, a link, a mention or a list stays text. */
static void append_escaped(GString *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        bool starts_list = at == text && (*at == '-' || *at == '+') && at[1] == ' ';
        if (*at == '<' || *at == '>' || *at == '&')
            g_string_append(out, *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;");
        else if (starts_list || strchr("\\`*_[]|#~$@!", *at) || g_str_has_prefix(at, "://"))
            g_string_append_printf(out, "\\%c", *at);
        else
            g_string_append_c(out, *at);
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
static void append_code(GString *out, const char *text)
{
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
        g_string_append(out, i > 0 ? "\n" : "");
        if (section->kind == SECTION_TABLE) {
            append_table(out, section);
        } else if (section->kind == SECTION_CODE) {
            append_code(out, section->line.text);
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
