#include "inputs/cage.h"

#include <math.h>

#include "base/random.h"

/* A grid that wraps both ways: `around` the hole, and `across` the tube. */
typedef struct {
    int around, across;
} Grid;

/* Ways to fill two neighbouring cells, whose six vertices count from 0 along their outline. */
typedef struct {
    uint32_t size;
    uint32_t outline[6];
} Polygon;

static const Polygon fillings[][3] = {
    {{4, {0, 1, 4, 5}}, {4, {1, 2, 3, 4}}}, /* The usual one. */
    {{4, {0, 1, 4, 5}}},
    {{3, {0, 1, 5}}, {5, {1, 2, 3, 4, 5}}},
    {{6, {0, 1, 2, 3, 4, 5}}},
    {{3, {0, 1, 4}}, {3, {0, 4, 5}}, {4, {1, 2, 3, 4}}},
};

static uint32_t vertex_at(Grid grid, int i, int j)
{
    return (uint32_t)(j % grid.across * grid.around + i % grid.around);
}

static void add_vertices(Mesh *mesh, Grid grid, Random *random)
{
    double phase = random_between(random, 0, 2 * M_PI);
    for (int j = 0; j < grid.across; j++) {
        for (int i = 0; i < grid.around; i++) {
            double u = 2 * M_PI * i / grid.around;
            double v = 2 * M_PI * j / grid.across;
            double tube =
                0.4 + 0.08 * sin(5 * u + phase) + random_between(random, 0, 1) / grid.around;
            double radius = 1 + tube * cos(v);
            mesh_add_vertex(mesh, radius * cos(u), tube * sin(v), radius * sin(u));
        }
    }
}

static void fill_cells(Mesh *mesh, Grid grid, int i, int j, const Polygon *filling)
{
    uint32_t outline[6];
    for (int k = 0; k < 3; k++) {
        outline[k] = vertex_at(grid, i + k, j);
        outline[5 - k] = vertex_at(grid, i + k, j + 1);
    }
    for (size_t p = 0; p < G_N_ELEMENTS(fillings[0]) && filling[p].size > 0; p++) {
        uint32_t vertices[6];
        for (uint32_t k = 0; k < filling[p].size; k++)
            vertices[k] = outline[filling[p].outline[k]];
        mesh_add_face(mesh, vertices, filling[p].size);
    }
}

/* One pair of cells in each stretch takes the next of the unusual fillings. */
static void add_faces(Mesh *mesh, Grid grid, Random *random)
{
    enum { UNUSUAL_FILLINGS = G_N_ELEMENTS(fillings) - 1, LONGEST_STRETCH = 32 };
    int pairs = grid.around * grid.across / 2;
    int stretch = CLAMP(pairs / UNUSUAL_FILLINGS, 1, LONGEST_STRETCH);
    int chosen = 0;
    for (int pair = 0; pair < pairs; pair++) {
        if (pair % stretch == 0)
            chosen = pair + (int)random_below(random, stretch);
        int filling = pair == chosen ? 1 + pair / stretch % UNUSUAL_FILLINGS : 0;
        fill_cells(mesh, grid, 2 * pair % grid.around, 2 * pair / grid.around, fillings[filling]);
    }
}

/* A hard ring that never fades, crossed by a softer crease with two loose ends. */
static void add_creases(Mesh *mesh, Grid grid)
{
    for (int j = 0; j < grid.across; j++) {
        Crease ring = {{vertex_at(grid, 2, j), vertex_at(grid, 2, j + 1)}, INFINITY};
        g_array_append_val(mesh->creases, ring);
    }
    for (int i = 0; i < grid.around / 2; i++) {
        Crease soft = {{vertex_at(grid, i, 1), vertex_at(grid, i + 1, 1)}, 1.5F};
        g_array_append_val(mesh->creases, soft);
    }
}

Mesh *cage_generate(int faces, uint64_t seed)
{
    int across = (int)sqrt(faces / 2.0);
    Grid grid = {.around = faces / across / 2 * 2, .across = across};
    Random random = random_stream(seed, 0);
    Mesh *mesh = mesh_new();
    add_vertices(mesh, grid, &random);
    add_faces(mesh, grid, &random);
    add_creases(mesh, grid);
    return mesh;
}
