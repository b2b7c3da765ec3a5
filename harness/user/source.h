/* A user's program as one text, with its includes pasted in. A job then holds all its source, so
 * that fingerprints and reproducers do too, and no driver has to find a file. */
#pragma once

#include "base/error.h"

enum { MAX_SOURCE_BYTES = 8 << 20 };

/* Appends the file. Includes are sought beside the file that names them, then in the
 * NULL-terminated `directories`. One that is not found becomes an #error, since the preprocessor
 * may never reach it. */
bool source_append(GString *source, const char *path, char **directories, GError **error);

/* Appends a sentence for each include of a pasted text that was not found. */
void source_note_missing(const char *text, GPtrArray *notes);

/* A copy in which every comment and continued line's end is blanked; each other byte stays put. */
char *source_without_comments(const char *text);
