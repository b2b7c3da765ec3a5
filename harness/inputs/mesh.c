#include "inputs/mesh.h"

Mesh *mesh_new(void)
{
    Mesh *mesh = g_new(Mesh, 1);
    mesh->positions = g_array_new(FALSE, FALSE, sizeof(float));
    mesh->face_sizes = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    mesh->corners = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    mesh->triangles = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    mesh->creases = g_array_new(FALSE, FALSE, sizeof(Crease));
    return mesh;
}

void mesh_free(Mesh *mesh)
{
    if (!mesh)
        return;
    g_array_unref(mesh->positions);
    g_array_unref(mesh->face_sizes);
    g_array_unref(mesh->corners);
    g_array_unref(mesh->triangles);
    g_array_unref(mesh->creases);
    g_free(mesh);
}

uint32_t mesh_add_vertex(Mesh *mesh, double x, double y, double z)
{
    float position[3] = {(float)x, (float)y, (float)z};
    g_array_append_vals(mesh->positions, position, 3);
    return mesh->positions->len / 3 - 1;
}

void mesh_add_face(Mesh *mesh, const uint32_t *vertices, uint32_t count)
{
    g_array_append_val(mesh->face_sizes, count);
    g_array_append_vals(mesh->corners, vertices, count);
    for (uint32_t i = 2; i < count; i++) {
        uint32_t triangle[3] = {vertices[0], vertices[i - 1], vertices[i]};
        g_array_append_vals(mesh->triangles, triangle, 3);
    }
}
