#include "reference/builtins/truth.h"

#include <math.h>

Allowed undefined(void)
{
    return (Allowed){0, NAN, NAN};
}

bool is_undefined(Allowed allowed)
{
    return !isnan(allowed.low) && isnan(allowed.high);
}

Allowed exactly(long double value)
{
    return (Allowed){value, value, NAN};
}

static Allowed with_both_zeros(Allowed allowed)
{
    if (allowed.low == 0)
        allowed.low = -0.0L;
    if (allowed.high == 0)
        allowed.high = 0.0L;
    return allowed;
}

Allowed numerically(long double value)
{
    return with_both_zeros(exactly(value));
}

static bool is_below(long double a, long double b)
{
    return a < b || (a == b && signbit(a));
}

Allowed either(Allowed a, Allowed b)
{
    if (isnan(a.low) && isnan(b.low))
        return a;
    if (isnan(a.high) || isnan(b.high))
        return undefined();
    return (Allowed){is_below(a.low, b.low) ? a.low : b.low,
                     is_below(a.high, b.high) ? b.high : a.high, NAN};
}

/* Rounds an end of an interval inwards. Infinity stands for every float past the finite range. */
static long double round_end(NumberType type, long double end, Rounding inwards)
{
    long double max = number_max(type);
    if (fabsl(end) > max && fabsl(end) - max >= float_ulp(type, max))
        return copysignl(INFINITY, end);
    return round_to_float(type, end, inwards);
}

Allowed within_distance(NumberType type, long double ideal, long double distance)
{
    Allowed near = {round_end(type, ideal - distance, ROUND_UP),
                    round_end(type, ideal + distance, ROUND_DOWN), NAN};
    return with_both_zeros(either(near, exactly(round_to_float(type, ideal, ROUND_EVEN))));
}

Allowed within_ulps(NumberType type, long double ideal, double ulps)
{
    if (!isfinite(ideal))
        return exactly(ideal);
    /* For double, the margin is 64 ULP of a long double: several times the C library's error. */
    double margin = is_single(type) ? 0x1p-20 : 0x1p-5;
    Allowed allowed = within_distance(type, ideal, (ulps + margin) * float_ulp(type, ideal));
    if (isfinite(allowed.low) && isfinite(allowed.high))
        allowed.ideal = ideal;
    return allowed;
}

Allowed correctly_rounded(const Call *call, long double value)
{
    long double nearest = round_to_float(call->result, value, ROUND_EVEN);
    if (!is_single(call->result) || !call->rules.round_to_zero)
        return exactly(nearest);
    /* `value` may have been rounded already, so the truncated result may be the float before. */
    return either(exactly(nearest), exactly(nextafterf((float)nearest, 0)));
}

Allowed truth_same(const Call *call)
{
    return exactly(call->x);
}

static bool is_prescribed(unsigned exact_at, const Call *call, long double value)
{
    bool binary = call->operand_count > 1;
    return (exact_at & EXACT_AT_ZERO && (call->x == 0 || (binary && call->y == 0))) ||
           (exact_at & EXACT_AT_INFINITY && (isinf(call->x) || (binary && isinf(call->y)))) ||
           (exact_at & EXACT_AT_ONE && call->x == 1) || (exact_at & EXACT_AT_ROOTS && value == 0);
}

static Allowed apply(const Truth *truth, const Call *call)
{
    if (truth->rule)
        return truth->rule(call);
    long double value = truth->unary ? truth->unary(call->x) : truth->binary(call->x, call->y);
    if (call->ulps == 0)
        return exactly(round_to_float(call->result, value, ROUND_EVEN));
    /* A prescribed pi/2 cannot be met exactly. */
    if (is_prescribed(truth->exact_at, call, value) &&
        value == round_to_float(call->result, value, ROUND_EVEN))
        return exactly(value);
    Allowed allowed = within_ulps(call->result, value, call->ulps);
    /* Rounding toward zero never overflows. */
    if (call->rules.round_to_zero && is_single(call->result) && fabsl(value) > FLT_MAX)
        return either(allowed, exactly(round_to_float(call->result, value, ROUND_TO_ZERO)));
    return allowed;
}

/* "Edge Case Behavior in Flush to Zero Mode": each denormal operand from `first` on may count as
 * itself or as a zero of either sign. */
static Allowed apply_flushing(const Truth *truth, Call call, int first)
{
    if (first == call.operand_count)
        return apply(truth, &call);
    Allowed allowed = apply_flushing(truth, call, first + 1);
    long double *operand = first == 0 ? &call.x : first == 1 ? &call.y : &call.z;
    if (float_is_denormal(call.type, *operand)) {
        *operand = 0.0L;
        allowed = either(allowed, apply_flushing(truth, call, first + 1));
        *operand = -0.0L;
        allowed = either(allowed, apply_flushing(truth, call, first + 1));
    }
    return allowed;
}

/* The least normal number counts, as it may have been denormal before rounding. */
static bool may_underflow(Allowed allowed)
{
    return allowed.low <= FLT_MIN && allowed.high >= -FLT_MIN &&
           (allowed.low != 0 || allowed.high != 0);
}

Allowed truth_allows(const Truth *truth, const Call *call)
{
    FloatRules rules = call->rules;
    bool takes_single = is_single(call->type), gives_single = is_single(call->result);
    if (takes_single && !rules.inf_nan && !isfinite(call->x + call->y + call->z))
        return undefined();
    Allowed allowed =
        takes_single && !rules.denormals ? apply_flushing(truth, *call, 0) : apply(truth, call);
    if (gives_single && !rules.inf_nan && !(isfinite(allowed.low) && isfinite(allowed.high)))
        return undefined();
    if (gives_single && !rules.denormals && may_underflow(allowed))
        return either(allowed, numerically(0));
    return allowed;
}
