#include "reference/reframe.h"

#include <math.h>

#include "inputs/image.h"

enum { WIDTH = 256, HEIGHT = 128, SIDE = 41, MIDDLE = SIDE / 2, VALUES = 4 * SIDE * SIDE };

/* A panorama in which each texel's colour is its own direction. */
static Image *compass(void)
{
    Image *image = image_new(WIDTH, HEIGHT);
    float *texel = image->pixels;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++, texel += 4) {
            double longitude = ((x + 0.5) / WIDTH - 0.5) * 2 * M_PI;
            double depression = ((y + 0.5) / HEIGHT - 0.5) * M_PI;
            texel[0] = (float)(cos(depression) * sin(longitude));
            texel[1] = (float)sin(depression);
            texel[2] = (float)(cos(depression) * cos(longitude));
        }
    return image;
}

static Panorama panorama_of(const Image *image, PanoramaFormat format, bool bilinear)
{
    return (Panorama){panorama_layout(format, image->width, image->height, bilinear),
                      image->pixels};
}

static Image *repack(const Image *image, PanoramaFormat format)
{
    Image *packed = image_new(image->width, image->height);
    Panorama source = panorama_of(image, PANORAMA_EQUIRECTANGULAR, true);
    Panorama cube = panorama_of(packed, format, true);
    panorama_pack_cube(&source, &cube.layout, packed->pixels);
    return packed;
}

static void render(ReframeCamera camera, Panorama panorama, float *output)
{
    ReframeShot shot;
    reframe_plan(&camera, SIDE, SIDE, &shot);
    reframe_reference(&shot, &panorama, output);
}

static void assert_direction(const float *pixel, double x, double y, double z, double tolerance)
{
    g_assert_cmpfloat_with_epsilon(pixel[0], x, tolerance);
    g_assert_cmpfloat_with_epsilon(pixel[1], y, tolerance);
    g_assert_cmpfloat_with_epsilon(pixel[2], z, tolerance);
}

/* Checks the pixel ten to the right of the centre, where the radius is 20/41 focal lengths. */
static void assert_sees(ReframeCamera camera, double radius, double x, double y, double z)
{
    g_autoptr(Image) image = compass();
    float output[SIDE][SIDE][4];
    camera.focal_length = 20.0 / SIDE / radius;
    camera.samples = MAX(camera.samples, 1);
    render(camera, panorama_of(image, PANORAMA_EQUIRECTANGULAR, true), &output[0][0][0]);
    assert_direction(output[MIDDLE][MIDDLE + 10], x, y, z, 1e-3);
}

static void test_known_projections(void)
{
    assert_sees((ReframeCamera){0}, M_PI / 6, 0.5, 0, sqrt(0.75));
    assert_sees((ReframeCamera){0}, M_PI, 0, 0, -1); /* On the seam. */
    assert_sees((ReframeCamera){.tiny_planet = 1}, 2, 1, 0, 0);
    assert_sees((ReframeCamera){.tiny_planet = 1}, 4, 0.8, 0, -0.6);
    assert_sees((ReframeCamera){.rectilinear = 1}, 0.75, 0.6, 0, 0.8);
    /* An even blend of two unit vectors bisects them. */
    double between = (1 + M_PI_4) / 2;
    assert_sees((ReframeCamera){.rectilinear = 0.5}, 1, sin(between), 0, cos(between));
}

static void test_rotations_and_blur(void)
{
    assert_sees((ReframeCamera){.rectilinear = 1, .yaw = 90}, 0.75, 0.8, 0, -0.6);
    assert_sees((ReframeCamera){.rectilinear = 1, .pitch = 90}, 0.75, 0.6, -0.8, 0);
    assert_sees((ReframeCamera){.rectilinear = 1, .roll = 90}, 0.75, 0, 0.6, 0.8);
    assert_sees((ReframeCamera){.rectilinear = 1, .yaw = 90, .pitch = 90, .roll = 90}, 0.75, 0.6,
                -0.8, 0);
    /* Turned by -90, 0 and 90 degrees, the outer samples cancel. */
    assert_sees((ReframeCamera){.rectilinear = 1, .pan = 180, .shutter = 180, .samples = 3}, 0.75,
                0.6 / 3, 0, 0.8 / 3);
}

static void test_cube_faces_lie_in_order(void)
{
    static const double centres[6][3] = {{-1, 0, 0}, {0, 0, 1},  {1, 0, 0},
                                         {0, 1, 0},  {0, 0, -1}, {0, -1, 0}};
    g_autoptr(Image) image = compass();
    g_autoptr(Image) cube = repack(image, PANORAMA_CUBEMAP);
    float(*texels)[WIDTH][4] = (void *)cube->pixels;
    for (size_t face = 0; face < 6; face++) {
        size_t x = WIDTH * (2 * (face % 3) + 1) / 6;
        size_t y = HEIGHT * (2 * (face / 3) + 1) / 4;
        const double *centre = centres[face];
        assert_direction(texels[y][x], centre[0], centre[1], centre[2], 0.04);
    }
    /* The first strip is upright, and the top of the second is to the right. */
    assert_direction(texels[2][WIDTH / 2], 0, -M_SQRT1_2, M_SQRT1_2, 0.04);
    assert_direction(texels[HEIGHT / 2 + 2][WIDTH / 2], M_SQRT1_2, 0, -M_SQRT1_2, 0.04);
}

static void test_every_format_shows_the_same_sphere(void)
{
    g_autoptr(Image) image = compass();
    ReframeCamera camera = {.focal_length = 0.3, .yaw = 11, .pitch = 23, .samples = 1};
    float expected[VALUES];
    render(camera, panorama_of(image, PANORAMA_EQUIRECTANGULAR, true), expected);
    for (PanoramaFormat format = PANORAMA_CUBEMAP; format <= PANORAMA_GOPRO_MAX; format++) {
        g_autoptr(Image) cube = repack(image, format);
        float got[VALUES];
        render(camera, panorama_of(cube, format, true), got);
        for (int i = 0; i < VALUES; i++)
            g_assert_cmpfloat_with_epsilon(got[i], expected[i], 0.01);
    }
}

static int count_allowed(const float *values, const float *low, const float *high)
{
    int allowed = 0;
    for (int i = 0; i < VALUES; i++)
        allowed += isnan(high[i]) || (low[i] <= values[i] && values[i] <= high[i]);
    return allowed;
}

static void check_bounds(ReframeCamera camera, Panorama panorama)
{
    ReframeShot shot;
    float low[VALUES];
    float high[VALUES];
    float values[VALUES];
    reframe_plan(&camera, SIDE, SIDE, &shot);
    FloatRules rules = {.denormals = true, .inf_nan = true};
    g_assert_cmpfloat(reframe_bounds(&shot, &panorama, rules, low, high), <, 0.01);
    render(camera, panorama, values);
    g_assert_cmpint(count_allowed(values, low, high), ==, VALUES);
    if (!panorama.layout.bilinear)
        return;
    /* A hundredth of a texel to the side fails in most colours. Alpha is the same everywhere. */
    camera.yaw += 3.6 / WIDTH;
    render(camera, panorama, values);
    g_assert_cmpint(count_allowed(values, low, high), <, VALUES / 3);
}

static void test_bounds_hold_the_answer_tightly(void)
{
    g_autoptr(Image) image = image_generate(WIDTH, HEIGHT, 1);
    ReframeCamera camera = {0.3, 0.3, 0.2, 130, 20, 7, 3, 1, 180, 2};
    for (PanoramaFormat format = 0; format <= PANORAMA_GOPRO_MAX; format++) {
        check_bounds(camera, panorama_of(image, format, true));
        check_bounds(camera, panorama_of(image, format, false));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/reframe/projections", test_known_projections);
    g_test_add_func("/reframe/rotations", test_rotations_and_blur);
    g_test_add_func("/reframe/cube-faces", test_cube_faces_lie_in_order);
    g_test_add_func("/reframe/formats", test_every_format_shows_the_same_sphere);
    g_test_add_func("/reframe/bounds", test_bounds_hold_the_answer_tightly);
    return g_test_run();
}
