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

/* The tuned kernel maps four pixels at once, without branches. Its polynomials are minimax fits,
 * and with their rounding they stay inside the limits of the built-ins that they replace. Their
 * terms are paired, since a CPU would wait on one long chain of products. */

/* Splits log2(x), for a positive and normal x, into a whole number and the rest, which is returned
 * and lies between -1/2 and 1/2. Infinity counts as 2^128. The fit is within 2.3e-7, relatively. */
float16 split_log2(float16 x, float16 *whole)
{
    int16 exponent = (as_int16(x) - as_int(M_SQRT1_2_F)) >> 23;
    float16 z = as_float16(as_int16(x) - exponent * (1 << 23)) - 1.0f;
    *whole = convert_float16(exponent);
    float16 z2 = z * z;
    float16 upper = (-0.14581187f * z + 0.23404302f) * z2 + (-0.24887706f * z + 0.28709865f);
    float16 lower = (-0.36023962f * z + 0.48092324f) * z2 + (-0.7213528f * z + 1.4426949f);
    return (upper * (z2 * z2) + lower) * z;
}

/* 2^x between -1/2 and 1/2, within 1.6e-7. */
float16 small_exp2(float16 x)
{
    float16 x2 = x * x;
    float16 upper = (0.0013276244f * x + 0.009675771f) * x2 + (0.055507157f * x + 0.24022116f);
    return upper * x2 + (0.69314694f * x + 1.0000001f);
}

/* gain * x^gamma, for 0 <= x < 2^64 and 0 < gamma <= 1. */
float16 scaled_power(float16 x, float gamma, float gain)
{
    /* Working 2^32 higher keeps denormals out of the bit tricks. */
    float16 whole;
    float16 rest = split_log2(x * 0x1p32f, &whole);
    whole -= 32.0f;
    /* The product with gamma's leading bits is exact, so small x lose no accuracy. */
    float leading = as_float(as_uint(gamma) & 0xfffff000u);
    float16 large = leading * whole;
    float16 small = (gamma - leading) * whole + gamma * rest;
    int16 nearest = convert_int16(large + small + 256.5f) - 256;
    float16 power = small_exp2(large - convert_float16(nearest) + small) *
                    as_float16((nearest + 127 + 64) << 23);
    return x > 0.0f ? power * (gain * 0x1p-64f) : 0.0f;
}

float16 map_four_pixels(float16 pixels, __constant Curve *curve)
{
    const int4 alpha = (int4)(0, 0, 0, -1);
    float16 x = (pixels - curve->defog) * curve->exposure;
    x = x > 0.0f ? x : 0.0f;
    float16 below = x < curve->knee_start ? x : curve->knee_start;
    float16 whole;
    float16 rest = split_log2(1.0f + curve->knee_rate * (x - below), &whole);
    x = below + (whole + rest) * curve->knee_scale;
    float16 mapped = (int16)(alpha, alpha, alpha, alpha)
                         ? (pixels > 0.0f ? pixels : 0.0f) * WHITE
                         : scaled_power(x, curve->gamma, curve->gain);
    return mapped < WHITE ? mapped : WHITE;
}

/* Item i maps the pixels i * item_step + {0, 1, 2, 3} * pixel_step: neighbours on a CPU, and far
 * apart on a GPU, where neighbouring items should touch neighbouring memory. */
__kernel __attribute__((vec_type_hint(float16))) void
tonemap_tuned(__global const float4 *input, __global float4 *output, __constant Curve *curve,
              uint width, uint first_row, uint rows, uint items, uint item_step, uint pixel_step)
{
    if (get_global_id(0) >= items)
        return;
    input += first_row * width;
    /* Places past the end belong to nobody. They read the last pixel and write nothing. */
    uint last = rows * width - 1;
    uint a = get_global_id(0) * item_step;
    uint b = a + pixel_step;
    uint c = b + pixel_step;
    uint d = c + pixel_step;
    bool adjacent = pixel_step == 1 && d <= last;
    float16 pixels = adjacent ? vload16(0, (__global const float *)&input[a])
                              : (float16)(input[a], input[min(b, last)], input[min(c, last)],
                                          input[min(d, last)]);
    float16 mapped = map_four_pixels(pixels, curve);
    if (adjacent) {
        vstore16(mapped, 0, (__global float *)&output[a]);
        return;
    }
    output[a] = mapped.s0123;
    if (b <= last)
        output[b] = mapped.s4567;
    if (c <= last)
        output[c] = mapped.s89ab;
    if (d <= last)
        output[d] = mapped.scdef;
}
