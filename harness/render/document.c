#include "render/document.h"

#include "base/text.h"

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
    add_section(document, kind)->line =
        (Cell){kind == SECTION_CODE ? text_printable(text) : text_one_line(text), tone};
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
    Cell cell = {text_one_line(text), tone};
    g_array_append_val(table->cells, cell);
}

void table_take(Section *table, char *text)
{
    table_add(table, TONE_PLAIN, "%s", text ? text : "");
    g_free(text);
}
