#include "reference/builtins/integer_truths.h"

#include <math.h>
#include <stdint.h>

typedef __int128 Wide;
typedef unsigned __int128 Bits;

/* Two's complement, extended with the sign. */
static Bits bits_of(long double value)
{
    return (Bits)(Wide)value;
}

/* The first operand's own bits. */
static uint64_t own_bits(const Call *call)
{
    return (uint64_t)bits_of(call->x) & (UINT64_MAX >> (64 - call->type.bits));
}

static Allowed wrapped(const Call *call, Bits value)
{
    return exactly(integer_wrap(call->result, value));
}

/* As in C, unsigned results wrap, and signed ones that do not fit are left open. */
static Allowed checked(const Call *call, Bits value)
{
    Allowed allowed = wrapped(call, value);
    return !call->result.is_signed || bits_of(allowed.low) == value ? allowed : undefined();
}

/* A long double rounds only sums that are out of range already. */
static Allowed saturated(const Call *call, long double value)
{
    return exactly(fminl(fmaxl(value, number_min(call->result)), number_max(call->result)));
}

/* Narrow scalars become int before an operator is applied. */
static bool is_promoted(const Call *call)
{
    return call->width == 1 && call->type.bits < 32;
}

static int shift_count(const Call *call)
{
    return (int)(bits_of(call->y) % (Bits)(is_promoted(call) ? 32 : call->type.bits));
}

static bool can_divide(const Call *call)
{
    return call->y != 0 && call->x / call->y <= number_max(call->type);
}

static Bits product(const Call *call)
{
    return bits_of(call->x) * bits_of(call->y);
}

static Bits high_half(const Call *call)
{
    return bits_of(integer_wrap(call->type, product(call) >> call->type.bits));
}

static bool fits_24_bits(const Call *call)
{
    NumberType narrow = {.bits = 24, .is_signed = call->type.is_signed};
    return fminl(call->x, call->y) >= number_min(narrow) &&
           fmaxl(call->x, call->y) <= number_max(narrow);
}

Allowed truth_sum(const Call *call)
{
    return checked(call, bits_of(call->x) + bits_of(call->y));
}

Allowed truth_difference(const Call *call)
{
    return checked(call, bits_of(call->x) - bits_of(call->y));
}

Allowed truth_product(const Call *call)
{
    if (is_promoted(call) && call->x * call->y > INT32_MAX)
        return undefined();
    return checked(call, product(call));
}

Allowed truth_quotient(const Call *call)
{
    return can_divide(call) ? wrapped(call, (Bits)((Wide)call->x / (Wide)call->y)) : undefined();
}

Allowed truth_any_quotient(const Call *call)
{
    /* Dividing by zero gives some value, and must not trap. */
    return can_divide(call)
               ? truth_quotient(call)
               : either(exactly(number_min(call->type)), exactly(number_max(call->type)));
}

Allowed truth_modulo(const Call *call)
{
    return can_divide(call) ? wrapped(call, (Bits)((Wide)call->x % (Wide)call->y)) : undefined();
}

Allowed truth_negation(const Call *call)
{
    return checked(call, -bits_of(call->x));
}

Allowed truth_and(const Call *call)
{
    return wrapped(call, bits_of(call->x) & bits_of(call->y));
}

Allowed truth_or(const Call *call)
{
    return wrapped(call, bits_of(call->x) | bits_of(call->y));
}

Allowed truth_xor(const Call *call)
{
    return wrapped(call, bits_of(call->x) ^ bits_of(call->y));
}

Allowed truth_complement(const Call *call)
{
    return wrapped(call, ~bits_of(call->x));
}

Allowed truth_shift_left(const Call *call)
{
    Bits shifted = bits_of(call->x) << shift_count(call);
    return is_promoted(call) ? checked(call, shifted) : wrapped(call, shifted);
}

Allowed truth_shift_right(const Call *call)
{
    return wrapped(call, bits_of(call->x) >> shift_count(call));
}

Allowed truth_abs(const Call *call)
{
    return exactly(fabsl(call->x));
}

Allowed truth_abs_diff(const Call *call)
{
    return exactly(fabsl(call->x - call->y));
}

Allowed truth_add_sat(const Call *call)
{
    return saturated(call, call->x + call->y);
}

Allowed truth_sub_sat(const Call *call)
{
    return saturated(call, call->x - call->y);
}

Allowed truth_hadd(const Call *call)
{
    return wrapped(call, (bits_of(call->x) + bits_of(call->y)) >> 1);
}

Allowed truth_rhadd(const Call *call)
{
    return wrapped(call, (bits_of(call->x) + bits_of(call->y) + 1) >> 1);
}

Allowed truth_clz(const Call *call)
{
    return call->x == 0 ? exactly(call->type.bits)
                        : exactly(__builtin_clzll(own_bits(call)) - (64 - call->type.bits));
}

Allowed truth_ctz(const Call *call)
{
    return exactly(call->x == 0 ? call->type.bits : __builtin_ctzll(own_bits(call)));
}

Allowed truth_popcount(const Call *call)
{
    return exactly(__builtin_popcountll(own_bits(call)));
}

Allowed truth_mul_hi(const Call *call)
{
    return wrapped(call, high_half(call));
}

Allowed truth_mad_hi(const Call *call)
{
    return checked(call, high_half(call) + bits_of(call->z));
}

Allowed truth_mad_sat(const Call *call)
{
    Bits sum = product(call) + bits_of(call->z);
    return saturated(call, call->type.is_signed ? (long double)(Wide)sum : (long double)sum);
}

Allowed truth_mul24(const Call *call)
{
    return fits_24_bits(call) ? checked(call, product(call)) : undefined();
}

Allowed truth_mad24(const Call *call)
{
    return is_undefined(truth_mul24(call)) ? undefined()
                                           : checked(call, product(call) + bits_of(call->z));
}

Allowed truth_rotate(const Call *call)
{
    Bits shifted = (Bits)own_bits(call) << (bits_of(call->y) % (Bits)call->type.bits);
    return wrapped(call, shifted | shifted >> call->type.bits);
}

Allowed truth_upsample(const Call *call)
{
    return wrapped(call, bits_of(call->x) << call->type.bits | bits_of(call->y));
}

Allowed truth_bitselect(const Call *call)
{
    Bits mask = bits_of(call->z);
    return wrapped(call, (bits_of(call->x) & ~mask) | (bits_of(call->y) & mask));
}
