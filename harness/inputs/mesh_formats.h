/* The readers behind mesh_read(). Their errors give the cause, and mesh_read() adds the path.
 *
 * assimp reads every format but the four plain ones, in which it silently loses geometry. It parses
 * numbers as floats, which collapses a mesh far from the origin, and reads those with many digits
 * as zero. It also drops OBJ vertices such as "v .5 0 0", OFF's large faces and PLY's strips, and
 * takes a truncated file for a whole one. */
#pragma once

#include "inputs/mesh_draft.h"

#define EXPORT_ADVICE "; if the file is a sound mesh, export it as OBJ or PLY"

typedef bool MeshParser(GBytes *file, MeshDraft *draft, GError **error);
MeshParser mesh_parse_obj, mesh_parse_off, mesh_parse_ply, mesh_parse_stl;

/* One of those four, or NULL for an extension of none of them. */
MeshParser *mesh_parser_for(const char *extension);

/* `file` has the contents of `path`, whose `extension` may be empty. */
bool mesh_parse_with_assimp(GBytes *file, const char *path, const char *extension, MeshDraft *draft,
                            GError **error);
