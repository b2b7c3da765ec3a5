/* PNG, JPEG and Radiance files, through stb_image. */
#include <errno.h>
#include <math.h>
#include <stb_image.h>
#include <string.h>

#include "inputs/image_formats.h"

/* Left to itself, stb_image reads zeros past the end of a file: it then takes half a JPEG for a
 * whole one, and loops for ever on half a Radiance file. These callbacks notice. */
typedef struct {
    FILE *file;
    bool overrun;
} Source;

static int read_source(void *context, char *data, int size)
{
    enum { RADIANCE_PIXEL_BYTES = 4 };
    Source *source = context;
    int got = (int)fread(data, 1, size, source->file);
    /* Larger short reads are read-ahead, or fail by themselves. */
    if (got == size || (got > 0 && size > RADIANCE_PIXEL_BYTES))
        return got;
    source->overrun = true;
    memset(data, '\n', size); /* Every decoder makes progress on these. */
    return size;
}

static void skip_source(void *context, int size)
{
    (void)fseek(((Source *)context)->file, size, SEEK_CUR);
}

static int source_ended(void *context)
{
    return feof(((Source *)context)->file);
}

static void make_linear(const uint16_t *samples, Image *image)
{
    g_autofree float *linear = g_new(float, UINT16_MAX + 1);
    for (int i = 0; i <= UINT16_MAX; i++) {
        double srgb = (double)i / UINT16_MAX;
        linear[i] = (float)(srgb > 0.04045 ? pow((srgb + 0.055) / 1.055, 2.4) : srgb / 12.92);
    }
    size_t count = 4 * (size_t)image->width * image->height;
#pragma omp parallel for
    for (size_t i = 0; i < count; i++)
        image->pixels[i] = i % 4 == 3 ? (float)samples[i] / UINT16_MAX : linear[samples[i]];
}

static void add_alpha(const float *colours, Image *image)
{
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        memcpy(image->pixels + 4 * i, colours + 3 * i, sizeof(float[3]));
        image->pixels[4 * i + 3] = 1;
    }
}

static bool decode(FILE *file, Image *image, GError **error)
{
    static const stbi_io_callbacks callbacks = {read_source, skip_source, source_ended};
    Source source = {.file = file};
    int width = 0;
    int height = 0;
    /* Apple's tools write PNG files with red and blue swapped, and multiplied by alpha. */
    stbi_convert_iphone_png_to_rgb(true);
    stbi_set_unpremultiply_on_load(true);
    bool is_float = stbi_is_hdr_from_file(file);
    /* stb_image counts bytes in an int, which four floats of the largest image would overflow. */
    void *samples =
        is_float ? (void *)stbi_loadf_from_callbacks(&callbacks, &source, &width, &height, NULL, 3)
                 : stbi_load_16_from_callbacks(&callbacks, &source, &width, &height, NULL, 4);
    bool whole = samples && !source.overrun && width == image->width && height == image->height;
    if (!whole)
        fail(error, ERROR_INPUT, "%s",
             source.overrun || feof(file) ? "the file is cut short or damaged"
                                          : stbi_failure_reason());
    else if (is_float)
        add_alpha(samples, image);
    else
        make_linear(samples, image);
    stbi_image_free(samples);
    return whole;
}

static Image *read_file(FILE *file, GError **error)
{
    int width = 0;
    int height = 0;
    if (!stbi_info_from_file(file, &width, &height, NULL)) {
        fail(error, ERROR_INPUT,
             "its header is cut short or damaged, or gives an unsupported layout or a size past "
             "the limit of %d pixels",
             MAX_IMAGE_PIXELS);
        return NULL;
    }
    g_autoptr(Image) image = image_new_checked(width, height, error);
    return image && decode(file, image, error) ? g_steal_pointer(&image) : NULL;
}

Image *image_read_stb(const char *path, GError **error)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        fail(error, ERROR_INPUT, "%s", g_strerror(errno));
        return NULL;
    }
    Image *image = read_file(file, error);
    (void)fclose(file);
    return image;
}
