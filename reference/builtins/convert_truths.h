/* "Explicit Conversions", half storage and shuffles. */
#pragma once

#include "reference/builtins/truth.h"

Rule truth_to_float, truth_to_integer, truth_to_integer_sat, truth_load_half, truth_through_half;
Rule truth_nan_to_zero, truth_store_half, truth_load_count, truth_shuffle, truth_shuffle2;
