#include "repro/pictures.h"

#include <math.h>
#include <string.h>

/* Elements as pixels, each of `channels` elements. All zeros if they are not that. */
typedef struct {
    size_t channels, width, height;
} Grid;

static Grid grid_of(const Expectation *expectation)
{
    const size_t *shape = expectation->shape;
    Grid grid = shape[2] ? (Grid){shape[0], shape[1], shape[2]} : (Grid){1, shape[0], shape[1]};
    bool fits = grid.channels * grid.width * grid.height == expectation->count &&
                expectation->count > 0 && grid.channels <= 4 &&
                image_check_size((int64_t)grid.width, (int64_t)grid.height, NULL);
    return fits ? grid : (Grid){0};
}

static bool workload_draws(const Subject *subject, guint index)
{
    return index == 0 && subject->trial->loaded->spec->workload->draw;
}

static bool is_drawable(const Subject *subject, guint index)
{
    const Expectation *expectation = subject->expectations->pdata[index];
    return expectation->part == subject->part &&
           (workload_draws(subject, index) || grid_of(expectation).channels > 0);
}

bool pictures_can_be_drawn(const Subject *subject)
{
    for (guint i = 0; i < subject->expectations->len; i++)
        if (is_drawable(subject, i))
            return true;
    return false;
}

/* The output with each wrong element replaced by the nearest bound. */
static void *repaired(const Expectation *expectation, const void *output)
{
    ElementType type = expectation->type;
    size_t size = element_size(type);
    const uint8_t *low = expectation->low;
    const uint8_t *high = expectation->high ? expectation->high : low;
    uint8_t *bytes = g_memdup2(output, expectation_bytes(expectation));
    for (size_t i = 0; i < expectation->count; i++) {
        if (expectation_allows_element(expectation, output, i))
            continue;
        bool above = element_value(type, output, i) > element_value(type, high, i) &&
                     !isnan(element_value(type, low, i));
        for (size_t at = i * size; at < (i + 1) * size; at++)
            bytes[at] = expectation->kind == EXPECT_BITS ? (bytes[at] | low[at]) & high[at]
                        : above                          ? high[at]
                                                         : low[at];
    }
    return bytes;
}

/* From black to white over the range of `scale`'s finite elements. A fourth channel is left out. */
static Picture *draw_grid(const Expectation *expectation, const void *output, const void *scale)
{
    long double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < expectation->count; i++) {
        long double value = element_value(expectation->type, scale, i);
        least = isfinite(value) ? MIN(least, value) : least;
        most = isfinite(value) ? MAX(most, value) : most;
    }
    Grid grid = grid_of(expectation);
    Picture *picture = picture_new((int)grid.width, (int)grid.height);
    for (size_t pixel = 0; pixel < grid.width * grid.height; pixel++) {
        for (size_t channel = 0; channel < 3; channel++) {
            size_t element = pixel * grid.channels + MIN(channel, grid.channels - 1);
            long double value = element_value(expectation->type, output, element);
            long double fraction = (value - least) / (most - least);
            picture->pixels[4 * pixel + channel] = picture_byte((float)CLAMP(fraction, 0, 1));
        }
        picture->pixels[4 * pixel + 3] = UINT8_MAX;
    }
    return picture;
}

/* Dim grey, with red where the pictures differ or, if too little to see, their elements do. */
static Picture *draw_difference(const Expectation *expectation, const void *output, bool own,
                                const Picture *expected, const Picture *actual)
{
    Grid grid = grid_of(expectation);
    /* A workload's picture of words, such as voxels' bits, may have the grid's size by chance. */
    bool channels = !own || expectation->type == ELEMENT_U8 || element_is_float(expectation->type);
    bool by_pixel =
        channels && (int)grid.width == expected->width && (int)grid.height == expected->height;
    Picture *difference = picture_new(expected->width, expected->height);
    for (size_t pixel = 0; pixel < (size_t)expected->width * expected->height; pixel++) {
        const uint8_t *colour = expected->pixels + 4 * pixel;
        bool wrong = memcmp(colour, actual->pixels + 4 * pixel, 4) != 0;
        for (size_t i = 0; by_pixel && i < grid.channels; i++)
            wrong |= !expectation_allows_element(expectation, output, pixel * grid.channels + i);
        uint8_t grey = wrong ? 0 : (colour[0] + colour[1] + colour[2]) / 9;
        memcpy(difference->pixels + 4 * pixel,
               (uint8_t[]){wrong ? UINT8_MAX : grey, grey, grey, UINT8_MAX}, 4);
    }
    return difference;
}

static bool write_picture(const Picture *picture, const char *directory, const char *name,
                          GError **error)
{
    g_autofree char *path = g_build_filename(directory, name, NULL);
    return picture_write_png(picture, path, error);
}

static bool write_all(const Subject *subject, guint index, const void *output,
                      const char *directory, GError **error)
{
    const Expectation *expectation = subject->expectations->pdata[index];
    LoadedCase *loaded = subject->trial->loaded;
    g_autofree void *right = repaired(expectation, output);
    bool own = workload_draws(subject, index);
    g_autoptr(Picture) expected =
        own ? loaded_case_draw(loaded, right) : draw_grid(expectation, right, right);
    g_autoptr(Picture) actual =
        own ? loaded_case_draw(loaded, output) : draw_grid(expectation, output, right);
    g_autoptr(Picture) difference = draw_difference(expectation, output, own, expected, actual);
    return write_picture(expected, directory, EXPECTED_PICTURE, error) &&
           write_picture(actual, directory, ACTUAL_PICTURE, error) &&
           write_picture(difference, directory, DIFFERENCE_PICTURE, error);
}

bool pictures_write(const Subject *subject, const char *directory, bool *written, GError **error)
{
    const Attempt *failure = subject->failure;
    *written = false;
    if (!failure || (failure->error && failure->error->code != ERROR_WRONG))
        return true;
    for (guint i = 0; i < subject->expectations->len; i++) {
        g_autofree void *output =
            is_drawable(subject, i) ? launch_gather(&failure->launch, (int)i) : NULL;
        *written = output && !expectation_allows(subject->expectations->pdata[i], output);
        if (*written)
            return write_all(subject, i, output, directory, error);
    }
    return true;
}
