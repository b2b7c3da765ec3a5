/* Follows kernels/raytrace.cl with error bounds. Where rounding may decide what a ray meets, every
 * outcome is followed, and the pixel may be anything between them. */
#include <stddef.h>

#include "reference/ray_bounds.h"
#include "reference/raytrace.h"

/* The work on one pixel. */
typedef struct {
    const RayScene *scene;
    const Accuracy *accuracy;
    ColourBounds outcomes; /* The hull of the paths that have ended. */
    int outcome_count;
    bool undecided;
} Tracer;

typedef struct {
    RayBounds ray;
    ColourBounds colour;
    Interval weight;
    int segment;
} Path;

typedef struct {
    const RayMaterial *material;
    ColourBounds colour;
    Ball normal;
} Surface;

static void follow(Tracer *tracer, const Path *path);

static void end_path(Tracer *tracer, ColourBounds colour)
{
    tracer->outcomes = tracer->outcome_count++ ? colour_hull(tracer->outcomes, colour) : colour;
    tracer->undecided |= tracer->outcome_count > 1;
}

static ColourBounds blend(const Accuracy *accuracy, ColourBounds from, ColourBounds to,
                          Interval share)
{
    Interval rest = interval_sub(accuracy, interval_of(1), share);
    return colour_add(accuracy, colour_scale(accuracy, from, rest),
                      colour_scale(accuracy, to, share));
}

static ColourBounds ambient_light(const Tracer *tracer, const Surface *surface)
{
    const Accuracy *accuracy = tracer->accuracy;
    Interval downwards =
        interval_mul(accuracy, interval_sub(accuracy, interval_of(1), ball_at(surface->normal, 1)),
                     interval_of(0.5));
    ColourBounds ground = colour_scale(accuracy, colour_of(raytrace_surroundings[1]),
                                       interval_of(tracer->scene->view.light.y));
    ColourBounds tint = colour_scale(
        accuracy, colour_add(accuracy, surface->colour, colour_grey(interval_of(0.1F))),
        interval_mul(accuracy, interval_of(1.65F), interval_of(surface->material->ambient)));
    return colour_mul(accuracy, tint,
                      blend(accuracy, colour_of(raytrace_surroundings[0]), ground, downwards));
}

static ColourBounds direct_light(const Tracer *tracer, const Surface *surface, Interval facing,
                                 Ball mirror)
{
    const Accuracy *accuracy = tracer->accuracy;
    const RayMaterial *material = surface->material;
    Interval zero = interval_of(0);
    Interval one = interval_of(1);
    Interval aligned =
        interval_max(ball_dot(accuracy, mirror, ball_of(tracer->scene->view.light)), zero);
    Interval falloff = interval_div(accuracy, interval_sub(accuracy, aligned, one),
                                    interval_of(material->roughness));
    Interval glint = interval_max(interval_add(accuracy, one, falloff), zero);
    Interval highlight =
        interval_mul(accuracy, interval_of(material->highlight), interval_square(accuracy, glint));
    Interval diffuse = interval_mul(accuracy, interval_of(material->diffuse), facing);
    return colour_add(accuracy, colour_scale(accuracy, surface->colour, diffuse),
                      colour_grey(highlight));
}

static Certainty sees_light(const Tracer *tracer, Ball point)
{
    const RayScene *scene = tracer->scene;
    RayBounds ray = {point, {vec3_unit(vec3_of(scene->view.light)), FLT_EPSILON}};
    Certainty lit = SURELY;
    for (int i = 0; i < scene->sphere_count && lit != NEVER; i++)
        if (!passes_far_from(&ray, scene->spheres[i]))
            lit =
                both(lit, negation(bound_passage(tracer->accuracy, &ray, scene->spheres[i]).meets));
    return lit;
}

/* Shades the surface that the path's ray now leaves, and goes on. */
static void leave_surface(Tracer *tracer, Path path, const Surface *surface)
{
    const Accuracy *accuracy = tracer->accuracy;
    ColourBounds shade = ambient_light(tracer, surface);
    Interval facing = ball_dot(accuracy, surface->normal, ball_of(tracer->scene->view.light));
    Certainty lit = is_less(interval_of(0), facing);
    if (lit != NEVER)
        lit = both(lit, sees_light(tracer, path.ray.origin));
    if (lit != NEVER) {
        ColourBounds bright =
            colour_add(accuracy, shade, direct_light(tracer, surface, facing, path.ray.direction));
        shade = lit == SURELY ? bright : colour_hull(shade, bright);
        tracer->undecided |= lit == MAYBE;
    }
    path.colour = colour_add(accuracy, path.colour, colour_scale(accuracy, shade, path.weight));
    path.weight = interval_mul(accuracy, path.weight, interval_of(surface->material->colour.w));
    path.segment++;

    Certainty goes_on = path.segment == RAYTRACE_MAX_SEGMENTS
                            ? NEVER
                            : is_less(interval_of(RAYTRACE_LEAST_WEIGHT), path.weight);
    if (goes_on != SURELY)
        end_path(tracer, path.colour);
    if (goes_on != NEVER)
        follow(tracer, &path);
}

static void meet_sphere(Tracer *tracer, Path path, int index, const Passage *passage)
{
    const Accuracy *accuracy = tracer->accuracy;
    const RayMaterial *material = &tracer->scene->materials[index];
    Surface surface = {material, colour_of(material->colour),
                       bound_sphere_normal(accuracy, &path.ray, passage, false)};
    path.ray =
        (RayBounds){bound_sphere_point(accuracy, tracer->scene->spheres[index], surface.normal),
                    ball_reflect(accuracy, path.ray.direction, surface.normal)};
    leave_surface(tracer, path, &surface);
}

static ColourBounds floor_colour(const Tracer *tracer, Ball point, int segment)
{
    const Accuracy *accuracy = tracer->accuracy;
    /* The checker is continuous across the tiles' edges, and changes by 1 in 8 units. */
    double checker = raytrace_checker(point.centre);
    double error =
        point.radius / 8 + accuracy->basic * ((vec3_length(point.centre) + point.radius) / 8 + 3);
    Ball from_eye = ball_add(accuracy, point, ball_negate(ball_of(tracer->scene->view.camera.eye)));
    Interval contrast = interval_div(accuracy, interval_of(1e5F),
                                     interval_mul(accuracy, ball_dot(accuracy, from_eye, from_eye),
                                                  interval_of(16 * segment + 1)));
    Interval share = interval_mul_add(
        accuracy, contrast, (Interval){checker - error, checker + error}, interval_of(0.5));
    return blend(accuracy, colour_of(raytrace_tiles[0]), colour_of(raytrace_tiles[1]),
                 interval_clamp(share, 0, 1));
}

static void meet_floor(Tracer *tracer, Path path)
{
    const Accuracy *accuracy = tracer->accuracy;
    Interval fall = interval_max(interval_negate(ball_at(path.ray.direction, 1)),
                                 interval_of(-RAYTRACE_HORIZON));
    Interval distance = interval_div(accuracy, ball_at(path.ray.origin, 1), fall);
    path.ray.origin = bound_plane_point(accuracy, &path.ray, 1, 0, distance);
    /* The floor has no highlight or reflection, so the direction no longer matters. */
    Surface surface = {&raytrace_floor, floor_colour(tracer, path.ray.origin, path.segment),
                       (Ball){vec3_on_axis(1, 1), 0}};
    leave_surface(tracer, path, &surface);
}

static void miss_spheres(Tracer *tracer, const Path *path)
{
    const Accuracy *accuracy = tracer->accuracy;
    Interval rise = ball_at(path->ray.direction, 1);
    Certainty falls = is_less(rise, interval_of(RAYTRACE_HORIZON));
    if (falls != NEVER)
        meet_floor(tracer, *path);
    if (falls != SURELY) {
        ColourBounds sky =
            blend(accuracy, colour_of(raytrace_sky[0]), colour_of(raytrace_sky[1]), rise);
        end_path(tracer,
                 colour_add(accuracy, path->colour, colour_scale(accuracy, sky, path->weight)));
    }
}

static void follow(Tracer *tracer, const Path *path)
{
    const RayScene *scene = tracer->scene;
    if (ray_is_lost(&path->ray)) {
        end_path(tracer, path->colour);
        end_path(tracer, colour_grey(interval_of(1)));
        return;
    }

    /* No sphere can be the first that lies beyond one that the ray surely meets. */
    int candidates[RAYTRACE_MAX_SPHERES];
    int count = 0;
    double limit = INFINITY;
    for (int i = 0; i < scene->sphere_count; i++) {
        if (passes_far_from(&path->ray, scene->spheres[i]))
            continue;
        Passage passage = bound_passage(tracer->accuracy, &path->ray, scene->spheres[i]);
        if (passage.meets != NEVER)
            candidates[count++] = i;
        if (passage.meets == SURELY)
            limit = lesser(limit,
                           interval_sub(tracer->accuracy, passage.along, passage.half_chord).high);
    }
    for (int i = 0; i < count; i++) {
        Passage passage =
            bound_passage(tracer->accuracy, &path->ray, scene->spheres[candidates[i]]);
        if (interval_sub(tracer->accuracy, passage.along, passage.half_chord).low <= limit)
            meet_sphere(tracer, *path, candidates[i], &passage);
    }
    if (isinf(limit))
        miss_spheres(tracer, path);
}

double raytrace_bound(const RayScene *scene, FloatRules rules, uint8_t *low, uint8_t *high)
{
    const Accuracy accuracy = accuracy_of(rules);
    size_t undecided = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : undecided)
    for (int y = 0; y < scene->height; y++) {
        for (int x = 0; x < scene->width; x++) {
            Tracer tracer = {.scene = scene, .accuracy = &accuracy};
            Path path = {.ray = bound_camera_ray(&accuracy, &scene->view.camera,
                                                 interval_of(x + 0.5), interval_of(y + 0.5)),
                         .weight = interval_of(1)};
            follow(&tracer, &path);
            undecided += tracer.undecided;

            size_t first = 4 * ((size_t)y * scene->width + x);
            for (int i = 0; i < 3; i++) {
                Interval level =
                    interval_mul_add(&accuracy, interval_clamp(tracer.outcomes.channel[i], 0, 1),
                                     interval_of(255.125), interval_of(raytrace_dither(x, y)));
                low[first + i] = (uint8_t)level.low;
                high[first + i] = (uint8_t)level.high;
            }
            low[first + 3] = high[first + 3] = 255;
        }
    }
    return (double)undecided / ((double)scene->width * scene->height);
}
