#include "inputs/mesh_draft.h"

#include <math.h>
#include <xxhash.h>

#include "inputs/polygon.h"

MeshDraft *mesh_draft_new(void)
{
    MeshDraft *draft = g_new0(MeshDraft, 1);
    draft->points = g_array_new(FALSE, FALSE, sizeof(MeshPoint));
    draft->face_sizes = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    draft->corners = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    draft->creases = g_array_new(FALSE, FALSE, sizeof(Crease));
    return draft;
}

void mesh_draft_free(MeshDraft *draft)
{
    g_array_unref(draft->points);
    g_array_unref(draft->face_sizes);
    g_array_unref(draft->corners);
    g_array_unref(draft->creases);
    g_free(draft);
}

bool mesh_check_size(uint64_t points, uint64_t triangles, GError **error)
{
    return (triangles <= MAX_MESH_TRIANGLES && points <= MAX_MESH_VERTICES) ||
           fail(error, ERROR_INPUT, "the mesh is over the limit of %d triangles or %d vertices",
                MAX_MESH_TRIANGLES, MAX_MESH_VERTICES);
}

bool mesh_draft_add_point(MeshDraft *draft, MeshPoint point, GError **error)
{
    g_array_append_val(draft->points, point);
    return mesh_check_size(draft->points->len, draft->triangle_count, error);
}

bool mesh_draft_add_corner(MeshDraft *draft, uint32_t point, GError **error)
{
    g_array_append_val(draft->corners, point);
    draft->triangle_count += ++draft->open_corners >= 3;
    if (draft->open_corners > MAX_FACE_CORNERS)
        return fail(error, ERROR_INPUT,
                    "a face is over the limit of %d corners; export the mesh as triangles",
                    MAX_FACE_CORNERS);
    return mesh_check_size(draft->points->len, draft->triangle_count, error);
}

void mesh_draft_end_face(MeshDraft *draft)
{
    if (draft->open_corners >= 3)
        g_array_append_val(draft->face_sizes, draft->open_corners);
    else
        g_array_set_size(draft->corners, draft->corners->len - draft->open_corners);
    draft->open_corners = 0;
}

static MeshPoint *point_at(const MeshDraft *draft, uint32_t index)
{
    return &g_array_index(draft->points, MeshPoint, index);
}

/* The bounds of the points that faces use. */
typedef struct {
    double low[3], high[3];
} Bounds;

static bool check_corners(const MeshDraft *draft, Bounds *bounds, GError **error)
{
    *bounds = (Bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (guint i = 0; i < draft->corners->len; i++) {
        uint32_t index = g_array_index(draft->corners, uint32_t, i);
        if (index >= draft->points->len)
            return fail(error, ERROR_INPUT,
                        "a face uses vertex %u, counting from 0, but there are only %u", index,
                        draft->points->len);
        for (int axis = 0; axis < 3; axis++) {
            double coordinate = point_at(draft, index)->at[axis];
            if (!isfinite(coordinate))
                return fail(
                    error, ERROR_INPUT,
                    "vertex %u, counting from 0, has a coordinate that is not a finite number",
                    index);
            bounds->low[axis] = MIN(bounds->low[axis], coordinate);
            bounds->high[axis] = MAX(bounds->high[axis], coordinate);
        }
    }
    return draft->triangle_count > 0 || fail(error, ERROR_INPUT, "the file has no triangles");
}

/* Rounds the points to floats, after the least change that lets floats keep the shape, and keeps
 * sums of them normal and finite. */
static void round_points(MeshDraft *draft, const Bounds *bounds)
{
    enum { MOST_EXPONENT = 20 };
    double origin[3];
    double reach = 0;
    for (int axis = 0; axis < 3; axis++) {
        origin[axis] = CLAMP(0, bounds->low[axis], bounds->high[axis]);
        reach = MAX(reach, bounds->high[axis] - origin[axis]);
        reach = MAX(reach, origin[axis] - bounds->low[axis]);
    }
    int exponent = reach > 0 ? ilogb(reach) : 0;
    int scale = CLAMP(exponent, -MOST_EXPONENT, MOST_EXPONENT) - exponent;
    for (guint i = 0; i < draft->points->len; i++) {
        double *at = point_at(draft, i)->at;
        /* Adding zero turns -0 into 0, so that equal positions have equal bits. */
        for (int axis = 0; axis < 3; axis++)
            at[axis] = (float)ldexp(at[axis] - origin[axis], scale) + 0.0;
    }
}

static guint point_hash(const void *point)
{
    return (guint)XXH3_64bits(point, sizeof(MeshPoint));
}

static gboolean point_equal(const void *one, const void *other)
{
    const double *a = ((const MeshPoint *)one)->at;
    const double *b = ((const MeshPoint *)other)->at;
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/* `vertices` leads from a MeshPoint to the mesh's vertex at its position. */
static bool find_vertex(GHashTable *vertices, const MeshPoint *point, uint32_t *vertex)
{
    void *value = NULL;
    bool found = g_hash_table_lookup_extended(vertices, point, NULL, &value);
    *vertex = GPOINTER_TO_UINT(value);
    return found;
}

static uint32_t weld(Mesh *mesh, GHashTable *vertices, MeshPoint *point)
{
    uint32_t vertex = 0;
    if (find_vertex(vertices, point, &vertex))
        return vertex;
    vertex = mesh_add_vertex(mesh, point->at[0], point->at[1], point->at[2]);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    g_hash_table_insert(vertices, point, GUINT_TO_POINTER(vertex));
    return vertex;
}

Mesh *mesh_draft_finish(MeshDraft *draft, GError **error)
{
    Bounds bounds;
    if (!check_corners(draft, &bounds, error))
        return NULL;
    round_points(draft, &bounds);
    Mesh *mesh = mesh_new();
    g_autoptr(GHashTable) vertices = g_hash_table_new(point_hash, point_equal);
    uint32_t *face = &g_array_index(draft->corners, uint32_t, 0);
    for (guint f = 0; f < draft->face_sizes->len; f++) {
        uint32_t size = g_array_index(draft->face_sizes, uint32_t, f);
        for (uint32_t i = 0; i < size; i++)
            face[i] = weld(mesh, vertices, point_at(draft, face[i]));
        mesh_add_polygon(mesh, face, size);
        face += size;
    }
    for (guint i = 0; i < draft->creases->len; i++) {
        Crease crease = g_array_index(draft->creases, Crease, i);
        if (find_vertex(vertices, point_at(draft, crease.vertices[0]), &crease.vertices[0]) &&
            find_vertex(vertices, point_at(draft, crease.vertices[1]), &crease.vertices[1]))
            g_array_append_val(mesh->creases, crease);
    }
    return mesh;
}
