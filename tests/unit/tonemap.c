#include "reference/tonemap.h"

#include <float.h>
#include <glib.h>
#include <math.h>

static const ToneSettings viewer = {.knee_high = 5, .gamma = 1 / 2.2};
static const ToneSettings steep = {3, 0.005, -3, 7.5, 1};
static const FloatRules ieee = {.denormals = true, .inf_nan = true};

typedef struct {
    float value[4], low[4], high[4];
} Mapped;

static Mapped map(ToneSettings settings, FloatRules rules, float value)
{
    ToneCurve curve = tonemap_curve(settings);
    float pixel[4] = {value, value, value, value};
    Mapped mapped;
    tonemap_reference(&curve, pixel, 1, mapped.value);
    tonemap_bounds(&curve, rules, pixel, 1, mapped.low, mapped.high);
    return mapped;
}

static void test_known_points(void)
{
    g_assert_cmpfloat_with_epsilon(tonemap_curve(viewer).knee_rate, 0.18487, 1e-5);
    g_assert_cmpfloat_with_epsilon(tonemap_curve(steep).knee_rate, 0.37919, 1e-5);
    /* Middle grey lies 3.5 stops below white, and the knee's high end is white. */
    g_assert_cmpfloat_with_epsilon(map(viewer, ieee, 0.18F).value[0], 84.65, 0.01);
    g_assert_cmpfloat_with_epsilon(map(viewer, ieee, 0.18F * 32).value[0], 255, 1e-3);
    g_assert_cmpfloat(map(viewer, ieee, 0.18F * 31).value[0], <, 254.5);
    /* Below the knee, 2.2 stops less light is half the value. */
    g_assert_cmpfloat_with_epsilon(map(viewer, ieee, 0.18F / exp2f(2.2F)).value[0], 42.325, 0.01);
    g_assert_cmpfloat(map(steep, ieee, 0.005F).value[0], ==, 0);
    g_assert_cmpfloat(map(steep, ieee, 0.5F).value[3], ==, 127.5);
}

static void test_special_values_have_one_answer(void)
{
    const float cases[][2] = {{NAN, 0}, {-INFINITY, 0},  {-1, 0},
                              {0, 0},   {INFINITY, 255}, {FLT_MAX, 255}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Mapped mapped = map(viewer, ieee, cases[i][0]);
        for (int channel = 0; channel < 4; channel++) {
            g_assert_cmpfloat(mapped.value[channel], ==, cases[i][1]);
            g_assert_cmpfloat(mapped.low[channel], ==, cases[i][1]);
            g_assert_cmpfloat(mapped.high[channel], ==, cases[i][1]);
        }
    }
}

static void test_bounds_follow_the_rules(void)
{
    g_assert_cmpfloat(map(viewer, ieee, 1e-40F).low[0], >, 0);
    g_assert_cmpfloat(map(viewer, (FloatRules){.inf_nan = true}, 1e-40F).low[0], ==, 0);
    g_assert_true(isnan(map(viewer, (FloatRules){.embedded = true}, INFINITY).high[0]));
}

static void test_bounds_hold_the_answer_tightly(void)
{
    for (int i = 0; i < 400; i++) {
        Mapped mapped = map(i % 2 ? viewer : steep, ieee, exp2f((float)i / 20 - 12));
        g_assert_cmpfloat(mapped.low[0], <=, mapped.value[0]);
        g_assert_cmpfloat(mapped.high[0], >=, mapped.value[0]);
        g_assert_cmpfloat(mapped.high[0] - mapped.low[0], <=, 1e-5 * mapped.value[0]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/tonemap/known-points", test_known_points);
    g_test_add_func("/tonemap/special-values", test_special_values_have_one_answer);
    g_test_add_func("/tonemap/rules", test_bounds_follow_the_rules);
    g_test_add_func("/tonemap/tight", test_bounds_hold_the_answer_tightly);
    return g_test_run();
}
