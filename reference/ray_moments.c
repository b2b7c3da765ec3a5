#include "reference/ray_moments.h"

/* What sphere_normal() in the kernel adds to the moment's error, from `reach` off the centre. */
static double normal_rounding(const Accuracy *accuracy, double reach, double size)
{
    double stretch = unit_error(accuracy);
    return 1.01 * (reach / size * (2 * stretch + 7.1 * accuracy->basic) + accuracy->sqrt + stretch +
                   9 * accuracy->basic);
}

Ball moment_on_entry(const Accuracy *accuracy, const RayBounds *ray, Float4 sphere)
{
    Vec3 from_centre = vec3_sub(ray->origin.centre, vec3_of(sphere));
    double reach = vec3_length(from_centre) + ray->origin.radius;
    return (Ball){vec3_scale(vec3_cross(from_centre, ray->direction.centre), 1.0 / sphere.w),
                  (ray->origin.radius + reach * ray->direction.radius) / sphere.w +
                      normal_rounding(accuracy, reach, sphere.w)};
}

Ball moment_after_chord(const Accuracy *accuracy, Ball moment, Float4 sphere)
{
    /* How far the chord's start may be from where its normal meets the sphere. */
    double shift = sphere.w * unit_error(accuracy) +
                   1.01 * accuracy->basic * (vec3_length(vec3_of(sphere)) + 2 * sphere.w);
    moment.radius += shift / sphere.w + normal_rounding(accuracy, sphere.w + shift, sphere.w);
    return moment;
}

/* The moment, centred on that of the other two centres. Its radius is infinite if the ray may
 * graze, since the moment does not tell from which side the ray comes. */
static Ball centred_moment(const Accuracy *accuracy, const Contact *contact)
{
    Vec3 centre = vec3_cross(contact->outward.centre, contact->direction.centre);
    bool may_graze = interval_holds(ball_dot(accuracy, contact->direction, contact->outward), 0);
    double offset = vec3_length(vec3_sub(centre, contact->moment.centre));
    return (Ball){centre, may_graze ? INFINITY : contact->moment.radius + offset};
}

static double cosine_of(double sine)
{
    return sqrt(greater(1 - sine * sine, 0));
}

/* The least cosine on the side where the moment is `ratio` times as long. */
static double least_cosine(Ball moment, double ratio)
{
    return cosine_of(ratio * (vec3_length(moment.centre) + moment.radius));
}

Ball contact_normal(const Accuracy *accuracy, const Contact *contact)
{
    Ball moment = centred_moment(accuracy, contact);
    double radius =
        contact->direction.radius + moment.radius / least_cosine(moment, 1) + unit_error(accuracy);
    return (Ball){contact->outward.centre, lesser(radius, contact->outward.radius)};
}

Interval contact_cosine(const Accuracy *accuracy, const Contact *contact, bool leaving)
{
    Interval dot = ball_dot(accuracy, contact->direction, contact->outward);
    Interval cosine = leaving ? dot : interval_negate(dot);
    if (cosine.low <= 0)
        return cosine;
    Ball moment = centred_moment(accuracy, contact);
    double most = cosine_of(greater(vec3_length(moment.centre) - moment.radius, 0));
    double rounding = 2.01 * unit_error(accuracy) + 3.1 * accuracy->basic;
    return (Interval){greater(cosine.low, least_cosine(moment, 1) - rounding),
                      lesser(cosine.high, most + rounding)};
}

/* A bounce turns the direction about the moment, by an angle that changes at most `slope` times as
 * fast as the moment. The device's direction is within `rounding` of that turn of its own ray. */
static Contact turned(const Contact *contact, Ball moment, Ball onwards, double slope,
                      double rounding)
{
    /* lesser() drops the NaN that an unbounded slope can give. */
    onwards.radius =
        lesser(contact->direction.radius + slope * moment.radius + rounding, onwards.radius);
    return (Contact){onwards, contact->outward, {moment.centre, moment.radius + rounding}};
}

static Ball centre_of(Ball v)
{
    return (Ball){v.centre, 0};
}

Contact contact_reflect(const Accuracy *accuracy, const Contact *contact)
{
    Ball moment = centred_moment(accuracy, contact);
    Ball onwards = ball_reflect(accuracy, contact->direction, contact->outward);
    Ball alone = ball_reflect(accuracy, centre_of(contact->direction), centre_of(contact->outward));
    return turned(contact, moment, onwards, 2 / least_cosine(moment, 1), alone.radius);
}

Contact contact_refract(const Accuracy *accuracy, const Contact *contact, bool leaving,
                        double ratio, Interval incoming, Interval outgoing)
{
    Ball moment = centred_moment(accuracy, contact);
    Ball normal = leaving ? ball_negate(contact->outward) : contact->outward;
    Ball onwards = ball_refract(accuracy, contact->direction, normal, ratio, incoming, outgoing);
    Ball alone = ball_refract(accuracy, centre_of(contact->direction), centre_of(normal), ratio,
                              incoming, outgoing);
    double slope = fabs(ratio / least_cosine(moment, ratio) - 1 / least_cosine(moment, 1));
    Ball scaled = {vec3_scale(moment.centre, ratio), ratio * moment.radius};
    return turned(contact, scaled, onwards, slope / ratio, alone.radius);
}
