#include "reference/builtins/geometric_truths.h"

#include <math.h>

typedef struct {
    long double lanes[4];
} Vector;

/* The first operand, less the second if there is one. */
static Vector span(const Call *call)
{
    Vector v = {0};
    for (int i = 0; i < call->width; i++)
        v.lanes[i] = call->vectors[0][i] - (call->operand_count > 1 ? call->vectors[1][i] : 0);
    return v;
}

static long double norm(Vector v)
{
    long double sum = 0;
    for (int i = 0; i < 4; i++)
        sum += v.lanes[i] * v.lanes[i];
    return sqrtl(sum);
}

/* Whether each of the values is zero or has a magnitude in [least, most]. */
static bool all_within(const long double *values, int count, long double least, long double most)
{
    for (int i = 0; i < count; i++) {
        if (values[i] != 0 && !(fabsl(values[i]) >= least && fabsl(values[i]) <= most))
            return false;
    }
    return true;
}

/* The same for the operands and their difference. */
static bool operands_within(const Call *call, long double least, long double most)
{
    Vector difference = span(call);
    bool within = all_within(difference.lanes, call->width, least, most);
    for (int i = 0; i < call->operand_count; i++)
        within = within && all_within(call->vectors[i], call->width, least, most);
    return within;
}

/* Finite, with nothing that the device may flush. */
static bool is_ordinary(const Call *call)
{
    bool flushes = is_single(call->type) && !call->rules.denormals;
    return operands_within(call, flushes ? FLT_MIN : 0, number_max(call->type));
}

/* No product or sum of a few products overflows, and no product underflows. */
static bool is_moderate(const Call *call)
{
    return operands_within(call, 4 * sqrtl(float_least_normal(call->type)),
                           sqrtl(number_max(call->type)) / 4);
}

/* The limit of dot and cross. It is stated with FLT_EPSILON for double too. */
static Allowed sum_of_products(const Call *call, long double ideal, int roundings)
{
    if (!is_moderate(call))
        return undefined();
    long double max = 0;
    for (int i = 0; i < call->width; i++)
        max = fmaxl(max, fmaxl(fabsl(call->vectors[0][i]), fabsl(call->vectors[1][i])));
    return within_distance(call->type, ideal, max * max * roundings * FLT_EPSILON);
}

static Allowed length_within(const Call *call, bool defined, double ulps)
{
    return defined ? within_ulps(call->type, norm(span(call)), ulps) : undefined();
}

static Allowed direction_within(const Call *call, Vector v, double ulps)
{
    long double length = norm(v), lane = v.lanes[call->lane];
    return length == 0 ? exactly(lane) : within_ulps(call->type, lane / length, ulps);
}

Allowed truth_dot(const Call *call)
{
    long double sum = 0;
    for (int i = 0; i < call->width; i++)
        sum += call->vectors[0][i] * call->vectors[1][i];
    return sum_of_products(call, sum, 2 * call->width - 1);
}

Allowed truth_cross(const Call *call)
{
    if (call->lane == 3)
        return is_moderate(call) ? numerically(0) : undefined();
    const long double *a = call->vectors[0], *b = call->vectors[1];
    int next = (call->lane + 1) % 3, last = (call->lane + 2) % 3;
    return sum_of_products(call, a[next] * b[last] - a[last] * b[next], 3);
}

Allowed truth_length(const Call *call)
{
    int n = call->width;
    return length_within(call, is_ordinary(call), is_single(call->type) ? 2.75 + 0.5 * n : 5.5 + n);
}

Allowed truth_distance(const Call *call)
{
    return length_within(call, is_ordinary(call),
                         (is_single(call->type) ? 2.5 : 5.5) + 2 * call->width);
}

Allowed truth_normalize(const Call *call)
{
    Vector v = span(call);
    long double length = norm(v);
    if (isfinite(length) ? !is_ordinary(call) : !call->rules.inf_nan)
        return undefined();
    for (int i = 0; isinf(length) && i < call->width; i++)
        v.lanes[i] = copysignl(isinf(v.lanes[i]) ? 1 : 0, v.lanes[i]);
    return direction_within(call, v, (is_single(call->type) ? 2 : 4.5) + call->width);
}

Allowed truth_fast_length(const Call *call)
{
    return length_within(call, is_moderate(call), 8191.5 + call->width);
}

Allowed truth_fast_distance(const Call *call)
{
    return length_within(call, is_moderate(call), 8191.5 + 2 * call->width);
}

Allowed truth_fast_normalize(const Call *call)
{
    if (!is_moderate(call))
        return undefined();
    return norm(span(call)) == 0 ? numerically(0)
                                 : direction_within(call, span(call), 8192 + call->width);
}
