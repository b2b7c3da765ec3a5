/* Carries the specification's error limits from a pixel to a small rectangle of the panorama, and
 * allows whatever the filter gives anywhere in it. */
#include "reference/interval.h"
#include "reference/reframe.h"

/* A rectangle of more texels lies on a pole, where any longitude is right. */
enum { MOST_TEXELS = 1024 };

/* What one sample may be. */
typedef struct {
    const Accuracy *accuracy;
    const Panorama *panorama;
    Interval colour[4];
    int outcomes; /* More than one where rounding chooses a texel or a face. */
} Sample;

static void allow_anything(Sample *sample)
{
    for (int i = 0; i < 4; i++)
        sample->colour[i] = INTERVAL_ANYTHING;
}

static Interval widen(Interval x, double margin)
{
    return (Interval){x.low - margin, x.high + margin};
}

/* Raises `sizes` to the greatest magnitudes in a block of texels. */
static void measure_texels(const Panorama *panorama, const int first[2], const int last[2],
                           double sizes[4])
{
    for (int row = first[1]; row <= last[1]; row++)
        for (int column = first[0]; column <= last[0]; column++) {
            const float *texel = panorama_texel(panorama, column, row);
            for (int i = 0; i < 4; i++)
                sizes[i] = greater(sizes[i], fabsf(texel[i]));
        }
}

static void allow_place(Sample *sample, double x, double y, const double margins[4])
{
    double colour[4];
    panorama_filter(sample->panorama, x, y, colour);
    for (int i = 0; i < 4; i++)
        sample->colour[i] =
            interval_hull(sample->colour[i], widen(interval_of(colour[i]), margins[i]));
}

/* Either filter has its extremes where the rectangle's sides and the grid's lines meet. */
static void allow_angles(Sample *sample, Interval across, Interval down)
{
    const Accuracy *accuracy = sample->accuracy;
    const PanoramaLayout *layout = &sample->panorama->layout;
    Interval x = interval_mul_add(accuracy, across, interval_of(layout->scale[0]),
                                  interval_of(layout->offset[0]));
    Interval y = interval_mul_add(accuracy, down, interval_of(layout->scale[1]),
                                  interval_of(layout->offset[1]));
    if (!((x.high - x.low + 1) * (y.high - y.low + 1) <= MOST_TEXELS)) {
        allow_anything(sample);
        return;
    }
    x = interval_clamp(x, -1, layout->columns);
    y = interval_clamp(y, -1, layout->height);
    const int first[2] = {(int)floor(x.low), (int)floor(y.low)};
    const int last[2] = {(int)floor(x.high) + layout->bilinear,
                         (int)floor(y.high) + layout->bilinear};
    sample->outcomes += layout->bilinear ? 1 : (last[0] - first[0] + 1) * (last[1] - first[1] + 1);

    /* Each of two levels of a + t * (b - a) rounds t, a difference and a product of up to twice the
     * largest texel, and a sum: six roundings of that texel's size, and one more for their growth.
     */
    double roundings = layout->bilinear ? 13 : 0;
    double margins[4] = {0};
    measure_texels(sample->panorama, first, last, margins);
    for (int i = 0; i < 4; i++)
        margins[i] =
            roundings * (accuracy->basic * margins[i] + accuracy->underflow) + accuracy->underflow;

    for (int row = first[1]; row <= last[1]; row++)
        for (int column = first[0]; column <= last[0]; column++)
            allow_place(sample, lesser(greater(column, x.low), x.high),
                        lesser(greater(row, y.low), y.high), margins);
}

static void allow_equirectangular(Sample *sample, const Interval direction[3])
{
    const Accuracy *accuracy = sample->accuracy;
    Interval x = direction[0];
    Interval z = direction[2];
    Interval level = interval_sqrt(accuracy, interval_add(accuracy, interval_square(accuracy, x),
                                                          interval_square(accuracy, z)));
    Interval from_zenith = interval_atan2(accuracy, level, interval_negate(direction[1]));
    if (!interval_holds(x, 0) || z.high >= 0) {
        allow_angles(sample, interval_atan2(accuracy, x, z), from_zenith);
        return;
    }
    /* On the seam, the longitude may come out at either end. */
    Interval end =
        interval_round(accuracy, accuracy->atan2, atan2(interval_abs(x).high, z.high), M_PI);
    allow_angles(sample, end, from_zenith);
    allow_angles(sample, interval_negate(end), from_zenith);
}

static Interval component(const Interval direction[3], int pick)
{
    return pick > 0 ? direction[pick - 1] : interval_negate(direction[-pick - 1]);
}

static void allow_cube(Sample *sample, const Interval direction[3])
{
    const Accuracy *accuracy = sample->accuracy;
    for (int face = 0; face < 6; face++) {
        Interval outward = component(direction, cube_faces[face].outward);
        Interval across = component(direction, cube_faces[face].across);
        Interval down = component(direction, cube_faces[face].down);
        if (outward.high < greater(interval_abs(across).low, interval_abs(down).low))
            continue;
        across = interval_atan(accuracy, interval_div(accuracy, across, outward));
        down = interval_atan(accuracy, interval_div(accuracy, down, outward));
        Interval turn = interval_of((float)(face % 3 - 1) * (float)M_PI_2);
        Interval strip = interval_of(face < 3 ? 0 : sample->panorama->layout.strip_angle);
        allow_angles(sample, interval_add(accuracy, across, turn),
                     interval_add(accuracy, down, strip));
    }
}

/* A pixel's place, as a distance from the centre in half pixels and a unit vector. */
typedef struct {
    Interval distance, right, down;
} Polar;

static Polar bound_polar(const Accuracy *accuracy, Interval right, Interval down)
{
    Interval distance =
        interval_sqrt(accuracy, interval_add(accuracy, interval_square(accuracy, right),
                                             interval_square(accuracy, down)));
    Interval divisor = interval_max(distance, interval_of(1));
    return (Polar){distance, interval_div(accuracy, right, divisor),
                   interval_div(accuracy, down, divisor)};
}

static Interval bound_lens_angle(const Accuracy *accuracy, LensKind kind, Interval radius)
{
    if (kind == LENS_FISHEYE)
        return radius;
    if (kind == LENS_PINHOLE)
        return interval_atan(accuracy, radius);
    Interval half = interval_atan(accuracy, (Interval){radius.low / 2, radius.high / 2});
    return (Interval){2 * half.low, 2 * half.high};
}

static void bound_ray(const Accuracy *accuracy, const ReframeLens *lens, const Polar *polar,
                      Interval ray[3])
{
    /* The tuned kernel gets sines and cosines by algebra and series, whose errors are absolute. */
    double series_error = 4 * accuracy->basic;
    Interval radius = interval_mul(accuracy, polar->distance, interval_of(lens->spread));
    Interval sideways = interval_of(0);
    ray[2] = interval_of(0);
    for (LensKind kind = 0; kind < LENS_KINDS; kind++) {
        if (lens->weights[kind] == 0)
            continue;
        Interval weight = interval_of_input(accuracy, lens->weights[kind]);
        Interval angle = bound_lens_angle(accuracy, kind, radius);
        sideways = interval_mul_add(accuracy, weight,
                                    widen(interval_sin(accuracy, angle), series_error), sideways);
        ray[2] = interval_mul_add(accuracy, weight,
                                  widen(interval_cos(accuracy, angle), series_error), ray[2]);
    }
    ray[0] = interval_mul(accuracy, sideways, polar->right);
    ray[1] = interval_mul(accuracy, sideways, polar->down);
}

static void bound_sample(Sample *sample, const ReframeRotation *rotation, const Interval ray[3])
{
    const Accuracy *accuracy = sample->accuracy;
    Interval direction[3];
    for (int i = 0; i < 3; i++) {
        const float *row = rotation->rows[i];
        direction[i] = interval_mul(accuracy, interval_of(row[0]), ray[0]);
        for (int j = 1; j < 3; j++)
            direction[i] = interval_mul_add(accuracy, interval_of(row[j]), ray[j], direction[i]);
    }
    for (int i = 0; i < 4; i++)
        sample->colour[i] = (Interval){INFINITY, -INFINITY};
    if (sample->panorama->layout.is_cube)
        allow_cube(sample, direction);
    else
        allow_equirectangular(sample, direction);
}

static bool same_lens(const ReframeLens *a, const ReframeLens *b)
{
    bool same = a->spread == b->spread;
    for (LensKind kind = 0; kind < LENS_KINDS; kind++)
        same &= a->weights[kind] == b->weights[kind];
    return same;
}

/* Returns whether the pixel is undecided. */
static bool bound_pixel(const Accuracy *accuracy, const ReframeShot *shot, const Panorama *panorama,
                        const Polar *polar, float *low, float *high)
{
    bool undecided = false;
    Interval sum[4] = {0};
    Interval ray[3];
    for (int s = 0; s < shot->samples; s++) {
        if (s == 0 || !same_lens(&shot->lenses[s], &shot->lenses[s - 1]))
            bound_ray(accuracy, &shot->lenses[s], polar, ray);
        Sample sample = {.accuracy = accuracy, .panorama = panorama};
        bound_sample(&sample, &shot->rotations[s], ray);
        undecided |= sample.outcomes > 1;
        for (int i = 0; i < 4; i++)
            sum[i] = interval_add(accuracy, sum[i], sample.colour[i]);
    }
    Interval share = interval_div(accuracy, interval_of(1), interval_of(shot->samples));
    for (int i = 0; i < 4; i++) {
        Interval mean = interval_mul(accuracy, sum[i], share);
        bool defined = interval_is_finite(mean);
        low[i] = defined ? interval_float_low(mean) : 0;
        high[i] = defined ? interval_float_high(mean) : NAN;
        undecided |= !defined;
    }
    return undecided;
}

double reframe_bounds(const ReframeShot *shot, const Panorama *panorama, FloatRules rules,
                      float *low, float *high)
{
    Accuracy accuracy = accuracy_of(rules);
    size_t undecided = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : undecided)
    for (int y = 0; y < shot->height; y++)
        for (int x = 0; x < shot->width; x++) {
            Polar polar = bound_polar(&accuracy, interval_of(2 * x + 1 - shot->width),
                                      interval_of(2 * y + 1 - shot->height));
            size_t first = 4 * ((size_t)y * shot->width + x);
            undecided += bound_pixel(&accuracy, shot, panorama, &polar, low + first, high + first);
        }
    return (double)undecided / shot->width / shot->height;
}
