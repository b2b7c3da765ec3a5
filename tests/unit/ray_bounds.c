/* Rays from the very edge of their bounds must stay within them. The radii here are far above
 * rounding, so this tests how errors are carried along. */
#include "reference/ray_bounds.h"

#include <glib.h>

#include "base/random.h"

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

static void assert_refraction(const Trial *trial, Ball normal_bounds, Vec3 normal, double ratio)
{
    Interval incoming =
        interval_negate(ball_dot(&trial->accuracy, trial->bounds.direction, normal_bounds));
    double least = 1 - ratio * ratio * (1 - incoming.low * incoming.low);
    if (incoming.low <= 0 || least <= 0)
        return;
    Interval outgoing = {sqrt(least), sqrt(1 - ratio * ratio * (1 - pow(incoming.high, 2)))};
    double cosine = -vec3_dot(trial->ray.direction, normal);
    Vec3 sideways = vec3_scale(vec3_step(trial->ray.direction, cosine, normal), ratio);
    assert_holds(ball_refract(&trial->accuracy, trial->bounds.direction, normal_bounds, ratio,
                              incoming, outgoing),
                 vec3_step(sideways, -sqrt(1 - vec3_dot(sideways, sideways)), normal));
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
        assert_holds(bound_plane_point(&trial.accuracy, &trial.bounds, 1, -5, distance),
                     vec3_step(trial.ray.origin, (trial.ray.origin.y + 5) / -trial.ray.direction.y,
                               trial.ray.direction));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ray-bounds/sphere", test_sphere);
    g_test_add_func("/ray-bounds/plane", test_plane);
    return g_test_run();
}
