#include "reference/tonemap.h"

#include "reference/interval.h"

static const double white_stops = 3.5;
/* Takes middle grey, 0.18, to 1. */
static const double grey_stops = 2.47393;
/* Under any settings this is white, and so is all that lies above, where floats may overflow. */
static const float blinding = 1e25F;

/* The rate at which the knee squeezes `from` into `to`. */
static double solve_knee_rate(double from, double to)
{
    double low = 0;
    double high = 100;
    for (int i = 0; i < 60; i++) {
        double rate = (low + high) / 2;
        if (log1p(rate * from) / rate > to)
            low = rate;
        else
            high = rate;
    }
    return high;
}

ToneCurve tonemap_curve(ToneSettings settings)
{
    double start = exp2(settings.knee_low);
    float rate =
        (float)solve_knee_rate(exp2(settings.knee_high) - start, exp2(white_stops) - start);
    return (ToneCurve){.defog = (float)settings.defog,
                       .exposure = (float)exp2(settings.exposure + grey_stops),
                       .knee_start = (float)start,
                       .knee_rate = rate,
                       .knee_scale = (float)(M_LN2 / rate),
                       .gamma = (float)settings.gamma,
                       .gain = (float)(TONEMAP_WHITE * exp2(-white_stops * settings.gamma))};
}

static double map_colour(const ToneCurve *curve, double value)
{
    double x = greater(value - curve->defog, 0) * curve->exposure;
    if (x > curve->knee_start)
        x = curve->knee_start +
            log(1 + curve->knee_rate * (x - curve->knee_start)) / curve->knee_rate;
    return curve->gain * pow(x, curve->gamma);
}

void tonemap_reference(const ToneCurve *curve, const float *input, size_t count, float *output)
{
#pragma omp parallel for
    for (size_t i = 0; i < 4 * count; i++) {
        double value =
            i % 4 == 3 ? greater(input[i], 0) * TONEMAP_WHITE : map_colour(curve, input[i]);
        output[i] = (float)lesser(value, TONEMAP_WHITE);
    }
}

static Interval bound_knee(const Accuracy *accuracy, const ToneCurve *curve, Interval x)
{
    if (x.high <= curve->knee_start)
        return x;
    Interval start = interval_of(curve->knee_start);
    Interval rate = interval_of(curve->knee_rate);
    Interval excess = interval_sub(accuracy, interval_max(x, start), start);
    Interval argument = interval_mul_add(accuracy, rate, excess, interval_of(1));
    Interval logarithm =
        interval_round(accuracy, accuracy->exp_log, log(argument.low), log(argument.high));
    Interval bent = interval_add(accuracy, start, interval_div(accuracy, logarithm, rate));
    return x.low > curve->knee_start ? bent : interval_hull(x, bent);
}

static Interval bound_colour(const Accuracy *accuracy, const ToneCurve *curve, Interval value)
{
    Interval clear = interval_sub(accuracy, value, interval_of(curve->defog));
    Interval exposed =
        interval_mul(accuracy, interval_max(clear, interval_of(0)), interval_of(curve->exposure));
    Interval power =
        interval_pow(accuracy, bound_knee(accuracy, curve, exposed), interval_of(curve->gamma));
    return interval_mul(accuracy, interval_of(curve->gain), power);
}

void tonemap_bounds(const ToneCurve *curve, FloatRules rules, const float *input, size_t count,
                    float *low, float *high)
{
    Accuracy accuracy = accuracy_of(rules);
#pragma omp parallel for schedule(dynamic, 4096)
    for (size_t i = 0; i < 4 * count; i++) {
        /* NaN is black, like whatever is negative. */
        Interval value =
            interval_of_input(&accuracy, (float)lesser(greater(input[i], 0), blinding));
        Interval mapped = i % 4 == 3 ? interval_mul(&accuracy, value, interval_of(TONEMAP_WHITE))
                                     : bound_colour(&accuracy, curve, value);
        mapped = interval_clamp(mapped, 0, TONEMAP_WHITE);
        bool defined = rules.inf_nan || fabsf(input[i]) <= blinding;
        low[i] = interval_float_low(mapped);
        high[i] = defined ? interval_float_high(mapped) : NAN;
    }
}
