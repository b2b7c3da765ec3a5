#include "inputs/ray_scenes.h"

#include <glib.h>

#include "base/random.h"

enum { MIRROR_BALLS = 3 };

Camera camera_looking(Vec3 eye, Vec3 target, double focal_length, int width, int height)
{
    Vec3 forward = vec3_unit(vec3_sub(target, eye));
    Vec3 right = vec3_scale(vec3_unit(vec3_cross(forward, vec3_on_axis(1, 1))), 2.0 / height);
    Vec3 down = vec3_cross(forward, right);
    Vec3 left_edge = vec3_step(vec3_scale(forward, focal_length), -width / 2.0, right);
    return (Camera){float4_of(eye, 0), float4_of(vec3_step(left_edge, -height / 2.0, down), 0),
                    float4_of(right, 0), float4_of(down, 0)};
}

static Vec3 around_y_axis(double angle, double radius, double y)
{
    return (Vec3){radius * sin(angle), y, radius * cos(angle)};
}

/* A colour wheel whose channels stay within [0.15, 0.85]. */
static Vec3 hue(double angle)
{
    return (Vec3){0.5 + 0.35 * cos(angle), 0.5 + 0.35 * cos(angle - 2 * G_PI / 3),
                  0.5 + 0.35 * cos(angle + 2 * G_PI / 3)};
}

static double draw_angle(Random *random)
{
    return random_between(random, 0, 2 * G_PI);
}

RayScene *scene_knot(int width, int height, int spheres, uint64_t seed)
{
    Random random = random_stream(seed, 0);
    RayScene *scene = g_new0(RayScene, 1);
    scene->width = width;
    scene->height = height;
    scene->sphere_count = spheres;
    double bearing = random_between(&random, -0.5, 0.5);
    Vec3 eye = around_y_axis(bearing, 33, random_between(&random, 9, 13));
    scene->view.camera = camera_looking(eye, (Vec3){0, 7, 0}, 3, width, height);
    Vec3 light = around_y_axis(bearing + random_between(&random, 0.5, 1), 1, 1.2);
    scene->view.light = float4_of(vec3_unit(light), 0);

    double spin = draw_angle(&random);
    for (int i = 0; i < MIRROR_BALLS; i++) {
        Vec3 centre = around_y_axis(spin + 2 * G_PI * i / MIRROR_BALLS, 10, 2.5 + 4 * i);
        scene->spheres[i] = float4_of(centre, 1.8);
        scene->materials[i] = (RayMaterial){{0.5F, 0.5F, 0.5F, 0.8F}, 0.1F, 0.3F, 0.8F, 0.05F};
    }
    double roll = draw_angle(&random);
    for (int i = MIRROR_BALLS; i < spheres; i++) {
        /* A trefoil, standing upright. */
        double place = 2 * G_PI * (i - MIRROR_BALLS) / (spheres - MIRROR_BALLS);
        double radius = 4.4 + 2 * cos(3 * place);
        Vec3 centre = {radius * cos(2 * place + roll), 7.6 + radius * sin(2 * place + roll),
                       2.5 * sin(3 * place)};
        scene->spheres[i] = float4_of(centre, random_between(&random, 0.5, 1.1));
        scene->materials[i] = (RayMaterial){float4_of(hue(place), 0), 0.25F, 0.9F, 1, 0.1F};
    }
    return scene;
}

/* Every side starts as the same sky. */
static PathScene *room_new(int width, int height, Vec3 low, Vec3 high, Vec3 sky)
{
    PathScene *scene = g_new0(PathScene, 1);
    scene->width = width;
    scene->height = height;
    scene->view.low = float4_of(low, 0);
    scene->view.high = float4_of(high, 0);
    for (int side = 0; side < ROOM_SIDES; side++)
        scene->materials[side] = float4_of(sky, SURFACE_SKY);
    return scene;
}

static void add_sphere(PathScene *scene, Vec3 centre, double radius, Vec3 colour, SurfaceKind kind)
{
    scene->spheres[scene->sphere_count] = float4_of(centre, radius);
    scene->materials[ROOM_SIDES + scene->sphere_count++] = float4_of(colour, kind);
    scene->lamp_count += kind == SURFACE_LAMP;
}

/* Sets a sphere just above the floor, within `play` of (x, z) on each axis. */
static void add_ball(PathScene *scene, Random *random, double x, double z, double play,
                     double radius, SurfaceKind kind)
{
    x += random_between(random, -play, play);
    z += random_between(random, -play, play);
    Vec3 colour = kind == SURFACE_DIFFUSE ? hue(draw_angle(random)) : (Vec3){0.95, 0.95, 0.95};
    add_sphere(scene, (Vec3){x, scene->view.low.y + 1.02 * radius, z}, radius, colour, kind);
}

PathScene *scene_cornell(int width, int height, uint64_t seed)
{
    static const Vec3 walls[] = {{0.75, 0.25, 0.25},
                                 {0.25, 0.25, 0.75},
                                 {0.75, 0.75, 0.75},
                                 {0.75, 0.75, 0.75},
                                 {0.75, 0.75, 0.75}};
    Random random = random_stream(seed, 0);
    PathScene *scene = room_new(width, height, (Vec3){-1.2, -1, -1}, (Vec3){1.2, 1, 2.5},
                                (Vec3){0.02, 0.02, 0.02});
    for (size_t side = 0; side < G_N_ELEMENTS(walls); side++)
        scene->materials[side] = float4_of(walls[side], SURFACE_DIFFUSE);
    Vec3 eye = {random_between(&random, -0.2, 0.2), 0.1, 2.4};
    scene->view.camera = camera_looking(eye, (Vec3){0, -0.1, 0}, 2.1, width, height);
    add_sphere(scene, (Vec3){0, 0.6, 0}, 0.17, (Vec3){24, 23, 20}, SURFACE_LAMP);
    add_ball(scene, &random, -0.55, -0.4, 0.1, 0.38, SURFACE_MIRROR);
    add_ball(scene, &random, 0.55, 0.2, 0.1, 0.38, SURFACE_GLASS);
    return scene;
}

PathScene *scene_marbles(int width, int height, int spheres, uint64_t seed)
{
    Random random = random_stream(seed, 0);
    PathScene *scene =
        room_new(width, height, (Vec3){-4, 0, -4}, (Vec3){4, 4, 4}, (Vec3){0.2, 0.25, 0.35});
    scene->materials[2] = float4_of((Vec3){0.6, 0.6, 0.6}, SURFACE_DIFFUSE);
    Vec3 eye = around_y_axis(draw_angle(&random), 1.6, 1.3);
    scene->view.camera = camera_looking(eye, (Vec3){0, 0, 0}, 2.2, width, height);
    add_sphere(scene, (Vec3){-1.5, 2.2, 0.5}, 0.4, (Vec3){28, 22, 14}, SURFACE_LAMP);
    add_sphere(scene, (Vec3){1.5, 2.2, -1}, 0.3, (Vec3){10, 14, 20}, SURFACE_LAMP);

    /* Each marble stays within its own cell of a square grid. */
    int marbles = spheres - scene->lamp_count;
    int columns = (int)ceil(sqrt(marbles));
    double cell = 4.0 / MAX(columns, 4);
    for (int i = 0; i < marbles; i++) {
        int row = i / columns;
        double radius = cell * random_between(&random, 0.15, 0.35);
        uint32_t lot = random_below(&random, 10);
        add_ball(scene, &random, cell * (i % columns - (columns - 1) / 2.0),
                 cell * (row - (columns - 1) / 2.0), 0.48 * cell - radius, radius,
                 lot == 0   ? SURFACE_MIRROR
                 : lot == 1 ? SURFACE_GLASS
                            : SURFACE_DIFFUSE);
    }
    return scene;
}
