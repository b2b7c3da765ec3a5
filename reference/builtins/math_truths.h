/* Floating-point operators, "Math Functions" and "Common Functions", where the C library has no
 * function of the same meaning. A name that ends in _stored is of the result behind the pointer. */
#pragma once

#include "reference/builtins/truth.h"

typedef long double Unary(long double x);
typedef long double Binary(long double x, long double y);

Unary exact_recip, exact_sqrt, exact_degrees, exact_radians;
Unary exact_acospi, exact_asinpi, exact_atanpi, exact_cospi, exact_sinpi, exact_tanpi;
Unary exact_frexp, exact_modf;
Binary exact_divide, exact_atan2pi, exact_powr, exact_rootn;

Rule truth_add, truth_subtract, truth_multiply, truth_negate;
Rule truth_fma, truth_mad, truth_fdim, truth_rsqrt;
Rule truth_fmax, truth_fmin, truth_maxmag, truth_minmag, truth_fmod, truth_nextafter, truth_nan;
Rule truth_fract, truth_frexp_stored, truth_remquo_stored;
Rule truth_lgamma, truth_lgamma_stored, truth_lgamma_pole_stored;
Rule truth_ldexp, truth_logb, truth_ilogb, truth_ilogb_is_nan_code, truth_ilogb_is_zero_code;
Rule truth_half_cos, truth_half_sin, truth_half_tan;

Rule truth_clamp, truth_max, truth_min, truth_mix, truth_sign, truth_smoothstep, truth_step;
