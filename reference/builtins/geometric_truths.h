/* "Geometric Functions", whose limits depend on the width. */
#pragma once

#include "reference/builtins/truth.h"

Rule truth_dot, truth_cross, truth_length, truth_distance, truth_normalize, truth_fast_length;
Rule truth_fast_distance, truth_fast_normalize;
