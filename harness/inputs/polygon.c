#include "inputs/polygon.h"

#include <math.h>

/* Floats, so that turn() is exact, or nearly, and its answers agree with each other. */
typedef struct {
    float x, y;
} Point;

typedef struct {
    Point at; /* Seen along the polygon's normal, from the side where it turns to the left. */
    uint32_t vertex;
    uint32_t before, after; /* Its neighbours among the corners that are left. */
} Corner;

typedef struct {
    Corner *corners;
    Point *dents; /* Of the corners that were not convex at the start. */
    uint32_t dent_count;
} Polygon;

static double offset(const Mesh *mesh, uint32_t from, uint32_t to, int axis)
{
    const float(*positions)[3] = (const void *)mesh->positions->data;
    return (double)positions[to][axis % 3] - positions[from][axis % 3];
}

/* Returns false for a polygon with no area, and so no normal. */
static bool flatten(const Mesh *mesh, const uint32_t *vertices, uint32_t count, Corner *corners)
{
    uint32_t first = vertices[0];
    double normal[3] = {0};
    for (uint32_t i = 2; i < count; i++)
        for (int axis = 0; axis < 3; axis++)
            normal[axis] += offset(mesh, first, vertices[i - 1], axis + 1) *
                                offset(mesh, first, vertices[i], axis + 2) -
                            offset(mesh, first, vertices[i - 1], axis + 2) *
                                offset(mesh, first, vertices[i], axis + 1);
    int up = fabs(normal[0]) > fabs(normal[1]) ? 0 : 1;
    up = fabs(normal[up]) > fabs(normal[2]) ? up : 2;
    if (normal[up] == 0)
        return false;
    int x = (up + (normal[up] > 0 ? 1 : 2)) % 3;
    int y = 3 - up - x;
    for (uint32_t i = 0; i < count; i++) {
        double height = offset(mesh, first, vertices[i], up) / normal[up];
        Point at = {(float)(offset(mesh, first, vertices[i], x) - height * normal[x]),
                    (float)(offset(mesh, first, vertices[i], y) - height * normal[y])};
        corners[i] = (Corner){at, vertices[i], (i + count - 1) % count, (i + 1) % count};
    }
    return true;
}

/* Positive if the path from a through b to c turns to the left. */
static double turn(Point a, Point b, Point c)
{
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

static bool coincide(Point a, Point b)
{
    return a.x == b.x && a.y == b.y;
}

static bool is_ear(const Polygon *polygon, Point a, Point b, Point c)
{
    /* A repeated corner and the tip of a spike enclose nothing. */
    if (coincide(a, b) || coincide(b, c) || coincide(c, a))
        return true;
    if (turn(a, b, c) <= 0)
        return false;
    /* If any corner reaches into the triangle, then a dent does. */
    for (uint32_t i = 0; i < polygon->dent_count; i++) {
        Point dent = polygon->dents[i];
        if (((turn(c, a, dent) >= 0) & (turn(a, b, dent) >= 0) & (turn(b, c, dent) >= 0)) &&
            !coincide(dent, a) && !coincide(dent, b) && !coincide(dent, c))
            return false;
    }
    return true;
}

/* Replaces the triangles at `out`. Cutting an ear changes only its neighbours, so the search goes
 * on from the earlier one. After a whole lap without an ear, the polygon crosses itself, and any
 * corners will do. */
static void cut_ears(const Polygon *polygon, uint32_t count, uint32_t *out)
{
    Corner *b = &polygon->corners[1];
    bool crossed = false;
    for (uint32_t left = count, misses = 0; left >= 3;) {
        Corner *a = &polygon->corners[b->before];
        Corner *c = &polygon->corners[b->after];
        if (!crossed && !is_ear(polygon, a->at, b->at, c->at)) {
            crossed = ++misses == left;
            b = c;
            continue;
        }
        *out++ = a->vertex;
        *out++ = b->vertex;
        *out++ = c->vertex;
        a->after = b->after;
        c->before = b->before;
        b = a;
        left--;
        misses = 0;
    }
}

void mesh_add_polygon(Mesh *mesh, const uint32_t *vertices, uint32_t count)
{
    guint first = mesh->triangles->len;
    mesh_add_face(mesh, vertices, count);
    if (count <= 3)
        return;
    g_autofree Corner *corners = g_new(Corner, count);
    if (!flatten(mesh, vertices, count, corners))
        return;
    g_autofree Point *dents = g_new(Point, count);
    Polygon polygon = {corners, dents, 0};
    for (const Corner *corner = corners; corner < corners + count; corner++)
        if (turn(corners[corner->before].at, corner->at, corners[corner->after].at) <= 0)
            dents[polygon.dent_count++] = corner->at;
    if (polygon.dent_count > 0)
        cut_ears(&polygon, count, &g_array_index(mesh->triangles, uint32_t, first));
}
