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
    float4 colour; /* w: how much it reflects. */
    float ambient, diffuse, highlight, roughness;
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

/* Where a point's shadow falls on the floor. */
float2 shadow_of(float3 point, float3 light)
{
    return point.xz - point.y * (light.xz / light.y);
}

int2 floor_strips(float2 place)
{
    return convert_int2(floor(place * FLOOR_STRIPS_PER_UNIT));
}

bool shades_floor_strip(float4 sphere, float3 light, uint strip)
{
    float2 slope = light.xz / light.y;
    float2 centre = shadow_of(sphere.xyz, light);
    float radius = sphere.w + CULL_MARGIN * sqrt(1.0f + dot3(sphere.xyz, sphere.xyz));
    float2 reach = radius * sqrt(1.0f + slope * slope);
    int2 first = floor_strips(centre - reach);
    int2 inside =
        (((int)strip - first) & (FLOOR_STRIPS - 1)) <= floor_strips(centre + reach) - first;
    return strip < FLOOR_STRIPS ? inside.x : inside.y;
}

/* The normal, towards `across`, of the plane of rays that runs `along` the picture at `place`. */
float3 strip_edge(__constant Camera *camera, float3 across, float3 along, uint place)
{
    float3 normal = unit(cross(camera->corner.xyz + (float)place * across, along));
    return dot3(normal, across) > 0.0f ? normal : -normal;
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
            mask |= (uint)shades_floor_strip(spheres[first + i], view->light.xyz, strip) << i;
    } else {
        __constant Camera *camera = &view->camera;
        bool is_row = strip >= row_strip(width, 0);
        uint start = (strip - (is_row ? row_strip(width, 0) : column_strip(0))) * STRIP_PIXELS;
        float3 across = is_row ? camera->down.xyz : camera->right.xyz;
        float3 along = is_row ? camera->right.xyz : camera->down.xyz;
        float3 near_edge = strip_edge(camera, across, along, start);
        float3 far_edge = strip_edge(camera, across, along, start + STRIP_PIXELS);
        for (uint i = 0; i < count; i++) {
            float3 centre = spheres[first + i].xyz - camera->eye.xyz;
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

Hit nearer_hit(Hit hit, __global const float4 *spheres, int i, float3 origin, float3 direction)
{
    float along;
    float square = discriminant(spheres[i], origin, direction, &along);
    if (square > 0.0f && along > 0.0f) {
        float distance = along - sqrt(square);
        if (distance < hit.distance) {
            hit.distance = distance;
            hit.sphere = i;
        }
    }
    return hit;
}

/* Tests every sphere, or if `culled` only those that both `strips` name. */
Hit first_sphere(__global const float4 *spheres, uint sphere_count, __global const uint *masks,
                 bool culled, uint2 strips, float3 origin, float3 direction)
{
    Hit hit = {MAXFLOAT, NOTHING};
    if (!culled) {
        for (uint i = 0; i < sphere_count; i++)
            hit = nearer_hit(hit, spheres, i, origin, direction);
        return hit;
    }
    uint words = mask_words(sphere_count);
    for (uint word = 0; word < words; word++) {
        uint mask = masks[strips.x * words + word] & masks[strips.y * words + word];
        for (; mask != 0; mask &= mask - 1)
            hit = nearer_hit(hit, spheres, 32 * word + 31 - clz(mask & -mask), origin, direction);
    }
    return hit;
}

float3 blend(float3 from, float3 to, float share)
{
    return (1.0f - share) * from + share * to;
}

/* A checkerboard whose edges blur with distance and with the number of reflections. */
Material floor_material(float3 point, float3 eye, int segment)
{
    float2 place = point.xz * 0.125f + 0.5f;
    float2 tile = floor(place);
    float2 from_middle = fabs(place - tile - 0.5f);
    float from_edge = 0.5f - fmax(from_middle.x, from_middle.y);
    bool odd = ((int)tile.x + (int)tile.y) & 1;
    float contrast = 1e5f / (dot3(point - eye, point - eye) * (float)(16 * segment + 1));
    float share = fmin(fmax(0.5f + contrast * (odd ? from_edge : -from_edge), 0.0f), 1.0f);
    float3 colour = blend((float3)(0.1f, 0.9f, 0.1f), (float3)(0.9f, 0.9f, 0.1f), share);
    Material material = {(float4)(colour, 0.0f), 0.3f, 0.7f, 0.0f, 1.0f};
    return material;
}

float3 ambient_light(const Material *material, float3 normal, float3 light)
{
    float3 surroundings = blend((float3)(0.4f, 0.45f, 0.9f), light.y * (float3)(0.5f, 0.9f, 0.1f),
                                (1.0f - normal.y) * 0.5f);
    return 1.65f * material->ambient * (material->colour.xyz + 0.1f) * surroundings;
}

float3 direct_light(const Material *material, float facing, float3 mirror, float3 light)
{
    float glint = fmax(1.0f + (fmax(dot3(mirror, light), 0.0f) - 1.0f) / material->roughness, 0.0f);
    return material->diffuse * facing * material->colour.xyz +
           material->highlight * (glint * glint);
}

uchar4 quantize(float3 colour, uint x, uint y)
{
    float dither = (float)(2 * ((x ^ y) & 1) + (y & 1)) * 0.25f;
    return convert_uchar4(convert_int4((float4)(255.125f * fmin(colour, 1.0f) + dither, 255.0f)));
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
    float3 light = view->light.xyz;
    float3 origin = view->camera.eye.xyz;
    float3 direction = camera_direction(&view->camera, (float)x + 0.5f, (float)y + 0.5f);
    float3 colour = 0.0f;
    float weight = 1.0f;

    for (int segment = 0; segment < MAX_SEGMENTS && weight > LEAST_WEIGHT; segment++) {
        uint2 strips = (uint2)(column_strip(x), row_strip(width, y));
        Hit hit = first_sphere(spheres, sphere_count, masks, culled && segment == 0, strips, origin,
                               direction);
        float3 normal = (float3)(0.0f, 1.0f, 0.0f);
        Material material;
        if (hit.sphere != NOTHING) { /* Spheres are above the floor, so they hide it. */
            float4 sphere = spheres[hit.sphere];
            normal = sphere_normal(sphere, origin, direction, -1.0f);
            origin = sphere.xyz + sphere.w * normal;
            material = materials[hit.sphere];
            direction = mirrored(direction, normal);
        } else if (direction.y < HORIZON) {
            origin += origin.y / -direction.y * direction;
            material = floor_material(origin, view->camera.eye.xyz, segment);
        } else {
            colour +=
                weight * blend((float3)(0.7f, 0.8f, 0.9f), (float3)(0.1f, 0.1f, 0.9f), direction.y);
            break;
        }

        float3 shade = ambient_light(&material, normal, light);
        float facing = dot3(normal, light);
        if (facing > 0.0f) {
            strips = as_uint2(floor_strips(shadow_of(origin, light))) % FLOOR_STRIPS +
                     (uint2)(0, FLOOR_STRIPS);
            hit = first_sphere(spheres, sphere_count, masks, culled, strips, origin, light);
            if (hit.sphere == NOTHING)
                shade += direct_light(&material, facing, direction, light);
        }
        colour += weight * shade;
        weight *= material.colour.w;
    }
    pixels[row * width + x] = quantize(colour, x, y);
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
