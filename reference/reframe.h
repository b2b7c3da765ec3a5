/* Reframing: what a virtual camera sees from the centre of a panorama, with motion blur. */
#pragma once

#include "reference/float_rules.h"
#include "reference/panorama.h"

enum { MAX_REFRAME_SAMPLES = 256 };

/* Texels up to this size can be blended and summed without overflow. */
#define REFRAME_BRIGHTEST 1e35F

/* Angles are in degrees. Yaw turns right, pitch up, and roll clockwise. */
typedef struct {
    double focal_length; /* At 1, a fisheye sees a radian each way along the longer side. */
    double tiny_planet;  /* From the fisheye (0) to the stereographic projection (1). */
    double rectilinear;  /* From that blend (0) to a pinhole (1). */
    double yaw, pitch, roll;
    double pan, tilt; /* What yaw and pitch gain in a frame. */
    double shutter;   /* Samples reach shutter / 360 frames each way. */
    int samples;
} ReframeCamera;

typedef enum { LENS_FISHEYE, LENS_STEREOGRAPHIC, LENS_PINHOLE, LENS_KINDS } LensKind;

/* The kernels get these two as they are, one of each for every sample. */
typedef struct {
    float spread; /* The lens's radius for each half pixel from the centre. */
    float weights[LENS_KINDS];
} ReframeLens;

typedef struct {
    float rows[3][3];
} ReframeRotation;

typedef struct {
    int width, height;
    int samples;
    ReframeLens lenses[MAX_REFRAME_SAMPLES];
    ReframeRotation rotations[MAX_REFRAME_SAMPLES];
} ReframeShot;

void reframe_plan(const ReframeCamera *camera, int width, int height, ReframeShot *shot);

void reframe_reference(const ReframeShot *shot, const Panorama *panorama, float *output);

/* The least and greatest values that a device may give, for texels within REFRAME_BRIGHTEST; a NaN
 * in `high` allows anything. Returns the share of pixels where rounding may choose the texel or the
 * face, or nothing is defined. */
double reframe_bounds(const ReframeShot *shot, const Panorama *panorama, FloatRules rules,
                      float *low, float *high);
