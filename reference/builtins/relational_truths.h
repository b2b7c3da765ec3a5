/* Comparisons, logical operators and "Relational Functions". */
#pragma once

#include "reference/builtins/truth.h"

/* True is 1 in a scalar and -1 in a vector. */
Allowed relation(const Call *call, bool holds);

Rule truth_equal, truth_not_equal, truth_greater, truth_greater_equal, truth_less;
Rule truth_less_equal, truth_less_greater, truth_ordered, truth_unordered, truth_isfinite;
Rule truth_isinf, truth_isnan, truth_isnormal, truth_signbit, truth_logical_and, truth_logical_or;
Rule truth_logical_not, truth_negated_less, truth_any, truth_all, truth_select;
