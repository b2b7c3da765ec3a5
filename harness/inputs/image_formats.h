/* The readers behind image_read(). Their errors give the cause, and image_read() adds the path. */
#pragma once

#include "inputs/image.h"

/* An image for a size that a file claims, unless that is past the limits or the memory. */
Image *image_new_checked(int64_t width, int64_t height, GError **error);

Image *image_read_exr(const char *path, GError **error);
/* PNG, JPEG or Radiance. */
Image *image_read_stb(const char *path, GError **error);
