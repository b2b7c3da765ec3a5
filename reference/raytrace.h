/* The ray tracer: spheres over a checkered floor at y = 0, a sky, and one directional light.
 * Pictures are RGBA bytes, top row first. */
#pragma once

#include <stdint.h>

#include "reference/float_rules.h"
#include "reference/rays.h"

enum { RAYTRACE_MAX_SEGMENTS = 10, RAYTRACE_MAX_SPHERES = 1024 };

#define RAYTRACE_LEAST_WEIGHT 0.004F
/* A ray that falls less steeply than this never meets the floor. */
#define RAYTRACE_HORIZON (-1e-4F)

typedef struct {
    Camera camera;
    Float4 light; /* Unit, towards the light, upwards. */
} RayView;

typedef struct {
    Float4 colour; /* w: how much it reflects. */
    float ambient, diffuse, highlight, roughness;
} RayMaterial;

/* Spheres may overlap each other, but neither the floor nor the eye. */
typedef struct {
    int width, height;
    RayView view;
    int sphere_count;
    Float4 spheres[RAYTRACE_MAX_SPHERES];
    RayMaterial materials[RAYTRACE_MAX_SPHERES];
} RayScene;

/* The fixed colours. Each pair is blended from the first to the second. */
extern const Float4 raytrace_sky[2];          /* From the horizon up. */
extern const Float4 raytrace_surroundings[2]; /* From above to below, before the light's height. */
extern const Float4 raytrace_tiles[2];        /* From even to odd. */
extern const RayMaterial raytrace_floor;      /* But for its colour. */

/* What is added to a pixel's scaled value before it is truncated. */
static inline double raytrace_dither(int x, int y)
{
    return (2 * ((x ^ y) & 1) + (y & 1)) / 4.0;
}

/* The distance from a floor point to its tile's edge, in tiles; negative on even tiles. */
double raytrace_checker(Vec3 point);

Vec3 raytrace_colour(const RayScene *scene, Ray ray);
void raytrace_render(const RayScene *scene, uint8_t *pixels);

/* The least and greatest bytes that a device may give. Returns the share of pixels in which
 * rounding may decide what a ray meets. */
double raytrace_bound(const RayScene *scene, FloatRules rules, uint8_t *low, uint8_t *high);
