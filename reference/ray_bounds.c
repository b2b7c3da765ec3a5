#include "reference/ray_bounds.h"

/* The length of the longest vector in a ball. */
static double longest(Ball v)
{
    return vec3_length(v.centre) + v.radius;
}

/* Rounds each component once. */
static Ball rounded(const Accuracy *accuracy, Ball v)
{
    v.radius += accuracy->basic * longest(v) + 2 * accuracy->underflow;
    return v;
}

Ball ball_add(const Accuracy *accuracy, Ball a, Ball b)
{
    return rounded(accuracy, (Ball){vec3_add(a.centre, b.centre), a.radius + b.radius});
}

Ball ball_scale(const Accuracy *accuracy, Ball v, Interval factor)
{
    double middle = (factor.low + factor.high) / 2;
    double radius = fabs(middle) * v.radius + (factor.high - middle) * longest(v);
    return rounded(accuracy, (Ball){vec3_scale(v.centre, middle), radius});
}

Ball ball_step(const Accuracy *accuracy, Ball a, Interval factor, Ball b)
{
    return ball_add(accuracy, a, ball_scale(accuracy, b, factor));
}

Interval ball_dot(const Accuracy *accuracy, Ball a, Ball b)
{
    double most_a = longest(a);
    double most_b = longest(b);
    double error = most_a * b.radius + most_b * a.radius +
                   3.01 * accuracy->basic * most_a * most_b + 5 * accuracy->underflow;
    double value = vec3_dot(a.centre, b.centre);
    return (Interval){value - error, value + error};
}

Ball ball_unit(const Accuracy *accuracy, Ball v)
{
    double length = vec3_length(v.centre);
    double turn = v.radius < length / 2 ? v.radius / (length - v.radius) : 2;
    Vec3 centre = length > 0 ? vec3_scale(v.centre, 1 / length) : vec3_on_axis(0, 1);
    return (Ball){centre, turn + unit_error(accuracy)};
}

Ball ball_reflect(const Accuracy *accuracy, Ball direction, Ball normal)
{
    /* A mirror keeps the direction's error and doubles the normal's. */
    double rounding = 4 * unit_error(accuracy) + 10 * accuracy->basic;
    return ball_unit(accuracy, (Ball){vec3_reflect(direction.centre, normal.centre),
                                      direction.radius + 2 * normal.radius + rounding});
}

Ball ball_refract(const Accuracy *accuracy, Ball direction, Ball normal, double ratio,
                  Interval incoming, Interval outgoing)
{
    /* Snell's law, with the most that its derivatives reach over these cosines. */
    double cosine = -vec3_dot(direction.centre, normal.centre);
    double bend = ratio * cosine - sqrt(greater(1 - ratio * ratio * (1 - cosine * cosine), 0));
    double most_bend =
        greater(ratio * incoming.high - outgoing.low, outgoing.high - ratio * incoming.low);
    double rounding =
        (2 * unit_error(accuracy) + 8 * accuracy->basic) * (ratio + ratio * ratio) + accuracy->sqrt;
    double turn = ratio * greater(incoming.high, outgoing.low) * direction.radius +
                  most_bend * normal.radius + rounding;
    Vec3 centre = vec3_step(vec3_scale(direction.centre, ratio), bend, normal.centre);
    return ball_unit(accuracy, (Ball){centre, 1.01 * turn / outgoing.low});
}

RayBounds bound_camera_ray(const Accuracy *accuracy, const Camera *camera, Interval x, Interval y)
{
    Ball in_row = ball_step(accuracy, ball_of(camera->corner), x, ball_of(camera->right));
    return (RayBounds){ball_of(camera->eye),
                       ball_unit(accuracy, ball_step(accuracy, in_row, y, ball_of(camera->down)))};
}

bool ray_is_lost(const RayBounds *ray)
{
    return !(ray->direction.radius < 0.05);
}

/* to_centre - along * direction. This is a projection, so the origin's error passes through it
 * once, where the steps taken one by one would count it twice. */
static Ball bound_aside(const Accuracy *accuracy, Ball to_centre, Ball direction)
{
    double along = vec3_dot(to_centre.centre, direction.centre);
    Vec3 aside = vec3_step(to_centre.centre, -along, direction.centre);
    double turn = direction.radius;
    double stretch = unit_error(accuracy);
    double radius = to_centre.radius * (1 + 3 * stretch) +
                    (fabs(along) + vec3_length(aside)) * turn + fabs(along) * stretch +
                    longest(to_centre) * (2 * turn * turn + 4.1 * accuracy->basic);
    return rounded(accuracy, (Ball){aside, radius});
}

Passage bound_passage(const Accuracy *accuracy, const RayBounds *ray, Float4 sphere)
{
    Ball to_centre = ball_add(accuracy, ball_of(sphere), ball_negate(ray->origin));
    Passage passage = {.radius = sphere.w, .along = ball_dot(accuracy, to_centre, ray->direction)};
    if (passage.along.high <= 0)
        return passage;
    passage.aside = bound_aside(accuracy, to_centre, ray->direction);
    Interval zero = interval_of(0);
    Interval discriminant = interval_sub(accuracy, interval_square(accuracy, interval_of(sphere.w)),
                                         ball_dot(accuracy, passage.aside, passage.aside));
    passage.meets = both(is_less(zero, passage.along), is_less(zero, discriminant));
    passage.half_chord = interval_sqrt(accuracy, interval_max(discriminant, zero));
    return passage;
}

/* The ray's error where it meets the sphere is projected along the ray on to the surface. This is
 * tighter than the steps taken one by one, unless the ray grazes. */
static Ball project_on_sphere(const Accuracy *accuracy, const RayBounds *ray,
                              const Passage *passage, double side)
{
    double size = passage->radius;
    Vec3 aside = passage->aside.centre;
    double half_chord = sqrt(greater(size * size - vec3_dot(aside, aside), 0));
    double cosine = lesser(half_chord, passage->half_chord.low) / size - ray->direction.radius;
    if (cosine <= 0)
        return (Ball){.radius = INFINITY};
    Interval chord = side > 0 ? passage->half_chord : interval_negate(passage->half_chord);
    double distance = interval_abs(interval_add(accuracy, passage->along, chord)).high;
    double across = ray->origin.radius + distance * ray->direction.radius +
                    (1.01 * passage->along.high + 5 * size) * accuracy->basic * 2;
    double lengthwise = passage->along.high * (2 * unit_error(accuracy) + 3.1 * accuracy->basic) +
                        size * (accuracy->sqrt + unit_error(accuracy) + 3 * accuracy->basic);
    return (Ball){vec3_step(vec3_scale(aside, -1), side * half_chord, ray->direction.centre),
                  across / cosine + lengthwise};
}

Ball bound_sphere_normal(const Accuracy *accuracy, const RayBounds *ray, const Passage *passage,
                         bool leaving)
{
    Interval shift = leaving ? passage->half_chord : interval_negate(passage->half_chord);
    Ball stepped = ball_step(accuracy, ball_negate(passage->aside), shift, ray->direction);
    Ball projected = project_on_sphere(accuracy, ray, passage, leaving ? 1 : -1);
    return ball_unit(accuracy, projected.radius < stepped.radius ? projected : stepped);
}

Ball bound_sphere_point(const Accuracy *accuracy, Float4 sphere, Ball normal)
{
    return ball_step(accuracy, ball_of(sphere), interval_of(sphere.w), normal);
}

Ball bound_plane_point(const Accuracy *accuracy, const RayBounds *ray, int axis, double position,
                       Interval distance)
{
    /* The ray's error at that distance is projected along the ray on to the plane. */
    double slope = vec3_at(ray->direction.centre, axis);
    double exact = (position - vec3_at(ray->origin.centre, axis)) / slope;
    double farthest = 1.001 * interval_abs(distance).high;
    double radius = (ray->origin.radius + farthest * ray->direction.radius) / fabs(slope) +
                    farthest * (accuracy->divide + 2 * accuracy->basic);
    return rounded(accuracy,
                   (Ball){vec3_step(ray->origin.centre, exact, ray->direction.centre), radius});
}

Vec3 bound_plane_spread(const Accuracy *accuracy, const RayBounds *ray, Vec3 spread, int axis,
                        Interval distance, Ball point)
{
    double farthest = 1.001 * interval_abs(distance).high;
    double errors[3];
    for (int i = 0; i < 3; i++) {
        double speed = fabs(vec3_at(ray->direction.centre, i));
        double slope = speed / fabs(vec3_at(ray->direction.centre, axis));
        double carried = vec3_at(spread, i) + slope * vec3_at(spread, axis) +
                         farthest * ray->direction.radius * sqrt(1 + slope * slope);
        double rounding =
            farthest * (speed + ray->direction.radius) * (accuracy->divide + 2 * accuracy->basic) +
            accuracy->basic * interval_abs(ball_at(point, i)).high + 2 * accuracy->underflow;
        errors[i] = lesser((i == axis ? 0 : carried) + rounding, point.radius);
    }
    return (Vec3){errors[0], errors[1], errors[2]};
}

ColourBounds colour_of(Float4 colour)
{
    return (ColourBounds){{interval_of(colour.x), interval_of(colour.y), interval_of(colour.z)}};
}

ColourBounds colour_grey(Interval level)
{
    return (ColourBounds){{level, level, level}};
}

ColourBounds colour_add(const Accuracy *accuracy, ColourBounds a, ColourBounds b)
{
    for (int i = 0; i < 3; i++)
        a.channel[i] = interval_add(accuracy, a.channel[i], b.channel[i]);
    return a;
}

ColourBounds colour_mul(const Accuracy *accuracy, ColourBounds a, ColourBounds b)
{
    for (int i = 0; i < 3; i++)
        a.channel[i] = interval_mul(accuracy, a.channel[i], b.channel[i]);
    return a;
}

ColourBounds colour_scale(const Accuracy *accuracy, ColourBounds colour, Interval factor)
{
    return colour_mul(accuracy, colour, colour_grey(factor));
}

ColourBounds colour_hull(ColourBounds a, ColourBounds b)
{
    for (int i = 0; i < 3; i++)
        a.channel[i] = interval_hull(a.channel[i], b.channel[i]);
    return a;
}
