/* The stencil table, its layouts and its bounds, against truths that share no code with them. */
#include "reference/stencil.h"

#include <math.h>

#include "base/random.h"
#include "inputs/cage.h"
#include "workloads/stencil_layout.h"

typedef struct {
    double at[3];
} Point;

/* Textbook subdivision of a mesh's points, by searching rather than by tables. */

typedef struct {
    uint32_t a, b;
    double sharpness;
    int faces;
    Point face_sum;
} Link;

static Point blend(Point p, double p_share, Point q, double q_share)
{
    for (int k = 0; k < 3; k++)
        p.at[k] = p.at[k] * p_share + q.at[k] * q_share;
    return p;
}

static Point point_of(const Mesh *mesh, size_t vertex)
{
    const float *p = &g_array_index(mesh->positions, float, 3 * vertex);
    return (Point){{p[0], p[1], p[2]}};
}

static uint32_t add_point(Mesh *mesh, Point p)
{
    return mesh_add_vertex(mesh, p.at[0], p.at[1], p.at[2]);
}

static Link *link_between(GArray *links, uint32_t a, uint32_t b)
{
    for (guint i = 0; i < links->len; i++) {
        Link *link = &g_array_index(links, Link, i);
        if ((link->a == a && link->b == b) || (link->a == b && link->b == a))
            return link;
    }
    g_array_append_vals(links, &(Link){.a = a, .b = b}, 1);
    return &g_array_index(links, Link, links->len - 1);
}

static GArray *links_of(const Mesh *mesh, Mesh *face_points)
{
    GArray *links = g_array_new(FALSE, FALSE, sizeof(Link));
    const uint32_t *face = &g_array_index(mesh->corners, uint32_t, 0);
    for (guint f = 0; f < mesh->face_sizes->len; f++) {
        uint32_t n = g_array_index(mesh->face_sizes, uint32_t, f);
        Point centre = {0};
        for (uint32_t i = 0; i < n; i++)
            centre = blend(centre, 1, point_of(mesh, face[i]), 1.0 / n);
        add_point(face_points, centre);
        for (uint32_t i = 0; i < n; i++) {
            Link *link = link_between(links, face[i], face[(i + 1) % n]);
            link->face_sum = blend(link->face_sum, 1, centre, 1);
            link->sharpness = ++link->faces == 2 ? 0 : INFINITY;
        }
        face += n;
    }
    for (guint i = 0; i < mesh->creases->len; i++) {
        Crease crease = g_array_index(mesh->creases, Crease, i);
        Link *link = link_between(links, crease.vertices[0], crease.vertices[1]);
        link->sharpness = MAX(link->sharpness, crease.sharpness);
    }
    return links;
}

/* Where a vertex moves if the links sharper than `threshold` count as sharp. */
static Point move_vertex(const Mesh *mesh, const GArray *links, uint32_t vertex, double threshold)
{
    Point p = point_of(mesh, vertex);
    Point faces = {0};
    Point midpoints = {0};
    Point far_ends = {0};
    double n = 0;
    int sharp = 0;
    for (guint i = 0; i < links->len; i++) {
        Link link = g_array_index(links, Link, i);
        if (link.a != vertex && link.b != vertex)
            continue;
        Point far_end = point_of(mesh, link.a + link.b - vertex);
        n++;
        faces = blend(faces, 1, link.face_sum, 0.5);
        midpoints = blend(midpoints, 1, blend(p, 1, far_end, 1), 0.5);
        sharp += link.sharpness > threshold;
        far_ends = blend(far_ends, 1, far_end, link.sharpness > threshold);
    }
    if (sharp >= 2)
        return sharp == 2 ? blend(p, 6.0 / 8, far_ends, 1.0 / 8) : p;
    return blend(blend(faces, 1 / n, midpoints, 2 / n), 1 / n, p, (n - 3) / n);
}

/* The generated cage's only fading sharpness is a half. */
static Mesh *subdivide(const Mesh *mesh, Scheme scheme)
{
    bool linear = scheme == SCHEME_BILINEAR;
    Mesh *next = mesh_new();
    g_autoptr(GArray) links = links_of(mesh, next);
    uint32_t link_points = mesh->face_sizes->len;
    uint32_t vertex_points = link_points + links->len;
    for (guint i = 0; i < links->len; i++) {
        Link link = g_array_index(links, Link, i);
        Point middle = blend(point_of(mesh, link.a), 0.5, point_of(mesh, link.b), 0.5);
        double sharp = linear ? 1 : MIN(link.sharpness, 1);
        uint32_t point = add_point(
            next, blend(middle, sharp, blend(middle, 0.5, link.face_sum, 0.25), 1 - sharp));
        Crease halves[2] = {{{point, vertex_points + link.a}, (float)link.sharpness - 1},
                            {{point, vertex_points + link.b}, (float)link.sharpness - 1}};
        g_array_append_vals(next->creases, halves, link.sharpness > 1 ? 2 : 0);
    }
    for (uint32_t v = 0; v < mesh->positions->len / 3; v++)
        add_point(next, linear ? point_of(mesh, v)
                               : blend(move_vertex(mesh, links, v, 0), 0.5,
                                       move_vertex(mesh, links, v, 1), 0.5));

    const uint32_t *face = &g_array_index(mesh->corners, uint32_t, 0);
    const Link *first = &g_array_index(links, Link, 0);
    for (uint32_t f = 0; f < mesh->face_sizes->len; f++) {
        uint32_t n = g_array_index(mesh->face_sizes, uint32_t, f);
        for (uint32_t i = 0; i < n; i++) {
            uint32_t ahead = link_between(links, face[i], face[(i + 1) % n]) - first;
            uint32_t behind = link_between(links, face[i], face[(i + n - 1) % n]) - first;
            uint32_t quad[] = {vertex_points + face[i], link_points + ahead, f,
                               link_points + behind};
            mesh_add_face(next, quad, 4);
        }
        face += n;
    }
    return next;
}

static StencilProblem problem_of(const StencilTable *table, const Mesh *cage)
{
    return (StencilProblem){table->rows,          table->sizes->data,
                            table->offsets->data, table->indices->data,
                            table->weights->data, &g_array_index(cage->positions, float, 0),
                            .length = 3,          .stride = 3};
}

static double *apply(const StencilTable *table, const Mesh *cage)
{
    StencilProblem problem = problem_of(table, cage);
    double *sums = g_new(double, 3 * problem.rows);
    stencil_reference(&problem, sums);
    return sums;
}

static bool has_point(const double *sums, size_t count, Point p)
{
    for (const double *q = sums; q < sums + 3 * count; q += 3)
        if (fabs(q[0] - p.at[0]) + fabs(q[1] - p.at[1]) + fabs(q[2] - p.at[2]) < 1e-6)
            return true;
    return false;
}

static void test_level_by_level(const void *data)
{
    Scheme scheme = GPOINTER_TO_INT(data);
    for (uint64_t seed = 1; seed <= 3; seed++) {
        g_autoptr(Mesh) cage = cage_generate(32, seed);
        g_autoptr(Mesh) once = subdivide(cage, scheme);
        g_autoptr(Mesh) twice = subdivide(once, scheme);
        g_autoptr(Mesh) thrice = subdivide(twice, scheme);
        uint32_t rows = thrice->positions->len / 3;
        g_autoptr(StencilTable) table = stencil_table_new(cage, scheme, rows, NULL);
        g_assert_cmpint(table->level, ==, 3);
        g_assert_cmpuint(table->rows, ==, rows);
        g_autofree double *sums = apply(table, cage);
        for (uint32_t v = 0; v < rows; v++)
            g_assert_true(has_point(sums, rows, point_of(thrice, v)));

        g_autoptr(StencilTable) smaller = stencil_table_new(cage, scheme, rows - 1, NULL);
        g_assert_cmpint(smaller->level, ==, 2);
    }
}

/* Faces thrown at random over few vertices: non-manifold, degenerate and disconnected. */
static Mesh *tangle(uint64_t seed)
{
    Random random = random_stream(seed, 0);
    Mesh *mesh = mesh_new();
    uint32_t vertices = 1 + random_below(&random, 12);
    for (uint32_t v = 0; v < vertices; v++)
        mesh_add_vertex(mesh, v, v % 3, v % 2);
    for (uint32_t faces = 1 + random_below(&random, 12); faces > 0; faces--) {
        uint32_t face[6];
        for (size_t i = 0; i < G_N_ELEMENTS(face); i++)
            face[i] = random_below(&random, vertices);
        mesh_add_face(mesh, face, 3 + random_below(&random, 4));
        Crease crease = {{face[0], face[1 + faces % 2]}, (float)random_between(&random, 0, 3)};
        g_array_append_val(mesh->creases, crease);
    }
    return mesh;
}

static void test_any_mesh_gives_convex_rows(void)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        g_autoptr(Mesh) cage = tangle(seed);
        g_autoptr(StencilTable) table = stencil_table_new(cage, SCHEME_CATMULL_CLARK, 400, NULL);
        StencilProblem problem = problem_of(table, cage);
        for (size_t row = 0; row < problem.rows; row++) {
            double sum = 0;
            for (size_t i = 0; i < problem.sizes[row]; i++) {
                g_assert_cmpuint(problem.indices[problem.offsets[row] + i], <, table->controls);
                g_assert_cmpfloat(problem.weights[problem.offsets[row] + i], >=, FLT_MIN);
                sum += problem.weights[problem.offsets[row] + i];
            }
            g_assert_cmpfloat_with_epsilon(sum, 1, 1e-6);
        }
    }
}

static Mesh *polygon(uint32_t corners)
{
    Mesh *mesh = mesh_new();
    g_autofree uint32_t *face = g_new(uint32_t, corners);
    for (uint32_t i = 0; i < corners; i++)
        face[i] = mesh_add_vertex(mesh, cos(i), sin(i), 0);
    mesh_add_face(mesh, face, corners);
    return mesh;
}

static void test_long_rows_are_limited(void)
{
    g_autoptr(Mesh) large = polygon(1000);
    g_autoptr(StencilTable) table = stencil_table_new(large, SCHEME_CATMULL_CLARK, 100000, NULL);
    g_assert_cmpint(table->level, ==, 2);

    g_autoptr(Mesh) huge = polygon(8193);
    g_autoptr(GError) error = NULL;
    g_assert_null(stencil_table_new(huge, SCHEME_CATMULL_CLARK, 100000, &error));
    g_assert_error(error, CLVET_ERROR, ERROR_INPUT);
}

static double apply_lane(const StencilLayout *layout, StencilItem item, size_t lane,
                         const Mesh *cage)
{
    const uint32_t *indices = layout->indices->data;
    const float *weights = layout->weights->data;
    double x = 0;
    for (size_t c = 0; c < item.columns; c++)
        x += weights[(item.first_weight + c * item.step) * layout->shape.lanes + lane] *
             point_of(cage, indices[item.first_index + c]).at[0];
    return x;
}

/* Each row of a range must come once, and right, from the items found for the range. */
static void check_range(const StencilLayout *layout, const Mesh *cage, const double *sums,
                        uint32_t start, uint32_t end)
{
    uint32_t first_item = 0;
    uint32_t end_item = 0;
    stencil_layout_find(layout, start, end, &first_item, &end_item);
    g_autofree int *visits = g_new0(int, end);
    for (uint32_t i = first_item; i < end_item; i++) {
        StencilItem item = ((const StencilItem *)layout->items->data)[i];
        for (size_t lane = 0; lane < item.rows; lane++) {
            size_t row = item.first_row + lane * item.step;
            g_assert_cmpfloat_with_epsilon(apply_lane(layout, item, lane, cage), sums[3 * row],
                                           1e-12);
            if (row < end)
                visits[row]++;
        }
    }
    for (uint32_t row = start; row < end; row++)
        g_assert_cmpint(visits[row], ==, 1);
}

static void test_layouts_hold_the_table(void)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        g_autoptr(Mesh) cage = seed < 2 ? cage_generate(32, seed) : tangle(seed);
        g_autoptr(StencilTable) table = stencil_table_new(cage, SCHEME_CATMULL_CLARK, 40000, NULL);
        g_autofree double *sums = apply(table, cage);
        g_autoptr(StencilLayout) layout =
            stencil_layout_new(table, seed % 2 ? (BundleShape){16, 1} : (BundleShape){4, 32});
        for (uint32_t start = 0; start < table->rows; start += 997)
            check_range(layout, cage, sums, start, MIN(start + 997, table->rows));
    }
}

static void test_repeated_weights_are_stored_once(void)
{
    g_autoptr(Mesh) cage = cage_generate(800, 1);
    g_autoptr(StencilTable) table = stencil_table_new(cage, SCHEME_CATMULL_CLARK, 60000, NULL);
    g_autoptr(StencilLayout) layout = stencil_layout_new(table, (BundleShape){4, 32});
    g_assert_cmpuint(layout->weights->size, <, table->weights->size / 2);
}

/* Sums a row's x in single precision, going round from entry `start`. */
static float sum_in_floats(const StencilProblem *problem, size_t row, size_t start, bool fused)
{
    float sum = 0;
    for (size_t i = 0; i < problem->sizes[row]; i++) {
        size_t entry = problem->offsets[row] + (start + i) % problem->sizes[row];
        float x = problem->controls[problem->stride * problem->indices[entry]];
        sum = fused ? fmaf(problem->weights[entry], x, sum) : problem->weights[entry] * x + sum;
    }
    return sum;
}

static void test_bounds_are_sound_and_tight(void)
{
    g_autoptr(Mesh) cage = cage_generate(32, 1);
    g_autoptr(StencilTable) table = stencil_table_new(cage, SCHEME_CATMULL_CLARK, 3000, NULL);
    StencilProblem problem = problem_of(table, cage);
    g_autofree double *sums = apply(table, cage);
    g_autofree float *low = g_new(float, 3 * problem.rows);
    g_autofree float *high = g_new(float, 3 * problem.rows);
    stencil_bounds(&problem, sums, (FloatRules){.denormals = true, .inf_nan = true}, low, high);
    for (size_t row = 0; row < problem.rows; row++) {
        g_assert_cmpfloat(high[3 * row] - low[3 * row], <, 5e-6);
        for (size_t order = 0; order < (size_t)2 * problem.sizes[row]; order++) {
            float sum = sum_in_floats(&problem, row, order / 2, order % 2);
            g_assert_true(low[3 * row] <= sum && sum <= high[3 * row]);
        }
    }
}

static void test_bounds_at_the_ends_of_the_range(void)
{
    StencilProblem problem = {1,
                              (uint32_t[]){1},
                              (uint32_t[]){0},
                              (uint32_t[]){0},
                              (float[]){1},
                              (float[]){1e-40F, FLT_MAX},
                              .length = 2,
                              .stride = 2};
    double sums[2];
    float low[2];
    float high[2];
    stencil_reference(&problem, sums);
    stencil_bounds(&problem, sums, (FloatRules){.denormals = true}, low, high);
    g_assert_true(low[0] > 0 && isnan(high[1]));
    stencil_bounds(&problem, sums, (FloatRules){.denormals = false}, low, high);
    g_assert_true(low[0] <= 0 && high[0] >= 1e-40F);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/stencil/level-by-level/vertex", GINT_TO_POINTER(SCHEME_CATMULL_CLARK),
                         test_level_by_level);
    g_test_add_data_func("/stencil/level-by-level/varying", GINT_TO_POINTER(SCHEME_BILINEAR),
                         test_level_by_level);
    g_test_add_func("/stencil/any-mesh-gives-convex-rows", test_any_mesh_gives_convex_rows);
    g_test_add_func("/stencil/long-rows-are-limited", test_long_rows_are_limited);
    g_test_add_func("/stencil/layouts-hold-the-table", test_layouts_hold_the_table);
    g_test_add_func("/stencil/repeated-weights", test_repeated_weights_are_stored_once);
    g_test_add_func("/stencil/bounds/sound-and-tight", test_bounds_are_sound_and_tight);
    g_test_add_func("/stencil/bounds/range", test_bounds_at_the_ends_of_the_range);
    return g_test_run();
}
