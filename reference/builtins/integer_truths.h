/* Integer operators and "Integer Functions". */
#pragma once

#include "reference/builtins/truth.h"

Rule truth_sum, truth_difference, truth_product, truth_quotient, truth_any_quotient, truth_modulo;
Rule truth_negation, truth_and, truth_or, truth_xor, truth_complement, truth_shift_left;
Rule truth_shift_right, truth_abs, truth_abs_diff, truth_add_sat, truth_sub_sat, truth_hadd;
Rule truth_rhadd, truth_clz, truth_ctz, truth_popcount, truth_mul_hi, truth_mad_hi, truth_mad_sat;
Rule truth_mul24, truth_mad24, truth_rotate, truth_upsample, truth_bitselect;
