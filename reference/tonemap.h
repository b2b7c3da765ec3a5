/* OpenEXR's display operator: defog, exposure, knee and gamma, from scene-linear RGBA to values
 * from 0 to TONEMAP_WHITE. Alpha is only scaled and clamped. */
#pragma once

#include <stddef.h>

#include "reference/float_rules.h"

enum { TONEMAP_WHITE = 255 };

typedef struct {
    double exposure; /* This and the knee's ends are in stops. */
    double defog;
    double knee_low, knee_high; /* Below and above 3.5, which is white. */
    double gamma;               /* The exponent: 1/2.2 for most displays. */
} ToneSettings;

/* The operator's constants, which the kernels get as they are. */
typedef struct {
    float defog;
    float exposure; /* A factor. */
    float knee_start;
    float knee_rate;
    float knee_scale; /* ln 2 / knee_rate */
    float gamma;
    float gain;
} ToneCurve;

ToneCurve tonemap_curve(ToneSettings settings);

/* `count` is in pixels. */
void tonemap_reference(const ToneCurve *curve, const float *input, size_t count, float *output);
/* The least and greatest values that a device may give. A NaN in `high` allows anything. */
void tonemap_bounds(const ToneCurve *curve, FloatRules rules, const float *input, size_t count,
                    float *low, float *high);
