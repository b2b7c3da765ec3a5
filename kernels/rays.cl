/* Geometry for raytrace.cl and pathtrace.cl, with a ray in each lane. Needs lanes.cl. A sphere is
 * its centre, with the radius in w.
 * reference/ray_bounds.c bounds the error of these steps, so the two change together. */

/* For short functions with many calls. On scalars, optimizers inline them unasked. A front end
 * that does not optimize would copy each struct argument if forced to, which can make the back end
 * take minutes. */
#if LANES == 1
#define BRIEF
#else
#define BRIEF INLINE
#endif

/* Not float3, which compilers that vectorize across work-items keep transposing. The built-ins dot
 * and normalize also have much looser limits than the functions below. */
typedef struct {
    Floats x, y, z;
} Vec;

typedef struct {
    float4 eye, corner, right, down;
} Camera;

BRIEF Vec vec(Floats x, Floats y, Floats z)
{
    Vec v = {x, y, z};
    return v;
}

#define xyz(v) vec((v).x, (v).y, (v).z) /* Of a float4 or a Quad. */

BRIEF Vec either(Ints condition, Vec a, Vec b)
{
    return vec(condition ? a.x : b.x, condition ? a.y : b.y, condition ? a.z : b.z);
}

BRIEF Vec plus(Vec a, Vec b)
{
    return vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

BRIEF Vec minus(Vec a, Vec b)
{
    return vec(a.x - b.x, a.y - b.y, a.z - b.z);
}

BRIEF Vec product(Vec a, Vec b)
{
    return vec(a.x * b.x, a.y * b.y, a.z * b.z);
}

BRIEF Vec scaled(Vec v, Floats factor)
{
    return vec(v.x * factor, v.y * factor, v.z * factor);
}

BRIEF Vec plus_scaled(Vec a, Vec b, Floats factor)
{
    return vec(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);
}

BRIEF Floats dot3(Vec a, Vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE Vec unit(Vec v)
{
    return scaled(v, rsqrt(dot3(v, v)));
}

/* Still to go through unit(). */
INLINE Vec mirrored(Vec direction, Vec normal)
{
    return plus_scaled(direction, normal, -2.0f * dot3(direction, normal));
}

/* Through (x, y), in pixels from the top left. */
INLINE Vec camera_direction(__constant Camera *camera, Floats x, Floats y)
{
    Vec in_row = plus_scaled(xyz(camera->corner), xyz(camera->right), x);
    return unit(plus_scaled(in_row, xyz(camera->down), y));
}

/* How a ray passes a sphere. This form loses less to rounding than the quadratic formula. */
typedef struct {
    /* The distance to the point nearest the centre. It is negative for a ray that leaves the
     * sphere's surface, so rays need no offset. */
    Floats along;
    Vec aside;           /* From that point to the centre. */
    Floats discriminant; /* The square of half the chord: not positive for a miss. */
} Passage;

BRIEF Passage pass_sphere(Quad sphere, Vec origin, Vec direction)
{
    Vec to_centre = minus(xyz(sphere), origin);
    Passage passage;
    passage.along = dot3(to_centre, direction);
    passage.aside = plus_scaled(to_centre, direction, -passage.along);
    passage.discriminant = sphere.w * sphere.w - dot3(passage.aside, passage.aside);
    return passage;
}

/* The outward normal where a ray that meets a sphere enters it (side -1) or leaves it (side 1). */
INLINE Vec sphere_normal(Quad sphere, Vec origin, Vec direction, Floats side)
{
    Passage passage = pass_sphere(sphere, origin, direction);
    Floats half_chord = sqrt(max(passage.discriminant, 0.0f));
    return unit(minus(scaled(direction, side * half_chord), passage.aside));
}

/* Stores the first `count` lanes, or all of them, as opaque pixels. */
INLINE void store_bytes(__global uint *pixels, uint count, Ints red, Ints green, Ints blue)
{
    UintLanes words = {to_uints(red) * as_uint((uchar4)(1, 0, 0, 0)) |
                       to_uints(green) * as_uint((uchar4)(0, 1, 0, 0)) |
                       to_uints(blue) * as_uint((uchar4)(0, 0, 1, 0)) |
                       as_uint((uchar4)(0, 0, 0, 255))};
    for (uint i = 0; i < LANES; i++)
        if (i < count)
            pixels[i] = words.lane[i];
}
