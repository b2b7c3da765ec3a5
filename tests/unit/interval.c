#include "reference/interval.h"

#include <glib.h>

#include "base/random.h"

enum { TRIALS = 2000 };

static const FloatRules full = {.denormals = true, .inf_nan = true};

typedef struct {
    const char *name;
    double ulps;        /* The specification's limit in the full profile. */
    double least, most; /* Where to draw operands from. */
    Interval (*unary)(const Accuracy *, Interval);
    double (*exact_unary)(double);
    Interval (*binary)(const Accuracy *, Interval, Interval);
    double (*exact_binary)(double, double);
} Operation;

static double add(double a, double b)
{
    return a + b;
}

static double subtract(double a, double b)
{
    return a - b;
}

static double multiply(double a, double b)
{
    return a * b;
}

static double divide(double a, double b)
{
    return a / b;
}

static double square(double x)
{
    return x * x;
}

static double inverse_root(double x)
{
    return 1 / sqrt(x);
}

static const Operation operations[] = {
    {"add", 0.5, -9, 9, .binary = interval_add, .exact_binary = add},
    {"sub", 0.5, -9, 9, .binary = interval_sub, .exact_binary = subtract},
    {"mul", 0.5, -9, 9, .binary = interval_mul, .exact_binary = multiply},
    {"div", 2.5, -9, 9, .binary = interval_div, .exact_binary = divide},
    {"pow", 16, 0.01, 4, .binary = interval_pow, .exact_binary = pow},
    {"atan2", 6, -9, 9, .binary = interval_atan2, .exact_binary = atan2},
    {"square", 0.5, -9, 9, .unary = interval_square, .exact_unary = square},
    {"sqrt", 3, 0, 9, .unary = interval_sqrt, .exact_unary = sqrt},
    {"rsqrt", 2, 0.01, 9, .unary = interval_rsqrt, .exact_unary = inverse_root},
    {"sin", 4, -9, 9, .unary = interval_sin, .exact_unary = sin},
    {"cos", 4, -9, 9, .unary = interval_cos, .exact_unary = cos},
    {"atan", 5, -9, 9, .unary = interval_atan, .exact_unary = atan},
};

static Interval apply(const Operation *operation, Interval a, Interval b)
{
    Accuracy accuracy = accuracy_of(full);
    return operation->unary ? operation->unary(&accuracy, a) : operation->binary(&accuracy, a, b);
}

/* Any result within the limit is allowed, and none beyond twice the limit. */
static void test_operation(const void *data)
{
    const Operation *operation = data;
    Random random = random_stream(1, 0);
    for (int trial = 0; trial < TRIALS; trial++) {
        Interval range[2];
        double x[2];
        for (int i = 0; i < 2; i++) {
            x[i] = (float)random_between(&random, operation->least, operation->most);
            range[i] = (Interval){random_between(&random, operation->least, x[i]),
                                  random_between(&random, x[i], operation->most)};
        }
        double exact =
            operation->unary ? operation->exact_unary(x[0]) : operation->exact_binary(x[0], x[1]);
        double error = operation->ulps * ldexp(FLT_EPSILON, ilogb(exact));
        Interval narrow = apply(operation, interval_of(x[0]), interval_of(x[1]));
        Interval wide = apply(operation, range[0], range[1]);
        for (int sign = -1; sign <= 1; sign += 2) {
            g_assert_true(interval_holds(narrow, exact + sign * error));
            g_assert_true(interval_holds(wide, exact + sign * error));
            g_assert_false(interval_holds(narrow, exact + sign * error * 2.01));
        }
    }
}

static void test_contraction(void)
{
    Accuracy accuracy = accuracy_of(full);
    float a = 1 + 0x1p-12F;
    float product = a * a;
    Interval x = interval_mul_add(&accuracy, interval_of(a), interval_of(a), interval_of(-product));
    g_assert_true(interval_holds(x, 0));
    g_assert_true(interval_holds(x, 0x1p-24));
}

static void test_rules(void)
{
    Accuracy keeps = accuracy_of(full);
    Accuracy loose = accuracy_of((FloatRules){.embedded = true, .round_to_zero = true});
    Interval small = interval_of(0x1p-65);
    g_assert_false(interval_holds(interval_square(&keeps, small), 0));
    g_assert_cmpfloat(interval_square(&loose, small).low, ==, 0);
    g_assert_false(interval_holds(interval_of_input(&keeps, 0x1p-130F), 0));
    g_assert_true(interval_holds(interval_of_input(&loose, 0x1p-130F), 0));

    Interval almost_ulp = interval_of(0.99 * FLT_EPSILON);
    g_assert_false(interval_holds(interval_add(&keeps, interval_of(1), almost_ulp), 1));
    g_assert_true(interval_holds(interval_add(&loose, interval_of(1), almost_ulp), 1));
    g_assert_true(interval_holds(interval_rsqrt(&loose, interval_of(1)), 1 + 4 * FLT_EPSILON));
}

static void test_anything(void)
{
    Accuracy accuracy = accuracy_of(full);
    Interval around_zero = {-1, 2};
    const Interval results[] = {
        interval_div(&accuracy, interval_of(1), around_zero),
        interval_sqrt(&accuracy, around_zero),
        interval_square(&accuracy, interval_of(1e30)),
        interval_mul(&accuracy, INTERVAL_ANYTHING, interval_of(0)),
        interval_sin(&accuracy, INTERVAL_ANYTHING),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++) {
        g_assert_false(interval_is_finite(results[i]));
        Interval clamped = interval_clamp(results[i], 0, 1);
        g_assert_true(clamped.low == 0 && clamped.high == 1);
    }
}

static void test_float_ends(void)
{
    Interval x = {1 + 0.1 * FLT_EPSILON, 1 + 2.9 * FLT_EPSILON};
    g_assert_cmpfloat(interval_float_low(x), ==, 1 + FLT_EPSILON);
    g_assert_cmpfloat(interval_float_high(x), ==, 1 + 2 * FLT_EPSILON);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++) {
        g_autofree char *path = g_strconcat("/interval/", operations[i].name, NULL);
        g_test_add_data_func(path, &operations[i], test_operation);
    }
    g_test_add_func("/interval/contraction", test_contraction);
    g_test_add_func("/interval/rules", test_rules);
    g_test_add_func("/interval/anything", test_anything);
    g_test_add_func("/interval/float-ends", test_float_ends);
    return g_test_run();
}
