/* A ray tracer: spheres over a checkered floor at y = 0, a sky, and one directional light.
 * reference/raytrace_bounds.c follows this arithmetic step by step. Needs rays.cl. */

#define MAX_SEGMENTS 10
#define LEAST_WEIGHT 0.004f
#define HORIZON -1e-4f /* A ray that falls less steeply never meets the floor. */
#define NOTHING -1

/* The tuned variant culls by strips: columns and rows of the picture for rays from the eye, and
 * strips of the floor along x and z, which repeat, for rays to the light. Each strip has a bit for
 * each sphere that it may meet, and a ray tests the spheres that both of its strips name. */
#define STRIP_PIXELS 16 /* A multiple of LANES. */
#define FLOOR_STRIPS 128u
#define FLOOR_STRIPS_PER_UNIT 2.0f
#define CULL_MARGIN 1e-4f /* Of a sphere's distance; far above any rounding. */

typedef struct {
    Camera camera;
    float4 light; /* Unit, towards the light, upwards. */
} View;

typedef struct {
    __constant View *view;
    __global const float4 *spheres;
    __global const float4 *materials; /* Two for each sphere, in the order of Material. */
    __global const uint *masks;
    uint sphere_count;
    bool culled; /* Whether there are masks. */
} Scene;

typedef struct {
    Vec colour;
    Floats reflection, ambient, diffuse, highlight, roughness;
} Material;

/* Strips are numbered: floor along x, floor along z, columns, rows. */
INLINE uint column_strip(uint x)
{
    return 2 * FLOOR_STRIPS + x / STRIP_PIXELS;
}

INLINE uint row_strip(uint width, uint y)
{
    return column_strip(width + STRIP_PIXELS - 1) + y / STRIP_PIXELS;
}

INLINE uint mask_words(uint sphere_count)
{
    return (sphere_count + 31) / 32;
}

/* Where a point's shadow falls along one axis of the floor, in strips; `slope` is the light's. */
INLINE Uints floor_strip(Floats place, Floats height, float slope)
{
    return to_uints(to_ints(floor((place - height * slope) * FLOOR_STRIPS_PER_UNIT)));
}

INLINE Ints shades_floor_strip(Quad sphere, float4 light, uint strip)
{
    Floats place = strip < FLOOR_STRIPS ? sphere.x : sphere.z;
    float slope = (strip < FLOOR_STRIPS ? light.x : light.z) / light.y;
    Floats radius = sphere.w + CULL_MARGIN * (1.0f + fabs(place) + sphere.y);
    Floats reach = radius * sqrt(1.0f + slope * slope);
    Uints first = floor_strip(place - reach, sphere.y, slope);
    Uints last = floor_strip(place + reach, sphere.y, slope);
    return (strip - first) % FLOOR_STRIPS <= last - first;
}

/* The normal, towards `across`, of the plane of rays that runs `along` the picture at `place`. */
INLINE Vec strip_edge(__constant Camera *camera, float4 across, float4 along, uint place)
{
    /* The built-in cross may err by more than CULL_MARGIN, as `along` is so short. */
    float4 ray = camera->corner + (float)place * across;
    float4 perpendicular = ray.yzxw * along.zxyw - ray.zxyw * along.yzxw;
    Vec normal = unit(xyz(perpendicular));
    return scaled(normal, sign(dot3(normal, xyz(across))));
}

typedef struct {
    Vec start, end;
} StripEdges;

/* Of a column or a row. */
INLINE StripEdges strip_edges(__constant Camera *camera, uint width, uint strip)
{
    bool is_row = strip >= row_strip(width, 0);
    uint start = (strip - (is_row ? row_strip(width, 0) : column_strip(0))) * STRIP_PIXELS;
    float4 across = is_row ? camera->down : camera->right;
    float4 along = is_row ? camera->right : camera->down;
    StripEdges edges = {strip_edge(camera, across, along, start),
                        strip_edge(camera, across, along, start + STRIP_PIXELS)};
    return edges;
}

INLINE Ints reaches_between(Quad sphere, float4 eye, StripEdges edges)
{
    Vec centre = minus(xyz(sphere), xyz(eye));
    Floats radius = sphere.w + CULL_MARGIN * (fabs(centre.x) + fabs(centre.y) + fabs(centre.z));
    Floats past_start = dot3(edges.start, centre);
    Floats past_end = dot3(edges.end, centre);
    return (past_start > -radius) & (past_end < radius);
}

/* A strip's bits for the 32 spheres from `first` on, with a sphere in each lane. */
OWN_FRAME uint strip_mask(__constant View *view, __global const float4 *spheres, uint sphere_count,
                          uint width, uint strip, uint first)
{
    StripEdges edges = strip_edges(&view->camera, width, max(strip, column_strip(0)));
    Uints bits = 0;
    for (uint i = 0; i < 32; i += LANES) {
        Uints index = first + i + LANE_NUMBERS;
        Quad sphere = gather(spheres, to_ints(min(index, (Uints)sphere_count - 1)));
        Ints shades = shades_floor_strip(sphere, view->light, strip);
        Ints shows = reaches_between(sphere, view->camera.eye, edges);
        Ints meets = strip < column_strip(0) ? shades : shows;
        bits |= (meets & (index < sphere_count)) ? (Uints)1 << index % 32 : 0;
    }
    return or_of_lanes(bits);
}

/* A work-item for each word of each strip's mask. */
LANES_KERNEL void raytrace_cull(__constant View *view, __global const float4 *spheres,
                                uint sphere_count, uint width, uint strip_count,
                                __global uint *masks)
{
    uint words = mask_words(sphere_count);
    uint strip = get_global_id(0) / words;
    uint first = get_global_id(0) % words * 32;
    if (strip >= strip_count)
        return;
    masks[get_global_id(0)] = strip_mask(view, spheres, sphere_count, width, strip, first);
}

typedef struct {
    Floats distance;
    Ints sphere;
} Hit;

INLINE Hit nearer_hit(Hit hit, Scene scene, int i, Vec origin, Vec direction)
{
    Passage passage = pass_sphere(in_all_lanes(scene.spheres[i]), origin, direction);
    Ints meets = (passage.discriminant > 0.0f) & (passage.along > 0.0f);
    if (any_lane(meets)) {
        Floats distance = passage.along - sqrt(passage.discriminant);
        Ints nearer = meets & (distance < hit.distance);
        hit.distance = nearer ? distance : hit.distance;
        hit.sphere = nearer ? i : hit.sphere;
    }
    return hit;
}

INLINE Ints first_of_all(Scene scene, Vec origin, Vec direction)
{
    Hit hit = {(Floats)MAXFLOAT, (Ints)NOTHING};
    for (uint i = 0; i < scene.sphere_count; i++)
        hit = nearer_hit(hit, scene, i, origin, direction);
    return hit.sphere;
}

/* Tests the spheres that both strips name, in any of the first `lanes`. */
INLINE Ints first_in_strips(Scene scene, Uints one, Uints other, int lanes, Vec origin,
                            Vec direction)
{
    Hit hit = {(Floats)MAXFLOAT, (Ints)NOTHING};
    uint words = mask_words(scene.sphere_count);
    UintLanes starts[2] = {{one * words}, {other * words}};
    for (uint word = 0; word < words; word++) {
        uint mask = 0;
        for (int i = 0; i < lanes; i++)
            mask |= scene.masks[starts[0].lane[i] + word] & scene.masks[starts[1].lane[i] + word];
        for (; mask != 0; mask &= mask - 1)
            hit = nearer_hit(hit, scene, 32 * word + 31 - clz(mask & -mask), origin, direction);
    }
    return hit.sphere;
}

INLINE Ints sees_light(Scene scene, Vec point)
{
    float4 light = scene.view->light;
    if (!scene.culled)
        return first_of_all(scene, point, xyz(light)) == NOTHING;
    Uints x = floor_strip(point.x, point.y, light.x / light.y) % FLOOR_STRIPS;
    Uints z = floor_strip(point.z, point.y, light.z / light.y) % FLOOR_STRIPS;
    return first_in_strips(scene, x, FLOOR_STRIPS + z, LANES, point, xyz(light)) == NOTHING;
}

INLINE Vec blend(Vec from, Vec to, Floats share)
{
    return plus_scaled(scaled(from, 1.0f - share), to, share);
}

/* A checkerboard whose edges blur with distance and with the number of reflections. */
INLINE Material floor_material(Vec point, Vec eye, int segment)
{
    Floats a = point.x * 0.125f + 0.5f;
    Floats b = point.z * 0.125f + 0.5f;
    Floats from_edge = 0.5f - max(fabs(a - floor(a) - 0.5f), fabs(b - floor(b) - 0.5f));
    Ints odd = (to_ints(floor(a) + floor(b)) & 1) != 0;
    Vec from_eye = minus(point, eye);
    Floats contrast = 1e5f / (dot3(from_eye, from_eye) * (float)(16 * segment + 1));
    Floats share = clamp(0.5f + contrast * (odd ? from_edge : -from_edge), 0.0f, 1.0f);
    Vec colour = blend(vec(0.1f, 0.9f, 0.1f), vec(0.9f, 0.9f, 0.1f), share);
    Material material = {colour,       (Floats)0.0f, (Floats)0.3f,
                         (Floats)0.7f, (Floats)0.0f, (Floats)1.0f};
    return material;
}

/* That of sphere `hit`, or `other` where there is none. */
INLINE Material sphere_material(Scene scene, Ints hit, Material other)
{
    Quad colour = gather(scene.materials, 2 * max(hit, (Ints)0));
    Quad finish = gather(scene.materials, 2 * max(hit, (Ints)0) + 1);
    Ints own = hit != NOTHING;
    Material material = {either(own, xyz(colour), other.colour), own ? colour.w : other.reflection,
                         own ? finish.x : other.ambient,         own ? finish.y : other.diffuse,
                         own ? finish.z : other.highlight,       own ? finish.w : other.roughness};
    return material;
}

INLINE Vec ambient_light(Material material, Vec normal, Vec light)
{
    Vec surroundings = blend(vec(0.4f, 0.45f, 0.9f), scaled(vec(0.5f, 0.9f, 0.1f), light.y),
                             (1.0f - normal.y) * 0.5f);
    Vec tint = scaled(plus(material.colour, vec(0.1f, 0.1f, 0.1f)), 1.65f * material.ambient);
    return product(tint, surroundings);
}

INLINE Vec direct_light(Material material, Floats facing, Vec mirror, Vec light)
{
    Floats glint = max(1.0f + (max(dot3(mirror, light), 0.0f) - 1.0f) / material.roughness, 0.0f);
    Floats highlight = material.highlight * (glint * glint);
    return plus_scaled(vec(highlight, highlight, highlight), material.colour,
                       material.diffuse * facing);
}

/* The light that leaves a point, back along the ray that is mirrored there. */
INLINE Vec shade(Scene scene, Material material, Vec point, Vec normal, Vec mirror)
{
    Vec light = xyz(scene.view->light);
    Vec ambient = ambient_light(material, normal, light);
    Floats facing = dot3(normal, light);
    Ints lit = facing > 0.0f;
    if (any_lane(lit))
        lit &= sees_light(scene, point);
    return either(lit, plus(ambient, direct_light(material, facing, mirror, light)), ambient);
}

/* The colours of LANES pixels of a row, from x on. */
INLINE Vec trace(Scene scene, uint width, uint x, uint y)
{
    Vec eye = xyz(scene.view->camera.eye);
    Vec origin = eye;
    Vec direction =
        camera_direction(&scene.view->camera, to_floats(x + LANE_NUMBERS) + 0.5f, (float)y + 0.5f);
    Vec colour = vec(0.0f, 0.0f, 0.0f);
    Floats weight = 1.0f;
    Ints goes_on = ALL_LANES;
    Ints hit = scene.culled ? first_in_strips(scene, column_strip(x), row_strip(width, y), 1,
                                              origin, direction)
                            : first_of_all(scene, origin, direction);
    for (int segment = 0;; segment++) {
        Ints on_sphere = hit != NOTHING; /* Spheres are above the floor, so they hide it. */
        Ints on_floor = goes_on & !on_sphere & (direction.y < HORIZON);
        Vec sky = blend(vec(0.7f, 0.8f, 0.9f), vec(0.1f, 0.1f, 0.9f), direction.y);
        colour =
            either(goes_on & !(on_sphere | on_floor), plus_scaled(colour, sky, weight), colour);
        goes_on = on_sphere | on_floor;
        if (!any_lane(goes_on))
            return colour;

        Vec point =
            either(on_floor, plus_scaled(origin, direction, origin.y / -direction.y), origin);
        Vec normal = vec(0.0f, 1.0f, 0.0f);
        Material material = floor_material(point, eye, segment);
        if (any_lane(on_sphere)) {
            Quad sphere = gather(scene.spheres, max(hit, (Ints)0));
            normal = either(on_sphere, sphere_normal(sphere, origin, direction, -1.0f), normal);
            point = either(on_sphere, plus_scaled(xyz(sphere), normal, sphere.w), point);
            material = sphere_material(scene, hit, material);
            direction = unit(mirrored(direction, normal));
        }
        Vec light = shade(scene, material, point, normal, direction);
        colour = either(goes_on, plus_scaled(colour, light, weight), colour);
        weight *= material.reflection;
        goes_on &= weight > LEAST_WEIGHT;
        if (!any_lane(goes_on) || segment + 1 == MAX_SEGMENTS)
            return colour;
        origin = point;
        hit = goes_on ? first_of_all(scene, origin, direction) : NOTHING;
    }
}

INLINE Ints quantize(Floats level, Floats dither)
{
    return to_ints(255.125f * min(level, 1.0f) + dither);
}

OWN_FRAME void render(Scene scene, uint x, uint row, uint width, uint first_row, uint rows,
                      __global uint *pixels)
{
    if (x >= width || row >= rows)
        return;
    uint y = first_row + row;
    Vec colour = trace(scene, width, x, y);
    Floats dither = to_floats(2 * (((x + LANE_NUMBERS) ^ y) & 1) + (y & 1)) * 0.25f;
    store_bytes(pixels + row * width + x, width - x, quantize(colour.x, dither),
                quantize(colour.y, dither), quantize(colour.z, dither));
}

#if LANES == 1
__kernel void raytrace_plain(__constant View *view, __global const float4 *spheres,
                             uint sphere_count, uint width, __global const float4 *materials,
                             uint first_row, uint rows, __global uint *pixels)
{
    Scene scene = {view, spheres, materials, 0, sphere_count, false};
    render(scene, get_global_id(0) * LANES, get_global_id(1), width, first_row, rows, pixels);
}
#endif

LANES_KERNEL void raytrace_tuned(__constant View *view, __global const float4 *spheres,
                                 uint sphere_count, uint width, __global const float4 *materials,
                                 uint first_row, uint rows, __global uint *pixels,
                                 __global const uint *masks)
{
    Scene scene = {view, spheres, materials, masks, sphere_count, true};
    render(scene, get_global_id(0) * LANES, get_global_id(1), width, first_row, rows, pixels);
}
