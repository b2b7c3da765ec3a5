/* Rays from the very edge of their bounds must stay within them. The radii here are far above
 * rounding, so this tests how errors are carried along. */
#include "reference/ray_bounds.h"

#include <glib.h>

#include "base/random.h"
#include "reference/ray_moments.h"

enum { TRIALS = 50000 };

typedef struct {
    Accuracy accuracy;
    RayBounds bounds;
    Ray ray;
} Trial;

static const Float4 sphere = {0, 0, 0, 1};

static Vec3 random_unit(Random *random)
{
    double x = random_between(random, -1, 1);
    double y = random_between(random, -1, 1);
    return vec3_unit((Vec3){x, y, random_between(random, -1, 1)});
}

/* A ray from above the plane y = -5 that passes through the sphere or near it. */
static Trial random_trial(int number, double distance)
{
    Random random = random_stream(1, number);
    Vec3 origin = vec3_scale(random_unit(&random), distance);
    Vec3 target = vec3_scale(random_unit(&random), 1.05);
    Vec3 direction = vec3_unit(vec3_sub(target, origin));
    double shift = exp2(random_between(&random, -16, -6));
    double turn = exp2(random_between(&random, -16, -6));
    Vec3 sideways = vec3_unit(vec3_cross(direction, random_unit(&random)));
    return (Trial){accuracy_of((FloatRules){.denormals = true, .inf_nan = true}),
                   {{origin, shift}, {direction, turn}},
                   {vec3_step(origin, shift, random_unit(&random)),
                    vec3_unit(vec3_step(direction, turn, sideways))}};
}

static void assert_holds(Ball ball, Vec3 v)
{
    g_assert_cmpfloat(vec3_length(vec3_sub(ball.centre, v)), <=, ball.radius);
}

static Vec3 refracted(Vec3 direction, Vec3 normal, double ratio)
{
    Vec3 sideways = vec3_scale(vec3_step(direction, -vec3_dot(direction, normal), normal), ratio);
    return vec3_step(sideways, -sqrt(1 - vec3_dot(sideways, sideways)), normal);
}

/* The cosine on the far side of a surface; 0 where the ray may be reflected whole. */
static Interval far_cosine(Interval near, double ratio)
{
    double least = greater(near.low, 0);
    return (Interval){sqrt(greater(1 - ratio * ratio * (1 - least * least), 0)),
                      sqrt(greater(1 - ratio * ratio * (1 - near.high * near.high), 0))};
}

static void assert_refraction(const Trial *trial, Ball normal_bounds, Vec3 normal, double ratio)
{
    Interval incoming =
        interval_negate(ball_dot(&trial->accuracy, trial->bounds.direction, normal_bounds));
    Interval outgoing = far_cosine(incoming, ratio);
    if (incoming.low <= 0 || outgoing.low <= 0)
        return;
    assert_holds(ball_refract(&trial->accuracy, trial->bounds.direction, normal_bounds, ratio,
                              incoming, outgoing),
                 refracted(trial->ray.direction, normal, ratio));
}

static void test_sphere(void)
{
    int outcomes[SURELY + 1] = {0};
    for (int i = 0; i < TRIALS; i++) {
        Trial trial = random_trial(i, 1.1 + i % 4);
        const Accuracy *accuracy = &trial.accuracy;
        Passage passage = bound_passage(accuracy, &trial.bounds, sphere);
        double distance = ray_sphere_distance(trial.ray, sphere);
        outcomes[passage.meets]++;
        g_assert_cmpint(passage.meets, !=, isinf(distance) ? SURELY : NEVER);
        if (isinf(distance))
            continue;
        g_assert_false(passes_far_from(&trial.bounds, sphere));

        Vec3 normal = vec3_step(trial.ray.origin, distance, trial.ray.direction);
        Vec3 mirror = vec3_reflect(trial.ray.direction, normal);
        Vec3 way_out = vec3_reflect(normal, trial.ray.direction);
        Ball normal_bounds = bound_sphere_normal(accuracy, &trial.bounds, &passage, false);
        assert_holds(normal_bounds, normal);
        assert_holds(bound_sphere_normal(accuracy, &trial.bounds, &passage, true), way_out);
        assert_holds(ball_reflect(accuracy, trial.bounds.direction, normal_bounds), mirror);
        assert_refraction(&trial, normal_bounds, normal, 1 / 1.5);
        assert_refraction(&trial, normal_bounds, normal, 1.5);
    }
    for (int outcome = NEVER; outcome <= SURELY; outcome++)
        g_assert_cmpint(outcomes[outcome], >, 100);
}

/* Follows a ray into the sphere, round three reflections and out. Returns how many times its
 * direction's bound exceeds its moment's at the start, or infinity if it was given up. */
static double follow_through_glass(Trial trial)
{
    enum { LAST_BOUNCE = 4 };
    const Accuracy *accuracy = &trial.accuracy;
    Ball moment = moment_on_entry(accuracy, &trial.bounds, sphere);
    double first_error = moment.radius;
    double distance = ray_sphere_distance(trial.ray, sphere);
    for (int bounce = 0; bounce <= LAST_BOUNCE; bounce++) {
        bool leaving = bounce > 0;
        Passage passage = bound_passage(accuracy, &trial.bounds, sphere);
        if (passage.meets != SURELY)
            return INFINITY;
        Vec3 direction = trial.ray.direction;
        Vec3 outward = vec3_step(trial.ray.origin, distance, direction);
        Vec3 facing = vec3_scale(outward, leaving ? -1 : 1);
        Contact contact = {trial.bounds.direction,
                           bound_sphere_normal(accuracy, &trial.bounds, &passage, leaving), moment};
        contact.outward = contact_normal(accuracy, &contact);
        Interval cosine = contact_cosine(accuracy, &contact, leaving);
        assert_holds(moment, vec3_cross(outward, direction));
        assert_holds(contact.outward, outward);
        g_assert_true(interval_holds(cosine, -vec3_dot(direction, facing)));

        double ratio = leaving ? 1.5 : 1 / 1.5;
        bool reflects = leaving && bounce < LAST_BOUNCE;
        contact = reflects ? contact_reflect(accuracy, &contact)
                           : contact_refract(accuracy, &contact, leaving, ratio, cosine,
                                             far_cosine(cosine, ratio));
        trial.ray = (Ray){outward, reflects ? vec3_reflect(direction, facing)
                                            : refracted(direction, facing, ratio)};
        assert_holds(contact.direction, trial.ray.direction);
        trial.bounds =
            (RayBounds){bound_sphere_point(accuracy, sphere, contact.outward), contact.direction};
        moment = moment_after_chord(accuracy, contact.moment, sphere);
        distance = -2 * vec3_dot(outward, trial.ray.direction);
    }
    return trial.bounds.direction.radius / first_error;
}

static void test_glass(void)
{
    int tight = 0;
    for (int i = 0; i < TRIALS; i++)
        tight += follow_through_glass(random_trial(i, 1.1 + i % 4)) < 20;
    g_assert_cmpint(tight, >, TRIALS / 3);
}

static void test_plane(void)
{
    for (int i = 0; i < TRIALS; i++) {
        Trial trial = random_trial(i, 3);
        Interval fall = interval_negate(ball_at(trial.bounds.direction, 1));
        if (fall.low <= 0)
            continue;
        Interval height =
            interval_add(&trial.accuracy, ball_at(trial.bounds.origin, 1), interval_of(5));
        Interval distance = interval_div(&trial.accuracy, height, fall);
        Ball point = bound_plane_point(&trial.accuracy, &trial.bounds, 1, -5, distance);
        Vec3 reached =
            vec3_step(trial.ray.origin, (trial.ray.origin.y + 5) / -trial.ray.direction.y,
                      trial.ray.direction);
        assert_holds(point, reached);

        Vec3 shift = vec3_sub(trial.ray.origin, trial.bounds.origin.centre);
        Vec3 spread = {fabs(shift.x), fabs(shift.y), fabs(shift.z)};
        spread = bound_plane_spread(&trial.accuracy, &trial.bounds, spread, 1, distance, point);
        for (int axis = 0; axis < 3; axis++)
            g_assert_cmpfloat(fabs(vec3_at(vec3_sub(reached, point.centre), axis)), <=,
                              vec3_at(spread, axis));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ray-bounds/sphere", test_sphere);
    g_test_add_func("/ray-bounds/glass", test_glass);
    g_test_add_func("/ray-bounds/plane", test_plane);
    return g_test_run();
}
