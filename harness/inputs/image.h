/* Images, from a user's file or from a generator, and pictures for people to look at. */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* The largest image: a 16384x8192 panorama, say, which takes 2 GiB. */
enum { MAX_IMAGE_SIDE = 32768, MAX_IMAGE_PIXELS = 1 << 27 };

/* Scene-linear RGBA floats, top row first. An 8-bit file's sRGB values are made linear. */
typedef struct {
    int width, height;
    float *pixels;
} Image;

/* sRGB RGBA bytes, top row first. */
typedef struct {
    int width, height;
    uint8_t *pixels;
} Picture;

/* Fails with ERROR_INPUT for a size past the limits. */
bool image_check_size(int64_t width, int64_t height, GError **error);

/* Both start as zeros. */
Image *image_new(int width, int height);
Picture *picture_new(int width, int height);
void image_free(Image *image);
void picture_free(Picture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Picture, picture_free)

/* Reads EXR, Radiance, PNG or JPEG. An error names the file and the cause. */
Image *image_read(const char *path, GError **error);

/* A seeded outdoor scene with a photograph's mix of smooth areas, edges and texture, and a high
 * dynamic range. It wraps from right to left, so it also serves as a panorama. */
Image *image_generate(int width, int height, uint64_t seed);

/* The nearest byte to a value from 0 to 1, clamped. NaN becomes 0. */
uint8_t picture_byte(float fraction);
/* Clamps and encodes as sRGB, which gives an 8-bit file's bytes back exactly. NaN becomes 0. */
Picture *picture_from_image(const Image *image);
bool picture_write_png(const Picture *picture, const char *path, GError **error);
