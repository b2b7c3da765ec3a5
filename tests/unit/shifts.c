/* Seeded simulations. With --verbose each prints its rate; -m thorough runs ten times as many. */
#include "analysis/shifts.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"

enum { REPORTS = 200 };
#define NOISE 0.02

static int trials(void)
{
    return g_test_thorough() ? 10000 : 1000;
}

static double normal(Random *random)
{
    double radius = sqrt(-2 * log(1 - random_between(random, 0, 1)));
    return radius * cos(random_between(random, 0, 2 * G_PI));
}

static void fill_flat(double *values, guint count, Random *random)
{
    for (guint i = 0; i < count; i++)
        values[i] = 7 + NOISE * normal(random);
}

static void add_step(double *values, guint count, guint at, double ratio)
{
    for (guint i = at; i < count; i++)
        values[i] += log(ratio);
}

static GArray *shifts_of(const double *values, guint count)
{
    double levels[REPORTS];
    return find_shifts(values, count, &(ShiftContext){log(1.03), 1, 0, 0}, levels);
}

static guint count_shifts(const double *values, guint count)
{
    g_autoptr(GArray) shifts = shifts_of(values, count);
    return shifts->len;
}

static double share(const char *what, int count)
{
    g_test_message("%s: %d of %d", what, count, trials());
    return (double)count / trials();
}

static void test_a_step_is_placed(void)
{
    int placed = 0;
    for (int trial = 0; trial < trials(); trial++) {
        Random random = random_stream(1, trial);
        double values[REPORTS];
        guint at = 10 + random_below(&random, REPORTS - 20);
        fill_flat(values, REPORTS, &random);
        add_step(values, REPORTS, at, trial % 2 ? 1.05 : 1 / 1.05);
        g_autoptr(GArray) shifts = shifts_of(values, REPORTS);
        const Shift *shift = shifts->len == 1 ? &g_array_index(shifts, Shift, 0) : NULL;
        placed += shift && !shift->gradual && abs((int)shift->at - (int)at) <= 2 &&
                  (shift->after > shift->before) == trial % 2;
    }
    g_assert_cmpfloat(share("placed within two", placed), >=, 0.95);
}

typedef struct {
    const char *path;
    guint count;
    double outlier_share;
    double least_outlier; /* They reach up to twice the time. */
} Flat;

static void test_flat_raises_nothing(const void *data)
{
    const Flat *flat = data;
    int alarms = 0;
    for (int trial = 0; trial < trials(); trial++) {
        Random random = random_stream(2, trial);
        double values[REPORTS];
        fill_flat(values, flat->count, &random);
        for (guint i = 0; i < flat->count; i++)
            if (random_between(&random, 0, 1) < flat->outlier_share)
                values[i] += random_between(&random, flat->least_outlier, M_LN2);
        alarms += count_shifts(values, flat->count) > 0;
    }
    g_assert_cmpfloat(share("false alarms", alarms), <=, 0.01);
}

static void test_creep_is_seen(void)
{
    int seen = 0;
    for (int trial = 0; trial < trials(); trial++) {
        Random random = random_stream(3, trial);
        double values[REPORTS];
        fill_flat(values, REPORTS, &random);
        for (guint i = 0; i < REPORTS; i++)
            values[i] += log(1.08) * i / REPORTS;
        g_autoptr(GArray) shifts = shifts_of(values, REPORTS);
        const Shift *shift = shifts->len == 1 ? &g_array_index(shifts, Shift, 0) : NULL;
        seen += shift && shift->gradual && fabs(shift->after - shift->before - log(1.08)) < 0.02;
    }
    g_assert_cmpfloat(share("seen as creep", seen), >=, 0.95);
}

static void test_small_steps_add_up(void)
{
    double values[60] = {0};
    add_step(values, 60, 20, 1.02);
    g_assert_cmpuint(count_shifts(values, 60), ==, 0);
    add_step(values, 60, 40, 1.02);
    g_autoptr(GArray) shifts = shifts_of(values, 60);
    g_assert_cmpuint(shifts->len, ==, 1);
    Shift shift = g_array_index(shifts, Shift, 0);
    g_assert_true(shift.gradual && shift.first == 19 && shift.last == 40);
    g_assert_cmpfloat_with_epsilon(exp(shift.after - shift.before), 1.0404, 1e-9);
}

static void test_one_outlier_is_ignored_anywhere(void)
{
    for (guint at = 0; at < 30; at++) {
        Random random = random_stream(4, at);
        double values[30];
        fill_flat(values, 30, &random);
        values[at] += at % 3 ? 3 : -3;
        g_assert_cmpuint(count_shifts(values, 30), ==, 0);
    }
}

static void test_two_slow_newest_values_are_a_step(void)
{
    Random random = random_stream(5, 0);
    double values[30];
    fill_flat(values, 30, &random);
    add_step(values, 30, 28, 1.3);
    g_autoptr(GArray) shifts = shifts_of(values, 30);
    g_assert_cmpuint(shifts->len, ==, 1);
    g_assert_cmpuint(g_array_index(shifts, Shift, 0).at, ==, 28);
}

int main(int argc, char **argv)
{
    static const Flat flats[] = {{"/shifts/flat/long", REPORTS, 0, 0},
                                 {"/shifts/flat/short", 12, 0, 0},
                                 {"/shifts/flat/shortest", LEAST_SHIFT_VALUES, 0, 0},
                                 {"/shifts/flat/outliers", REPORTS, 0.05, 0.1},
                                 {"/shifts/flat/two-speeds/rare", REPORTS, 0.12, M_LN2},
                                 {"/shifts/flat/two-speeds/common", REPORTS, 0.3, M_LN2},
                                 {"/shifts/flat/two-speeds/even", REPORTS, 0.5, M_LN2},
                                 {"/shifts/flat/two-speeds/short", 30, 0.3, M_LN2}};
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(flats); i++)
        g_test_add_data_func(flats[i].path, &flats[i], test_flat_raises_nothing);
    g_test_add_func("/shifts/step", test_a_step_is_placed);
    g_test_add_func("/shifts/creep", test_creep_is_seen);
    g_test_add_func("/shifts/small-steps", test_small_steps_add_up);
    g_test_add_func("/shifts/outlier", test_one_outlier_is_ignored_anywhere);
    g_test_add_func("/shifts/newest", test_two_slow_newest_values_are_a_step);
    return g_test_run();
}
