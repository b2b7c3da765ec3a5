/* EXR files: the data window of the first part, at its finest level.
 *
 * OpenEXR has two C interfaces, and neither is enough. The RGBA one reads every layout, but only as
 * half floats. The core one keeps 32-bit values, but in version 3.1 it lacks DWA compression and
 * mishandles subsampled channels.
 *
 * DWA itself stores float colours as halves, except in a chunk that it could not shrink and left
 * raw. So the one interface reads such a file, and the other then reads its raw chunks again. */
#include <ImfCRgbaFile.h>
#include <math.h>
#include <openexr.h>
#include <string.h>

#include "inputs/image_formats.h"

typedef struct {
    exr_context_t context;
    char *message; /* The core library's first complaint. */
    exr_storage_t storage;
    exr_compression_t compression;
    exr_attr_box2i_t window;
    const exr_attr_chlist_t *channels;
} ExrFile;

static void keep_message(exr_const_context_t context, exr_result_t code G_GNUC_UNUSED,
                         const char *message)
{
    void *file = NULL;
    if (context && exr_get_user_data(context, &file) == EXR_ERR_SUCCESS && file &&
        !((ExrFile *)file)->message)
        ((ExrFile *)file)->message = g_strdup(message);
}

static bool fail_damaged(const char *detail, GError **error)
{
    return fail(error, ERROR_INPUT, "the file is cut short or damaged (%s)",
                detail ? detail : "no details");
}

static bool has_channel(const ExrFile *file, const char *name)
{
    for (int i = 0; i < file->channels->num_channels; i++)
        if (strcmp(file->channels->entries[i].name.str, name) == 0)
            return true;
    return false;
}

static bool is_grey(const ExrFile *file)
{
    return !has_channel(file, "R") && !has_channel(file, "G") && !has_channel(file, "B");
}

/* Where a channel goes in a pixel, or -1 if it is not wanted. */
static int channel_place(const ExrFile *file, const char *name)
{
    const char *const names[] = {is_grey(file) ? "Y" : "R", "G", "B", "A"};
    for (int i = 0; i < 4; i++)
        if (strcmp(name, names[i]) == 0)
            return i;
    return -1;
}

static bool read_header(ExrFile *file, const char *path, GError **error)
{
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.error_handler_fn = keep_message;
    settings.user_data = file;
    if (exr_start_read(&file->context, path, &settings) ||
        exr_get_storage(file->context, 0, &file->storage) ||
        exr_get_compression(file->context, 0, &file->compression) ||
        exr_get_data_window(file->context, 0, &file->window) ||
        exr_get_channels(file->context, 0, &file->channels))
        return fail_damaged(file->message, error);
    if (file->storage != EXR_STORAGE_SCANLINE && file->storage != EXR_STORAGE_TILED)
        return fail(error, ERROR_INPUT, "it is a deep image; flatten it first");
    if (is_grey(file) && !has_channel(file, "Y"))
        return fail(error, ERROR_INPUT,
                    "it has no channel named R, G, B or Y; if it has layers, save one by itself");
    return true;
}

static bool has_wide_values(const ExrFile *file)
{
    for (int i = 0; i < file->channels->num_channels; i++) {
        const exr_attr_chlist_entry_t *channel = &file->channels->entries[i];
        if (channel->pixel_type != EXR_PIXEL_HALF && channel_place(file, channel->name.str) >= 0)
            return true;
    }
    return false;
}

static bool is_subsampled(const ExrFile *file)
{
    for (int i = 0; i < file->channels->num_channels; i++)
        if (file->channels->entries[i].x_sampling != 1 ||
            file->channels->entries[i].y_sampling != 1)
            return true;
    return false;
}

static bool is_dwa(const ExrFile *file)
{
    return file->compression == EXR_COMPRESSION_DWAA || file->compression == EXR_COMPRESSION_DWAB;
}

static bool read_halves(const ExrFile *file, const char *path, Image *image, GError **error)
{
    size_t count = (size_t)image->width * image->height;
    g_autofree ImfRgba *halves = g_try_new0(ImfRgba, count);
    if (!halves)
        return fail(error, ERROR_INPUT, "not enough memory");
    ImfInputFile *input = ImfOpenInputFile(path);
    if (!input)
        return fail_damaged(ImfErrorMessage(), error);
    /* The library wants the address of pixel (0, 0), which may lie outside the window. */
    int64_t first = (int64_t)file->window.min.y * image->width + file->window.min.x;
    uintptr_t origin = (uintptr_t)halves - (uintptr_t)first * sizeof *halves;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    bool whole = ImfInputSetFrameBuffer(input, (ImfRgba *)origin, 1, image->width) &&
                 ImfInputReadPixels(input, file->window.min.y, file->window.max.y);
    ImfCloseInputFile(input);
    if (!whole)
        return fail_damaged(ImfErrorMessage(), error);
    ImfHalfToFloatArray((int)(4 * count), (const ImfHalf *)halves, image->pixels);
    return true;
}

/* Decodes the tile or the run of rows whose top left pixel is (x, y). */
static bool read_chunk(const ExrFile *file, const exr_chunk_info_t *chunk, int x, int y,
                       Image *image)
{
    bool raw = chunk->packed_size == chunk->unpacked_size;
    if (is_dwa(file) && !raw)
        return true;
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    bool whole = x + chunk->width <= image->width && y + chunk->height <= image->height &&
                 !exr_decoding_initialize(file->context, 0, chunk, &decoder);
    /* Version 3.1 loses its place when told to skip a channel, so unwanted ones go here. */
    g_autofree float *unwanted = g_new(float, 4 * (size_t)image->width);
    float *corner = image->pixels + 4 * ((size_t)y * image->width + x);
    for (int i = 0; whole && i < decoder.channel_count; i++) {
        exr_coding_channel_info_t *channel = &decoder.channels[i];
        int place = channel_place(file, channel->channel_name);
        channel->decode_to_ptr = (uint8_t *)(place < 0 ? unwanted : corner + place);
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = sizeof(float[4]);
        channel->user_line_stride = place < 0 ? 0 : image->width * channel->user_pixel_stride;
    }
    whole = whole && !exr_decoding_choose_default_routines(file->context, 0, &decoder);
    /* Version 3.1 would undo B44 on a raw chunk too, and every chunk of floats alone is raw. */
    if (raw)
        decoder.decompress_fn = NULL;
    whole = whole && !exr_decoding_run(file->context, 0, &decoder);
    exr_decoding_destroy(file->context, &decoder);
    return whole;
}

static bool read_chunks(const ExrFile *file, Image *image)
{
    bool tiled = file->storage == EXR_STORAGE_TILED;
    int32_t width = image->width;
    int32_t height = 0;
    if (tiled ? exr_get_tile_sizes(file->context, 0, 0, 0, &width, &height)
              : exr_get_scanlines_per_chunk(file->context, 0, &height))
        return false;
    for (int y = 0; y < image->height; y += height)
        for (int x = 0; x < image->width; x += width) {
            exr_chunk_info_t chunk;
            exr_result_t failure = tiled ? exr_read_tile_chunk_info(file->context, 0, x / width,
                                                                    y / height, 0, 0, &chunk)
                                         : exr_read_scanline_chunk_info(
                                               file->context, 0, file->window.min.y + y, &chunk);
            if (failure || !read_chunk(file, &chunk, x, y, image))
                return false;
        }
    return true;
}

static bool read_floats(const ExrFile *file, Image *image, GError **error)
{
    if (!read_chunks(file, image))
        return fail_damaged(file->message, error);
    bool grey = is_grey(file);
    bool opaque = !has_channel(file, "A");
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        float *pixel = image->pixels + 4 * i;
        if (grey)
            pixel[1] = pixel[2] = pixel[0];
        if (opaque)
            pixel[3] = 1;
    }
    return true;
}

/* Whether a value may have become infinite by being read as a half. */
static bool has_overflowed(const ExrFile *file, const Image *image)
{
    for (int i = 0; i < file->channels->num_channels; i++) {
        const exr_attr_chlist_entry_t *channel = &file->channels->entries[i];
        int place = channel_place(file, channel->name.str);
        if (place < 0 || channel->pixel_type == EXR_PIXEL_HALF ||
            (channel->pixel_type == EXR_PIXEL_FLOAT && place < 3 && !is_subsampled(file)))
            continue;
        for (size_t pixel = 0; pixel < (size_t)image->width * image->height; pixel++)
            if (isinf(image->pixels[4 * pixel + place]))
                return true;
    }
    return false;
}

static bool read_pixels(const ExrFile *file, const char *path, Image *image, GError **error)
{
    /* The RGBA interface would take Y for the picture. */
    bool extra_y = !is_grey(file) && has_channel(file, "Y");
    bool floats = (has_wide_values(file) || extra_y) && !is_subsampled(file);
    bool halves = !floats || is_dwa(file);
    if (halves && extra_y)
        return fail(error, ERROR_INPUT,
                    "colours cannot be read beside a channel Y with DWA compression or subsampled "
                    "channels; save it as RGB with ZIP or PIZ");
    if ((halves && !read_halves(file, path, image, error)) ||
        (floats && !read_floats(file, image, error)))
        return false;
    if (halves && has_overflowed(file, image))
        return fail(error, ERROR_INPUT,
                    "values past the half range cannot be read from subsampled channels, nor from "
                    "DWA's alpha or integer ones; save it as RGB with ZIP or PIZ");
    return true;
}

Image *image_read_exr(const char *path, GError **error)
{
    ExrFile file = {0};
    g_autoptr(Image) image = NULL;
    if (read_header(&file, path, error))
        image = image_new_checked((int64_t)file.window.max.x - file.window.min.x + 1,
                                  (int64_t)file.window.max.y - file.window.min.y + 1, error);
    bool whole = image && read_pixels(&file, path, image, error);
    exr_finish(&file.context);
    g_free(file.message);
    return whole ? g_steal_pointer(&image) : NULL;
}
