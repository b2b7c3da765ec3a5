#include "reference/pathtrace.h"

#include <glib.h>

#include "inputs/ray_scenes.h"
#include "inputs/sphere_clusters.h"

enum { SIDE = 48, PIXELS = SIDE * SIDE, SAMPLES = 100000, FLOOR = 2 };

/* An empty room, 20 units wide, under a uniform sky. */
static PathScene *sky_room(float radiance)
{
    PathScene *scene = g_new0(PathScene, 1);
    scene->view.low = (Float4){-10, -10, -10, 0};
    scene->view.high = (Float4){10, 10, 10, 0};
    for (int side = 0; side < ROOM_SIDES; side++)
        scene->materials[side] = (Float4){radiance, radiance, radiance, SURFACE_SKY};
    return scene;
}

static void add_grey(PathScene *scene, Float4 sphere, float level, SurfaceKind kind)
{
    scene->materials[ROOM_SIDES + scene->sphere_count] = (Float4){level, level, level, kind};
    scene->spheres[scene->sphere_count++] = sphere;
    scene->lamp_count += kind == SURFACE_LAMP;
}

static double mean_radiance(const PathScene *scene, Ray ray)
{
    double sum = 0;
    for (int sample = 0; sample < SAMPLES; sample++)
        sum += pathtrace_radiance(scene, ray, pathtrace_random(1, sample)).y;
    return sum / SAMPLES;
}

/* Amid uniform light, a convex body shows its albedo, whether lamp or sky sends the light. */
static void test_furnace(void)
{
    static const SurfaceKind kinds[] = {SURFACE_DIFFUSE, SURFACE_MIRROR, SURFACE_GLASS};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree PathScene *scene = sky_room(1);
        float albedo = kinds[i] == SURFACE_GLASS ? 1 : 0.6F;
        add_grey(scene, (Float4){4, 3, 0, 2}, 1, SURFACE_LAMP);
        add_grey(scene, (Float4){0, 0, 0, 1}, albedo, kinds[i]);
        Ray ray = {{0.6, 5, 0}, {0, -1, 0}};
        g_assert_cmpfloat_with_epsilon(mean_radiance(scene, ray), albedo, 0.005);
    }
}

/* A floor under a lamp of radius r at distance d shows albedo * emission * (r / d)^2 * cosine. */
static void test_direct_light(void)
{
    g_autofree PathScene *scene = sky_room(0);
    scene->materials[FLOOR] = (Float4){0.5F, 0.5F, 0.5F, SURFACE_DIFFUSE};
    add_grey(scene, (Float4){3, -6, 0, 1}, 50, SURFACE_LAMP);
    Ray ray = {{0, 0, 0}, {0, -1, 0}};
    g_assert_cmpfloat_with_epsilon(mean_radiance(scene, ray), 0.5 * 50 / 25 * 0.8, 0.012);
    add_grey(scene, (Float4){1.5F, -8, 0, 0.8F}, 0, SURFACE_DIFFUSE);
    g_assert_cmpfloat(mean_radiance(scene, ray), ==, 0);
}

/* A ball lens of index 1.5 focuses at 1.5 radii from its centre, and each face passes 96%. */
static void test_lens(void)
{
    g_autofree PathScene *scene = sky_room(0);
    add_grey(scene, (Float4){0, 0, 1.5F, 0.002F}, 1, SURFACE_LAMP);
    add_grey(scene, (Float4){0, 0, 0, 1}, 1, SURFACE_GLASS);
    Ray ray = {{0.05, 0, -5}, {0, 0, 1}};
    g_assert_cmpfloat_with_epsilon(mean_radiance(scene, ray), 0.96 * 0.96, 0.01);
}

/* What the kernel takes for granted. */
static void assert_nothing_touches(const PathScene *scene)
{
    for (int i = 0; i < scene->sphere_count; i++) {
        Vec3 centre = vec3_of(scene->spheres[i]);
        float radius = scene->spheres[i].w;
        for (int side = 0; side < ROOM_SIDES; side++)
            g_assert_cmpfloat(
                fabs(vec3_at(centre, side / 2) - room_side_position(&scene->view, side)), >,
                radius);
        g_assert_cmpfloat(vec3_length(vec3_sub(centre, vec3_of(scene->view.camera.eye))), >,
                          radius);
        for (int j = 0; j < i; j++)
            g_assert_cmpfloat(vec3_length(vec3_sub(centre, vec3_of(scene->spheres[j]))), >,
                              radius + scene->spheres[j].w);
    }
}

static void test_scenes(void)
{
    for (uint64_t seed = 0; seed < 16; seed++) {
        g_autofree PathScene *cornell = scene_cornell(SIDE, SIDE, seed);
        g_autofree PathScene *marbles = scene_marbles(SIDE, SIDE, 3 + (int)(seed * seed), seed);
        assert_nothing_touches(cornell);
        assert_nothing_touches(marbles);
    }
}

static void test_clusters(void)
{
    g_autofree PathScene *scene = scene_marbles(SIDE, SIDE, 105, 1);
    SphereClusters clusters = cluster_spheres(scene);
    g_assert_cmpint(clusters.loose, ==, 9);
    g_assert_cmpint(clusters.count, ==, 6);
    assert_nothing_touches(scene);
    for (int i = clusters.loose; i < scene->sphere_count; i++) {
        Float4 bound = clusters.bounds[(i - clusters.loose) / CLUSTER_SPHERES];
        double apart = vec3_length(vec3_sub(vec3_of(scene->spheres[i]), vec3_of(bound)));
        g_assert_cmpfloat(apart + scene->spheres[i].w, <, bound.w);
    }
}

/* The bounds hold the plain answer. Most are narrower than 0.1% of it, and some in every 8x8 tile.
 */
static void assert_bounds_are_tight(PathScene *scene, double most_undecided)
{
    static uint32_t seeds[PIXELS];
    static float means[3][3 * PIXELS];
    static uint8_t pixels[3][4 * PIXELS];
    for (int i = 0; i < PIXELS; i++)
        seeds[i] = pathtrace_random(7, i);
    scene->samples = 4;
    pathtrace_render(scene, seeds, means[0], pixels[0]);
    SphereClusters clusters = cluster_spheres(scene);
    double undecided = pathtrace_bound(scene, &clusters, seeds, (FloatRules){.inf_nan = true},
                                       (PathBounds){means[1], means[2], pixels[1], pixels[2]});
    g_assert_cmpfloat(undecided, <, most_undecided);
    int narrow = 0;
    int narrow_in_tile[SIDE / 8][SIDE / 8] = {0};
    for (int i = 0; i < 3 * PIXELS; i++) {
        g_assert_true(means[1][i] <= means[0][i] && means[0][i] <= means[2][i]);
        bool is_narrow = means[2][i] - means[1][i] <= 1e-3 * means[0][i];
        narrow += is_narrow;
        narrow_in_tile[i / 3 / SIDE / 8][i / 3 % SIDE / 8] += is_narrow;
    }
    g_assert_cmpint(narrow, >, 3 * PIXELS / 2);
    for (int row = 0; row < SIDE / 8; row++)
        for (int column = 0; column < SIDE / 8; column++)
            g_assert_cmpint(narrow_in_tile[row][column], >, 0);
    for (int i = 0; i < 4 * PIXELS; i++)
        g_assert_true(pixels[1][i] <= pixels[0][i] && pixels[0][i] <= pixels[2][i]);
}

static void test_bounds(void)
{
    g_autofree PathScene *cornell = scene_cornell(SIDE, SIDE, 1);
    g_autofree PathScene *marbles = scene_marbles(SIDE, SIDE, 402, 1);
    assert_bounds_are_tight(cornell, 0.025);
    assert_bounds_are_tight(marbles, 0.08);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/pathtrace/furnace", test_furnace);
    g_test_add_func("/pathtrace/direct-light", test_direct_light);
    g_test_add_func("/pathtrace/lens", test_lens);
    g_test_add_func("/pathtrace/scenes", test_scenes);
    g_test_add_func("/pathtrace/clusters", test_clusters);
    g_test_add_func("/pathtrace/bounds", test_bounds);
    return g_test_run();
}
