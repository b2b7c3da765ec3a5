#include "reference/builtins/convert_truths.h"

#include <math.h>

static long double whole_number(const Call *call)
{
    return round_to_integer(call->x,
                            call->rounding == ROUND_DEFAULT ? ROUND_TO_ZERO : call->rounding);
}

/* The embedded profile may flush denormal halves. */
static Allowed half_value(const Call *call, Allowed allowed)
{
    bool tiny =
        float_is_denormal(HALF_TYPE, allowed.low) || float_is_denormal(HALF_TYPE, allowed.high);
    return call->rules.embedded && tiny ? either(allowed, numerically(0)) : allowed;
}

static Allowed rounded_to(NumberType type, const Call *call)
{
    Allowed allowed = exactly(round_to_float(type, call->x, call->rounding));
    if (call->rounding == ROUND_DEFAULT && call->rules.round_to_zero)
        return either(allowed, exactly(round_to_float(type, call->x, ROUND_TO_ZERO)));
    return allowed;
}

/* Lane `mask` of `count` vectors laid end to end. The mask's other bits are ignored. */
static Allowed picked(const Call *call, int count, long double mask)
{
    int lane = (int)((unsigned long long)mask % (unsigned)(count * call->width));
    return exactly(call->vectors[lane / call->width][lane % call->width]);
}

Allowed truth_to_float(const Call *call)
{
    return rounded_to(call->result, call);
}

Allowed truth_to_integer(const Call *call)
{
    long double value = whole_number(call);
    /* The operand itself must be in range, not only what it rounds to. */
    if (call->x >= number_min(call->result) && call->x <= number_max(call->result))
        return exactly(value);
    if (call->type.is_float || call->result.is_signed)
        return undefined();
    return exactly(integer_wrap(call->result, (unsigned __int128)(__int128)value));
}

Allowed truth_to_integer_sat(const Call *call)
{
    /* Before OpenCL C 3.1, zero is only recommended. */
    if (isnan(call->x))
        return undefined();
    return exactly(
        fminl(fmaxl(whole_number(call), number_min(call->result)), number_max(call->result)));
}

Allowed truth_nan_to_zero(const Call *call)
{
    return isnan(call->x) ? exactly(0) : undefined();
}

Allowed truth_load_half(const Call *call)
{
    return half_value(call, exactly(half_from_bits((unsigned)call->x)));
}

Allowed truth_through_half(const Call *call)
{
    return half_value(call, rounded_to(HALF_TYPE, call));
}

Allowed truth_store_half(const Call *call)
{
    /* A NaN may have any sign and payload, which no interval of bits describes. */
    if (isnan(call->x))
        return undefined();
    Allowed value = truth_through_half(call);
    if (signbit(value.low) && !signbit(value.high))
        return either(exactly(0), exactly(half_to_bits(-fmaxl(fabsl(value.low), value.high))));
    return either(exactly(half_to_bits(value.low)), exactly(half_to_bits(value.high)));
}

Allowed truth_load_count(const Call *call)
{
    /* From a table that counts from 1, at the offset that the operand's first lane gives. */
    return exactly(1 + fmodl(call->vectors[0][0], 2) * call->width + call->lane);
}

Allowed truth_shuffle(const Call *call)
{
    return picked(call, 1, call->y);
}

Allowed truth_shuffle2(const Call *call)
{
    return picked(call, 2, call->z);
}
