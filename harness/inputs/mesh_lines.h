/* The text of a mesh file, a line at a time and split into words, whatever its line ends. */
#pragma once

#include "inputs/mesh_draft.h"

typedef struct {
    const char *joined; /* A backslash continues a line that starts with one of these letters. */
    GPtrArray *words;   /* Of the current line, without its # comment. */
    bool unfinished;    /* The file ended within the last line that had words. */
    const char *rest, *end;

    GBytes *text; /* These are private. */
    GString *line;
    size_t number;
} MeshLines;

MeshLines mesh_lines_of(GBytes *file);
void mesh_lines_clear(MeshLines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MeshLines, mesh_lines_clear)

/* Moves to the next line that has words; false at the end. */
bool mesh_lines_next(MeshLines *lines);
/* The same, for a file whose header promises another line. */
bool mesh_lines_need(MeshLines *lines, GError **error);

/* Empty past the line's end. */
const char *mesh_lines_word(const MeshLines *lines, size_t index);
/* Ignores case. */
bool mesh_lines_word_is(const MeshLines *lines, size_t index, const char *word);

/* Takes a decimal comma too, as exporters write it under some locales. A word that is no number
 * gives NaN, which exporters spell in many ways, and which matters only if a face uses it. */
bool mesh_lines_number(const MeshLines *lines, size_t index, double *number, GError **error);
/* A count or an index: a whole number, not negative. */
bool mesh_lines_count(const MeshLines *lines, size_t index, uint32_t *count, GError **error);
/* Adds the point that three words give. */
bool mesh_lines_add_point(const MeshLines *lines, size_t first, MeshDraft *draft, GError **error);

/* Fails with the line's number and text, and what was `wanted` there. */
bool mesh_lines_fail(const MeshLines *lines, const char *wanted, GError **error);
