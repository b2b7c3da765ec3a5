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
    __constant View *view;
    __global const float4 *spheres, *materials, *bounds;
    uint lamps, loose, clusters;
    bool tuned;
} Scene;

typedef struct {
    Vec origin, direction;
    Vec throughput, radiance;
    Uints random;
    Ints inside;     /* The glass sphere that the ray is in, or NOTHING. */
    Ints sees_lamps; /* False after a diffuse bounce, which has sampled them. */
    Ints goes_on;    /* Once false, only the radiance means anything. */
} Path;

/* In (0, 1), and exact. Only the lanes that are `drawing` move on. */
INLINE Floats draw(Uints *random, Ints drawing)
{
    *random = drawing ? *random * 747796405u + 2891336453u : *random;
    return to_floats(to_ints(*random >> 8 | 1u)) * 0x1p-24f;
}

/* sin(2 pi turns) for |turns| <= 1/4, by its Taylor series. */
INLINE Floats sine_of_turns(Floats turns)
{
    Floats square = turns * turns;
    Floats sum = -15.0946426f * square + 42.0586939f;
    sum = sum * square - 76.7058598f;
    sum = sum * square + 81.6052493f;
    sum = sum * square - 41.3417022f;
    return (sum * square + 6.28318531f) * turns;
}

/* Uniform on the unit sphere. */
INLINE Vec draw_direction(Uints *random, Ints drawing, bool tuned)
{
    Floats depth = draw(random, drawing);
    Floats turns = draw(random, drawing) - 0.5f;
    Floats radius = 2.0f * sqrt(depth * (1.0f - depth));
    Floats cosine, sine;
    if (tuned) {
        Floats complement = 0.25f - fabs(turns);
        cosine = sine_of_turns(complement);
        sine = sine_of_turns(copysign(0.25f - fabs(complement), turns));
    } else {
        cosine = cospi(2.0f * turns);
        sine = sinpi(2.0f * turns);
    }
    return vec(radius * cosine, radius * sine, 1.0f - 2.0f * depth);
}

/* Each sample has its own random numbers, so one path's course cannot affect the next. */
INLINE Path start_path(__constant View *view, Floats x, Floats y, Uints seed, uint sample)
{
    Uints random = seed + sample * 0x9e3779b9u;
    random = (random ^ random >> 16) * 0x85ebca6bu;
    random = (random ^ random >> 13) * 0xc2b2ae35u;
    random ^= random >> 16;
    Floats across = x + draw(&random, ALL_LANES);
    Floats down = y + draw(&random, ALL_LANES);

    Path path;
    path.origin = xyz(view->camera.eye);
    path.direction = camera_direction(&view->camera, across, down);
    path.throughput = vec(1.0f, 1.0f, 1.0f);
    path.radiance = vec(0.0f, 0.0f, 0.0f);
    path.random = random;
    path.inside = NOTHING;
    path.sees_lamps = ALL_LANES;
    path.goes_on = ALL_LANES;
    return path;
}

/* Spheres do not overlap, so the middles of their chords come in the same order as their surfaces.
 * Returns sphere i and shortens *limit if the ray meets it before that, or else returns `found`. */
INLINE Ints nearer_sphere(const Scene *scene, uint i, Vec origin, Vec direction, Floats *limit,
                          Ints found)
{
    Passage passage = pass_sphere(in_all_lanes(scene->spheres[i]), origin, direction);
    Ints nearer = (passage.discriminant > 0.0f) & (passage.along > 0.0f) & (passage.along < *limit);
    *limit = nearer ? passage.along : *limit;
    return nearer ? (Ints)i : found;
}

/* The first sphere before `limit` in the lanes that are `looking`, and NOTHING in the rest. */
INLINE Ints first_sphere(const Scene *scene, Ints looking, Vec origin, Vec direction, Floats limit)
{
    Ints found = NOTHING;
    if (!any_lane(looking))
        return found;
    limit = looking ? limit : -MAXFLOAT;
    for (uint i = 0; i < scene->loose; i++)
        found = nearer_sphere(scene, i, origin, direction, &limit, found);
    if (scene->clusters == 0)
        return found;

    /* Listed first, so that a GPU's work-items can each search a different cluster at once. */
    ulong met = 0; /* There are at most 64. */
    for (uint c = 0; c < scene->clusters; c++) {
        Quad bound = in_all_lanes(scene->bounds[c]);
        Passage passage = pass_sphere(bound, origin, direction);
        met = 2 * met + any_lane((passage.discriminant > 0.0f) & (passage.along > -bound.w) &
                                 (passage.along - bound.w < limit));
    }
    while (met != 0) {
        uint bit = 63 - clz(met);
        met ^= 1ul << bit;
        uint first = scene->loose + (scene->clusters - 1 - bit) * CLUSTER_SPHERES;
        for (uint i = 0; i < CLUSTER_SPHERES; i++)
            found = nearer_sphere(scene, first + i, origin, direction, &limit, found);
    }
    return found;
}

/* Where a ray meets something. */
typedef struct {
    Vec point;
    Vec normal; /* Faces the ray. */
    Ints material;
} Surface;

/* How far a ray goes, on one axis, to the side of the room that it heads for. */
INLINE Floats distance_to_side(Floats origin, Floats direction, float low, float high)
{
    return (direction > 0.0f ? high - origin : origin - low) / max(fabs(direction), 1e-15f);
}

INLINE Surface reach_side(__constant View *view, Vec from, Vec direction)
{
    float4 low = view->low;
    float4 high = view->high;
    Floats to_x = distance_to_side(from.x, direction.x, low.x, high.x);
    Floats to_y = distance_to_side(from.y, direction.y, low.y, high.y);
    Floats to_z = distance_to_side(from.z, direction.z, low.z, high.z);
    Floats distance = min(min(to_x, to_y), to_z);
    Ints on_x = distance == to_x;
    Ints on_y = (distance == to_y) & !on_x;
    Ints rising = (on_x ? direction.x : on_y ? direction.y : direction.z) > 0.0f;
    Floats inwards = rising ? (Floats)-1.0f : 1.0f;
    Surface side;
    side.point = vec(clamp(from.x + distance * direction.x, low.x, high.x),
                     clamp(from.y + distance * direction.y, low.y, high.y),
                     clamp(from.z + distance * direction.z, low.z, high.z));
    side.normal = vec(on_x ? inwards : 0.0f, on_y ? inwards : 0.0f, (on_x | on_y) ? 0.0f : inwards);
    side.material = (on_x ? 0 : on_y ? (Ints)2 : 4) + (rising & 1);
    return side;
}

INLINE Surface next_surface(const Scene *scene, const Path *path)
{
    Ints outside = path->inside == NOTHING;
    Ints hit =
        first_sphere(scene, path->goes_on & outside, path->origin, path->direction, MAXFLOAT);
    hit = outside ? hit : path->inside;
    Surface surface = reach_side(scene->view, path->origin, path->direction);
    Ints on_sphere = hit != NOTHING;
    if (any_lane(on_sphere)) {
        Quad sphere = gather(scene->spheres, max(hit, (Ints)0));
        Floats side = outside ? (Floats)-1.0f : 1.0f;
        Vec normal = sphere_normal(sphere, path->origin, path->direction, side);
        surface.point =
            either(on_sphere, plus_scaled(xyz(sphere), normal, sphere.w), surface.point);
        surface.normal = either(on_sphere, scaled(normal, -side), surface.normal);
        surface.material = on_sphere ? SIDES + hit : surface.material;
    }
    return surface;
}

/* Adds the light from one point of each lamp's surface. */
INLINE void sample_lamps(const Scene *scene, Path *path, Ints diffuse, Vec normal)
{
    for (uint i = 0; i < scene->lamps; i++) {
        float4 lamp = scene->spheres[i];
        Vec lamp_normal = draw_direction(&path->random, diffuse, scene->tuned);
        Vec to_lamp = minus(plus_scaled(xyz(lamp), lamp_normal, lamp.w), path->origin);
        Floats square = dot3(to_lamp, to_lamp);
        Floats inverse = rsqrt(square);
        Vec direction = scaled(to_lamp, inverse);
        Floats facing = dot3(direction, normal);
        Floats lamp_facing = -dot3(direction, lamp_normal);
        Ints lit = diffuse & (facing > 0.0f) & (lamp_facing > 0.0f);
        lit &= first_sphere(scene, lit, path->origin, direction, square * inverse) == NOTHING;
        Floats size = 2.0f * lamp.w * inverse;
        Vec light = product(path->throughput, xyz(scene->materials[SIDES + i]));
        path->radiance =
            either(lit, plus_scaled(path->radiance, light, size * size * facing * lamp_facing),
                   path->radiance);
    }
}

/* Reflects or refracts at random, with Schlick's approximation for the share of each. Turns
 * *onwards, which starts as the reflection, where the ray is refracted. */
INLINE void bounce_glass(Path *path, Ints glass, Surface surface, Vec *onwards)
{
    Ints leaving = path->inside != NOTHING;
    Floats ratio = leaving ? (Floats)GLASS_INDEX : 0.666666667f;
    Floats cosine = -dot3(path->direction, surface.normal);
    Floats refracted = sqrt(fmax(1.0f - ratio * ratio * (1.0f - cosine * cosine), 0.0f));
    Floats grazing = fmin(fmax(1.0f - (leaving ? refracted : cosine), 0.0f), 1.0f);
    Floats fifth = grazing * grazing * (grazing * grazing) * grazing;
    Floats reflectance = 0.04f + 0.96f * fifth;
    Floats chance = 0.25f + 0.5f * reflectance;
    Ints reflects = draw(&path->random, glass) < chance;
    Floats gain =
        (reflects ? reflectance : 0.96f * (1.0f - fifth)) / (reflects ? chance : 1.0f - chance);
    path->throughput = scaled(path->throughput, glass ? gain : 1.0f);

    Ints refracts = glass & !reflects;
    Vec bent =
        plus_scaled(scaled(path->direction, ratio), surface.normal, ratio * cosine - refracted);
    *onwards = either(refracts, bent, *onwards);
    path->inside = refracts ? (leaving ? NOTHING : surface.material - SIDES) : path->inside;
}

/* Traces one segment. */
INLINE void extend_path(const Scene *scene, Path *path)
{
    Surface surface = next_surface(scene, path);
    Quad material = gather(scene->materials, surface.material);
    path->origin = surface.point;
    path->throughput = product(path->throughput, xyz(material));
    Ints shines = path->goes_on & ((material.w == SKY) | ((material.w == LAMP) & path->sees_lamps));
    path->radiance = either(shines, plus(path->radiance, path->throughput), path->radiance);
    path->goes_on &= material.w < LAMP;

    Vec onwards = mirrored(path->direction, surface.normal);
    Ints glass = path->goes_on & (material.w == GLASS);
    if (any_lane(glass))
        bounce_glass(path, glass, surface, &onwards);
    Ints diffuse = path->goes_on & (material.w == DIFFUSE);
    if (any_lane(diffuse)) {
        sample_lamps(scene, path, diffuse, surface.normal);
        /* This scatters in proportion to the cosine. */
        Vec scattered = plus(surface.normal, draw_direction(&path->random, diffuse, scene->tuned));
        onwards = either(diffuse, scattered, onwards);
    }
    path->direction = unit(onwards);
    path->sees_lamps = !diffuse;
}

/* The sum of samples `from` to `to` - 1, of a pixel in each lane. */
INLINE Vec sum_samples(const Scene *scene, Uints pixel, uint width, Uints seed, uint from, uint to)
{
    Floats x = to_floats(pixel % width);
    Floats y = to_floats(pixel / width);
    Vec sum = vec(0.0f, 0.0f, 0.0f);
    for (uint sample = from; sample < to; sample++) {
        Path path = start_path(scene->view, x, y, seed, sample);
        for (int segment = 0; segment < MAX_SEGMENTS && any_lane(path.goes_on); segment++)
            extend_path(scene, &path);
        sum = plus(sum, path.radiance);
    }
    return sum;
}

INLINE Ints encode(Floats mean)
{
    return to_ints(255.0f * pow(fmin(mean, 1.0f), (Floats)0.454545455f) + 0.5f);
}

/* Stores the first `count` lanes. */
INLINE void store_pixels(__global float *means, __global uint *pixels, uint first, uint count,
                         Vec sum, float samples)
{
    FloatLanes mean[3] = {{sum.x / samples}, {sum.y / samples}, {sum.z / samples}};
    for (uint i = 0; i < min(count, (uint)LANES); i++)
        for (uint channel = 0; channel < 3; channel++)
            means[3 * (first + i) + channel] = mean[channel].lane[i];
    store_bytes(pixels + first, count, encode(mean[0].all), encode(mean[1].all),
                encode(mean[2].all));
}

#if LANES == 1
OWN_FRAME void add_sample(const Scene *scene, __global const uint *seeds, uint width, uint first,
                          uint index, __global float *means, __global uint *pixels, uint sample)
{
    uint pixel = first + index;
    Vec sum = sum_samples(scene, pixel, width, seeds[pixel], sample, sample + 1);
    if (sample > 0) {
        __global const float *mean = means + 3 * index;
        sum = plus_scaled(sum, vec(mean[0], mean[1], mean[2]), (float)sample);
    }
    store_pixels(means, pixels, index, 1, sum, sample + 1);
}

/* Adds sample number `sample` to the running means of `count` pixels from `first` on. */
__kernel void pathtrace_plain(__constant View *view, __global const float4 *spheres,
                              __global const float4 *materials, __global const uint *seeds,
                              uint lamps, uint loose, uint width, uint first, uint count,
                              __global float *means, __global uint *pixels, uint sample)
{
    uint index = get_global_id(0);
    if (index >= count)
        return;
    Scene scene = {view, spheres, materials, 0, lamps, loose, 0, false};
    add_sample(&scene, seeds, width, first, index, means, pixels, sample);
}
#endif

OWN_FRAME void take_samples(const Scene *scene, __global const uint *seeds, uint width, uint first,
                            uint index, uint count, __global float *means, __global uint *pixels,
                            uint samples)
{
    UintLanes pixel = {first + min(index + LANE_NUMBERS, (Uints)count - 1)};
    UintLanes seed;
    for (int i = 0; i < LANES; i++)
        seed.lane[i] = seeds[pixel.lane[i]];
    Vec sum = sum_samples(scene, pixel.all, width, seed.all, 0, samples);
    store_pixels(means, pixels, index, count - index, sum, samples);
}

/* Takes all the samples of LANES pixels at once. */
LANES_KERNEL void pathtrace_tuned(__constant View *view, __global const float4 *spheres,
                                  __global const float4 *materials, __global const uint *seeds,
                                  uint lamps, uint loose, uint width, uint first, uint count,
                                  __global float *means, __global uint *pixels, uint samples,
                                  __global const float4 *bounds, uint clusters)
{
    uint index = get_global_id(0) * LANES;
    if (index >= count)
        return;
    Scene scene = {view, spheres, materials, bounds, lamps, loose, clusters, true};
    take_samples(&scene, seeds, width, first, index, count, means, pixels, samples);
}
