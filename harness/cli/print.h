/* Results to standard output; complaints and progress to standard error. */
#pragma once

#include "base/json.h"
#include "render/document.h"

/* To standard output, whose failure print_finish() reports. */
void print_text(const char *text);
void print_document(const Document *document);
void print_json(const cJSON *object);
/* Complains and returns false if any of standard output was lost since the last call. */
bool print_finish(void);

/* "clvet: ..." to standard error. */
void complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* One line on standard error, if that is a terminal; each call replaces the last. */
void print_progress(const char *text);
void print_progress_end(void);
