/* Documents as plain text, with optional colour. */
#include "render/document.h"

static int display_width(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
    }
    return width;
}

static void append_cell(GString *out, const Cell *cell, bool bold, bool colour)
{
    static const char *const codes[] = {
        [TONE_PLAIN] = "39", [TONE_GOOD] = "32", [TONE_BAD] = "31", [TONE_UNSURE] = "33"};
    if (colour && (bold || cell->tone != TONE_PLAIN))
        g_string_append_printf(out, "\033[%s%sm%s\033[0m", bold ? "1;" : "", codes[cell->tone],
                               cell->text);
    else
        g_string_append(out, cell->text);
}

static void end_line(GString *out)
{
    while (out->len > 0 && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

static void append_table(GString *out, const Section *table, bool colour)
{
    g_autofree int *widths = g_new0(int, table->columns);
    for (guint i = 0; i < table->cells->len; i++) {
        int width = display_width(g_array_index(table->cells, Cell, i).text);
        widths[i % table->columns] = MAX(widths[i % table->columns], width);
    }
    for (guint i = 0; i < table->cells->len; i++) {
        const Cell *cell = &g_array_index(table->cells, Cell, i);
        guint column = i % table->columns;
        int padding = widths[column] - display_width(cell->text);
        bool numeric = table->numeric >> column & 1;
        g_string_append_printf(out, "  %*s", numeric ? padding : 0, "");
        append_cell(out, cell, i < table->columns, colour);
        g_string_append_printf(out, "%*s", numeric ? 0 : padding, "");
        if (column + 1 == table->columns)
            end_line(out);
    }
}

static void append_code(GString *out, const Section *code)
{
    g_autofree char *text = code_head(code);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_string_append_printf(out, "    | %s", *line);
        end_line(out);
    }
}

/* CI servers obey a line of output that starts with "::", or holds "##[" or "##name[". */
static char *without_commands(const char *text)
{
    g_autoptr(GRegex) command =
        g_regex_new("^\\h*:(?=:)|#(?=#\\w*\\[)", G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace(command, text, -1, 0, "\\0 ", 0, NULL);
}

char *document_to_text(const Document *document, bool colour)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (guint i = 0; i < document->sections->len; i++) {
        const Section *section = document->sections->pdata[i];
        bool title = section->kind == SECTION_VERDICT || section->kind == SECTION_HEADING;
        if (section->kind == SECTION_TABLE) {
            append_table(out, section, colour);
        } else if (section->kind == SECTION_CODE) {
            append_code(out, section);
        } else if (section->kind != SECTION_CHARTS) {
            g_string_append(out, title                             ? (i > 0 ? "\n" : "")
                                 : section->kind != SECTION_DETAIL ? "  "
                                                                   : "    ");
            append_cell(out, &section->line, title, colour);
            end_line(out);
        }
    }
    return without_commands(out->str);
}
