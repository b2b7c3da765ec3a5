#include "user/tolerance.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fields.h"
#include "base/order.h"
#include "base/random.h"

/* In machine epsilons. Fusing the multiplications and additions of a sum of n terms moves it by
 * about sqrt(n) / 2 of them at the most, so this covers some 50,000 terms. */
enum { DEFAULT_EPSILONS = 128 };
enum { LEAST_THREADED_ELEMENTS = 1 << 20 };

static const Field tolerance_fields[] = {
    {FIELD(Tolerance, ulp, NUMBER), .max = 1e15},
    {FIELD(Tolerance, relative, NUMBER), .max = 1},
    {FIELD(Tolerance, absolute, NUMBER), .max = 1e300},
    {FIELD(Tolerance, scaled, NUMBER), .max = 1},
    {0},
};

bool tolerance_read(const cJSON *object, ElementType type, Tolerance *tolerance, const char *where,
                    GError **error)
{
    if (object && (!cJSON_IsObject(object) || !object->child))
        return fail(error, ERROR_INPUT,
                    "%s: expected an object with ulp, relative, absolute or scaled, such as "
                    "{\"ulp\": 4}",
                    where);
    if (!fields_read(tolerance_fields, object, tolerance, UNKNOWN_KEYS_FAIL, where, error))
        return false;
    if (!object && element_is_float(type))
        tolerance->scaled = DEFAULT_EPSILONS * (type == ELEMENT_F32 ? FLT_EPSILON : DBL_EPSILON);
    return element_is_float(type) || tolerance->ulp == 0 ||
           fail(error, ERROR_INPUT, "%s.ulp: integers have no ULP; use \"absolute\"", where);
}

static bool is_padding(DataType type, size_t element)
{
    return type.lanes == 3 && element % 4 == 3;
}

/* The median of a sample's distinct magnitudes, so that neither an outlier nor a huge value that
 * marks empty places, however many, loosens the tolerance of the rest. */
static double typical_magnitude(DataType type, const void *values, size_t count)
{
    enum { SAMPLES = 4096 };
    double sample[SAMPLES];
    size_t seen = 0;
    Random random = {0};
    for (size_t i = 0; i < count; i++) {
        double magnitude = fabs((double)element_value(type.element, values, i));
        if (magnitude == 0 || !isfinite(magnitude) || is_padding(type, i))
            continue;
        size_t slot = seen < SAMPLES ? seen : random_bits(&random) % (seen + 1);
        if (slot < SAMPLES)
            sample[slot] = magnitude;
        seen++;
    }
    qsort(sample, MIN(seen, SAMPLES), sizeof *sample, compare_doubles);
    size_t distinct = 0;
    for (size_t i = 0; i < MIN(seen, SAMPLES); i++)
        if (distinct == 0 || sample[i] != sample[distinct - 1])
            sample[distinct++] = sample[i];
    return distinct > 0 ? sample[(distinct - 1) / 2] : 0;
}

static double slack(const Tolerance *tolerance, double magnitude, double typical)
{
    double widest = MAX(tolerance->absolute, tolerance->relative * magnitude);
    return MAX(widest, tolerance->scaled * magnitude + tolerance->scaled * typical);
}

static void bound_floats(const Tolerance *tolerance, DataType type, const void *right,
                         double typical, Expectation *expectation)
{
    bool single = type.element == ELEMENT_F32;
    double least_normal = single ? FLT_MIN : DBL_MIN;
    double most = single ? FLT_MAX : DBL_MAX;
    double epsilons = tolerance->ulp * (single ? FLT_EPSILON : DBL_EPSILON);
#pragma omp parallel for if (expectation->count > LEAST_THREADED_ELEMENTS)
    for (size_t i = 0; i < expectation->count; i++) {
        double low = -most;
        double high = NAN;
        if (right && !is_padding(type, i))
            low = high = single ? ((const float *)right)[i] : ((const double *)right)[i];
        if (isfinite(high)) {
            double magnitude = fabs(high);
            double room = slack(tolerance, magnitude, typical);
            if (epsilons > 0)
                room = fmax(room, ldexp(epsilons, ilogb(MAX(magnitude, least_normal))));
            /* A device may flush a denormal float to zero. */
            if (single && magnitude < FLT_MIN)
                room = MAX(room, magnitude);
            low = MAX(low - room, -most);
            high = MIN(high + room, most);
        }
        if (single) {
            ((float *)expectation->low)[i] = (float)low;
            ((float *)expectation->high)[i] = (float)high;
        } else {
            ((double *)expectation->low)[i] = low;
            ((double *)expectation->high)[i] = high;
        }
    }
}

static void bound_integers(const Tolerance *tolerance, DataType type, const void *right,
                           double typical, Expectation *expectation)
{
    long double least = element_least(type.element);
    long double most = element_most(type.element);
#pragma omp parallel for if (expectation->count > LEAST_THREADED_ELEMENTS)
    for (size_t i = 0; i < expectation->count; i++) {
        bool known = right && !is_padding(type, i);
        long double value = known ? element_value(type.element, right, i) : 0;
        double room = known ? floor(slack(tolerance, fabs((double)value), typical)) : INFINITY;
        element_set(type.element, expectation->low, i, MAX(value - room, least));
        element_set(type.element, expectation->high, i, MIN(value + room, most));
    }
}

Expectation *tolerance_expect(const Tolerance *tolerance, const char *name, DataType type,
                              size_t count, const void *right)
{
    ElementType element = type.element;
    bool is_float = element_is_float(element);
    bool loose = tolerance->absolute > 0 || tolerance->relative > 0 || tolerance->scaled > 0;
    bool exact = right && !is_float && !loose && type.lanes != 3;
    Expectation *expectation =
        expectation_new(name, exact ? EXPECT_EXACT : EXPECT_INTERVAL, element, count);
    expectation->policy = is_float || loose;
    if (exact) {
        memcpy(expectation->low, right, expectation_bytes(expectation));
        return expectation;
    }

    double typical = right && tolerance->scaled > 0 ? typical_magnitude(type, right, count) : 0;
    (is_float ? bound_floats : bound_integers)(tolerance, type, right, typical, expectation);
    return expectation;
}
