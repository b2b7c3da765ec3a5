/* The generated scene: a sun and clouds over mountains, a town and fields. It uses only basic
 * arithmetic, so a seed gives the same pixels on every machine. Places are (u, v), from 0 at the
 * top left to 1 at the bottom right. */
#include <math.h>

#include "base/random.h"
#include "inputs/image.h"

enum { OCTAVES = 6, COARSEST_CELLS = 8, FINEST_CELLS = COARSEST_CELLS << (OCTAVES - 1) };
enum { BUILDINGS = 40, FIELD_COLUMNS = 24, FIELD_ROWS = 14 };
static const float horizon = 0.56F;

typedef struct {
    float r, g, b;
} Colour;

typedef struct {
    Colour colour;
    float top;
} Building;

typedef struct {
    uint64_t seed;
    float sun_u, sun_v;
    float *ridge; /* Noise for each column of pixels. */
    Building buildings[BUILDINGS];
    Colour fields[FIELD_ROWS][FIELD_COLUMNS];
} Scene;

static float unit(Random *random)
{
    return (float)random_between(random, 0, 1);
}

static float lerp(float a, float b, float t)
{
    return a + t * (b - a);
}

static Colour blend(Colour a, Colour b, float t)
{
    return (Colour){lerp(a.r, b.r, t), lerp(a.g, b.g, t), lerp(a.b, b.b, t)};
}

static Colour scale(Colour colour, float factor)
{
    return (Colour){colour.r * factor, colour.g * factor, colour.b * factor};
}

/* Fills a row with fractal noise between -1 and 1 that wraps around. */
static void fill_noise(uint64_t seed, float v, int width, float *noise)
{
    for (int x = 0; x < width; x++)
        noise[x] = 0;
    float amplitude = 0.8F;
    for (int cells = COARSEST_CELLS; cells <= FINEST_CELLS; cells *= 2) {
        float y = v * (float)cells;
        uint64_t row = (uint64_t)cells << 32 | (uint64_t)y;
        Random above = random_stream(seed, row);
        Random below = random_stream(seed, row + 1);
        float knots[FINEST_CELLS + 1];
        for (int i = 0; i < cells; i++) {
            float upper = unit(&above);
            knots[i] = amplitude * (lerp(upper, unit(&below), y - floorf(y)) - 0.5F);
        }
        knots[cells] = knots[0];
        float step = (float)cells / (float)width;
        for (int x = 0; x < width; x++) {
            float place = (float)x * step;
            int cell = (int)place;
            noise[x] += lerp(knots[cell], knots[cell + 1], place - (float)cell);
        }
        amplitude *= 0.62F;
    }
}

static Colour sky(const Scene *scene, float u, float v, float noise)
{
    Colour clear = blend((Colour){0.06F, 0.18F, 0.6F}, (Colour){0.6F, 0.62F, 0.7F}, v / horizon);
    Colour colour = blend(clear, (Colour){1.1F, 1.05F, 1}, CLAMP(3 * noise - 0.2F, 0, 1));
    float apart = fabsf(u - scene->sun_u);
    float across = 2 * MIN(apart, 1 - apart);
    float squared = across * across + (v - scene->sun_v) * (v - scene->sun_v);
    float glow = squared < 2e-4F ? 3000 : 2e-3F / squared;
    return (Colour){colour.r + glow, colour.g + 0.8F * glow, colour.b + 0.5F * glow};
}

static Colour wall(const Building *building, float u, float v, float noise)
{
    bool window = (int)(u * BUILDINGS * 9) % 3 == 1 && (int)((v - building->top) * 250) % 3 == 1;
    if (!window)
        return scale(building->colour, 1 + 0.5F * noise);
    return noise > 0.1F ? (Colour){9, 7, 3} : (Colour){0.004F, 0.006F, 0.012F};
}

static Colour shade(const Scene *scene, int x, float u, float v, float noise, float grain)
{
    if (v >= horizon) {
        int row = (int)(sqrtf((v - horizon) / (1 - horizon)) * FIELD_ROWS);
        int column = (int)((u + 1 + 0.03F * noise) * FIELD_COLUMNS + 0.4F * (float)row);
        Colour field = scene->fields[MIN(row, FIELD_ROWS - 1)][column % FIELD_COLUMNS];
        return scale(field, (1 + noise) * (1 + 0.5F * grain));
    }
    const Building *building = &scene->buildings[(int)(u * BUILDINGS)];
    if (v >= building->top)
        return scale(wall(building, u, v, noise), 1 + 0.1F * grain);
    if (v >= 0.42F + 0.2F * scene->ridge[x])
        return scale((Colour){0.09F, 0.1F, 0.14F}, (1 + noise) * (1 + 0.2F * grain));
    return scale(sky(scene, u, v, noise), 1 + 0.02F * grain);
}

static Colour random_colour(Random *random, Colour least, Colour most)
{
    float r = lerp(least.r, most.r, unit(random));
    float g = lerp(least.g, most.g, unit(random));
    return (Colour){r, g, lerp(least.b, most.b, unit(random))};
}

static void plan_scene(Scene *scene, int width)
{
    Random random = random_stream(scene->seed, UINT64_MAX);
    scene->sun_u = unit(&random);
    scene->sun_v = lerp(0.15F, 0.3F, unit(&random));
    fill_noise(random_bits(&random), 0, width, scene->ridge);
    for (int i = 0; i < BUILDINGS; i++) {
        Building *building = &scene->buildings[i];
        building->colour =
            random_colour(&random, (Colour){0.1F, 0.08F, 0.05F}, (Colour){0.7F, 0.45F, 0.4F});
        building->top = lerp(0.4F, 0.66F, unit(&random)); /* Below the horizon: a gap. */
    }
    for (int row = 0; row < FIELD_ROWS; row++)
        for (int column = 0; column < FIELD_COLUMNS; column++)
            scene->fields[row][column] =
                random_colour(&random, (Colour){0.01F, 0.05F, 0}, (Colour){0.25F, 0.3F, 0.05F});
}

Image *image_generate(int width, int height, uint64_t seed)
{
    Image *image = image_new(width, height);
    g_autofree float *ridge = g_new(float, width);
    Scene scene = {.seed = seed, .ridge = ridge};
    plan_scene(&scene, width);
#pragma omp parallel for schedule(dynamic, 16)
    for (int y = 0; y < height; y++) {
        float v = ((float)y + 0.5F) / (float)height;
        g_autofree float *noise = g_new(float, width);
        fill_noise(seed, v, width, noise);
        Random random = random_stream(seed, y);
        float *pixel = image->pixels + 4 * (size_t)y * width;
        for (int x = 0; x < width; x++, pixel += 4) {
            float u = ((float)x + 0.5F) / (float)width;
            Colour colour = shade(&scene, x, u, v, noise[x], unit(&random) - 0.5F);
            pixel[0] = colour.r;
            pixel[1] = colour.g;
            pixel[2] = colour.b;
            pixel[3] = 1;
        }
    }
    return image;
}
