/* From assimp's scene to a mesh. Call mesh_read() instead, which survives assimp's faults. */
#pragma once

#include "inputs/mesh.h"

/* Fills an empty mesh. An error gives the cause, without the file's name. */
bool mesh_import(const char *path, Mesh *mesh, GError **error);
