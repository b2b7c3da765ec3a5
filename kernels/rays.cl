/* Geometry for raytrace.cl and pathtrace.cl. A sphere is its centre, with the radius in w.
 * reference/ray_bounds.c bounds the error of these steps, so the two change together. */

typedef struct {
    float4 eye, corner, right, down;
} Camera;

/* The built-in dot and normalize have much looser limits than these. */
float dot3(float3 a, float3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

float3 unit(float3 v)
{
    return v * rsqrt(dot3(v, v));
}

float3 mirrored(float3 direction, float3 normal)
{
    return unit(direction - 2.0f * dot3(direction, normal) * normal);
}

/* Through (x, y), in pixels from the top left. */
float3 camera_direction(__constant Camera *camera, float x, float y)
{
    return unit(camera->corner.xyz + x * camera->right.xyz + y * camera->down.xyz);
}

/* The square of half the chord that a line cuts from a sphere: not positive for a miss. `along`
 * gets the distance to the chord's middle. That is negative for a ray that leaves the sphere's
 * surface, so rays need no offset. This form loses less to rounding than the quadratic formula. */
float discriminant(float4 sphere, float3 origin, float3 direction, float *along)
{
    float3 to_centre = sphere.xyz - origin;
    *along = dot3(to_centre, direction);
    float3 aside = to_centre - *along * direction;
    return sphere.w * sphere.w - dot3(aside, aside);
}

/* The outward normal where a ray that meets a sphere enters it (side -1) or leaves it (side 1). */
float3 sphere_normal(float4 sphere, float3 origin, float3 direction, float side)
{
    float along;
    float half_chord = sqrt(fmax(discriminant(sphere, origin, direction, &along), 0.0f));
    float3 aside = sphere.xyz - origin - along * direction;
    return unit(side * half_chord * direction - aside);
}
