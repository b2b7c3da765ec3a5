/* What the judge allows, at the edges of each kind of expectation. */
#include <math.h>

#include "job/judge.h"

static bool interval_allows(float low, float high, bool signed_zeros, float value)
{
    /* Long enough for the vectorized path, with the element in question past its last whole step.
     */
    enum { COUNT = 4099 };
    g_autoptr(Expectation) expectation = expectation_new("x", EXPECT_INTERVAL, ELEMENT_F32, COUNT);
    g_autofree float *output = g_new0(float, COUNT);
    expectation->signed_zeros = signed_zeros;
    ((float *)expectation->low)[COUNT - 1] = low;
    ((float *)expectation->high)[COUNT - 1] = high;
    output[COUNT - 1] = value;
    return expectation_allows(expectation, output);
}

static void test_intervals(void)
{
    static const struct {
        float low, high, value;
        bool signed_zeros, allowed;
    } rows[] = {
        {1, 2, 1, false, true},
        {1, 2, 2, false, true},
        {1, 2, 0x1.000002p1F, false, false},
        {1, 2, 0x1.fffffep-1F, false, false},
        {1, 2, NAN, false, false},
        {-INFINITY, INFINITY, NAN, false, false},
        {INFINITY, INFINITY, INFINITY, false, true},
        {INFINITY, INFINITY, G_MAXFLOAT, false, false},
        {NAN, NAN, NAN, false, true},
        {NAN, NAN, 0, false, false},
        {0, NAN, NAN, false, true},
        {0, 0, -0.0F, false, true},
        {0, 0, -0.0F, true, false},
        {-0.0F, 0, -0.0F, true, true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_test_message("row %zu", i);
        g_assert_cmpint(
            interval_allows(rows[i].low, rows[i].high, rows[i].signed_zeros, rows[i].value), ==,
            rows[i].allowed);
    }
}

static void test_bits(void)
{
    g_autoptr(Expectation) expectation = expectation_new("x", EXPECT_BITS, ELEMENT_U8, 1);
    *(uint8_t *)expectation->low = 0x11;
    *(uint8_t *)expectation->high = 0x91;
    for (int value = 0; value < 256; value++)
        g_assert_cmpint(expectation_allows(expectation, &(uint8_t){value}), ==,
                        value == 0x11 || value == 0x91);
}

static void test_wide_integers(void)
{
    g_autoptr(Expectation) expectation = expectation_new("x", EXPECT_INTERVAL, ELEMENT_U64, 1);
    *(uint64_t *)expectation->low = *(uint64_t *)expectation->high = G_MAXUINT64 - 1;
    g_assert_true(expectation_allows(expectation, &(uint64_t){G_MAXUINT64 - 1}));
    g_assert_false(expectation_allows(expectation, &(uint64_t){G_MAXUINT64}));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/judge/intervals", test_intervals);
    g_test_add_func("/judge/bits", test_bits);
    g_test_add_func("/judge/wide-integers", test_wide_integers);
    return g_test_run();
}
