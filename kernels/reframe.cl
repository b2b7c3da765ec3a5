/* A virtual camera inside a panorama; x points right, y down and z ahead. Each kernel renders
 * `rows` rows, from `first_row` of the frame to the start of the output. The three structures are
 * described beside the host's PanoramaLayout, ReframeLens and ReframeRotation. */

typedef struct {
    int is_cube, bilinear;
    int width, height;
    int columns, cut, overlap;
    float scale[2], offset[2];
    float strip_angle;
} Layout;

typedef struct {
    float spread, fisheye, stereographic, pinhole;
} Lens;

typedef struct {
    float rows[3][3];
} Rotation;

int stored_column(int column, __constant Layout *layout)
{
    column = (column + layout->columns) % layout->columns;
    return column + (column >= layout->cut ? layout->overlap : 0) +
           (column >= layout->columns - layout->cut ? layout->overlap : 0);
}

float4 lerp(float4 a, float4 b, float t)
{
    return a + t * (b - a);
}

/* The clamps keep even a NaN inside the image. */
float4 filter(__global const float4 *source, __constant Layout *layout, float2 angles)
{
    float x =
        fmin(fmax(angles.x * layout->scale[0] + layout->offset[0], -1.0f), (float)layout->columns);
    float y =
        fmin(fmax(angles.y * layout->scale[1] + layout->offset[1], -1.0f), (float)layout->height);
    int column = (int)floor(x);
    int row = (int)floor(y);
    int left = stored_column(column, layout);
    int top = clamp(row, 0, layout->height - 1) * layout->width;
    if (!layout->bilinear)
        return source[top + left];
    int right = stored_column(column + 1, layout);
    int bottom = clamp(row + 1, 0, layout->height - 1) * layout->width;
    return lerp(lerp(source[top + left], source[top + right], x - column),
                lerp(source[bottom + left], source[bottom + right], x - column), y - row);
}

float2 face_angles(float outward, float across, float down, float turn, float strip)
{
    return (float2)(atan(across / outward) + turn, atan(down / outward) + strip);
}

float2 cube_angles(float x, float y, float z, float strip)
{
    if (fabs(x) >= fabs(y) && fabs(x) >= fabs(z))
        return x < 0.0f ? face_angles(-x, z, y, -M_PI_2_F, 0.0f)
                        : face_angles(x, -z, y, M_PI_2_F, 0.0f);
    if (fabs(y) >= fabs(z))
        return y < 0.0f ? face_angles(-y, z, -x, M_PI_2_F, strip)
                        : face_angles(y, -z, -x, -M_PI_2_F, strip);
    return z < 0.0f ? face_angles(-z, -y, -x, 0.0f, strip) : face_angles(z, x, y, 0.0f, 0.0f);
}

float2 sine_cosine(float angle)
{
    return (float2)(sin(angle), cos(angle));
}

#define TURN(row, x, y, z) ((row)[0] * (x) + (row)[1] * (y) + (row)[2] * (z))

__kernel void reframe_plain(__global const float4 *source, __global float4 *output,
                            __constant Layout *layout, __constant Lens *lenses,
                            __constant Rotation *rotations, int samples, int width, int height,
                            int first_row, int rows)
{
    int column = get_global_id(0);
    int row = get_global_id(1);
    if (column >= width || row >= rows)
        return;
    float right = 2 * column + 1 - width;
    float down = 2 * (first_row + row) + 1 - height;
    float off_centre = sqrt(right * right + down * down);
    right /= fmax(off_centre, 1.0f);
    down /= fmax(off_centre, 1.0f);

    float4 sum = 0.0f;
    for (int i = 0; i < samples; i++) {
        float radius = off_centre * lenses[i].spread;
        float2 ray = lenses[i].fisheye * sine_cosine(radius) +
                     lenses[i].stereographic * sine_cosine(2.0f * atan(0.5f * radius)) +
                     lenses[i].pinhole * sine_cosine(atan(radius));
        float x = TURN(rotations[i].rows[0], ray.x * right, ray.x * down, ray.y);
        float y = TURN(rotations[i].rows[1], ray.x * right, ray.x * down, ray.y);
        float z = TURN(rotations[i].rows[2], ray.x * right, ray.x * down, ray.y);
        sum += filter(source, layout,
                      layout->is_cube ? cube_angles(x, y, z, layout->strip_angle)
                                      : (float2)(atan2(x, z), atan2(sqrt(x * x + z * z), -y)));
    }
    output[row * width + column] = sum * (1.0f / samples);
}
