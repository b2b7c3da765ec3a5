/* Tells a file's format by its first bytes, whatever its name, and keeps to the size limits. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "inputs/image_formats.h"

#define MAX_FILE_BYTES ((size_t)4 << 30)

typedef struct {
    const char *name;
    const char *signature;
    Image *(*read)(const char *path, GError **error);
} ImageFormat;

static const ImageFormat formats[] = {
    {"EXR", "\x76\x2f\x31\x01", image_read_exr},
    {"Radiance", "#?R", image_read_stb},
    {"PNG", "\x89PNG", image_read_stb},
    {"JPEG", "\xff\xd8\xff", image_read_stb},
};

bool image_check_size(int64_t width, int64_t height, GError **error)
{
    if (width < 1 || height < 1 || width > MAX_IMAGE_SIDE || height > MAX_IMAGE_SIDE ||
        width * height > MAX_IMAGE_PIXELS)
        return fail(error, ERROR_INPUT,
                    "%" PRId64 "x%" PRId64 " is outside the limits of 1 to %d pixels a side and "
                    "%d in all",
                    width, height, MAX_IMAGE_SIDE, MAX_IMAGE_PIXELS);
    return true;
}

Image *image_new_checked(int64_t width, int64_t height, GError **error)
{
    if (!image_check_size(width, height, error))
        return NULL;
    Image image = {(int)width, (int)height, g_try_new0(float, 4 * width * height)};
    if (!image.pixels) {
        fail(error, ERROR_INPUT, "not enough memory for %dx%d pixels", image.width, image.height);
        return NULL;
    }
    return g_memdup2(&image, sizeof image);
}

static const ImageFormat *find_format(const char *path)
{
    char start[8] = "";
    FILE *file = fopen(path, "rbe");
    if (!file)
        return NULL;
    start[fread(start, 1, sizeof start - 1, file)] = '\0';
    (void)fclose(file);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_str_has_prefix(start, formats[i].signature))
            return &formats[i];
    return NULL;
}

Image *image_read(const char *path, GError **error)
{
    if (!file_check(path, MAX_FILE_BYTES, error))
        return NULL;
    const ImageFormat *format = find_format(path);
    if (!format) {
        fail(error, ERROR_INPUT, "%s: not an EXR, Radiance, PNG or JPEG image", path);
        return NULL;
    }
    Image *image = format->read(path, error);
    if (!image)
        g_prefix_error(error, "%s: cannot read this %s image: ", path, format->name);
    return image;
}
