/* Polygon meshes, from a user's file or from a generator. */
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct {
    uint32_t vertices[2];
    float sharpness;
} Crease;

/* One mesh, whose vertices are shared between the faces that meet at them. */
typedef struct {
    GArray *positions;  /* float: three for each vertex, all finite. */
    GArray *face_sizes; /* uint32_t: each at least 3. */
    GArray *corners;    /* uint32_t: each face's vertices in turn. */
    GArray *triangles;  /* uint32_t: three vertices each; the same surface as the faces. */
    GArray *creases;    /* Crease */
} Mesh;

Mesh *mesh_new(void);
void mesh_free(Mesh *mesh);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mesh, mesh_free)

/* Returns the vertex's index. */
uint32_t mesh_add_vertex(Mesh *mesh, double x, double y, double z);
/* Adds a face, and its triangles as a fan. */
void mesh_add_face(Mesh *mesh, const uint32_t *vertices, uint32_t count);

#define MAX_MESH_FILE_BYTES ((size_t)2 << 30)
enum { MAX_MESH_TRIANGLES = 1 << 25, MAX_MESH_VERTICES = 3 * MAX_MESH_TRIANGLES };
enum { MAX_FACE_CORNERS = 1 << 16 };

/* Reads all the objects of a file, each where its node puts it, as one mesh with at least one
 * triangle. Vertices at one position become one, so a face may name a vertex twice. So that floats
 * keep its shape, the mesh is moved until its bounds touch the origin, and a tiny or huge one is
 * scaled. An error names the file and the cause. */
Mesh *mesh_read(const char *path, GError **error);
