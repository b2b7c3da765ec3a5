#include "reference/builtins/math_truths.h"

#include <math.h>
#include <stdint.h>

#include "reference/builtins/relational_truths.h"

/* Operations that must be correctly rounded are done in double: rounding a long double again could
 * miss, whereas a double has enough bits to be rounded again to float. */

static Allowed arithmetic(const Call *call, double value)
{
    Allowed allowed = correctly_rounded(call, value);
    /* The embedded profile may give +0 for every zero. */
    bool any_zero = call->rules.embedded && (allowed.low == 0 || allowed.high == 0);
    return any_zero ? either(allowed, exactly(0)) : allowed;
}

Allowed truth_add(const Call *call)
{
    return arithmetic(call, (double)call->x + (double)call->y);
}

Allowed truth_subtract(const Call *call)
{
    return arithmetic(call, (double)call->x - (double)call->y);
}

Allowed truth_multiply(const Call *call)
{
    return arithmetic(call, (double)call->x * (double)call->y);
}

Allowed truth_fdim(const Call *call)
{
    return correctly_rounded(call, fdim((double)call->x, (double)call->y));
}

Allowed truth_fma(const Call *call)
{
    if (is_single(call->type))
        return correctly_rounded(call, fmaf((float)call->x, (float)call->y, (float)call->z));
    return exactly(fma((double)call->x, (double)call->y, (double)call->z));
}

/* Fused or not. Only for float on the full profile: elsewhere any value is allowed. */
Allowed truth_mad(const Call *call)
{
    float product = (float)call->x * (float)call->y, addend = (float)call->z;
    Allowed allowed = either(truth_fma(call), exactly(product + addend));
    if (!call->rules.denormals && fabsf(product) <= FLT_MIN)
        return either(allowed, numerically(addend));
    return allowed;
}

Allowed truth_negate(const Call *call)
{
    return arithmetic(call, -(double)call->x);
}

long double exact_divide(long double x, long double y)
{
    return (double)x / (double)y;
}

long double exact_recip(long double x)
{
    return exact_divide(1, x);
}

long double exact_sqrt(long double x)
{
    return sqrt((double)x);
}

Allowed truth_rsqrt(const Call *call)
{
    /* Nothing says which infinity -0 gives. */
    if (call->x == 0 && signbit(call->x))
        return undefined();
    return within_ulps(call->type, 1 / sqrtl(call->x), call->ulps);
}

long double exact_acospi(long double x)
{
    return acosl(x) / M_PIl;
}

long double exact_asinpi(long double x)
{
    return asinl(x) / M_PIl;
}

long double exact_atanpi(long double x)
{
    return atanl(x) / M_PIl;
}

long double exact_atan2pi(long double x, long double y)
{
    return atan2l(x, y) / M_PIl;
}

long double exact_sinpi(long double x)
{
    long double turn = remainderl(x, 2);
    if (fabsl(turn) > 0.5L)
        turn = copysignl(1, turn) - turn;
    return turn == 0 ? copysignl(0, x) : sinl(M_PIl * turn);
}

long double exact_cospi(long double x)
{
    return sinl(M_PIl * (0.5L - fabsl(remainderl(x, 2))));
}

long double exact_tanpi(long double x)
{
    return exact_sinpi(x) / exact_cospi(x);
}

long double exact_powr(long double x, long double y)
{
    bool indeterminate = (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y));
    return x < 0 || isnan(x) || isnan(y) || indeterminate ? NAN : powl(fabsl(x), y);
}

long double exact_rootn(long double x, long double y)
{
    bool odd = fmodl(y, 2) != 0;
    if (y == 0 || (x < 0 && !odd))
        return NAN;
    /* Taking out a power of two keeps the rounding of 1 / y from being magnified. */
    int whole = isnormal(x) ? (int)(logbl(x) / y) : 0;
    long double root = ldexpl(powl(ldexpl(fabsl(x), (int)(-whole * y)), 1 / y), whole);
    return odd ? copysignl(root, x) : root;
}

Allowed truth_fmax(const Call *call)
{
    return numerically(fmaxl(call->x, call->y));
}

Allowed truth_fmin(const Call *call)
{
    return numerically(fminl(call->x, call->y));
}

Allowed truth_maxmag(const Call *call)
{
    long double x = fabsl(call->x), y = fabsl(call->y);
    return islessgreater(x, y) ? exactly(x > y ? call->x : call->y) : truth_fmax(call);
}

Allowed truth_minmag(const Call *call)
{
    long double x = fabsl(call->x), y = fabsl(call->y);
    return islessgreater(x, y) ? exactly(x < y ? call->x : call->y) : truth_fmin(call);
}

/* The sign of a zero is prescribed only when x is zero. */
Allowed truth_fmod(const Call *call)
{
    long double value = fmodl(call->x, call->y);
    return call->x == 0 ? exactly(value) : numerically(value);
}

Allowed truth_fract(const Call *call)
{
    double x = (double)call->x;
    if (x == 0 || !isfinite(x))
        return exactly(isnan(x) ? x : copysign(0, x));
    long double below_one = 1 - float_ulp(call->type, 0.5L);
    long double fraction = fminl(x - floor(x), below_one);
    return fraction == 0 ? numerically(0) : correctly_rounded(call, fraction);
}

long double exact_modf(long double x)
{
    long double whole;
    return modfl(x, &whole);
}

Allowed truth_nextafter(const Call *call)
{
    if (!is_single(call->type))
        return numerically(nextafter((double)call->x, (double)call->y));
    float next = nextafterf((float)call->x, (float)call->y);
    if (!call->rules.denormals && float_is_denormal(call->type, next))
        return either(exactly(next), exactly(copysignf(FLT_MIN, next)));
    return numerically(next);
}

Allowed truth_nan(const Call *call)
{
    (void)call;
    return exactly(NAN);
}

long double exact_frexp(long double x)
{
    int exponent;
    return frexpl(x, &exponent);
}

Allowed truth_frexp_stored(const Call *call)
{
    return exactly(isnormal(call->x) ? logbl(call->x) + 1 : 0);
}

Allowed truth_ldexp(const Call *call)
{
    return correctly_rounded(call, ldexpl(call->x, (int)call->y));
}

Allowed truth_logb(const Call *call)
{
    return numerically(logbl(call->x));
}

Allowed truth_ilogb(const Call *call)
{
    if (call->x == 0)
        return either(exactly(INT32_MIN), exactly(-INT32_MAX));
    return isnan(call->x) ? undefined() : exactly(fminl(logbl(call->x), INT32_MAX));
}

Allowed truth_ilogb_is_nan_code(const Call *call)
{
    return isnan(call->x) ? relation(call, true) : undefined();
}

Allowed truth_ilogb_is_zero_code(const Call *call)
{
    return call->x == 0 ? relation(call, true) : undefined();
}

/* The quotient's low seven bits, with its sign. */
Allowed truth_remquo_stored(const Call *call)
{
    long double x = fabsl(call->x), y = fabsl(call->y);
    if (isnan(remainderl(x, y)))
        return exactly(0);
    x = fmodl(x, 128 * y);
    long double quotient = fmodl(rintl((x - remainderl(x, y)) / y), 128);
    return exactly(!signbit(call->x) == !signbit(call->y) ? quotient : -quotient);
}

static bool is_gamma_pole(long double x)
{
    return x <= 0 && x == floorl(x);
}

/* Its accuracy is undefined, which leaves the special values. */
Allowed truth_lgamma(const Call *call)
{
    long double x = call->x;
    if (x == 1 || x == 2)
        return exactly(0);
    return is_gamma_pole(x) || !isfinite(x) ? exactly(isnan(x) ? x : INFINITY) : undefined();
}

Allowed truth_lgamma_stored(const Call *call)
{
    long double x = call->x;
    if (!isfinite(x) || is_gamma_pole(x))
        return undefined();
    return exactly(x < 0 && fmodl(floorl(x), 2) != 0 ? -1 : 1);
}

Allowed truth_lgamma_pole_stored(const Call *call)
{
    return isfinite(call->x) && is_gamma_pole(call->x) ? exactly(0) : undefined();
}

static Allowed half_trigonometric(const Call *call, Unary *function)
{
    if (fabsl(call->x) > 0x1p16L)
        return undefined();
    long double value = function(call->x);
    return call->x == 0 ? exactly(value) : within_ulps(call->type, value, call->ulps);
}

Allowed truth_half_cos(const Call *call)
{
    return half_trigonometric(call, cosl);
}

Allowed truth_half_sin(const Call *call)
{
    return half_trigonometric(call, sinl);
}

Allowed truth_half_tan(const Call *call)
{
    return half_trigonometric(call, tanl);
}

long double exact_degrees(long double x)
{
    return x * (180 / M_PIl);
}

long double exact_radians(long double x)
{
    return x * (M_PIl / 180);
}

/* These three serve integers too. */
Allowed truth_clamp(const Call *call)
{
    return call->y <= call->z ? numerically(fminl(fmaxl(call->x, call->y), call->z)) : undefined();
}

Allowed truth_max(const Call *call)
{
    return isfinite(call->x) && isfinite(call->y) ? truth_fmax(call) : undefined();
}

Allowed truth_min(const Call *call)
{
    return isfinite(call->x) && isfinite(call->y) ? truth_fmin(call) : undefined();
}

Allowed truth_mix(const Call *call)
{
    long double x = call->x, y = call->y, share = call->z;
    /* For large operands, the specification's own formula misses its absolute limit. */
    if (!(fabsl(x) <= 100 && fabsl(y) <= 100 && share >= 0 && share <= 1))
        return undefined();
    return within_distance(call->type, x + (y - x) * share, 1e-3L);
}

Allowed truth_smoothstep(const Call *call)
{
    long double span = call->y - call->x, rise = call->z - call->x;
    /* The specification's own formula must neither overflow nor underflow. */
    if (!(span >= 1e-30L && span <= 1e30L && fabsl(rise) <= 1e30L))
        return undefined();
    long double t = fminl(fmaxl(rise / span, 0), 1);
    return within_distance(call->type, t * t * (3 - 2 * t), 1e-5L);
}

Allowed truth_sign(const Call *call)
{
    if (isnan(call->x))
        return numerically(0);
    return exactly(call->x == 0 ? call->x : copysignl(1, call->x));
}

Allowed truth_step(const Call *call)
{
    return numerically(call->y < call->x ? 0 : 1);
}
