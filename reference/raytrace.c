#include "reference/raytrace.h"

#include <stddef.h>

const Float4 raytrace_sky[2] = {{0.7F, 0.8F, 0.9F, 0}, {0.1F, 0.1F, 0.9F, 0}};
const Float4 raytrace_surroundings[2] = {{0.4F, 0.45F, 0.9F, 0}, {0.5F, 0.9F, 0.1F, 0}};
const Float4 raytrace_tiles[2] = {{0.1F, 0.9F, 0.1F, 0}, {0.9F, 0.9F, 0.1F, 0}};
const RayMaterial raytrace_floor = {.ambient = 0.3F, .diffuse = 0.7F, .roughness = 1};

static Vec3 blend(Vec3 from, Vec3 to, double share)
{
    return vec3_step(from, share, vec3_sub(to, from));
}

double raytrace_checker(Vec3 point)
{
    double a = point.x / 8 + 0.5;
    double b = point.z / 8 + 0.5;
    double from_edge = 0.5 - fmax(fabs(a - floor(a) - 0.5), fabs(b - floor(b) - 0.5));
    return (int64_t)(floor(a) + floor(b)) % 2 != 0 ? from_edge : -from_edge;
}

static Vec3 floor_colour(const RayScene *scene, Vec3 point, int segment)
{
    Vec3 from_eye = vec3_sub(point, vec3_of(scene->view.camera.eye));
    double contrast = 1e5 / (vec3_dot(from_eye, from_eye) * (16 * segment + 1));
    return blend(vec3_of(raytrace_tiles[0]), vec3_of(raytrace_tiles[1]),
                 fmin(fmax(0.5 + contrast * raytrace_checker(point), 0), 1));
}

/* `mirror` starts at the point to shade. */
static Vec3 shade(const RayScene *scene, const RayMaterial *material, Vec3 colour, Vec3 normal,
                  Ray mirror)
{
    Vec3 light = vec3_of(scene->view.light);
    Vec3 surroundings =
        blend(vec3_of(raytrace_surroundings[0]),
              vec3_scale(vec3_of(raytrace_surroundings[1]), light.y), (1 - normal.y) / 2);
    Vec3 sum = vec3_scale(vec3_mul(vec3_add(colour, (Vec3){0.1, 0.1, 0.1}), surroundings),
                          1.65 * material->ambient);

    double facing = vec3_dot(normal, light);
    double distance = INFINITY;
    Ray to_light = {mirror.origin, vec3_unit(light)};
    if (facing <= 0 ||
        ray_first_sphere(to_light, scene->spheres, scene->sphere_count, &distance) >= 0)
        return sum;
    double glint =
        fmax(0, 1 + (fmax(0, vec3_dot(mirror.direction, light)) - 1) / material->roughness);
    sum = vec3_step(sum, material->diffuse * facing, colour);
    return vec3_step(sum, material->highlight * glint * glint, (Vec3){1, 1, 1});
}

Vec3 raytrace_colour(const RayScene *scene, Ray ray)
{
    Vec3 sum = {0};
    double weight = 1;
    for (int segment = 0; segment < RAYTRACE_MAX_SEGMENTS && weight > RAYTRACE_LEAST_WEIGHT;
         segment++) {
        double distance =
            ray.direction.y < RAYTRACE_HORIZON ? -ray.origin.y / ray.direction.y : INFINITY;
        int hit = ray_first_sphere(ray, scene->spheres, scene->sphere_count, &distance);
        if (isinf(distance))
            return vec3_step(
                sum, weight,
                blend(vec3_of(raytrace_sky[0]), vec3_of(raytrace_sky[1]), ray.direction.y));

        Vec3 point = vec3_step(ray.origin, distance, ray.direction);
        const RayMaterial *material = hit < 0 ? &raytrace_floor : &scene->materials[hit];
        Vec3 colour = hit < 0 ? floor_colour(scene, point, segment) : vec3_of(material->colour);
        Vec3 normal =
            hit < 0 ? vec3_on_axis(1, 1) : vec3_unit(vec3_sub(point, vec3_of(scene->spheres[hit])));
        ray = (Ray){point, vec3_unit(vec3_reflect(ray.direction, normal))};
        sum = vec3_step(sum, weight, shade(scene, material, colour, normal, ray));
        weight *= material->colour.w;
    }
    return sum;
}

void raytrace_render(const RayScene *scene, uint8_t *pixels)
{
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < scene->height; y++) {
        for (int x = 0; x < scene->width; x++) {
            Vec3 colour = raytrace_colour(scene, camera_ray(&scene->view.camera, x + 0.5, y + 0.5));
            uint8_t *pixel = &pixels[4 * ((size_t)y * scene->width + x)];
            for (int i = 0; i < 3; i++)
                pixel[i] = (uint8_t)(255.125 * fmin(vec3_at(colour, i), 1) + raytrace_dither(x, y));
            pixel[3] = 255;
        }
    }
}
