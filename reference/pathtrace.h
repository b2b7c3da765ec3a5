/* The path tracer: spheres in a room whose sides are walls or sky. Its outputs are each pixel's
 * mean radiance as three floats, and a picture of RGBA bytes, top row first. */
#pragma once

#include <stdint.h>

#include "reference/float_rules.h"
#include "reference/rays.h"

enum { PATHTRACE_MAX_SEGMENTS = 7, PATHTRACE_MAX_SPHERES = 1024 };

/* The room's sides: low x, high x, low y and so on. */
enum { ROOM_SIDES = 6 };

#define GLASS_INDEX 1.5F

/* Lamps and glass are spheres, and sky is a side of the room. */
typedef enum {
    SURFACE_DIFFUSE,
    SURFACE_MIRROR,
    SURFACE_GLASS,
    SURFACE_LAMP,
    SURFACE_SKY
} SurfaceKind;

typedef struct {
    Camera camera;
    Float4 low, high; /* The room's corners. */
} PathView;

/* The eye and the spheres are inside the room, and none of them touches anything. */
typedef struct {
    int width, height, samples;
    PathView view;
    int lamp_count; /* The lamps are the first spheres. */
    int sphere_count;
    Float4 spheres[PATHTRACE_MAX_SPHERES];
    /* The sides', then the spheres': a colour or an emitted radiance, with a SurfaceKind in w. */
    Float4 materials[ROOM_SIDES + PATHTRACE_MAX_SPHERES];
} PathScene;

/* As in kernels/pathtrace.cl. */
enum { CLUSTER_SPHERES = 16 };
_Static_assert(PATHTRACE_MAX_SPHERES / CLUSTER_SPHERES <= 64,
               "the kernel lists clusters in a ulong");

typedef struct {
    int loose; /* The first spheres, lamps among them, belong to no cluster. */
    int count; /* Each cluster is the next CLUSTER_SPHERES spheres ... */
    Float4 bounds[PATHTRACE_MAX_SPHERES / CLUSTER_SPHERES]; /* ... all inside this one. */
} SphereClusters;

/* The generator's state at the start of one sample of a pixel. */
uint32_t pathtrace_random(uint32_t seed, int sample);
/* Uniform in (0, 1). */
double pathtrace_draw(uint32_t *random);
/* Uniform on the unit sphere. */
Vec3 pathtrace_draw_direction(uint32_t *random);

/* Where one side of the room lies on its axis, side / 2. */
static inline double room_side_position(const PathView *view, int side)
{
    return vec3_at(vec3_of(side % 2 ? view->high : view->low), side / 2);
}

static inline Vec3 room_side_normal(int side)
{
    return vec3_on_axis(side / 2, side % 2 ? -1 : 1);
}

/* One sample of the light that comes back along a ray. */
Vec3 pathtrace_radiance(const PathScene *scene, Ray ray, uint32_t random);
void pathtrace_render(const PathScene *scene, const uint32_t *seeds, float *means, uint8_t *pixels);

typedef struct {
    float *mean_low, *mean_high;
    uint8_t *pixel_low, *pixel_high;
} PathBounds;

/* The least and greatest outputs that a device may give. Returns the share of pixels in which
 * rounding may decide what a ray meets. The scene's clusters only save time. */
double pathtrace_bound(const PathScene *scene, const SphereClusters *clusters,
                       const uint32_t *seeds, FloatRules rules, PathBounds bounds);
