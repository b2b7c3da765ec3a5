/* A ray tracer: spheres over a checkered floor at y = 0, a sky, and one directional light.
 * reference/raytrace_bounds.c follows this arithmetic step by step. Needs rays.cl. */

#define MAX_SEGMENTS 10
#define LEAST_WEIGHT 0.004f
#define HORIZON -1e-4f /* A ray that falls less steeply never meets the floor. */
#define NOTHING -1

/* The tuned variant culls by strips: columns and rows of the picture for rays from the eye, and
 * strips of the floor along x and z, which repeat, for rays to the light. Each strip has a bit for
 * each sphere that it may meet, and a ray tests the spheres that both of its strips name. */
#define STRIP_PIXELS 8
#define FLOOR_STRIPS 128
#define FLOOR_STRIPS_PER_UNIT 2.0f
#define CULL_MARGIN 1e-4f /* Of a sphere's distance; far above any rounding. */

typedef struct {
    Camera camera;
    float4 light; /* Unit, towards the light, upwards. */
} View;

typedef struct {
    Vec colour;
    float reflection, ambient, diffuse, highlight, roughness;
} Material;

/* Strips are numbered: floor along x, floor along z, columns, rows. */
uint column_strip(uint x)
{
    return 2 * FLOOR_STRIPS + x / STRIP_PIXELS;
}

uint row_strip(uint width, uint y)
{
    return column_strip(width + STRIP_PIXELS - 1) + y / STRIP_PIXELS;
}

uint mask_words(uint sphere_count)
{
    return (sphere_count + 31) / 32;
}

/* Where a point's shadow falls along one axis of the floor, in strips; `slope` is the light's. */
int floor_strip(float place, float height, float slope)
{
    return (int)floor((place - height * slope) * FLOOR_STRIPS_PER_UNIT);
}

typedef struct {
    uint first, second;
} StripPair;

StripPair shadow_strips(Vec point, Vec light)
{
    uint x = floor_strip(point.x, point.y, light.x / light.y);
    uint z = floor_strip(point.z, point.y, light.z / light.y);
    StripPair strips = {x % FLOOR_STRIPS, FLOOR_STRIPS + z % FLOOR_STRIPS};
    return strips;
}

bool shades_floor_strip(float4 sphere, Vec light, uint strip)
{
    float place = strip < FLOOR_STRIPS ? sphere.x : sphere.z;
    float slope = (strip < FLOOR_STRIPS ? light.x : light.z) / light.y;
    float radius = sphere.w + CULL_MARGIN * (1.0f + fabs(place) + sphere.y);
    float reach = radius * sqrt(1.0f + slope * slope);
    uint first = floor_strip(place - reach, sphere.y, slope);
    uint last = floor_strip(place + reach, sphere.y, slope);
    return (strip - first) % FLOOR_STRIPS <= last - first;
}

/* The normal, towards `across`, of the plane of rays that runs `along` the picture at `place`. */
Vec strip_edge(__constant Camera *camera, float4 across, float4 along, uint place)
{
    Vec normal = unit(xyz(cross(camera->corner + (float)place * across, along)));
    return scaled(normal, sign(dot3(normal, xyz(across))));
}

/* A work-item for each word of each strip's mask. */
__kernel void raytrace_cull(__constant View *view, __global const float4 *spheres,
                            uint sphere_count, uint width, uint strip_count, __global uint *masks)
{
    uint words = mask_words(sphere_count);
    uint strip = get_global_id(0) / words;
    uint first = get_global_id(0) % words * 32;
    if (strip >= strip_count)
        return;

    uint count = min(sphere_count - first, 32u);
    uint mask = 0;
    if (strip < column_strip(0)) {
        for (uint i = 0; i < count; i++)
            mask |= (uint)shades_floor_strip(spheres[first + i], xyz(view->light), strip) << i;
    } else {
        __constant Camera *camera = &view->camera;
        bool is_row = strip >= row_strip(width, 0);
        uint start = (strip - (is_row ? row_strip(width, 0) : column_strip(0))) * STRIP_PIXELS;
        float4 across = is_row ? camera->down : camera->right;
        float4 along = is_row ? camera->right : camera->down;
        Vec near_edge = strip_edge(camera, across, along, start);
        Vec far_edge = strip_edge(camera, across, along, start + STRIP_PIXELS);
        for (uint i = 0; i < count; i++) {
            Vec centre = minus(xyz(spheres[first + i]), xyz(camera->eye));
            float radius = spheres[first + i].w + CULL_MARGIN * sqrt(dot3(centre, centre));
            mask |= (uint)(dot3(near_edge, centre) > -radius && dot3(far_edge, centre) < radius)
                    << i;
        }
    }
    masks[get_global_id(0)] = mask;
}

typedef struct {
    float distance;
    int sphere;
} Hit;

Hit nearer_hit(Hit hit, __global const float4 *spheres, int i, Vec origin, Vec direction)
{
    Passage passage = pass_sphere(spheres[i], origin, direction);
    if (passage.discriminant > 0.0f && passage.along > 0.0f) {
        float distance = passage.along - sqrt(passage.discriminant);
        if (distance < hit.distance) {
            hit.distance = distance;
            hit.sphere = i;
        }
    }
    return hit;
}

/* Tests every sphere, or if `culled` only those that both `strips` name. */
Hit first_sphere(__global const float4 *spheres, uint sphere_count, __global const uint *masks,
                 bool culled, StripPair strips, Vec origin, Vec direction)
{
    Hit hit = {MAXFLOAT, NOTHING};
    if (!culled) {
        for (uint i = 0; i < sphere_count; i++)
            hit = nearer_hit(hit, spheres, i, origin, direction);
        return hit;
    }
    uint words = mask_words(sphere_count);
    for (uint word = 0; word < words; word++) {
        uint mask = masks[strips.first * words + word] & masks[strips.second * words + word];
        for (; mask != 0; mask &= mask - 1)
            hit = nearer_hit(hit, spheres, 32 * word + 31 - clz(mask & -mask), origin, direction);
    }
    return hit;
}

Vec blend(Vec from, Vec to, float share)
{
    return plus_scaled(scaled(from, 1.0f - share), to, share);
}

/* A checkerboard whose edges blur with distance and with the number of reflections. */
Material floor_material(Vec point, Vec eye, int segment)
{
    float a = point.x * 0.125f + 0.5f;
    float b = point.z * 0.125f + 0.5f;
    float from_edge = 0.5f - max(fabs(a - floor(a) - 0.5f), fabs(b - floor(b) - 0.5f));
    bool odd = ((int)floor(a) + (int)floor(b)) & 1;
    Vec from_eye = minus(point, eye);
    float contrast = 1e5f / (dot3(from_eye, from_eye) * (float)(16 * segment + 1));
    float share = clamp(0.5f + contrast * (odd ? from_edge : -from_edge), 0.0f, 1.0f);
    Vec colour = blend(vec(0.1f, 0.9f, 0.1f), vec(0.9f, 0.9f, 0.1f), share);
    Material material = {colour, 0.0f, 0.3f, 0.7f, 0.0f, 1.0f};
    return material;
}

Vec ambient_light(Material material, Vec normal, Vec light)
{
    Vec surroundings = blend(vec(0.4f, 0.45f, 0.9f), scaled(vec(0.5f, 0.9f, 0.1f), light.y),
                             (1.0f - normal.y) * 0.5f);
    Vec tint = scaled(plus(material.colour, vec(0.1f, 0.1f, 0.1f)), 1.65f * material.ambient);
    return product(tint, surroundings);
}

Vec direct_light(Material material, float facing, Vec mirror, Vec light)
{
    float glint = max(1.0f + (max(dot3(mirror, light), 0.0f) - 1.0f) / material.roughness, 0.0f);
    float highlight = material.highlight * (glint * glint);
    return plus_scaled(vec(highlight, highlight, highlight), material.colour,
                       material.diffuse * facing);
}

uchar quantize(float level, float dither)
{
    return (uchar)(int)(255.125f * min(level, 1.0f) + dither);
}

uchar4 dithered(Vec colour, uint x, uint y)
{
    float dither = (float)(2 * ((x ^ y) & 1) + (y & 1)) * 0.25f;
    return (uchar4)(quantize(colour.x, dither), quantize(colour.y, dither),
                    quantize(colour.z, dither), 255);
}

/* Inlined so that each kernel keeps only its own way of finding spheres. */
__attribute__((always_inline)) void trace_pixel(__constant View *view,
                                                __global const float4 *spheres, uint sphere_count,
                                                uint width, __global const Material *materials,
                                                uint first_row, uint rows, __global uchar4 *pixels,
                                                __global const uint *masks, bool culled)
{
    uint x = get_global_id(0);
    uint row = get_global_id(1);
    if (x >= width || row >= rows)
        return;
    uint y = first_row + row;
    Vec light = xyz(view->light);
    Vec origin = xyz(view->camera.eye);
    Vec direction = camera_direction(&view->camera, (float)x + 0.5f, (float)y + 0.5f);
    Vec colour = vec(0.0f, 0.0f, 0.0f);
    float weight = 1.0f;

    for (int segment = 0; segment < MAX_SEGMENTS && weight > LEAST_WEIGHT; segment++) {
        StripPair strips = {column_strip(x), row_strip(width, y)};
        Hit hit = first_sphere(spheres, sphere_count, masks, culled && segment == 0, strips, origin,
                               direction);
        Vec normal = vec(0.0f, 1.0f, 0.0f);
        Material material;
        if (hit.sphere != NOTHING) { /* Spheres are above the floor, so they hide it. */
            float4 sphere = spheres[hit.sphere];
            normal = sphere_normal(sphere, origin, direction, -1.0f);
            origin = plus_scaled(xyz(sphere), normal, sphere.w);
            material = materials[hit.sphere];
            direction = mirrored(direction, normal);
        } else if (direction.y < HORIZON) {
            origin = plus_scaled(origin, direction, origin.y / -direction.y);
            material = floor_material(origin, xyz(view->camera.eye), segment);
        } else {
            Vec sky = blend(vec(0.7f, 0.8f, 0.9f), vec(0.1f, 0.1f, 0.9f), direction.y);
            colour = plus_scaled(colour, sky, weight);
            break;
        }

        Vec shade = ambient_light(material, normal, light);
        float facing = dot3(normal, light);
        if (facing > 0.0f) {
            strips = shadow_strips(origin, light);
            hit = first_sphere(spheres, sphere_count, masks, culled, strips, origin, light);
            if (hit.sphere == NOTHING)
                shade = plus(shade, direct_light(material, facing, direction, light));
        }
        colour = plus_scaled(colour, shade, weight);
        weight *= material.reflection;
    }
    pixels[row * width + x] = dithered(colour, x, y);
}

__kernel void raytrace_plain(__constant View *view, __global const float4 *spheres,
                             uint sphere_count, uint width, __global const Material *materials,
                             uint first_row, uint rows, __global uchar4 *pixels)
{
    trace_pixel(view, spheres, sphere_count, width, materials, first_row, rows, pixels, 0, false);
}

__kernel void raytrace_tuned(__constant View *view, __global const float4 *spheres,
                             uint sphere_count, uint width, __global const Material *materials,
                             uint first_row, uint rows, __global uchar4 *pixels,
                             __global const uint *masks)
{
    trace_pixel(view, spheres, sphere_count, width, materials, first_row, rows, pixels, masks,
                true);
}
