/* Interval arithmetic that follows a kernel's single-precision computation. Each operation returns
 * an interval that holds every result that the OpenCL specification allows, for any operands in the
 * given intervals. It holds the unrounded result too, so a product may be fused into a sum.
 *
 * Follow the kernel's order of operations. The built-ins dot, length, normalize, mad and mix have
 * looser limits than the operators, and are not modelled. */
#pragma once

#include <float.h>
#include <math.h>

#include "reference/float_rules.h"

typedef struct {
    double low, high;
} Interval;

/* The result of an overflow or of an operand outside the domain: any value, or NaN. */
#define INTERVAL_ANYTHING ((Interval){-INFINITY, INFINITY})

/* The greatest relative error of each operation. */
typedef struct {
    double basic; /* Sums and products. */
    double divide, sqrt, rsqrt, exp_log, pow;
    double sin_cos, atan, atan2;
    double underflow; /* Absolute: what a result near zero may lose besides. */
} Accuracy;

static inline Accuracy accuracy_of(FloatRules rules)
{
    /* One ULP is at most this share of a value. The excess covers our own rounding in double. */
    const double ulp = FLT_EPSILON * (1 + 0x1p-20);
    return (Accuracy){
        .basic = (rules.round_to_zero ? 1 : 0.5) * ulp,
        .divide = (rules.embedded ? 3 : 2.5) * ulp,
        .sqrt = (rules.embedded ? 4 : 3) * ulp,
        .rsqrt = (rules.embedded ? 4 : 2) * ulp,
        .exp_log = (rules.embedded ? 4 : 3) * ulp,
        .pow = 16 * ulp,
        .sin_cos = 4 * ulp,
        .atan = 5 * ulp,
        .atan2 = 6 * ulp,
        .underflow = rules.denormals ? 16 * (double)FLT_TRUE_MIN : FLT_MIN,
    };
}

/* Unlike fmin and fmax, these compile to one instruction. */
static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

/* Exact operations. */

/* Write a kernel's literal as a float here too: interval_of(0.1F). */
static inline Interval interval_of(double value)
{
    return (Interval){value, value};
}

/* A value from memory that may be a denormal, and so be read as zero. */
static inline Interval interval_of_input(const Accuracy *accuracy, float value)
{
    if (fabsf(value) < accuracy->underflow)
        return (Interval){lesser(value, 0), greater(value, 0)};
    return interval_of(value);
}

static inline bool interval_is_finite(Interval x)
{
    return x.low >= -FLT_MAX && x.high <= FLT_MAX;
}

static inline bool interval_holds(Interval x, double value)
{
    return x.low <= value && value <= x.high;
}

/* Joins the outcomes of a branch that rounding may decide. */
static inline Interval interval_hull(Interval a, Interval b)
{
    return (Interval){lesser(a.low, b.low), greater(a.high, b.high)};
}

static inline Interval interval_negate(Interval x)
{
    return (Interval){-x.high, -x.low};
}

static inline Interval interval_abs(Interval x)
{
    return (Interval){greater(0, greater(x.low, -x.high)), greater(-x.low, x.high)};
}

/* As fmin and fmax, which drop a NaN, so that a clamp makes anything finite again. */
static inline Interval interval_min(Interval a, Interval b)
{
    return (Interval){lesser(a.low, b.low), lesser(a.high, b.high)};
}

static inline Interval interval_max(Interval a, Interval b)
{
    return (Interval){greater(a.low, b.low), greater(a.high, b.high)};
}

static inline Interval interval_clamp(Interval x, double low, double high)
{
    return interval_min(interval_max(x, interval_of(low)), interval_of(high));
}

/* Rounded operations. */

/* Widens exact results by a relative error and by underflow, neither of which changes a sign. */
static inline Interval interval_round(const Accuracy *accuracy, double error, double low,
                                      double high)
{
    if (!(fabs(low) + fabs(high) <= FLT_MAX / 2))
        return INTERVAL_ANYTHING;
    double below = low - (fabs(low) * error + accuracy->underflow);
    double above = high + (fabs(high) * error + accuracy->underflow);
    return (Interval){greater(below, low < 0 ? below : 0), lesser(above, high > 0 ? above : 0)};
}

/* The same for a function whose extremes are among its values at four corners. */
static inline Interval interval_round_corners(const Accuracy *accuracy, double error, double a,
                                              double b, double c, double d)
{
    if (isnan(a + b + c + d))
        return INTERVAL_ANYTHING;
    return interval_round(accuracy, error, lesser(lesser(a, b), lesser(c, d)),
                          greater(greater(a, b), greater(c, d)));
}

static inline Interval interval_add(const Accuracy *accuracy, Interval a, Interval b)
{
    return interval_round(accuracy, accuracy->basic, a.low + b.low, a.high + b.high);
}

static inline Interval interval_sub(const Accuracy *accuracy, Interval a, Interval b)
{
    return interval_add(accuracy, a, interval_negate(b));
}

static inline Interval interval_mul(const Accuracy *accuracy, Interval a, Interval b)
{
    return interval_round_corners(accuracy, accuracy->basic, a.low * b.low, a.low * b.high,
                                  a.high * b.low, a.high * b.high);
}

/* x * x, which is never negative. */
static inline Interval interval_square(const Accuracy *accuracy, Interval x)
{
    Interval size = interval_abs(x);
    return interval_round(accuracy, accuracy->basic, size.low * size.low, size.high * size.high);
}

/* a * b + c, fused or not. */
static inline Interval interval_mul_add(const Accuracy *accuracy, Interval a, Interval b,
                                        Interval c)
{
    return interval_add(accuracy, interval_mul(accuracy, a, b), c);
}

static inline Interval interval_div(const Accuracy *accuracy, Interval a, Interval b)
{
    if (interval_holds(b, 0))
        return INTERVAL_ANYTHING;
    return interval_round_corners(accuracy, accuracy->divide, a.low / b.low, a.low / b.high,
                                  a.high / b.low, a.high / b.high);
}

static inline Interval interval_sqrt(const Accuracy *accuracy, Interval x)
{
    return interval_round(accuracy, accuracy->sqrt, sqrt(x.low), sqrt(x.high));
}

static inline Interval interval_rsqrt(const Accuracy *accuracy, Interval x)
{
    return interval_round(accuracy, accuracy->rsqrt, 1 / sqrt(x.high), 1 / sqrt(x.low));
}

/* pow or powr, of a base that is not negative. */
static inline Interval interval_pow(const Accuracy *accuracy, Interval x, Interval y)
{
    if (x.low < 0 || (x.low == 0 && y.low <= 0))
        return INTERVAL_ANYTHING;
    return interval_round_corners(accuracy, accuracy->pow, pow(x.low, y.low), pow(x.low, y.high),
                                  pow(x.high, y.low), pow(x.high, y.high));
}

/* Whether x may hold phase + k * period for a whole k. */
static inline bool interval_holds_phase(Interval x, double phase, double period)
{
    double slack = 0x1p-48 * (1 + fabs(x.low) + fabs(x.high));
    return ceil((x.low - phase - slack) / period) <= (x.high - phase + slack) / period;
}

/* A sine wave that peaks at `crest`, given its values at the ends of x. */
static inline Interval interval_wave(const Accuracy *accuracy, Interval x, double crest,
                                     double first, double last)
{
    if (!interval_is_finite(x))
        return INTERVAL_ANYTHING;
    return interval_round(accuracy, accuracy->sin_cos,
                          interval_holds_phase(x, crest + M_PI, 2 * M_PI) ? -1
                                                                          : lesser(first, last),
                          interval_holds_phase(x, crest, 2 * M_PI) ? 1 : greater(first, last));
}

static inline Interval interval_sin(const Accuracy *accuracy, Interval x)
{
    return interval_wave(accuracy, x, M_PI_2, sin(x.low), sin(x.high));
}

static inline Interval interval_cos(const Accuracy *accuracy, Interval x)
{
    return interval_wave(accuracy, x, 0, cos(x.low), cos(x.high));
}

static inline Interval interval_atan(const Accuracy *accuracy, Interval x)
{
    if (!interval_is_finite(x))
        return INTERVAL_ANYTHING;
    return interval_round(accuracy, accuracy->atan, atan(x.low), atan(x.high));
}

/* The greatest angle in a box that holds neither the origin nor the negative x axis. */
static inline double greatest_atan2(Interval y, Interval x)
{
    double across = y.high > 0 ? x.low : x.high;
    return atan2(across >= 0 ? y.high : y.low, across);
}

/* The whole circle where the point may lie at the origin or on the negative x axis. */
static inline Interval interval_atan2(const Accuracy *accuracy, Interval y, Interval x)
{
    if (!interval_is_finite(x) || !interval_is_finite(y))
        return INTERVAL_ANYTHING;
    if (interval_holds(y, 0) && x.low <= 0)
        return interval_round(accuracy, accuracy->atan2, -M_PI, M_PI);
    return interval_round(accuracy, accuracy->atan2, -greatest_atan2(interval_negate(y), x),
                          greatest_atan2(y, x));
}

/* The least and greatest floats that an interval holds, for an expectation. */
static inline float interval_float_low(Interval x)
{
    float low = (float)x.low;
    return low < x.low ? nextafterf(low, INFINITY) : low;
}

static inline float interval_float_high(Interval x)
{
    return -interval_float_low(interval_negate(x));
}
