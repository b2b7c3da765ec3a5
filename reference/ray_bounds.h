/* Error bounds for the steps of kernels/rays.cl, from the specification's limits. A vector is
 * bounded by a ball: a box of intervals would grow at every turn that a ray takes. */
#pragma once

#include "reference/interval.h"
#include "reference/rays.h"

typedef struct {
    Vec3 centre;
    double radius;
} Ball;

/* The direction's centre has unit length, and the device's has been through unit(). */
typedef struct {
    Ball origin, direction;
} RayBounds;

typedef struct {
    Interval channel[3];
} ColourBounds;

/* What is true on every device, on none, or as rounding decides. */
typedef enum { NEVER, MAYBE, SURELY } Certainty;

/* How a ray passes a sphere. Only `meets` is set where it never does. */
typedef struct {
    Certainty meets;
    double radius;
    Interval along;      /* The distance to the point nearest the centre. */
    Ball aside;          /* From that point to the centre. */
    Interval half_chord; /* Given that it meets the sphere. */
} Passage;

static inline Ball ball_of(Float4 v)
{
    return (Ball){vec3_of(v), 0};
}

static inline Ball ball_negate(Ball v)
{
    return (Ball){vec3_scale(v.centre, -1), v.radius};
}

static inline Interval ball_at(Ball v, int axis)
{
    double value = vec3_at(v.centre, axis);
    return (Interval){value - v.radius, value + v.radius};
}

static inline Certainty is_less(Interval a, Interval b)
{
    return a.high < b.low ? SURELY : a.low >= b.high ? NEVER : MAYBE;
}

static inline Certainty negation(Certainty a)
{
    return (Certainty)(SURELY - a);
}

static inline Certainty both(Certainty a, Certainty b)
{
    return a < b ? a : b;
}

/* How far from 1 the length of a result of unit() may be. */
static inline double unit_error(const Accuracy *accuracy)
{
    return accuracy->rsqrt + 2.51 * accuracy->basic;
}

Ball ball_add(const Accuracy *accuracy, Ball a, Ball b);
Ball ball_scale(const Accuracy *accuracy, Ball v, Interval factor);
/* a + factor * b */
Ball ball_step(const Accuracy *accuracy, Ball a, Interval factor, Ball b);
Interval ball_dot(const Accuracy *accuracy, Ball a, Ball b);
Ball ball_unit(const Accuracy *accuracy, Ball v);
/* Both must have been through unit(), as the result has. */
Ball ball_reflect(const Accuracy *accuracy, Ball direction, Ball normal);
/* Likewise, given the ratio of the indices and the cosines on both sides of the surface. */
Ball ball_refract(const Accuracy *accuracy, Ball direction, Ball normal, double ratio,
                  Interval incoming, Interval outgoing);

RayBounds bound_camera_ray(const Accuracy *accuracy, const Camera *camera, Interval x, Interval y);
/* Whether a ray is too uncertain to be worth following. */
bool ray_is_lost(const RayBounds *ray);

Passage bound_passage(const Accuracy *accuracy, const RayBounds *ray, Float4 sphere);
/* The outward normal where a ray enters a sphere, or leaves it. */
Ball bound_sphere_normal(const Accuracy *accuracy, const RayBounds *ray, const Passage *passage,
                         bool leaving);
Ball bound_sphere_point(const Accuracy *accuracy, Float4 sphere, Ball normal);
/* Where a ray meets a plane across an axis, given the distance that the device divided out. */
Ball bound_plane_point(const Accuracy *accuracy, const RayBounds *ray, int axis, double position,
                       Interval distance);
/* That point's error on each axis, given the origin's. From wall to wall it grows more slowly than
 * a ball does. */
Vec3 bound_plane_spread(const Accuracy *accuracy, const RayBounds *ray, Vec3 spread, int axis,
                        Interval distance, Ball point);

ColourBounds colour_of(Float4 colour);
ColourBounds colour_grey(Interval level);
ColourBounds colour_add(const Accuracy *accuracy, ColourBounds a, ColourBounds b);
ColourBounds colour_mul(const Accuracy *accuracy, ColourBounds a, ColourBounds b);
ColourBounds colour_scale(const Accuracy *accuracy, ColourBounds colour, Interval factor);
ColourBounds colour_hull(ColourBounds a, ColourBounds b);

/* A quick test that spares most calls of bound_passage(). */
static inline bool passes_far_from(const RayBounds *ray, Float4 sphere)
{
    Vec3 to_centre = vec3_sub(vec3_of(sphere), ray->origin.centre);
    double along = vec3_dot(to_centre, ray->direction.centre);
    double reach = sphere.w + 2 * ray->origin.radius +
                   (fabs(along) + sphere.w) * (4 * ray->direction.radius + 32 * FLT_EPSILON);
    return vec3_dot(to_centre, to_centre) - along * along > 1.01 * reach * reach;
}
