#include "reference/pathtrace.h"

#include <stddef.h>

typedef struct {
    Ray ray;
    Vec3 throughput, radiance;
    uint32_t random;
    int inside; /* The glass sphere that the ray is in, or -1. */
} Path;

uint32_t pathtrace_random(uint32_t seed, int sample)
{
    uint32_t state = seed + (uint32_t)sample * 0x9e3779b9U;
    state = (state ^ state >> 16) * 0x85ebca6bU;
    state = (state ^ state >> 13) * 0xc2b2ae35U;
    return state ^ state >> 16;
}

double pathtrace_draw(uint32_t *random)
{
    *random = *random * 747796405U + 2891336453U;
    return ((*random >> 9) + 0.5) * 0x1p-23;
}

Vec3 pathtrace_draw_direction(uint32_t *random)
{
    double z = 1 - 2 * pathtrace_draw(random);
    double angle = 2 * M_PI * (pathtrace_draw(random) - 0.5);
    double radius = sqrt(1 - z * z);
    return (Vec3){radius * cos(angle), radius * sin(angle), z};
}

/* Moves the ray's origin to what it meets. Returns that material's index, and the facing normal. */
static int advance(const PathScene *scene, Path *path, Vec3 *normal)
{
    Ray *ray = &path->ray;
    double distance = INFINITY;
    int hit = path->inside;
    if (hit >= 0)
        distance =
            2 * vec3_dot(vec3_sub(vec3_of(scene->spheres[hit]), ray->origin), ray->direction);
    else
        hit = ray_first_sphere(*ray, scene->spheres, scene->sphere_count, &distance);

    int surface = ROOM_SIDES + hit;
    for (int side = 0; side < ROOM_SIDES; side++) {
        if (vec3_dot(ray->direction, room_side_normal(side)) >= 0)
            continue;
        double to_side = (room_side_position(&scene->view, side) - vec3_at(ray->origin, side / 2)) /
                         vec3_at(ray->direction, side / 2);
        if (to_side < distance) {
            distance = to_side;
            surface = side;
        }
    }

    ray->origin = vec3_step(ray->origin, distance, ray->direction);
    if (surface < ROOM_SIDES)
        *normal = room_side_normal(surface);
    else
        *normal = vec3_scale(vec3_unit(vec3_sub(ray->origin, vec3_of(scene->spheres[hit]))),
                             path->inside >= 0 ? -1 : 1);
    return surface;
}

static void sample_lamp(const PathScene *scene, Path *path, Vec3 normal, int index)
{
    Float4 lamp = scene->spheres[index];
    Vec3 lamp_normal = pathtrace_draw_direction(&path->random);
    Vec3 to_lamp = vec3_sub(vec3_step(vec3_of(lamp), lamp.w, lamp_normal), path->ray.origin);
    Ray shadow = {path->ray.origin, vec3_unit(to_lamp)};
    double facing = vec3_dot(shadow.direction, normal);
    double lamp_facing = -vec3_dot(shadow.direction, lamp_normal);
    double distance = INFINITY;
    if (facing <= 0 || lamp_facing <= 0 ||
        ray_first_sphere(shadow, scene->spheres, scene->sphere_count, &distance) != index)
        return;
    double area = 4 * M_PI * lamp.w * lamp.w;
    Vec3 emission = vec3_of(scene->materials[ROOM_SIDES + index]);
    path->radiance =
        vec3_step(path->radiance, area * facing * lamp_facing / (M_PI * distance * distance),
                  vec3_mul(path->throughput, emission));
}

/* Inside a sphere, light never meets the surface steeply enough for total internal reflection. */
static Vec3 bounce_glass(Path *path, Vec3 normal, int sphere)
{
    Vec3 direction = path->ray.direction;
    bool leaving = path->inside >= 0;
    double ratio = leaving ? GLASS_INDEX : 1.0 / GLASS_INDEX;
    double cosine = -vec3_dot(direction, normal);
    double refracted = sqrt(fmax(1 - ratio * ratio * (1 - cosine * cosine), 0));
    double reflectance = 0.04 + 0.96 * pow(1 - (leaving ? refracted : cosine), 5);
    double chance = 0.25 + reflectance / 2;
    if (pathtrace_draw(&path->random) < chance) {
        path->throughput = vec3_scale(path->throughput, reflectance / chance);
        return vec3_reflect(direction, normal);
    }
    path->throughput = vec3_scale(path->throughput, (1 - reflectance) / (1 - chance));
    path->inside = leaving ? -1 : sphere;
    return vec3_step(vec3_scale(direction, ratio), ratio * cosine - refracted, normal);
}

Vec3 pathtrace_radiance(const PathScene *scene, Ray ray, uint32_t random)
{
    Path path = {.ray = ray, .throughput = {1, 1, 1}, .random = random, .inside = -1};
    bool sees_lamps = true;
    for (int segment = 0; segment < PATHTRACE_MAX_SEGMENTS; segment++) {
        Vec3 normal;
        int surface = advance(scene, &path, &normal);
        SurfaceKind kind = (SurfaceKind)scene->materials[surface].w;
        path.throughput = vec3_mul(path.throughput, vec3_of(scene->materials[surface]));
        if (kind == SURFACE_SKY || (kind == SURFACE_LAMP && sees_lamps))
            return vec3_add(path.radiance, path.throughput);
        if (kind == SURFACE_LAMP)
            break;

        Vec3 onwards;
        if (kind == SURFACE_DIFFUSE) {
            for (int i = 0; i < scene->lamp_count; i++)
                sample_lamp(scene, &path, normal, i);
            onwards = vec3_add(normal, pathtrace_draw_direction(&path.random));
        } else if (kind == SURFACE_MIRROR) {
            onwards = vec3_reflect(path.ray.direction, normal);
        } else {
            onwards = bounce_glass(&path, normal, surface - ROOM_SIDES);
        }
        path.ray.direction = vec3_unit(onwards);
        sees_lamps = kind != SURFACE_DIFFUSE;
    }
    return path.radiance;
}

void pathtrace_render(const PathScene *scene, const uint32_t *seeds, float *means, uint8_t *pixels)
{
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < scene->height; y++) {
        for (int x = 0; x < scene->width; x++) {
            size_t pixel = (size_t)y * scene->width + x;
            Vec3 sum = {0};
            for (int sample = 0; sample < scene->samples; sample++) {
                uint32_t random = pathtrace_random(seeds[pixel], sample);
                double across = x + pathtrace_draw(&random);
                double down = y + pathtrace_draw(&random);
                Ray ray = camera_ray(&scene->view.camera, across, down);
                sum = vec3_add(sum, pathtrace_radiance(scene, ray, random));
            }
            for (int i = 0; i < 3; i++) {
                double mean = vec3_at(sum, i) / scene->samples;
                means[3 * pixel + i] = (float)mean;
                pixels[4 * pixel + i] = (uint8_t)(255 * pow(fmin(mean, 1), 1 / 2.2) + 0.5);
            }
            pixels[4 * pixel + 3] = 255;
        }
    }
}
