/* Follows kernels/pathtrace.cl with error bounds, on the same random numbers. Where rounding may
 * decide which way a path goes, it is given up: it keeps the light gathered so far, and may add any
 * finite amount. That rule is clvet's policy. */
#include <stddef.h>

#include "reference/pathtrace.h"
#include "reference/ray_moments.h"

/* The radiance allowed to a path that was given up: far above any in a scene, yet safe to sum. */
#define UNKNOWN_RADIANCE 1e6

typedef struct {
    const PathScene *scene;
    const SphereClusters *clusters;
    const Accuracy *accuracy;
    RayBounds ray;
    Vec3 spread; /* The origin's error on each axis. */
    Ball normal; /* At the ray's origin, on the side that the last segment came from. */
    Ball moment; /* About the last sphere that it met. */
    ColourBounds throughput, radiance;
    uint32_t random;
    int inside;     /* The glass sphere that the ray is in, or -1. */
    bool undecided; /* Also set by a doubtful shadow, after which the path goes on. */
} Path;

/* In place of an index: the ray meets nothing, or rounding may decide what. */
enum { NOTHING = -1, UNSURE = -2 };

static Ball draw_direction(Path *path)
{
    /* The sine and cosine, the radius and their products. The tuned variant's series may err by
     * 4.7 roundings more than the built-ins. The angle and the height are exact. */
    const Accuracy *accuracy = path->accuracy;
    double error = accuracy->sin_cos + (4.7 + 1.6) * accuracy->basic + accuracy->sqrt;
    Vec3 direction = pathtrace_draw_direction(&path->random);
    return (Ball){direction, 1.001 * error * sqrt(1 - direction.z * direction.z)};
}

/* The first sphere from number `i` on that a ray passes near, or else the count of spheres. */
static int next_near(const Path *path, const RayBounds *ray, int i)
{
    for (; i < path->scene->sphere_count; i++) {
        int place = i - path->clusters->loose;
        if (place >= 0 && place % CLUSTER_SPHERES == 0 &&
            passes_far_from(ray, path->clusters->bounds[place / CLUSTER_SPHERES]))
            i += CLUSTER_SPHERES - 1;
        else if (!passes_far_from(ray, path->scene->spheres[i]))
            break;
    }
    return i;
}

static int first_sphere(const Path *path, Passage *passage)
{
    const PathScene *scene = path->scene;
    int first = NOTHING;
    double runner_up = INFINITY;
    for (int i = 0; (i = next_near(path, &path->ray, i)) < scene->sphere_count; i++) {
        Passage other = bound_passage(path->accuracy, &path->ray, scene->spheres[i]);
        if (other.meets == NEVER)
            continue;
        if (first != NOTHING)
            runner_up = lesser(runner_up, greater(other.along.low, passage->along.low));
        if (first == NOTHING || other.along.low < passage->along.low) {
            first = i;
            *passage = other;
        }
    }
    if (first == NOTHING)
        return NOTHING;
    return passage->meets == SURELY && passage->along.high < runner_up ? first : UNSURE;
}

static int reach_side(Path *path)
{
    const Accuracy *accuracy = path->accuracy;
    const PathView *view = &path->scene->view;
    int first = 0;
    Interval nearest = interval_of(INFINITY);
    double runner_up = INFINITY;
    bool approaches = false;
    for (int side = 0; side < ROOM_SIDES; side++) {
        Interval speed = ball_at(path->ray.direction, side / 2);
        Ball origin = {path->ray.origin.centre, vec3_at(path->spread, side / 2)};
        Interval gap = interval_sub(accuracy, interval_of(room_side_position(view, side)),
                                    ball_at(origin, side / 2));
        if (side % 2 == 0) {
            speed = interval_negate(speed);
            gap = interval_negate(gap);
        }
        if (speed.high < 0)
            continue;
        Interval distance = interval_div(accuracy, gap, interval_max(speed, interval_of(1e-15F)));
        runner_up = lesser(runner_up, greater(distance.low, nearest.low));
        if (distance.low < nearest.low) {
            first = side;
            nearest = distance;
            approaches = speed.low > 1e-15F;
        }
    }
    if (!approaches || nearest.high >= runner_up)
        return UNSURE;
    /* The kernel then clamps the point to the room, which can only bring it nearer to this one. */
    Ball point = bound_plane_point(accuracy, &path->ray, first / 2, room_side_position(view, first),
                                   nearest);
    path->spread =
        bound_plane_spread(accuracy, &path->ray, path->spread, first / 2, nearest, point);
    path->ray.origin = (Ball){point.centre, lesser(point.radius, vec3_length(path->spread))};
    path->normal = (Ball){room_side_normal(first), 0};
    return first;
}

/* Moves the ray's origin to what it meets, and returns that material's index. */
static int advance(Path *path)
{
    if (ray_is_lost(&path->ray))
        return UNSURE;
    Passage passage = {0};
    bool leaving = path->inside != NOTHING;
    int hit = leaving ? path->inside : first_sphere(path, &passage);
    if (hit == NOTHING)
        return reach_side(path);
    if (leaving)
        passage = bound_passage(path->accuracy, &path->ray, path->scene->spheres[hit]);
    if (hit == UNSURE || passage.meets != SURELY)
        return UNSURE;
    Float4 sphere = path->scene->spheres[hit];
    Ball outward = bound_sphere_normal(path->accuracy, &path->ray, &passage, leaving);
    path->moment = leaving ? moment_after_chord(path->accuracy, path->moment, sphere)
                           : moment_on_entry(path->accuracy, &path->ray, sphere);
    outward =
        contact_normal(path->accuracy, &(Contact){path->ray.direction, outward, path->moment});
    path->ray.origin = bound_sphere_point(path->accuracy, sphere, outward);
    path->spread = vec3_scale((Vec3){1, 1, 1}, path->ray.origin.radius);
    path->normal = leaving ? ball_negate(outward) : outward;
    return ROOM_SIDES + hit;
}

/* Whether a shadow ray passes every sphere but the lamp that it aims at. */
static Certainty is_clear(const Path *path, const RayBounds *ray, Interval length, int lamp)
{
    const PathScene *scene = path->scene;
    if (ray_is_lost(ray))
        return MAYBE;
    Certainty clear = SURELY;
    for (int i = 0; clear != NEVER && (i = next_near(path, ray, i)) < scene->sphere_count; i++) {
        if (i == lamp)
            continue;
        Passage passage = bound_passage(path->accuracy, ray, scene->spheres[i]);
        clear = both(clear, negation(both(passage.meets, is_less(passage.along, length))));
    }
    return clear;
}

static void sample_lamp(Path *path, int index)
{
    const Accuracy *accuracy = path->accuracy;
    Float4 lamp = path->scene->spheres[index];
    Interval zero = interval_of(0);
    Ball lamp_normal = draw_direction(path);
    Ball to_lamp = ball_add(accuracy, bound_sphere_point(accuracy, lamp, lamp_normal),
                            ball_negate(path->ray.origin));
    RayBounds shadow = {path->ray.origin, ball_unit(accuracy, to_lamp)};
    Interval facing = ball_dot(accuracy, shadow.direction, path->normal);
    Interval lamp_facing = interval_negate(ball_dot(accuracy, shadow.direction, lamp_normal));
    if (facing.high <= 0 || lamp_facing.high <= 0)
        return;
    Interval square = ball_dot(accuracy, to_lamp, to_lamp);
    Interval inverse = interval_rsqrt(accuracy, square);
    Interval length = interval_mul(accuracy, square, inverse);
    Certainty lit = is_clear(path, &shadow, length, index);
    if (lit == NEVER)
        return;
    /* The middle of the lamp's own chord is this far beyond the point, unless rounding hides it. */
    double beyond = lamp.w * lamp_facing.low;
    if (beyond < 16 * accuracy->basic * (length.high + vec3_length(vec3_of(lamp)) + lamp.w))
        lamp_facing.low = 0;

    Interval size = interval_mul(accuracy, interval_of(2 * lamp.w), inverse);
    Interval gain = interval_mul(
        accuracy,
        interval_mul(accuracy, interval_square(accuracy, size), interval_max(facing, zero)),
        interval_max(lamp_facing, zero));
    path->undecided |= lit == MAYBE && gain.low > 0;
    gain = interval_clamp(lit == SURELY ? gain : interval_hull(gain, zero), 0, UNKNOWN_RADIANCE);
    ColourBounds light = colour_mul(accuracy, path->throughput,
                                    colour_of(path->scene->materials[ROOM_SIDES + index]));
    path->radiance = colour_add(accuracy, path->radiance, colour_scale(accuracy, light, gain));
}

static void bounce_diffuse(Path *path)
{
    for (int i = 0; i < path->scene->lamp_count; i++)
        sample_lamp(path, i);
    path->ray.direction =
        ball_unit(path->accuracy, ball_add(path->accuracy, path->normal, draw_direction(path)));
}

/* (1 - cosine) to the fifth power. */
static Interval schlick_term(const Accuracy *accuracy, Interval cosine)
{
    Interval grazing = interval_clamp(interval_sub(accuracy, interval_of(1), cosine), 0, 1);
    return interval_mul(accuracy, interval_square(accuracy, interval_square(accuracy, grazing)),
                        grazing);
}

/* Returns false if rounding may decide between reflection and refraction. */
static bool bounce_glass(Path *path, int sphere)
{
    const Accuracy *accuracy = path->accuracy;
    Interval one = interval_of(1);
    bool leaving = path->inside != NOTHING;
    Interval ratio = leaving ? interval_of(GLASS_INDEX) : interval_of(1 / GLASS_INDEX);
    Contact contact = {path->ray.direction, leaving ? ball_negate(path->normal) : path->normal,
                       path->moment};
    Interval cosine = contact_cosine(accuracy, &contact, leaving);
    Interval sine_squared =
        interval_mul(accuracy, interval_square(accuracy, ratio),
                     interval_sub(accuracy, one, interval_square(accuracy, cosine)));
    Interval refracted = interval_sqrt(
        accuracy, interval_max(interval_sub(accuracy, one, sine_squared), interval_of(0)));
    Interval fifth = schlick_term(accuracy, leaving ? refracted : cosine);
    Interval reflectance =
        interval_mul_add(accuracy, interval_of(0.96F), fifth, interval_of(0.04F));
    Interval chance = interval_mul_add(accuracy, interval_of(0.5), reflectance, interval_of(0.25));

    Certainty reflects = is_less(interval_of(pathtrace_draw(&path->random)), chance);
    Interval gain;
    if (reflects == SURELY) {
        gain = interval_div(accuracy, reflectance, chance);
        contact = contact_reflect(accuracy, &contact);
    } else {
        Interval transmittance =
            interval_mul(accuracy, interval_of(0.96F), interval_sub(accuracy, one, fifth));
        gain = interval_div(accuracy, transmittance, interval_sub(accuracy, one, chance));
        contact = contact_refract(accuracy, &contact, leaving, ratio.low, cosine, refracted);
        path->inside = leaving ? NOTHING : sphere;
    }
    path->ray.direction = contact.direction;
    path->moment = contact.moment;
    path->throughput = colour_scale(accuracy, path->throughput, gain);
    return reflects != MAYBE;
}

/* Returns false if the path had to be given up. */
static bool follow(Path *path)
{
    bool sees_lamps = true;
    for (int segment = 0; segment < PATHTRACE_MAX_SEGMENTS; segment++) {
        int surface = advance(path);
        if (surface == UNSURE)
            return false;
        Float4 material = path->scene->materials[surface];
        SurfaceKind kind = (SurfaceKind)material.w;
        path->throughput = colour_mul(path->accuracy, path->throughput, colour_of(material));
        if (kind == SURFACE_SKY || (kind == SURFACE_LAMP && sees_lamps))
            path->radiance = colour_add(path->accuracy, path->radiance, path->throughput);
        if (kind == SURFACE_SKY || kind == SURFACE_LAMP)
            return true;

        sees_lamps = kind != SURFACE_DIFFUSE;
        if (kind == SURFACE_DIFFUSE)
            bounce_diffuse(path);
        else if (kind == SURFACE_MIRROR)
            path->ray.direction = ball_reflect(path->accuracy, path->ray.direction, path->normal);
        else if (!bounce_glass(path, surface - ROOM_SIDES))
            return false;
    }
    return true;
}

/* Bounds a pixel's mean. Returns whether rounding may decide a branch in it. */
static bool bound_mean(const Path *start, int x, int y, uint32_t seed, ColourBounds *mean)
{
    const PathScene *scene = start->scene;
    const Accuracy *accuracy = start->accuracy;
    bool undecided = false;
    ColourBounds sum = {0};
    for (int sample = 0; sample < scene->samples; sample++) {
        Path path = *start;
        path.random = pathtrace_random(seed, sample);
        Interval across =
            interval_add(accuracy, interval_of(x), interval_of(pathtrace_draw(&path.random)));
        Interval down =
            interval_add(accuracy, interval_of(y), interval_of(pathtrace_draw(&path.random)));
        path.ray = bound_camera_ray(accuracy, &scene->view.camera, across, down);
        if (!follow(&path)) {
            path.radiance = colour_hull(path.radiance, colour_grey(interval_of(UNKNOWN_RADIANCE)));
            path.undecided = true;
        }
        undecided |= path.undecided;
        sum = colour_add(accuracy, sum, path.radiance);
    }
    /* A running mean is multiplied and divided again for each sample. */
    double error = scene->samples * (accuracy->basic + accuracy->divide) * 1.001;
    *mean = colour_scale(accuracy, sum,
                         (Interval){(1 - error) / scene->samples, (1 + error) / scene->samples});
    return undecided;
}

double pathtrace_bound(const PathScene *scene, const SphereClusters *clusters,
                       const uint32_t *seeds, FloatRules rules, PathBounds bounds)
{
    const Accuracy accuracy = accuracy_of(rules);
    const Interval exponent = interval_of(0.454545455F);
    const Path start = {.scene = scene,
                        .clusters = clusters,
                        .accuracy = &accuracy,
                        .throughput = colour_grey(interval_of(1)),
                        .inside = NOTHING};
    size_t undecided = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : undecided)
    for (int y = 0; y < scene->height; y++) {
        for (int x = 0; x < scene->width; x++) {
            size_t pixel = (size_t)y * scene->width + x;
            ColourBounds mean;
            undecided += bound_mean(&start, x, y, seeds[pixel], &mean);
            for (int i = 0; i < 3; i++) {
                bounds.mean_low[3 * pixel + i] = interval_float_low(mean.channel[i]);
                bounds.mean_high[3 * pixel + i] = interval_float_high(mean.channel[i]);
                Interval encoded =
                    interval_pow(&accuracy, interval_clamp(mean.channel[i], 0, 1), exponent);
                Interval level =
                    interval_mul_add(&accuracy, interval_of(255), encoded, interval_of(0.5));
                bounds.pixel_low[4 * pixel + i] = (uint8_t)level.low;
                bounds.pixel_high[4 * pixel + i] = (uint8_t)level.high;
            }
            bounds.pixel_low[4 * pixel + 3] = bounds.pixel_high[4 * pixel + 3] = 255;
        }
    }
    return (double)undecided / ((double)scene->width * scene->height);
}
