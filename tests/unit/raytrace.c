#include "reference/raytrace.h"

#include <glib.h>

#include "inputs/ray_scenes.h"

enum { WIDTH = 120, HEIGHT = 90, BYTES = 4 * WIDTH * HEIGHT };

static const FloatRules full = {.denormals = true, .inf_nan = true};
static const RayMaterial matte_red = {{1, 0, 0, 0}, 0, 1, 0, 1};

/* No spheres, a light overhead, and a camera at (0, 10, 0) that looks along -z. */
static RayScene *empty_scene(void)
{
    RayScene *scene = g_new0(RayScene, 1);
    scene->width = WIDTH;
    scene->height = HEIGHT;
    scene->view.camera = camera_looking((Vec3){0, 10, 0}, (Vec3){0, 10, -1}, 3, WIDTH, HEIGHT);
    scene->view.light = (Float4){0, 1, 0, 0};
    return scene;
}

static void add_sphere(RayScene *scene, Float4 sphere, RayMaterial material)
{
    scene->spheres[scene->sphere_count] = sphere;
    scene->materials[scene->sphere_count++] = material;
}

static void assert_colour(const RayScene *scene, Vec3 origin, Vec3 direction, Vec3 expected)
{
    Vec3 colour = raytrace_colour(scene, (Ray){origin, vec3_unit(direction)});
    g_assert_cmpfloat(vec3_length(vec3_sub(colour, expected)), <, 1e-6);
}

static void test_intersections(void)
{
    const Float4 spheres[] = {{0, 3, 20, 5}, {0, 3, 10, 5}, {0, 0, -4, 1}, {0, 2, 3, 1}};
    Ray ray = {{0, 0, 0}, {0, 0, 1}};
    g_assert_cmpfloat(ray_sphere_distance(ray, spheres[0]), ==, 16);
    g_assert_true(isinf(ray_sphere_distance(ray, spheres[2])));
    g_assert_true(isinf(ray_sphere_distance(ray, spheres[3])));
    double distance = INFINITY;
    g_assert_cmpint(ray_first_sphere(ray, spheres, 4, &distance), ==, 1);
    g_assert_cmpfloat(distance, ==, 6);
}

/* A sphere of radius 3 at distance 13 fills a cone whose tangent is 3 / sqrt(160). */
static void test_projection(void)
{
    g_autofree RayScene *scene = empty_scene();
    add_sphere(scene, (Float4){0, 10, -13, 3}, (RayMaterial){.roughness = 1});
    g_autofree uint8_t *pixels = g_malloc(BYTES);
    raytrace_render(scene, pixels);
    double radius = 3 / sqrt(160) * 3 * HEIGHT / 2;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            g_assert_cmpint(pixels[4 * (y * WIDTH + x) + 1] == 0, ==,
                            hypot(x + 0.5 - WIDTH / 2.0, y + 0.5 - HEIGHT / 2.0) < radius);

    Vec3 top_left = camera_ray(&scene->view.camera, 0, 0).direction;
    g_assert_cmpfloat_with_epsilon(top_left.x / -top_left.z, -4.0 / 9, 1e-6);
    g_assert_cmpfloat_with_epsilon(top_left.y / -top_left.z, 1.0 / 3, 1e-6);
}

static void test_floor_and_shadow(void)
{
    g_autofree RayScene *scene = empty_scene();
    Vec3 down = {0, -1, 0};
    Vec3 green_ambient = {0.495 * 0.2 * 0.4, 0.495 * 0.45, 0.495 * 0.2 * 0.9};
    Vec3 yellow_ambient = {0.495 * 0.4, green_ambient.y, green_ambient.z};
    assert_colour(scene, (Vec3){0, 1, 0}, down, vec3_add(green_ambient, (Vec3){0.07, 0.63, 0.07}));
    assert_colour(scene, (Vec3){-8, 1, 0}, down,
                  vec3_add(yellow_ambient, (Vec3){0.63, 0.63, 0.07}));
    add_sphere(scene, (Float4){0, 4, 0, 1}, matte_red);
    assert_colour(scene, (Vec3){0, 1, 0}, down, green_ambient);
}

static void test_highlight_and_mirror(void)
{
    g_autofree RayScene *scene = empty_scene();
    assert_colour(scene, (Vec3){0, 1, 0}, (Vec3){0, 1, 0}, (Vec3){0.1, 0.1, 0.9});
    add_sphere(scene, (Float4){0, 5, 0, 5}, matte_red);
    assert_colour(scene, (Vec3){3, 20, 0}, (Vec3){0, -1, 0}, (Vec3){0.8, 0, 0});

    /* A level ray that meets a mirror at 45 degrees goes straight up, to the light. */
    scene->materials[0] = (RayMaterial){{0, 0, 0, 0.5F}, 0, 0, 0.25F, 0.05F};
    assert_colour(scene, (Vec3){20, 5 + 5 * M_SQRT1_2, 0}, (Vec3){-1, 0, 0}, (Vec3){0.3, 0.3, 0.7});
}

static void test_bounds(void)
{
    g_autofree uint8_t *pixels = g_malloc(BYTES);
    g_autofree uint8_t *low = g_malloc(BYTES);
    g_autofree uint8_t *high = g_malloc(BYTES);
    for (uint64_t seed = 0; seed < 4; seed++) {
        g_autofree RayScene *scene = scene_knot(WIDTH, HEIGHT, 84, seed);
        raytrace_render(scene, pixels);
        g_assert_cmpfloat(raytrace_bound(scene, full, low, high), <, 0.01);
        int inexact = 0;
        for (int i = 0; i < BYTES; i++) {
            g_assert_true(low[i] <= pixels[i] && pixels[i] <= high[i]);
            inexact += low[i] != high[i];
        }
        g_assert_cmpint(inexact, <, BYTES / 20);
    }
}

/* The one ray of a 1x1 picture touches a black sphere, so it may be black or see the sky. */
static void test_grazing_ray(void)
{
    g_autofree RayScene *scene = empty_scene();
    scene->width = scene->height = 1;
    scene->view.camera = camera_looking((Vec3){0, 10, 0}, (Vec3){0, 10, -1}, 3, 1, 1);
    add_sphere(scene, (Float4){2, 10, -10, 2}, (RayMaterial){.roughness = 1});
    scene->view.light = (Float4){-0.6F, 0.8F, 0, 0};
    uint8_t low[4];
    uint8_t high[4];
    g_assert_cmpfloat(raytrace_bound(scene, full, low, high), ==, 1);
    g_assert_true(low[0] == 0 && high[0] == 178);
    scene->spheres[0].w = 2.001F;
    g_assert_cmpfloat(raytrace_bound(scene, full, low, high), ==, 0);
    g_assert_true(low[0] == 0 && high[0] == 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/raytrace/intersections", test_intersections);
    g_test_add_func("/raytrace/projection", test_projection);
    g_test_add_func("/raytrace/floor-and-shadow", test_floor_and_shadow);
    g_test_add_func("/raytrace/highlight-and-mirror", test_highlight_and_mirror);
    g_test_add_func("/raytrace/bounds", test_bounds);
    g_test_add_func("/raytrace/grazing-ray", test_grazing_ray);
    return g_test_run();
}
