/* Pieces of C source made from untrusted text, which stays text whatever it holds. */
#pragma once

#include <glib.h>

/* A string literal. */
void c_append_string(GString *code, const char *text);
/* The same, with an indented literal for each of the text's lines. */
void c_append_lines(GString *code, const char *text);
/* Lines of a block comment: `label`, which is trusted, with the text wrapped beside it. */
void c_append_comment(GString *code, const char *label, const char *text);
/* Appends a statement that may be too long for a line, broken after commas outside literals. */
void c_append_statement(GString *code, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* An identifier like PREFIX_name that is not yet in the set `taken`, which then owns it. */
const char *c_identifier(GHashTable *taken, const char *prefix, const char *name);
