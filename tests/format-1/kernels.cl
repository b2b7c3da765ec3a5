#include <twice.h>

typedef struct {
    int shift;
    float scale;
} Line;

kernel void copy(global const uchar *from, global uchar *to)
{
    size_t i = get_global_id(0) - get_global_offset(0);
    to[i] = from[i];
}

kernel void sample(read_only image2d_t image, sampler_t sampler, global float *red, int count)
{
    int i = get_global_id(0);
    if (i < count)
        red[i] = read_imagef(image, sampler, (float2)(i, 0)).x;
}

kernel void blend(global const float *red, global const float *ramp, constant Line *line,
                  global const int *unused, local float *tile, float2 weights, Line last,
                  global float *out)
{
    size_t i = get_global_id(0);
    size_t slot = get_local_id(0);
    tile[slot] = weights.x * red[i] + weights.y * ramp[i];
    out[i] = TWICE(tile[slot]) * line->scale + last.shift;
}
