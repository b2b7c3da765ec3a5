/* How far an output may lie from the right answer. */
#pragma once

#include "user/data_type.h"

/* An element passes within the widest of these. */
typedef struct {
    double ulp;
    double relative;
    double absolute;
    double scaled; /* Of the sum of the element's magnitude and the whole output's typical one. */
} Tolerance;

/* Without an `object`, integers are exact and floats get a tight scaled tolerance. */
bool tolerance_read(const cJSON *object, ElementType type, Tolerance *tolerance, const char *where,
                    GError **error);

/* Allows what is within the tolerance of `right`, which holds `count` elements; for NULL, anything.
 * So does the unused lane of a vector of three. */
Expectation *tolerance_expect(const Tolerance *tolerance, const char *name, DataType type,
                              size_t count, const void *right);
