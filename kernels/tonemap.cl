/* OpenEXR's display operator on RGBA floats. Each kernel maps `rows` rows, from `first_row` of the
 * input to the start of the output. */

#define WHITE 255.0f

/* As ToneCurve on the host. */
typedef struct {
    float defog, exposure, knee_start, knee_rate, knee_scale, gamma, gain;
} Curve;

float map_colour(float value, __constant Curve *curve)
{
    float x = fmax(value - curve->defog, 0.0f) * curve->exposure;
    if (x > curve->knee_start)
        x = curve->knee_start +
            log(1.0f + curve->knee_rate * (x - curve->knee_start)) / curve->knee_rate;
    return fmin(curve->gain * pow(x, curve->gamma), WHITE);
}

float4 map_pixel(float4 pixel, __constant Curve *curve)
{
    return (float4)(map_colour(pixel.x, curve), map_colour(pixel.y, curve),
                    map_colour(pixel.z, curve), fmin(fmax(pixel.w, 0.0f) * WHITE, WHITE));
}

__kernel void tonemap_plain(__global const float4 *input, __global float4 *output,
                            __constant Curve *curve, uint width, uint first_row, uint rows)
{
    uint x = get_global_id(0);
    uint y = get_global_id(1);
    if (x < width && y < rows)
        output[y * width + x] = map_pixel(input[(first_row + y) * width + x], curve);
}

__kernel void tonemap_line(__global const float4 *input, __global float4 *output,
                           __constant Curve *curve, uint width, uint first_row, uint rows)
{
    uint y = get_global_id(0);
    if (y >= rows)
        return;
    for (uint x = 0; x < width; x++)
        output[y * width + x] = map_pixel(input[(first_row + y) * width + x], curve);
}

/* The tuned kernel maps four vectors of VECTOR_PIXELS pixels each, without branches. Its
 * polynomials are minimax fits, and with their rounding they stay inside the limits of the
 * built-ins that they replace. Their terms are paired, since a CPU would wait on one long chain of
 * products. */

#if VECTOR_PIXELS == 1
#define WIDE(name) name##4
#define RED s0
#define GREEN s1
#define BLUE s2
#define ALPHA s3
#define load_pixels(place) (*(place))
#define store_pixels(pixels, place) (*(place) = (pixels))
#elif VECTOR_PIXELS == 4
#define WIDE(name) name##16
#define RED s048c
#define GREEN s159d
#define BLUE s26ae
#define ALPHA s37bf
#define load_pixels(place) vload16(0, (__global const float *)(place))
#define store_pixels(pixels, place) vstore16(pixels, 0, (__global float *)(place))
#endif

typedef WIDE(float) Floats;
typedef WIDE(int) Ints;

/* Splits log2(x), for a positive and normal x, into a whole number and the rest, which is returned
 * and lies between -1/2 and 1/2. Infinity counts as 2^128. The fit is within 2.3e-7, relatively. */
Floats split_log2(Floats x, Floats *whole)
{
    Ints exponent = (WIDE(as_int)(x) - as_int(M_SQRT1_2_F)) >> 23;
    Floats z = WIDE(as_float)(WIDE(as_int)(x) - exponent * (1 << 23)) - 1.0f;
    *whole = WIDE(convert_float)(exponent);
    Floats z2 = z * z;
    Floats upper = (-0.14581187f * z + 0.23404302f) * z2 + (-0.24887706f * z + 0.28709865f);
    Floats lower = (-0.36023962f * z + 0.48092324f) * z2 + (-0.7213528f * z + 1.4426949f);
    return (upper * (z2 * z2) + lower) * z;
}

/* 2^x between -1/2 and 1/2, within 1.6e-7. */
Floats small_exp2(Floats x)
{
    Floats x2 = x * x;
    Floats upper = (0.0013276244f * x + 0.009675771f) * x2 + (0.055507157f * x + 0.24022116f);
    return upper * x2 + (0.69314694f * x + 1.0000001f);
}

Floats expose_and_bend(Floats values, __constant Curve *curve)
{
    Floats x = (values - curve->defog) * curve->exposure;
    x = x > 0.0f ? x : 0.0f;
    Floats below = x < curve->knee_start ? x : curve->knee_start;
    Floats whole;
    Floats rest = split_log2(1.0f + curve->knee_rate * (x - below), &whole);
    return below + (whole + rest) * curve->knee_scale;
}

/* gain * 2^(gamma * (whole + rest)), for 0 < gamma <= 1 and -160 < whole < 64. */
Floats scaled_power(Floats whole, Floats rest, float gamma, float gain)
{
    /* The product with gamma's leading bits is exact, so dark pixels lose no accuracy. */
    float leading = as_float(as_uint(gamma) & 0xfffff000u);
    Floats large = leading * whole;
    Floats small = (gamma - leading) * whole + gamma * rest;
    Ints nearest = WIDE(convert_int)(large + small + 256.5f) - 256;
    Floats power = small_exp2(large - WIDE(convert_float)(nearest) + small) *
                   WIDE(as_float)((nearest + 127 + 64) << 23);
    return power * (gain * 0x1p-64f);
}

/* Each stage is done for all three vectors before the next, so that a CPU can overlap them. */
void map_colours(Floats x[3], __constant Curve *curve)
{
    Floats whole[3], rest[3];
#pragma unroll
    for (int i = 0; i < 3; i++)
        x[i] = expose_and_bend(x[i], curve);
        /* Working 2^32 higher keeps denormals out of the bit tricks. */
#pragma unroll
    for (int i = 0; i < 3; i++)
        rest[i] = split_log2(x[i] * 0x1p32f, &whole[i]);
#pragma unroll
    for (int i = 0; i < 3; i++) {
        Floats power = scaled_power(whole[i] - 32.0f, rest[i], curve->gamma, curve->gain);
        x[i] = x[i] > 0.0f ? power : 0.0f;
    }
}

/* Trades the first three vectors' alphas for the fourth's colours, or back. */
void trade_alphas(Floats pixels[4])
{
    Floats fourth = pixels[3];
    pixels[3].RED = pixels[0].ALPHA;
    pixels[3].GREEN = pixels[1].ALPHA;
    pixels[3].BLUE = pixels[2].ALPHA;
    pixels[0].ALPHA = fourth.RED;
    pixels[1].ALPHA = fourth.GREEN;
    pixels[2].ALPHA = fourth.BLUE;
}

/* Item i's vectors start at the pixels i * item_step + {0, 1, 2, 3} * vector_step: adjacent on a
 * CPU, and far apart on a GPU, where neighbouring items should touch neighbouring memory. The few
 * pixels that those `items` leave over have an item each. */
__kernel __attribute__((vec_type_hint(Floats))) void
tonemap_tuned(__global const float4 *input, __global float4 *output, __constant Curve *curve,
              uint width, uint first_row, uint rows, uint items, uint item_step, uint vector_step)
{
    input += first_row * width;
    uint item = get_global_id(0);
    if (item >= items) {
        uint left_over = items * 4 * VECTOR_PIXELS + item - items;
        if (left_over < rows * width)
            output[left_over] = map_pixel(input[left_over], curve);
        return;
    }
    uint first = item * item_step;
    Floats pixels[4];
#pragma unroll
    for (int i = 0; i < 4; i++)
        pixels[i] = load_pixels(input + first + i * vector_step);
    trade_alphas(pixels);
    map_colours(pixels, curve);
    pixels[3] = (pixels[3] > 0.0f ? pixels[3] : 0.0f) * WHITE;
    trade_alphas(pixels);
#pragma unroll
    for (int i = 0; i < 4; i++)
        store_pixels(pixels[i] < WHITE ? pixels[i] : WHITE, output + first + i * vector_step);
}
