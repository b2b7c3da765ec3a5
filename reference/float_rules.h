/* What the OpenCL specification lets a device's single-precision arithmetic do. An expectation is
 * computed once for each distinct set of rules among the devices. */
#pragma once

#include <stdbool.h>

typedef struct {
    bool embedded;      /* The embedded profile's looser limits apply. */
    bool denormals;     /* Without them, denormal inputs and results may become zero. */
    bool round_to_zero; /* Sums and products may be truncated: 1 ULP of error, not half. */
    bool inf_nan;       /* Without them, whatever involves infinity or NaN is undefined. */
} FloatRules;
