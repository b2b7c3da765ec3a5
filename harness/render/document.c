#include "render/document.h"

#include "base/text.h"

enum { MOST_CODE_LINES = 12 };

static void cell_clear(void *cell)
{
    g_free(((Cell *)cell)->text);
}

static void section_free(void *pointer)
{
    Section *section = pointer;
    cell_clear(&section->line);
    if (section->cells)
        g_array_unref(section->cells);
    if (section->charts)
        g_ptr_array_unref(section->charts);
    g_free(section->caption);
    g_free(section);
}

Document *document_new(void)
{
    Document *document = g_new(Document, 1);
    document->sections = g_ptr_array_new_with_free_func(section_free);
    return document;
}

void document_free(Document *document)
{
    if (document)
        g_ptr_array_unref(document->sections);
    g_free(document);
}

static Section *add_section(Document *document, SectionKind kind)
{
    Section *section = g_new0(Section, 1);
    section->kind = kind;
    g_ptr_array_add(document->sections, section);
    return section;
}

void document_add(Document *document, SectionKind kind, Tone tone, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add_section(document, kind)->line = (Cell){
        .text = kind == SECTION_CODE ? text_printable(text) : text_one_line(text), .tone = tone};
}

Section *document_add_table(Document *document, const char *titles)
{
    Section *table = add_section(document, SECTION_TABLE);
    table->cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    g_array_set_clear_func(table->cells, cell_clear);
    g_auto(GStrv) columns = g_strsplit(titles, "|", -1);
    for (; columns[table->columns]; table->columns++) {
        bool numeric = columns[table->columns][0] == '>';
        table->numeric |= (guint)numeric << table->columns;
        table_add(table, TONE_PLAIN, "%s", columns[table->columns] + numeric);
    }
    return table;
}

void table_add(Section *table, Tone tone, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Cell cell = {.text = text_one_line(text), .tone = tone};
    g_array_append_val(table->cells, cell);
}

void table_take(Section *table, char *text)
{
    table_add(table, TONE_PLAIN, "%s", text ? text : "");
    g_free(text);
}

void table_set_gauge(Section *table, double share, guint hue)
{
    Cell *cell = &g_array_index(table->cells, Cell, table->cells->len - 1);
    cell->gauge = share;
    cell->hue = hue;
}

Section *document_add_charts(Document *document, const char *heading, const char *caption)
{
    Section *section = add_section(document, SECTION_CHARTS);
    section->line.text = text_one_line(heading);
    section->caption = text_one_line(caption);
    section->charts = g_ptr_array_new_with_free_func((GDestroyNotify)chart_free);
    return section;
}

char *code_head(const Section *code)
{
    g_auto(GStrv) lines = g_strsplit(code->line.text, "\n", MOST_CODE_LINES + 1);
    if (g_strv_length(lines) > MOST_CODE_LINES) {
        g_free(lines[MOST_CODE_LINES]);
        lines[MOST_CODE_LINES] = g_strdup("… (the report has the rest)");
    }
    return g_strjoinv("\n", lines);
}
