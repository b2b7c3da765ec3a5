/* A page for people, apart from its format. Views fill documents, and each format prints any
 * document, so a view is written once and escaping is done in one place for each format. */
#pragma once

#include "render/chart.h"

typedef enum {
    SECTION_VERDICT,
    SECTION_HEADING,
    SECTION_TEXT,   /* One line. */
    SECTION_DETAIL, /* One line that belongs to the text before it. */
    SECTION_ASIDE,  /* A line that few need. HTML folds a run of them away. */
    SECTION_CODE,   /* Lines to show as they are: a log, a command. */
    SECTION_TABLE,
    SECTION_CHARTS, /* Only HTML draws them, so the figures that matter also stand in tables. */
} SectionKind;

/* All text has been through text_printable(). */
typedef struct {
    char *text;
    Tone tone;
    double gauge; /* If positive, a share of 1 that HTML also draws as a bar. */
    guint hue;    /* The gauge's, as for a Bar. */
} Cell;

typedef struct {
    SectionKind kind;
    Cell line;         /* Unless it is a table. */
    guint columns;     /* A table's, as are the next two. */
    guint numeric;     /* A bit for each column that is set flush right. */
    GArray *cells;     /* Cell, row by row; the first row holds the titles. */
    char *caption;     /* Of charts, whose heading is `line`. */
    GPtrArray *charts; /* Chart; it may stay empty. */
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

/* Gives the last cell a gauge. */
void table_set_gauge(Section *table, double share, guint hue);

/* A place for charts, as in chart_new(section->charts, ...). */
Section *document_add_charts(Document *document, const char *heading, const char *caption);

/* The start of a code section, for formats that cannot scroll it. */
char *code_head(const Section *code);

char *document_to_text(const Document *document, bool colour);
char *document_to_markdown(const Document *document);
/* One file, with no script and no link to anything outside it. */
char *document_to_html(const Document *document);
