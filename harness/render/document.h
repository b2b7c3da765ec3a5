/* A page for people, apart from its format. Views fill documents, and each format prints any
 * document, so a view is written once and escaping is done in one place for each format. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { TONE_PLAIN, TONE_GOOD, TONE_BAD, TONE_UNSURE } Tone;

typedef enum {
    SECTION_VERDICT,
    SECTION_HEADING,
    SECTION_TEXT,   /* One line. */
    SECTION_DETAIL, /* One line that belongs to the text before it. */
    SECTION_CODE,   /* Lines to show as they are: a log, a command. */
    SECTION_TABLE,
} SectionKind;

/* All text has been through text_printable(). */
typedef struct {
    char *text;
    Tone tone;
} Cell;

typedef struct {
    SectionKind kind;
    Cell line;     /* Unless it is a table. */
    guint columns; /* A table's, as are the next two. */
    guint numeric; /* A bit for each column that is set flush right. */
    GArray *cells; /* Cell, row by row; the first row holds the titles. */
} Section;

typedef struct {
    GPtrArray *sections;
} Document;

Document *document_new(void);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

void document_add(Document *document, SectionKind kind, Tone tone, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* `titles` has "|" between the columns; a title that starts with ">" heads a column of numbers. */
Section *document_add_table(Document *document, const char *titles);

/* Each appends the next cell. The second frees `text`, which may be NULL for an empty cell. */
void table_add(Section *table, Tone tone, const char *format, ...) G_GNUC_PRINTF(3, 4);
void table_take(Section *table, char *text);

char *document_to_text(const Document *document, bool colour);
char *document_to_markdown(const Document *document);
