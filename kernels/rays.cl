/* Geometry for raytrace.cl and pathtrace.cl. A sphere is its centre, with the radius in w.
 * reference/ray_bounds.c bounds the error of these steps, so the two change together. */

/* Not float3, which compilers that vectorize across work-items keep transposing. The built-ins dot
 * and normalize also have much looser limits than the functions below. */
typedef struct {
    float x, y, z;
} Vec;

typedef struct {
    float4 eye, corner, right, down;
} Camera;

Vec vec(float x, float y, float z)
{
    Vec v = {x, y, z};
    return v;
}

Vec xyz(float4 v)
{
    return vec(v.x, v.y, v.z);
}

Vec plus(Vec a, Vec b)
{
    return vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

Vec minus(Vec a, Vec b)
{
    return vec(a.x - b.x, a.y - b.y, a.z - b.z);
}

Vec product(Vec a, Vec b)
{
    return vec(a.x * b.x, a.y * b.y, a.z * b.z);
}

Vec scaled(Vec v, float factor)
{
    return vec(v.x * factor, v.y * factor, v.z * factor);
}

Vec plus_scaled(Vec a, Vec b, float factor)
{
    return vec(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);
}

float dot3(Vec a, Vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

Vec unit(Vec v)
{
    return scaled(v, rsqrt(dot3(v, v)));
}

Vec mirrored(Vec direction, Vec normal)
{
    return unit(plus_scaled(direction, normal, -2.0f * dot3(direction, normal)));
}

/* Through (x, y), in pixels from the top left. */
Vec camera_direction(__constant Camera *camera, float x, float y)
{
    Vec in_row = plus_scaled(xyz(camera->corner), xyz(camera->right), x);
    return unit(plus_scaled(in_row, xyz(camera->down), y));
}

/* How a ray passes a sphere. This form loses less to rounding than the quadratic formula. */
typedef struct {
    /* The distance to the point nearest the centre. It is negative for a ray that leaves the
     * sphere's surface, so rays need no offset. */
    float along;
    Vec aside;          /* From that point to the centre. */
    float discriminant; /* The square of half the chord: not positive for a miss. */
} Passage;

Passage pass_sphere(float4 sphere, Vec origin, Vec direction)
{
    Vec to_centre = minus(xyz(sphere), origin);
    Passage passage;
    passage.along = dot3(to_centre, direction);
    passage.aside = plus_scaled(to_centre, direction, -passage.along);
    passage.discriminant = sphere.w * sphere.w - dot3(passage.aside, passage.aside);
    return passage;
}

/* The outward normal where a ray that meets a sphere enters it (side -1) or leaves it (side 1). */
Vec sphere_normal(float4 sphere, Vec origin, Vec direction, float side)
{
    Passage passage = pass_sphere(sphere, origin, direction);
    float half_chord = sqrt(max(passage.discriminant, 0.0f));
    return unit(minus(scaled(direction, side * half_chord), passage.aside));
}
