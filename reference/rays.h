/* Geometry that the two renderers share. Scenes hold floats, laid out as their kernels read them;
 * the references compute in double. */
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct {
    double x, y, z;
} Vec3;

typedef struct {
    float x, y, z, w;
} Float4;

/* The ray through (x, y), in pixels from the top left, is along corner + x * right + y * down. */
typedef struct {
    Float4 eye, corner, right, down;
} Camera;

typedef struct {
    Vec3 origin;
    Vec3 direction; /* Of unit length. */
} Ray;

static inline Vec3 vec3_of(Float4 v)
{
    return (Vec3){v.x, v.y, v.z};
}

static inline Float4 float4_of(Vec3 v, double w)
{
    return (Float4){(float)v.x, (float)v.y, (float)v.z, (float)w};
}

static inline double vec3_at(Vec3 v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static inline Vec3 vec3_on_axis(int axis, double length)
{
    return (Vec3){axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0};
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b)
{
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b)
{
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3 vec3_mul(Vec3 a, Vec3 b)
{
    return (Vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline Vec3 vec3_scale(Vec3 v, double factor)
{
    return (Vec3){v.x * factor, v.y * factor, v.z * factor};
}

/* a + factor * b */
static inline Vec3 vec3_step(Vec3 a, double factor, Vec3 b)
{
    return vec3_add(a, vec3_scale(b, factor));
}

static inline double vec3_dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b)
{
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_length(Vec3 v)
{
    return sqrt(vec3_dot(v, v));
}

static inline Vec3 vec3_unit(Vec3 v)
{
    return vec3_scale(v, 1 / vec3_length(v));
}

static inline Vec3 vec3_reflect(Vec3 v, Vec3 normal)
{
    return vec3_step(v, -2 * vec3_dot(v, normal), normal);
}

static inline Ray camera_ray(const Camera *camera, double x, double y)
{
    Vec3 in_row = vec3_step(vec3_of(camera->corner), x, vec3_of(camera->right));
    return (Ray){vec3_of(camera->eye), vec3_unit(vec3_step(in_row, y, vec3_of(camera->down)))};
}

/* How far a ray from outside goes to meet a sphere, whose radius is its w; infinity for a miss. */
static inline double ray_sphere_distance(Ray ray, Float4 sphere)
{
    Vec3 to_centre = vec3_sub(vec3_of(sphere), ray.origin);
    double along = vec3_dot(to_centre, ray.direction);
    double discriminant =
        along * along - vec3_dot(to_centre, to_centre) + (double)sphere.w * sphere.w;
    return discriminant > 0 && along > 0 ? along - sqrt(discriminant) : INFINITY;
}

/* The first of `count` spheres that a ray meets within *distance, which it shortens; or -1. */
static inline int ray_first_sphere(Ray ray, const Float4 *spheres, int count, double *distance)
{
    int first = -1;
    for (int i = 0; i < count; i++) {
        double to_sphere = ray_sphere_distance(ray, spheres[i]);
        if (to_sphere < *distance) {
            *distance = to_sphere;
            first = i;
        }
    }
    return first;
}
