/* OpenCL C's number types, and rounding to them. A long double holds any of their values. */
#pragma once

#include <float.h>
#include <stdbool.h>

_Static_assert(LDBL_MANT_DIG >= 64, "long double must hold every 64-bit integer");

typedef struct {
    int bits;
    bool is_float;
    bool is_signed;
} NumberType;

#define HALF_TYPE ((NumberType){.bits = 16, .is_float = true, .is_signed = true})

typedef enum { ROUND_DEFAULT, ROUND_EVEN, ROUND_TO_ZERO, ROUND_UP, ROUND_DOWN } Rounding;

/* The finite range. */
long double number_min(NumberType type);
long double number_max(NumberType type);

/* The low bits of `value`, as an integer of the type. */
long double integer_wrap(NumberType type, unsigned __int128 value);
/* ROUND_DEFAULT is to the nearest, and to even on a tie, in both of these. */
long double round_to_integer(long double value, Rounding rounding);
long double round_to_float(NumberType type, long double value, Rounding rounding);

bool is_single(NumberType type);
/* The bits of the significand, the hidden one included. */
int float_precision(NumberType type);
long double float_least_normal(NumberType type);
bool float_is_denormal(NumberType type, long double value);
/* The gap between floats at a finite value; at a power of two, the gap above it. */
long double float_ulp(NumberType type, long double value);

long double half_from_bits(unsigned bits);
/* `value` must be a half, and not NaN. */
unsigned half_to_bits(long double value);
