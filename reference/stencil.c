#include "reference/stencil.h"

#include "reference/interval.h"

/* Exact, as the product of two floats fits a double. */
static double product(const StencilProblem *problem, size_t entry, size_t component)
{
    size_t vertex = problem->indices[entry] * problem->stride;
    return (double)problem->weights[entry] *
           problem->controls[vertex + problem->offset + component];
}

void stencil_reference(const StencilProblem *problem, double *sums)
{
#pragma omp parallel for
    for (size_t row = 0; row < problem->rows; row++) {
        for (size_t k = 0; k < problem->length; k++) {
            double sum = 0;
            for (size_t i = 0; i < problem->sizes[row]; i++)
                sum += product(problem, problem->offsets[row] + i, k);
            sums[row * problem->length + k] = sum;
        }
    }
}

/* In any order, each of n products is rounded once, and then by at most n - 1 additions. Underflow
 * may strike the control, the product and the sum of each entry; weights are normal, and at most 1.
 */
static Interval bound(const StencilProblem *problem, const Accuracy *accuracy, size_t row,
                      size_t component, double sum)
{
    double size = problem->sizes[row];
    double magnitude = 0;
    for (size_t i = 0; i < problem->sizes[row]; i++)
        magnitude += fabs(product(problem, problem->offsets[row] + i, component));
    double growth = expm1(size * accuracy->basic);
    double error = magnitude * growth + 3 * size * accuracy->underflow * (1 + growth);
    return magnitude + error <= FLT_MAX ? (Interval){sum - error, sum + error} : INTERVAL_ANYTHING;
}

void stencil_bounds(const StencilProblem *problem, const double *sums, FloatRules rules, float *low,
                    float *high)
{
    Accuracy accuracy = accuracy_of(rules);
#pragma omp parallel for
    for (size_t row = 0; row < problem->rows; row++) {
        for (size_t k = 0; k < problem->length; k++) {
            Interval allowed = bound(problem, &accuracy, row, k, sums[row * problem->length + k]);
            size_t element = row * problem->stride + problem->offset + k;
            low[element] = interval_float_low(allowed);
            high[element] = interval_is_finite(allowed) ? interval_float_high(allowed) : NAN;
        }
    }
}
