#include "inputs/polygon.h"

typedef struct {
    const Mesh *mesh;
    double normal[3];
    GArray *dents; /* uint32_t: the vertices at its corners that are not convex. */
} Polygon;

/* Adds the cross product of the sides from a to b and from a to c. */
static void add_normal(const Mesh *mesh, uint32_t a, uint32_t b, uint32_t c, double normal[3])
{
    const float(*positions)[3] = (const void *)mesh->positions->data;
    for (int axis = 0; axis < 3; axis++) {
        int u = (axis + 1) % 3;
        int v = (axis + 2) % 3;
        double from_u = positions[a][u];
        double from_v = positions[a][v];
        normal[axis] += (positions[b][u] - from_u) * (positions[c][v] - from_v) -
                        (positions[b][v] - from_v) * (positions[c][u] - from_u);
    }
}

/* Positive if the path from a through b to c turns the way that the polygon does. */
static double turn(const Polygon *polygon, uint32_t a, uint32_t b, uint32_t c)
{
    double normal[3] = {0};
    add_normal(polygon->mesh, a, b, c, normal);
    const double *whole = polygon->normal;
    return normal[0] * whole[0] + normal[1] * whole[1] + normal[2] * whole[2];
}

/* If any corner reaches into the triangle, then a dent does. */
static bool is_ear(const Polygon *polygon, uint32_t a, uint32_t b, uint32_t c)
{
    if (turn(polygon, a, b, c) <= 0)
        return false;
    for (guint i = 0; i < polygon->dents->len; i++) {
        uint32_t dent = g_array_index(polygon->dents, uint32_t, i);
        if (dent != a && dent != b && dent != c && turn(polygon, a, b, dent) >= 0 &&
            turn(polygon, b, c, dent) >= 0 && turn(polygon, c, a, dent) >= 0)
            return false;
    }
    return true;
}

/* Replaces the triangles at `out`. */
static void cut_ears(const Polygon *polygon, const uint32_t *vertices, uint32_t count,
                     uint32_t *out)
{
    g_autofree uint32_t *next = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        next[i] = (i + 1) % count;
    for (uint32_t left = count, at = 0, misses = 0; left >= 3;) {
        uint32_t a = vertices[at];
        uint32_t b = vertices[next[at]];
        uint32_t c = vertices[next[next[at]]];
        /* After a whole lap without an ear, any corner will do. */
        if (misses < left && !is_ear(polygon, a, b, c)) {
            at = next[at];
            misses++;
            continue;
        }
        *out++ = a;
        *out++ = b;
        *out++ = c;
        next[at] = next[next[at]];
        left--;
        misses = 0;
    }
}

void mesh_add_polygon(Mesh *mesh, const uint32_t *vertices, uint32_t count)
{
    guint first = mesh->triangles->len;
    mesh_add_face(mesh, vertices, count);
    if (count == 3)
        return;
    g_autoptr(GArray) dents = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    Polygon polygon = {.mesh = mesh, .dents = dents};
    for (uint32_t i = 2; i < count; i++)
        add_normal(mesh, vertices[0], vertices[i - 1], vertices[i], polygon.normal);
    for (uint32_t i = 0; i < count; i++)
        if (turn(&polygon, vertices[(i + count - 1) % count], vertices[i],
                 vertices[(i + 1) % count]) <= 0)
            g_array_append_val(dents, vertices[i]);
    if (dents->len > 0)
        cut_ears(&polygon, vertices, count, &g_array_index(mesh->triangles, uint32_t, first));
}
