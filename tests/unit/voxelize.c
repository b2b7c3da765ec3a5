/* The voxelize reference against the 13-axis separating-axis test, and the fitting of meshes. */
#include <math.h>

#include "base/random.h"
#include "inputs/mesh_scenes.h"
#include "workloads/voxelize_scene.h"

/* Coordinates here count 2^-24 of a cell, far finer than the reference's steps. */
__extension__ typedef __int128 Wide;
static const Wide CELL = 1 << 24;

typedef struct {
    Wide at[3];
} Vector;

static Vector cross(Vector a, Vector b)
{
    return (Vector){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                     a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static Vector minus(Vector a, Vector b)
{
    return (Vector){{a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]}};
}

/* Whether the triangle's shadow on the axis misses that of a cell centred on the origin. */
static bool separates(Vector axis, const Vector *triangle)
{
    Wide radius = 0;
    for (int i = 0; i < 3; i++)
        radius += ABS(axis.at[i]) * (CELL / 2);
    int above = 0;
    int below = 0;
    for (int i = 0; i < 3; i++) {
        const Wide *p = triangle[i].at;
        Wide shadow = axis.at[0] * p[0] + axis.at[1] * p[1] + axis.at[2] * p[2];
        above += shadow > radius;
        below += shadow < -radius;
    }
    return above == 3 || below == 3;
}

static bool overlaps(const Vector *triangle, int x, int y, int z)
{
    Vector centre = {{x * CELL + CELL / 2, y * CELL + CELL / 2, z * CELL + CELL / 2}};
    Vector v[3] = {minus(triangle[0], centre), minus(triangle[1], centre),
                   minus(triangle[2], centre)};
    Vector units[3] = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}};
    for (int i = 0; i < 3; i++) {
        bool beyond_upper_face = MIN(MIN(v[0].at[i], v[1].at[i]), v[2].at[i]) >= CELL / 2;
        if (beyond_upper_face || separates(units[i], v))
            return false;
    }
    for (int i = 0; i < 9; i++)
        if (separates(cross(units[i / 3], minus(v[(i + 1) % 3], v[i % 3])), v))
            return false;
    return !separates(cross(minus(v[1], v[0]), minus(v[2], v[0])), v);
}

static void mark_by_axes(const VoxelGrid *grid, const Vector *triangle, bool *cells)
{
    int low[3];
    int high[3];
    for (int i = 0; i < 3; i++) {
        Wide a = triangle[0].at[i];
        Wide b = triangle[1].at[i];
        Wide c = triangle[2].at[i];
        low[i] = MAX((int)(MIN(MIN(a, b), c) / CELL) - 1, 0);
        high[i] = MIN((int)(MAX(MAX(a, b), c) / CELL) + 1, grid->size[i] - 1);
    }
    for (int z = low[2]; z <= high[2]; z++)
        for (int y = low[1]; y <= high[1]; y++)
            for (int x = low[0]; x <= high[0]; x++)
                cells[(z * grid->size[1] + y) * grid->size[0] + x] |= overlaps(triangle, x, y, z);
}

static Vector grid_position(const VoxelGrid *grid, const float *position, bool snapped)
{
    Vector vector;
    for (int i = 0; i < 3; i++) {
        double steps = snapped ? voxel_snap(grid, i, position[i])
                               : ((double)position[i] - grid->corner[i]) * grid->steps_per_unit;
        vector.at[i] = llround(steps / VOXEL_STEPS * (double)CELL);
    }
    return vector;
}

static uint32_t *marked_grid(const VoxelScene *scene)
{
    uint32_t *words = g_new0(uint32_t, voxel_grid_words(&scene->grid));
    voxel_scene_mark(scene, words);
    return words;
}

static size_t count_marks(const VoxelGrid *grid, const uint32_t *words)
{
    size_t count = 0;
    for (size_t i = 0; i < voxel_grid_words(grid); i++)
        count += __builtin_popcount(words[i]);
    return count;
}

/* The cells on which the reference and the separating axes differ, over those marked. */
static double disagreement(const VoxelScene *scene, bool snapped)
{
    const VoxelGrid *grid = &scene->grid;
    const int *size = grid->size;
    const float *positions = scene->positions->data;
    const uint32_t *indices = scene->triangles->data;
    g_autofree bool *cells = g_new0(bool, (size_t)size[0] * size[1] * size[2]);
    for (guint m = 0; m < scene->meshes->len; m++) {
        PackedMesh mesh = g_array_index(scene->meshes, PackedMesh, m);
        for (size_t t = mesh.triangle_base; t < mesh.triangle_base + mesh.triangle_count; t++) {
            Vector triangle[3];
            for (int i = 0; i < 3; i++) {
                size_t vertex = mesh.vertex_base + indices[3 * t + i];
                triangle[i] = grid_position(grid, &positions[3 * vertex], snapped);
            }
            mark_by_axes(grid, triangle, cells);
        }
    }

    g_autofree uint32_t *words = marked_grid(scene);
    int differing = 0;
    for (int i = 0; i < size[0] * size[1] * size[2]; i++)
        differing += cells[i] != voxel_get(grid, words, i % size[0], i / size[0] % size[1],
                                           i / size[0] / size[1]);
    g_assert_cmpuint(count_marks(grid, words), >, 0);
    return differing / (double)count_marks(grid, words);
}

static VoxelScene *generate(SceneKind kind, int cell_bits, int triangles, uint64_t seed)
{
    int size[3] = {45, 38, 27};
    g_autoptr(GPtrArray) meshes = mesh_scene_generate(kind, size, triangles, seed);
    return voxel_scene_new(size, cell_bits, meshes);
}

static void test_scenes_match_separating_axes(void)
{
    for (SceneKind kind = 0; scene_kind_names[kind]; kind++) {
        for (int seed = 0; seed < 4; seed++) {
            g_autoptr(VoxelScene) scene = generate(kind, seed % 2 ? 8 : 1, 300, seed);
            g_assert_cmpfloat(disagreement(scene, true), ==, 0);
        }
    }
}

static void test_snapping_changes_under_one_percent(void)
{
    for (SceneKind kind = SCENE_DENSE; kind <= SCENE_MIXED; kind++) {
        g_autoptr(VoxelScene) scene = generate(kind, 1, 2000, 1);
        g_assert_cmpfloat(disagreement(scene, false), <, 0.01);
    }
}

static VoxelScene *one_triangle(const int size[3], const double corners[9])
{
    g_autoptr(Mesh) mesh = mesh_new();
    for (int i = 0; i < 9; i += 3)
        mesh_add_vertex(mesh, corners[i], corners[i + 1], corners[i + 2]);
    mesh_add_face(mesh, (uint32_t[]){0, 1, 2}, 3);
    g_autoptr(GPtrArray) meshes = g_ptr_array_new();
    g_ptr_array_add(meshes, mesh);
    return voxel_scene_new(size, 1, meshes);
}

/* Alone, so that no other triangle hides a missing cell. Half-cell corners make many ties. */
static void test_grazing_triangles_match_separating_axes(void)
{
    Random random = random_stream(1, 0);
    for (int i = 0; i < 1000; i++) {
        double corners[9];
        for (int k = 0; k < 9; k++)
            corners[k] = random_below(&random, 6) / 2.0 + (k < 3 ? 1 : -0.5);
        g_autoptr(VoxelScene) scene = one_triangle((int[]){4, 4, 4}, corners);
        g_assert_cmpfloat(disagreement(scene, true), ==, 0);
    }
}

static void test_longest_triangle_does_not_overflow(void)
{
    double far = VOXEL_MAX_SIDE + VOXEL_MARGIN;
    double corners[9] = {-VOXEL_MARGIN, -250, 251.5, far, 255.25, -256, 900.5, 250, 255};
    g_autoptr(VoxelScene) scene = one_triangle((int[]){VOXEL_MAX_SIDE, 5, 5}, corners);
    g_assert_cmpfloat(disagreement(scene, true), ==, 0);
}

static void test_known_cells(void)
{
    static const struct {
        double corners[9];
        size_t count;
        int cell[3];
    } known[] = {
        /* In the plane x = 3: layer 3 alone. */
        {{3, 0.5, 0.5, 3, 2.25, 0.5, 3, 0.5, 2.25}, 6, {3, 1, 1}},
        /* A point on a corner belongs to one cell. */
        {{2, 2, 2, 2, 2, 2, 2, 2, 2}, 1, {2, 2, 2}},
        /* A diagonal segment: three cells, and the two that it touches at each of two edges. */
        {{0.5, 0.5, 0.5, 1.5, 1.5, 0.5, 2.5, 2.5, 0.5}, 7, {1, 0, 0}},
        /* Wider than the grid. */
        {{-50, -50, 1.5, 90, -50, 1.5, -50, 90, 1.5}, 16, {3, 3, 1}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        g_autoptr(VoxelScene) scene = one_triangle((int[]){4, 4, 4}, known[i].corners);
        g_autofree uint32_t *words = marked_grid(scene);
        const int *cell = known[i].cell;
        g_assert_cmpuint(count_marks(&scene->grid, words), ==, known[i].count);
        g_assert_cmpuint(words[cell[2] * 4 + cell[1]] >> cell[0] & 1, ==, 1);
    }
}

/* The surface of a box from `low` to `high`, and a stray vertex, fitted to a grid of 16 a side. */
static VoxelScene *fit_box(const double low[3], const double high[3])
{
    static const uint32_t faces[6][4] = {{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                         {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}};
    g_autoptr(Mesh) mesh = mesh_new();
    for (int i = 0; i < 8; i++)
        mesh_add_vertex(mesh, (i & 1 ? high : low)[0], (i & 2 ? high : low)[1],
                        (i & 4 ? high : low)[2]);
    mesh_add_vertex(mesh, 3e38, -3e38, 0);
    for (int i = 0; i < 6; i++)
        mesh_add_face(mesh, faces[i], 4);
    return voxel_scene_fit((int[]){16, 16, 16}, 1, mesh);
}

static void test_any_size_and_place_fits(void)
{
    enum { SHELL = 16 * 16 * 16 - 14 * 14 * 14 };
    static const struct {
        double low[3], high[3];
        size_t count;
    } boxes[] = {
        {{0, 0, 0}, {1, 1, 1}, SHELL},
        {{1e7, -1e7, 1e7}, {1e7 + 1, -1e7 + 1, 1e7 + 1}, SHELL},
        {{0, 0, 0}, {1e-44, 1e-44, 1e-44}, SHELL},
        {{-3e38, -3e38, -3e38}, {3e38, 3e38, 3e38}, SHELL},
        {{0, 0, 1e30}, {1e-30, 1e-30, 1e30}, 256},
        {{0, 5, 5}, {9, 5, 5}, 16},
        {{7, 7, 7}, {7, 7, 7}, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(boxes); i++) {
        g_autoptr(VoxelScene) scene = fit_box(boxes[i].low, boxes[i].high);
        g_autofree uint32_t *words = marked_grid(scene);
        g_assert_cmpuint(count_marks(&scene->grid, words), ==, boxes[i].count);
    }
}

static void test_picture_shows_marked_columns(void)
{
    double corners[9] = {0.5, 0.5, 1, 0.5, 0.5, 2, 1.5, 0.5, 2};
    g_autoptr(VoxelScene) scene = one_triangle((int[]){3, 2, 4}, corners);
    g_autofree uint32_t *words = marked_grid(scene);
    g_autoptr(Picture) picture = voxel_grid_draw(&scene->grid, words);
    for (size_t i = 0; i < 6; i++)
        g_assert_cmpint(picture->pixels[4 * i] > 0, ==, i == 3 || i == 4);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/voxelize/scenes", test_scenes_match_separating_axes);
    g_test_add_func("/voxelize/grazing", test_grazing_triangles_match_separating_axes);
    g_test_add_func("/voxelize/longest", test_longest_triangle_does_not_overflow);
    g_test_add_func("/voxelize/snapping", test_snapping_changes_under_one_percent);
    g_test_add_func("/voxelize/known", test_known_cells);
    g_test_add_func("/voxelize/fit", test_any_size_and_place_fits);
    g_test_add_func("/voxelize/picture", test_picture_shows_marked_columns);
    return g_test_run();
}
