#include "inputs/image.h"

#include <math.h>
#include <stb_image_write.h>

#include "base/blob.h"
#include "base/file.h"

Image *image_new(int width, int height)
{
    Image *image = g_new(Image, 1);
    *image = (Image){width, height, bulk_alloc(4 * sizeof(float) * width * height)};
    return image;
}

Picture *picture_new(int width, int height)
{
    Picture *picture = g_new(Picture, 1);
    *picture = (Picture){width, height, g_new0(uint8_t, 4 * (size_t)width * height)};
    return picture;
}

void image_free(Image *image)
{
    if (image)
        g_free(image->pixels);
    g_free(image);
}

void picture_free(Picture *picture)
{
    if (picture)
        g_free(picture->pixels);
    g_free(picture);
}

uint8_t picture_byte(float fraction)
{
    return fraction >= 1 ? 255 : fraction > 0 ? (uint8_t)lrintf(255 * fraction) : 0;
}

static float srgb_encode(float linear)
{
    return linear > 0.0031308F ? 1.055F * powf(linear, 1 / 2.4F) - 0.055F : 12.92F * linear;
}

Picture *picture_from_image(const Image *image)
{
    Picture *picture = picture_new(image->width, image->height);
    size_t count = 4 * (size_t)image->width * image->height;
#pragma omp parallel for
    for (size_t i = 0; i < count; i++) {
        bool is_alpha = i % 4 == 3;
        float value = image->pixels[i];
        picture->pixels[i] = picture_byte(is_alpha ? value : srgb_encode(value));
    }
    return picture;
}

static void append_bytes(void *array, void *data, int size)
{
    g_byte_array_append(array, data, size);
}

bool picture_write_png(const Picture *picture, const char *path, GError **error)
{
    g_autoptr(GByteArray) png = g_byte_array_new();
    if (!stbi_write_png_to_func(append_bytes, png, picture->width, picture->height, 4,
                                picture->pixels, 0))
        return fail(error, ERROR_INPUT, "cannot write %s: out of memory", path);
    return file_write(path, png->data, png->len, error);
}
