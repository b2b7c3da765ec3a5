/* Prepares OBJ, STL, PLY and OFF files for assimp, which misreads byte-order marks and stray white
 * space in them, and accepts them truncated. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *format; /* Of `contents`: "obj", "stl" or "ply". NULL for any other kind of file. */
    /* Text is in lines that each end with \n, none empty, with single spaces between words. Binary
     * data is unchanged. */
    GString *contents;
    bool ends_mid_line; /* The file's last line had no line break. */
} MeshText;

/* Fills a zeroed `text`. Fails if the file is truncated, without naming it. */
bool mesh_text_read(const char *path, MeshText *text, GError **error);
void mesh_text_clear(MeshText *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MeshText, mesh_text_clear)

/* The lines that start with `prefix`. */
GString *mesh_text_select(const MeshText *text, const char *prefix);
