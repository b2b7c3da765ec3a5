#include "reference/builtins/relational_truths.h"

#include <math.h>

Allowed relation(const Call *call, bool holds)
{
    return exactly(!holds ? 0 : call->width == 1 ? 1 : -1);
}

static int negative_lanes(const Call *call)
{
    int count = 0;
    for (int lane = 0; lane < call->width; lane++)
        count += call->vectors[0][lane] < 0;
    return count;
}

Allowed truth_equal(const Call *call)
{
    return relation(call, call->x == call->y);
}

Allowed truth_not_equal(const Call *call)
{
    return relation(call, call->x != call->y);
}

Allowed truth_greater(const Call *call)
{
    return relation(call, call->x > call->y);
}

Allowed truth_greater_equal(const Call *call)
{
    return relation(call, call->x >= call->y);
}

Allowed truth_less(const Call *call)
{
    return relation(call, call->x < call->y);
}

Allowed truth_negated_less(const Call *call)
{
    return exactly(0 - truth_less(call).low);
}

Allowed truth_less_equal(const Call *call)
{
    return relation(call, call->x <= call->y);
}

Allowed truth_less_greater(const Call *call)
{
    return relation(call, islessgreater(call->x, call->y));
}

Allowed truth_ordered(const Call *call)
{
    return relation(call, !isunordered(call->x, call->y));
}

Allowed truth_unordered(const Call *call)
{
    return relation(call, isunordered(call->x, call->y));
}

Allowed truth_isfinite(const Call *call)
{
    return relation(call, isfinite(call->x));
}

Allowed truth_isinf(const Call *call)
{
    return relation(call, isinf(call->x));
}

Allowed truth_isnan(const Call *call)
{
    return relation(call, isnan(call->x));
}

Allowed truth_isnormal(const Call *call)
{
    return relation(call, isnormal(call->x) && !float_is_denormal(call->type, call->x));
}

Allowed truth_signbit(const Call *call)
{
    return relation(call, signbit(call->x));
}

Allowed truth_logical_and(const Call *call)
{
    return relation(call, call->x != 0 && call->y != 0);
}

Allowed truth_logical_or(const Call *call)
{
    return relation(call, call->x != 0 || call->y != 0);
}

Allowed truth_logical_not(const Call *call)
{
    return relation(call, call->x == 0);
}

Allowed truth_any(const Call *call)
{
    return exactly(negative_lanes(call) > 0);
}

Allowed truth_all(const Call *call)
{
    return exactly(negative_lanes(call) == call->width);
}

Allowed truth_select(const Call *call)
{
    /* A scalar is chosen by its whole value, and a lane by its top bit, signed or not. */
    NumberType mask = {.bits = call->type.bits, .is_signed = true};
    bool top_bit = call->z < 0 || call->z > number_max(mask);
    return exactly((call->width == 1 ? call->z != 0 : top_bit) ? call->y : call->x);
}
