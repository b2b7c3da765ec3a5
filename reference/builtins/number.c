#include "reference/builtins/number.h"

#include <math.h>
#include <stdint.h>

typedef struct {
    int precision;
    long double least_normal, max;
} Format;

static const Format *format_of(NumberType type)
{
    static const Format formats[] = {
        {11, 0x1p-14L, 65504}, {FLT_MANT_DIG, FLT_MIN, FLT_MAX}, {DBL_MANT_DIG, DBL_MIN, DBL_MAX}};
    return &formats[type.bits / 32];
}

long double number_min(NumberType type)
{
    if (type.is_float)
        return -number_max(type);
    return type.is_signed ? -number_max(type) - 1 : 0;
}

long double number_max(NumberType type)
{
    if (type.is_float)
        return format_of(type)->max;
    return UINT64_MAX >> (64 - type.bits + type.is_signed);
}

long double integer_wrap(NumberType type, unsigned __int128 value)
{
    int spare = 64 - type.bits;
    uint64_t top = (uint64_t)value << spare;
    return type.is_signed ? (long double)((int64_t)top >> spare) : (long double)(top >> spare);
}

long double round_to_integer(long double value, Rounding rounding)
{
    switch (rounding) {
    case ROUND_TO_ZERO:
        return truncl(value);
    case ROUND_UP:
        return ceill(value);
    case ROUND_DOWN:
        return floorl(value);
    default:
        return rintl(value);
    }
}

long double round_to_float(NumberType type, long double value, Rounding rounding)
{
    if (!isfinite(value))
        return value;
    long double ulp = float_ulp(type, value);
    long double rounded = round_to_integer(value / ulp, rounding) * ulp;
    if (fabsl(rounded) <= number_max(type))
        return rounded;
    bool inwards = rounding == ROUND_TO_ZERO || rounding == (value > 0 ? ROUND_DOWN : ROUND_UP);
    return copysignl(inwards ? number_max(type) : INFINITY, value);
}

bool is_single(NumberType type)
{
    return type.is_float && type.bits == 32;
}

int float_precision(NumberType type)
{
    return format_of(type)->precision;
}

long double float_least_normal(NumberType type)
{
    return format_of(type)->least_normal;
}

bool float_is_denormal(NumberType type, long double value)
{
    return value != 0 && fabsl(value) < float_least_normal(type);
}

long double float_ulp(NumberType type, long double value)
{
    int exponent;
    frexpl(fmaxl(fabsl(value), float_least_normal(type)), &exponent);
    return ldexpl(1, exponent - float_precision(type));
}

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_HIDDEN_BIT = 0x400 };

long double half_from_bits(unsigned bits)
{
    unsigned magnitude = bits % HALF_SIGN;
    int exponent = (int)(magnitude / HALF_HIDDEN_BIT);
    long double value;
    if (magnitude >= HALF_INFINITY)
        value = magnitude == HALF_INFINITY ? INFINITY : NAN;
    else if (exponent == 0)
        value = ldexpl(magnitude, -24);
    else
        value = ldexpl(HALF_HIDDEN_BIT + magnitude % HALF_HIDDEN_BIT, exponent - 25);
    return bits & HALF_SIGN ? -value : value;
}

unsigned half_to_bits(long double value)
{
    unsigned sign = signbit(value) ? HALF_SIGN : 0;
    if (isinf(value))
        return sign | HALF_INFINITY;
    /* The hidden bit carries into the exponent field. */
    long double ulp = float_ulp(HALF_TYPE, value);
    return sign | ((unsigned)(ilogbl(ulp) + 24) * HALF_HIDDEN_BIT + (unsigned)(fabsl(value) / ulp));
}
