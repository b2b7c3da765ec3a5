/* Applying a stencil table to interleaved vertices. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "reference/float_rules.h"

typedef struct {
    size_t rows;
    const uint32_t *sizes, *offsets; /* For each row. */
    const uint32_t *indices;         /* For each entry, as are the weights. */
    const float *weights;
    const float *controls;
    /* Of each vertex's `stride` floats, `length` are summed, starting with number `offset`. */
    size_t offset, length, stride;
} StencilProblem;

/* Gives `length` sums for each row. */
void stencil_reference(const StencilProblem *problem, double *sums);

/* Bounds what single precision can make of those sums, in any order and fused or not. `low` and
 * `high` have `stride` floats for each row, of which only the summed ones are set. */
void stencil_bounds(const StencilProblem *problem, const double *sums, FloatRules rules, float *low,
                    float *high);
