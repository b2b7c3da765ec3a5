#include "user/tolerance.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fields.h"
#include "base/random.h"

/* In machine epsilons. Fusing the multiplications and additions of a sum of n terms moves it by
 * about sqrt(n) / 2 of them at the most, so this covers some 50,000 terms. */
enum { DEFAULT_EPSILONS = 128 };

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

static int compare_doubles(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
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

static long double least_normal(ElementType type)
{
    return type == ELEMENT_F32 ? FLT_MIN : DBL_MIN;
}

static long double slack(const Tolerance *tolerance, ElementType type, long double magnitude,
                         double typical)
{
    long double widest = MAX(tolerance->absolute, tolerance->relative * magnitude);
    widest = MAX(widest, tolerance->scaled * (magnitude + typical));
    if (tolerance->ulp > 0) {
        int exponent = ilogbl(MAX(magnitude, least_normal(type)));
        long double ulp = ldexpl(type == ELEMENT_F32 ? FLT_EPSILON : DBL_EPSILON, exponent);
        widest = MAX(widest, tolerance->ulp * ulp);
    }
    return element_is_float(type) ? widest : floorl(widest);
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
    long double least = element_least(element);
    long double most = element_most(element);
#pragma omp parallel for if (count > 1 << 20)
    for (size_t i = 0; i < count; i++) {
        long double low = least;
        long double high = is_float ? NAN : most;
        if (right && !is_padding(type, i)) {
            long double value = low = high = element_value(element, right, i);
            if (isfinite(value)) {
                long double room = slack(tolerance, element, fabsl(value), typical);
                /* A device may flush a denormal float to zero. */
                if (element == ELEMENT_F32 && fabsl(value) < FLT_MIN)
                    room = MAX(room, fabsl(value));
                low = MAX(value - room, least);
                high = MIN(value + room, most);
            }
        }
        element_set(element, expectation->low, i, low);
        element_set(element, expectation->high, i, high);
    }
    return expectation;
}
