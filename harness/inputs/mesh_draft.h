/* A mesh as its file gives it, in double precision, and its way from there to a Mesh. */
#pragma once

#include "inputs/mesh.h"

typedef struct {
    double at[3];
} MeshPoint;

typedef struct {
    GArray *points;     /* MeshPoint */
    GArray *face_sizes; /* These three are as in a Mesh, but count points and are unchecked. */
    GArray *corners;
    GArray *creases;
    uint32_t open_corners; /* Of the face that is being added. */
    uint64_t triangle_count;
} MeshDraft;

MeshDraft *mesh_draft_new(void);
void mesh_draft_free(MeshDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MeshDraft, mesh_draft_free)

/* Fails if these counts, which a header may have promised, are past the limits. */
bool mesh_check_size(uint64_t points, uint64_t triangles, GError **error);

/* Each of these fails past the limits. A face ends its corners, and is dropped if under three. */
bool mesh_draft_add_point(MeshDraft *draft, MeshPoint point, GError **error);
bool mesh_draft_add_corner(MeshDraft *draft, uint32_t point, GError **error);
void mesh_draft_end_face(MeshDraft *draft);

/* Checks, welds, places and triangulates the draft, as mesh_read() promises. */
Mesh *mesh_draft_finish(MeshDraft *draft, GError **error);
