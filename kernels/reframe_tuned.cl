/* Follows lanes.cl and reframe.cl. An item renders LANES neighbouring pixels, skips the lenses that
 * have no weight, and calls no trigonometric built-in. */

typedef struct {
    Floats x, y;
} Pair;

INLINE Floats larger(Floats a, Floats b)
{
    return a > b ? a : b;
}

INLINE Floats smaller(Floats a, Floats b)
{
    return a < b ? a : b;
}

INLINE Ints within(Ints index, int size)
{
    return min(max(index, (Ints)0), (Ints)(size - 1));
}

/* atan between -1 and 1: a minimax fit within 5.4e-8, relatively. */
INLINE Floats small_atan(Floats x)
{
    Floats s = x * x;
    Floats p = 0.0028498932f * s - 0.01606866f;
    p = p * s + 0.0426916f;
    p = p * s - 0.075043045f;
    p = p * s + 0.10640941f;
    p = p * s - 0.14203647f;
    p = p * s + 0.1999262f;
    p = p * s - 0.33333072f;
    return p * s * x + x;
}

/* atan2 for a y that is not negative. */
INLINE Floats upper_atan2(Floats y, Floats x)
{
    Floats size = fabs(x);
    Floats angle = small_atan(smaller(y, size) / larger(y, size));
    angle = y > size ? M_PI_2_F - angle : angle;
    return x < 0.0f ? M_PI_F - angle : angle;
}

/* Sine and cosine of a small positive angle: Taylor series about the nearest multiple of pi. */
INLINE Pair series_sine_cosine(Floats angle)
{
    Ints half_turns = to_ints(angle * M_1_PI_F + 0.5f);
    Floats x = angle - to_floats(half_turns) * 3.140625f - to_floats(half_turns) * 9.676536e-4f;
    Floats s = x * x;
    Floats sine = -2.5052108e-8f * s + 2.7557319e-6f;
    sine = sine * s - 1.9841270e-4f;
    sine = sine * s + 8.3333333e-3f;
    sine = sine * s - 0.16666667f;
    Floats cosine = 2.0876757e-9f * s - 2.7557319e-7f;
    cosine = cosine * s + 2.4801587e-5f;
    cosine = cosine * s - 1.3888889e-3f;
    cosine = cosine * s + 4.1666667e-2f;
    cosine = cosine * s - 0.5f;
    Floats flip = to_floats(1 - 2 * (half_turns & 1));
    Pair result = {flip * (sine * s * x + x), flip * (cosine * s + 1.0f)};
    return result;
}

/* The ray's distance from the axis, and along it. */
INLINE Pair blend_lenses(__constant Lens *lens, Floats radius)
{
    Pair ray = {(Floats)0.0f, (Floats)0.0f};
    if (lens->fisheye != 0.0f) {
        ray = series_sine_cosine(radius);
        ray.x *= lens->fisheye;
        ray.y *= lens->fisheye;
    }
    if (lens->stereographic != 0.0f) {
        Floats square = 0.25f * radius * radius;
        Floats share = lens->stereographic / (1.0f + square);
        ray.x += share * radius;
        ray.y += share * (1.0f - square);
    }
    if (lens->pinhole != 0.0f) {
        Floats share = lens->pinhole * rsqrt(1.0f + radius * radius);
        ray.x += share * radius;
        ray.y += share;
    }
    return ray;
}

INLINE Pair lanes_sphere_angles(Floats x, Floats y, Floats z)
{
    Floats longitude = upper_atan2(fabs(x), z);
    Pair angles = {x < 0.0f ? -longitude : longitude, upper_atan2(sqrt(x * x + z * z), -y)};
    return angles;
}

INLINE Pair lanes_cube_angles(Floats x, Floats y, Floats z, float strip)
{
    Floats outward = larger(fabs(x), larger(fabs(y), fabs(z)));
    Ints sideways = fabs(x) == outward;
    Ints in_middle = fabs(z) == outward;
    Ints in_first_strip = in_middle ? z > 0.0f : sideways;
    /* Along its strip, a face lies to the left, in the middle or to the right. */
    Floats along = in_first_strip ? x : -y;
    Floats ahead = in_first_strip ? z : -z;
    Floats side = along < 0.0f ? (Floats)-1.0f : (Floats)1.0f;
    Floats across = in_middle ? along : -side * ahead;
    Floats down = in_first_strip ? y : -x;
    Pair angles = {small_atan(across / outward) + (in_middle ? (Floats)0.0f : side * M_PI_2_F),
                   small_atan(down / outward) + (in_first_strip ? (Floats)0.0f : (Floats)strip)};
    return angles;
}

/* The floor of the place that an angle gives, and what is left. */
INLINE Ints split_place(Floats angle, float scale, float offset, int size, Floats *fraction)
{
    Floats place = smaller(larger(angle * scale + offset, (Floats)-1.0f), (Floats)((float)size));
    Ints whole = place < 0.0f ? (Ints)-1 : to_ints(place);
    *fraction = place - to_floats(whole);
    return whole;
}

INLINE Ints lanes_stored_column(Ints column, __constant Layout *layout)
{
    if (layout->is_cube) {
        column = within(column, layout->columns);
        column = column >= layout->columns - layout->cut ? column + layout->overlap : column;
        return column >= layout->cut ? column + layout->overlap : column;
    }
    column = column >= layout->columns ? (Ints)0 : column;
    return column < 0 ? (Ints)(layout->columns - 1) : column;
}

INLINE void add_filtered(float4 *sums, __global const float4 *source, __constant Layout *layout,
                         Pair angles)
{
    FloatLanes s, t;
    Ints column =
        split_place(angles.x, layout->scale[0], layout->offset[0], layout->columns, &s.all);
    Ints row = split_place(angles.y, layout->scale[1], layout->offset[1], layout->height, &t.all);
    Ints left = lanes_stored_column(column, layout);
    Ints top = within(row, layout->height) * layout->width;
    UintLanes a = {to_uints(top + left)};
    if (!layout->bilinear) {
        for (int i = 0; i < LANES; i++)
            sums[i] += source[a.lane[i]];
        return;
    }
    Ints right = lanes_stored_column(column + 1, layout);
    Ints bottom = min(row + 1, (Ints)(layout->height - 1)) * layout->width;
    UintLanes b = {to_uints(top + right)}, c = {to_uints(bottom + left)},
              d = {to_uints(bottom + right)};
    for (int i = 0; i < LANES; i++)
        sums[i] += lerp(lerp(source[a.lane[i]], source[b.lane[i]], s.lane[i]),
                        lerp(source[c.lane[i]], source[d.lane[i]], s.lane[i]), t.lane[i]);
}

/* Inlined, a CPU's driver would put the arrays of all a group's work-items on one stack. */
#if LANES > 1
__attribute__((noinline))
#endif
void render_lanes(__global const float4 *source, __global float4 *line, __constant Layout *layout,
                  __constant Lens *lenses, __constant Rotation *rotations, int samples, int width,
                  int height, int column, int row)
{
    Floats right = to_floats(2 * (column + to_ints(LANE_NUMBERS)) + 1 - width);
    Floats down = (float)(2 * row + 1 - height);
    Floats off_centre = sqrt(right * right + down * down);
    right /= larger(off_centre, (Floats)1.0f);
    down /= larger(off_centre, (Floats)1.0f);

    float4 sums[LANES];
    for (int i = 0; i < LANES; i++)
        sums[i] = 0.0f;
    for (int i = 0; i < samples; i++) {
        Pair ray = blend_lenses(&lenses[i], off_centre * lenses[i].spread);
        Floats x = TURN(rotations[i].rows[0], ray.x * right, ray.x * down, ray.y);
        Floats y = TURN(rotations[i].rows[1], ray.x * right, ray.x * down, ray.y);
        Floats z = TURN(rotations[i].rows[2], ray.x * right, ray.x * down, ray.y);
        add_filtered(sums, source, layout,
                     layout->is_cube ? lanes_cube_angles(x, y, z, layout->strip_angle)
                                     : lanes_sphere_angles(x, y, z));
    }
    for (int i = 0; i < LANES; i++)
        if (column + i < width)
            line[column + i] = sums[i] * (1.0f / samples);
}

LANES_KERNEL void reframe_tuned(__global const float4 *source, __global float4 *output,
                                __constant Layout *layout, __constant Lens *lenses,
                                __constant Rotation *rotations, int samples, int width, int height,
                                int first_row, int rows)
{
    int column = get_global_id(0) * LANES;
    int row = get_global_id(1);
    if (column < width && row < rows)
        render_lanes(source, output + row * width, layout, lenses, rotations, samples, width,
                     height, column, first_row + row);
}
