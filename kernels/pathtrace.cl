/* A progressive path tracer: spheres that touch nothing, in a room whose sides are walls or sky.
 * reference/pathtrace_bounds.c follows this arithmetic step by step. Needs rays.cl. */

#define MAX_SEGMENTS 7
#define SIDES 6 /* The room's materials come before the spheres'. */
#define CLUSTER_SPHERES 16
#define GLASS_INDEX 1.5f
#define NOTHING -1

/* A material is a colour, or the radiance of a lamp or sky, with one of these in w. */
#define DIFFUSE 0.0f
#define MIRROR 1.0f
#define GLASS 2.0f
#define LAMP 3.0f
#define SKY 4.0f

typedef struct {
    Camera camera;
    float4 low, high; /* The room's corners. */
} View;

/* Lamps come first among the spheres. Those after the first `loose` form clusters, each with a
 * bounding sphere; the plain variant has none. */
typedef struct {
    uint lamps, loose, clusters;
} Counts;

typedef struct {
    Vec origin, direction;
    Vec throughput, radiance;
    uint random;
    int segment;
    int inside;     /* The glass sphere that the ray is in, or NOTHING. */
    int sees_lamps; /* False after a diffuse bounce, which has sampled them. */
} Path;

/* In (0, 1), and exact. */
float draw(uint *random)
{
    *random = *random * 747796405u + 2891336453u;
    return (float)(*random >> 8 | 1) * 0x1p-24f;
}

/* sin(2 pi turns) for |turns| <= 1/4, by its Taylor series: within the built-in's error. */
float sine_of_turns(float turns)
{
    float square = turns * turns;
    float sum = -15.0946426f * square + 42.0586939f;
    sum = sum * square - 76.7058598f;
    sum = sum * square + 81.6052493f;
    sum = sum * square - 41.3417022f;
    return (sum * square + 6.28318531f) * turns;
}

/* Uniform on the unit sphere. */
Vec draw_direction(uint *random, bool tuned)
{
    float depth = draw(random);
    float turns = draw(random) - 0.5f;
    float radius = 2.0f * sqrt(depth * (1.0f - depth));
    float cosine, sine;
    if (tuned) {
        float complement = 0.25f - fabs(turns);
        cosine = sine_of_turns(complement);
        sine = sine_of_turns(copysign(0.25f - fabs(complement), turns));
    } else {
        cosine = cos(6.28318531f * turns);
        sine = sin(6.28318531f * turns);
    }
    return vec(radius * cosine, radius * sine, 1.0f - 2.0f * depth);
}

/* Each sample has its own random numbers, so one path's course cannot affect the next. */
Path start_path(__constant View *view, uint x, uint y, uint seed, uint sample)
{
    uint random = seed + sample * 0x9e3779b9u;
    random = (random ^ random >> 16) * 0x85ebca6bu;
    random = (random ^ random >> 13) * 0xc2b2ae35u;
    random ^= random >> 16;
    float across = (float)x + draw(&random);
    float down = (float)y + draw(&random);

    Path path;
    path.origin = xyz(view->camera.eye);
    path.direction = camera_direction(&view->camera, across, down);
    path.throughput = vec(1.0f, 1.0f, 1.0f);
    path.radiance = vec(0.0f, 0.0f, 0.0f);
    path.random = random;
    path.segment = 0;
    path.inside = NOTHING;
    path.sees_lamps = true;
    return path;
}

/* Spheres do not overlap, so the middles of their chords come in the same order as their surfaces.
 * Finds the first before *limit, which it shortens, or returns `found`. */
int search_range(__global const float4 *spheres, uint first, uint count, Vec origin, Vec direction,
                 float *limit, int found)
{
    for (uint i = first; i < first + count; i++) {
        Passage passage = pass_sphere(spheres[i], origin, direction);
        bool nearer =
            (passage.discriminant > 0.0f) & (passage.along > 0.0f) & (passage.along < *limit);
        *limit = nearer ? passage.along : *limit;
        found = nearer ? (int)i : found;
    }
    return found;
}

int first_sphere(__global const float4 *spheres, __global const float4 *bounds, Counts counts,
                 Vec origin, Vec direction, float limit)
{
    int found = search_range(spheres, 0, counts.loose, origin, direction, &limit, NOTHING);
    for (uint i = 0; i < counts.clusters; i++) {
        float4 bound = bounds[i];
        Passage passage = pass_sphere(bound, origin, direction);
        if ((passage.discriminant > 0.0f) & (passage.along > -bound.w) &
            (passage.along - bound.w < limit))
            found = search_range(spheres, counts.loose + i * CLUSTER_SPHERES, CLUSTER_SPHERES,
                                 origin, direction, &limit, found);
    }
    return found;
}

/* How far a ray goes, on one axis, to the side of the room that it heads for. */
float distance_to_side(float origin, float direction, float low, float high)
{
    return (direction > 0.0f ? high - origin : origin - low) / max(fabs(direction), 1e-15f);
}

/* Moves the path to the side of the room that it meets. Returns that side, and its normal. */
int reach_side(__constant View *view, Path *path, Vec *normal)
{
    Vec from = path->origin;
    Vec direction = path->direction;
    float4 low = view->low;
    float4 high = view->high;
    float to_x = distance_to_side(from.x, direction.x, low.x, high.x);
    float to_y = distance_to_side(from.y, direction.y, low.y, high.y);
    float to_z = distance_to_side(from.z, direction.z, low.z, high.z);
    float distance = min(min(to_x, to_y), to_z);
    int axis = distance == to_x ? 0 : distance == to_y ? 1 : 2;
    bool rising = (axis == 0 ? direction.x : axis == 1 ? direction.y : direction.z) > 0.0f;
    float inwards = rising ? -1.0f : 1.0f;
    *normal =
        vec(axis == 0 ? inwards : 0.0f, axis == 1 ? inwards : 0.0f, axis == 2 ? inwards : 0.0f);
    path->origin = vec(clamp(from.x + distance * direction.x, low.x, high.x),
                       clamp(from.y + distance * direction.y, low.y, high.y),
                       clamp(from.z + distance * direction.z, low.z, high.z));
    return 2 * axis + rising;
}

/* Samples each lamp at one point of its surface, then scatters in proportion to the cosine. */
__attribute__((always_inline)) void bounce_diffuse(__global const float4 *spheres,
                                                   __global const float4 *materials,
                                                   __global const float4 *bounds, Counts counts,
                                                   bool tuned, Path *path, Vec normal)
{
    for (uint i = 0; i < counts.lamps; i++) {
        float4 lamp = spheres[i];
        Vec lamp_normal = draw_direction(&path->random, tuned);
        Vec to_lamp = minus(plus_scaled(xyz(lamp), lamp_normal, lamp.w), path->origin);
        float square = dot3(to_lamp, to_lamp);
        float inverse = rsqrt(square);
        Vec direction = scaled(to_lamp, inverse);
        float facing = dot3(direction, normal);
        float lamp_facing = -dot3(direction, lamp_normal);
        if (facing > 0.0f && lamp_facing > 0.0f &&
            first_sphere(spheres, bounds, counts, path->origin, direction, square * inverse) ==
                NOTHING) {
            float size = 2.0f * lamp.w * inverse;
            Vec light = product(path->throughput, xyz(materials[SIDES + i]));
            path->radiance = plus_scaled(path->radiance, light, size * size * facing * lamp_facing);
        }
    }
    path->direction = unit(plus(normal, draw_direction(&path->random, tuned)));
}

/* Reflects or refracts at random, with Schlick's approximation for the share of each. */
void bounce_glass(Path *path, Vec normal, int sphere)
{
    bool leaving = path->inside != NOTHING;
    float ratio = leaving ? GLASS_INDEX : 0.666666667f;
    float cosine = -dot3(path->direction, normal);
    float refracted = sqrt(fmax(1.0f - ratio * ratio * (1.0f - cosine * cosine), 0.0f));
    float grazing = fmin(fmax(1.0f - (leaving ? refracted : cosine), 0.0f), 1.0f);
    float fifth = grazing * grazing * (grazing * grazing) * grazing;
    float reflectance = 0.04f + 0.96f * fifth;
    float chance = 0.25f + 0.5f * reflectance;
    if (draw(&path->random) < chance) {
        path->throughput = scaled(path->throughput, reflectance / chance);
        path->direction = mirrored(path->direction, normal);
    } else {
        path->throughput = scaled(path->throughput, 0.96f * (1.0f - fifth) / (1.0f - chance));
        path->direction =
            unit(plus_scaled(scaled(path->direction, ratio), normal, ratio * cosine - refracted));
        path->inside = leaving ? NOTHING : sphere;
    }
}

/* Traces one segment. Returns whether the path goes on. */
__attribute__((always_inline)) bool
extend_path(__constant View *view, __global const float4 *spheres, __global const float4 *materials,
            __global const float4 *bounds, Counts counts, bool tuned, Path *path)
{
    int hit = path->inside;
    if (hit == NOTHING)
        hit = first_sphere(spheres, bounds, counts, path->origin, path->direction, MAXFLOAT);
    Vec normal; /* Faces the ray. */
    int surface = SIDES + hit;
    if (hit == NOTHING) {
        surface = reach_side(view, path, &normal);
    } else {
        float4 sphere = spheres[hit];
        float side = path->inside == NOTHING ? -1.0f : 1.0f;
        normal = sphere_normal(sphere, path->origin, path->direction, side);
        path->origin = plus_scaled(xyz(sphere), normal, sphere.w);
        normal = scaled(normal, -side);
    }

    float4 material = materials[surface];
    path->throughput = product(path->throughput, xyz(material));
    if (material.w == LAMP || material.w == SKY) {
        if (material.w == SKY || path->sees_lamps)
            path->radiance = plus(path->radiance, path->throughput);
        return false;
    }
    path->sees_lamps = material.w != DIFFUSE;
    if (material.w == DIFFUSE)
        bounce_diffuse(spheres, materials, bounds, counts, tuned, path, normal);
    else if (material.w == MIRROR)
        path->direction = mirrored(path->direction, normal);
    else
        bounce_glass(path, normal, hit);
    return ++path->segment < MAX_SEGMENTS;
}

uchar encode(float mean)
{
    return (uchar)(int)(255.0f * pow(fmin(mean, 1.0f), 0.454545455f) + 0.5f);
}

void store_pixel(__global Vec *means, __global uchar4 *pixels, uint index, Vec sum, uint samples)
{
    Vec mean = vec(sum.x / samples, sum.y / samples, sum.z / samples);
    means[index] = mean;
    pixels[index] = (uchar4)(encode(mean.x), encode(mean.y), encode(mean.z), 255);
}

/* Adds sample number `sample` to the running means of `count` pixels from `first` on. */
__kernel void pathtrace_plain(__constant View *view, __global const float4 *spheres,
                              __global const float4 *materials, __global const uint *seeds,
                              uint lamps, uint loose, uint width, uint first, uint count,
                              __global Vec *means, __global uchar4 *pixels, uint sample)
{
    uint index = get_global_id(0);
    if (index >= count)
        return;
    uint pixel = first + index;
    Counts counts = {lamps, loose, 0};
    Path path = start_path(view, pixel % width, pixel / width, seeds[pixel], sample);
    while (extend_path(view, spheres, materials, spheres, counts, false, &path))
        continue;
    Vec sum = path.radiance;
    if (sample > 0)
        sum = plus_scaled(sum, means[index], (float)sample);
    store_pixel(means, pixels, index, sum, sample + 1);
}

/* Takes all of a pixel's samples at once. */
__kernel void pathtrace_tuned(__constant View *view, __global const float4 *spheres,
                              __global const float4 *materials, __global const uint *seeds,
                              uint lamps, uint loose, uint width, uint first, uint count,
                              __global Vec *means, __global uchar4 *pixels, uint samples,
                              __global const float4 *bounds, uint clusters)
{
    uint index = get_global_id(0);
    if (index >= count)
        return;
    uint pixel = first + index;
    Counts counts = {lamps, loose, clusters};
    Vec sum = vec(0.0f, 0.0f, 0.0f);
    for (uint sample = 0; sample < samples; sample++) {
        Path path = start_path(view, pixel % width, pixel / width, seeds[pixel], sample);
        while (extend_path(view, spheres, materials, bounds, counts, true, &path))
            continue;
        sum = plus(sum, path.radiance);
    }
    store_pixel(means, pixels, index, sum, samples);
}
