#include "inputs/image.h"

#include <ImfCRgbaFile.h>
#include <math.h>
#include <openexr.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"

/* The one file that the tests write and read. */
static const char *path;

static void write_file(const void *data, size_t size)
{
    g_assert_true(file_write(path, data, size, NULL));
}

static void assert_refused(const char *words)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(image_read(path, &error));
    g_assert_error(error, CLVET_ERROR, ERROR_INPUT);
    g_assert_true(g_str_has_prefix(error->message, path));
    if (!strstr(error->message, words))
        g_error("no \"%s\" in: %s", words, error->message);
}

static void assert_last_pixel(int width, int height, const float expected[4])
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Image) image = image_read(path, &error);
    g_assert_no_error(error);
    g_assert_true(image->width == width && image->height == height);
    for (int i = 0; i < 4; i++)
        g_assert_cmpfloat(fabsf(image->pixels[4 * (width * height - 1) + i] - expected[i]), <=,
                          1e-5 * expected[i]);
}

static void assert_every_cut_is_refused(void)
{
    g_autoptr(GBytes) whole = file_read(path, SIZE_MAX, NULL);
    size_t size = g_bytes_get_size(whole);
    for (size_t cut = 1; cut <= size - 4; cut += 1 + cut / 4) {
        write_file(g_bytes_get_data(whole, NULL), size - cut);
        assert_refused("cut short");
    }
}

static void append_number(GString *bytes, uint32_t number)
{
    number = GUINT32_TO_BE(number);
    g_string_append_len(bytes, (const char *)&number, sizeof number);
}

/* The checksums are left as zeros, since stb_image does not read them. */
static void append_chunk(GString *png, const char *name, const void *data, uint32_t size)
{
    append_number(png, size);
    g_string_append_len(g_string_append(png, name), data, size);
    append_number(png, 0);
}

enum { PNG_GREY = 0, PNG_PALETTE = 3, PNG_GREY_ALPHA = 4, PNG_RGBA = 6 };

/* A file that claims to be `side` pixels square, and holds one pixel. */
static void write_png(uint32_t side, char depth, char type, const char *pixel, char size)
{
    g_autoptr(GString) png = g_string_new("\x89PNG\r\n\x1a\n");
    g_autoptr(GString) header = g_string_new(NULL);
    append_number(header, side);
    append_number(header, side);
    g_string_append_len(header, (char[]){depth, type, 0, 0, 0}, 5);
    append_chunk(png, "IHDR", header->str, header->len);
    if (type == PNG_PALETTE) {
        append_chunk(png, "PLTE", "\0\0\0\xff\x80\0", 6);
        append_chunk(png, "tRNS", "\xff\x33", 2);
    }
    uint8_t stored[32] = {0x78, 1, 1, size + 1, 0, ~(size + 1), 0xff, 0};
    memcpy(stored + 8, pixel, size);
    append_chunk(png, "IDAT", stored, 8 + size + 4);
    append_chunk(png, "IEND", "", 0);
    write_file(png->str, png->len);
}

static void test_png(void)
{
    const float half = 0.2158605F; /* Byte 128, made linear. */
    write_png(1, 8, PNG_GREY, "\x80", 1);
    assert_last_pixel(1, 1, (float[]){half, half, half, 1});
    write_png(1, 8, PNG_GREY_ALPHA, "\x80\x33", 2);
    assert_last_pixel(1, 1, (float[]){half, half, half, 0.2F});
    write_png(1, 1, PNG_PALETTE, "\x80", 1);
    assert_last_pixel(1, 1, (float[]){1, half, 0, 0.2F});
    write_png(1, 16, PNG_RGBA, "\0\1\x80\x80\xff\xff\0\2", 8);
    assert_last_pixel(1, 1, (float[]){1 / 12.92F / 65535, half, 1, 2.0F / 65535});
    assert_every_cut_is_refused();
}

static void test_apple_png(void)
{
    g_autoptr(GString) png = g_string_new("\x89PNG\r\n\x1a\n");
    append_chunk(png, "CgBI", "\x50\0\x20\2", 4);
    append_chunk(png, "IHDR", "\0\0\0\1\0\0\0\1\x08\6\0\0\0", 13);
    append_chunk(png, "IDAT", "\1\5\0\xfa\xff\0\0\0\x33\x33", 10);
    append_chunk(png, "IEND", "", 0);
    write_file(png->str, png->len);
    assert_last_pixel(1, 1, (float[]){1, 0, 0, 0.2F});
}

static void test_bytes_survive_a_round_trip(void)
{
    g_autoptr(Picture) before = picture_new(257, 3);
    const size_t size = sizeof(uint8_t[3][257][4]);
    for (size_t i = 0; i < size; i++)
        before->pixels[i] = i / 4 + i % 4;
    g_assert_true(picture_write_png(before, path, NULL));
    g_autoptr(Image) image = image_read(path, NULL);
    g_autoptr(Picture) after = picture_from_image(image);
    g_assert_cmpmem(after->pixels, size, before->pixels, size);
    g_assert_cmpint(picture_byte(NAN), ==, 0);
    g_assert_cmpint(picture_byte(INFINITY), ==, 255);
}

static void test_jpeg(void)
{
    uint8_t white[9][19];
    memset(white, 255, sizeof white);
    g_assert_true(stbi_write_jpg(path, 19, 9, 1, white, 100));
    assert_last_pixel(19, 9, (float[]){1, 1, 1, 1});
    assert_every_cut_is_refused();
}

static void test_radiance(void)
{
    /* Rows of under eight pixels are stored flat, and longer ones in runs. */
    for (int width = 3; width < 100; width += 50) {
        float pixels[53 * 4][3] = {0};
        memcpy(pixels[width * 4 - 1], (float[]){4096, 1024, 512}, sizeof pixels[0]);
        g_assert_true(stbi_write_hdr(path, width, 4, 3, &pixels[0][0]));
        assert_last_pixel(width, 4, (float[]){4096, 1024, 512, 1});
        assert_every_cut_is_refused();
    }
}

/* Only its header: the whole would take gigabytes. stb_image must get as far as the rows. */
static void test_largest_radiance(void)
{
    g_autoptr(GString) file =
        g_string_new("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8192 +X 16384\n\2\2\1\1");
    g_string_append_printf(file, "%8000s", "");
    write_file(file->str, file->len);
    assert_refused("scanline length");
}

/* Two rows of two pixels, in channels with one-letter names, away from the origin. The last pixel's
 * channels hold 1, 2, 3... times `value`. Every compression may store a chunk raw, as here. */
static void write_exr(const char *names, exr_pixel_type_t type, float value,
                      exr_compression_t compression, bool tiled)
{
    exr_context_t file = NULL;
    int part = 0;
    exr_result_t failed = exr_start_write(&file, path, EXR_WRITE_FILE_DIRECTLY, NULL);
    failed |= exr_add_part(file, NULL, tiled ? EXR_STORAGE_TILED : EXR_STORAGE_SCANLINE, &part);
    failed |= exr_initialize_required_attr_simple(file, part, 64, 64, compression);
    failed |=
        exr_set_data_window(file, part, &(exr_attr_box2i_t){{.x = -5, .y = 9}, {.x = -4, .y = 10}});
    if (tiled)
        failed |=
            exr_set_tile_descriptor(file, part, 8, 8, EXR_TILE_ONE_LEVEL, EXR_TILE_ROUND_DOWN);
    float rows[2 * 8][2] = {0};
    size_t channels = strlen(names);
    for (size_t i = 0; i < channels; i++) {
        failed |= exr_add_channel(file, part, (char[]){names[i], 0}, type, 0, 1, 1);
        rows[channels + i][1] = (float)(i + 1) * value;
    }
    failed |= exr_write_header(file);
    ImfHalf halves[2 * 8 * 2];
    ImfFloatToHalfArray(G_N_ELEMENTS(halves), (const float *)rows, halves);
    const void *data = type == EXR_PIXEL_HALF ? (void *)halves : rows;
    size_t size = 4 * channels * (type == EXR_PIXEL_HALF ? sizeof(ImfHalf) : sizeof(float));
    failed |= tiled ? exr_write_tile_chunk(file, part, 0, 0, 0, 0, data, size)
                    : exr_write_scanline_chunk(file, part, 9, data, size);
    g_assert_cmpint(failed | exr_finish(&file), ==, EXR_ERR_SUCCESS);
}

static void test_exr(void)
{
    write_exr("ABCGRZ", EXR_PIXEL_FLOAT, 1e9F, EXR_COMPRESSION_ZIP, true);
    assert_last_pixel(2, 2, (float[]){5e9F, 4e9F, 2e9F, 1e9F});
    write_exr("Y", EXR_PIXEL_FLOAT, 1e-20F, EXR_COMPRESSION_NONE, true);
    assert_last_pixel(2, 2, (float[]){1e-20F, 1e-20F, 1e-20F, 1});
    assert_every_cut_is_refused();
    write_exr("BGR", EXR_PIXEL_HALF, 8, EXR_COMPRESSION_B44, false);
    assert_last_pixel(2, 2, (float[]){24, 16, 8, 1});
    assert_every_cut_is_refused();
    write_exr("Z", EXR_PIXEL_FLOAT, 1, EXR_COMPRESSION_ZIP, false);
    assert_refused("no channel named");
}

static void test_exr_past_the_half_range(void)
{
    for (int compression = EXR_COMPRESSION_ZIP; compression <= EXR_COMPRESSION_DWAB;
         compression++) {
        write_exr("ABGR", EXR_PIXEL_FLOAT, 1e9F, compression, compression % 2);
        assert_last_pixel(2, 2, (float[]){4e9F, 3e9F, 2e9F, 1e9F});
    }
    assert_every_cut_is_refused();
}

static void test_exr_with_colours_and_y(void)
{
    write_exr("BGRY", EXR_PIXEL_HALF, 8, EXR_COMPRESSION_ZIP, false);
    assert_last_pixel(2, 2, (float[]){24, 16, 8, 1});
    write_exr("BGRY", EXR_PIXEL_HALF, 8, EXR_COMPRESSION_DWAA, false);
    assert_refused("beside a channel Y");
}

static void test_unsuitable_files(void)
{
    (void)remove(path);
    assert_refused("No such file");
    write_file("", 0);
    assert_refused("empty");
    write_file("v 0 0 0\n", 8);
    assert_refused("not an EXR, Radiance, PNG or JPEG");
    write_png(12000, 8, PNG_GREY, "\x80", 1);
    assert_refused("12000x12000 is outside the limits");
    write_png(1000000, 8, PNG_GREY, "\x80", 1);
    assert_refused("past the limit");
}

static void test_generator(void)
{
    enum { WIDTH = 256, HEIGHT = 128, VALUES = 4 * WIDTH * HEIGHT };
    g_autoptr(Image) image = image_generate(WIDTH, HEIGHT, 1);
    g_autoptr(Image) same = image_generate(WIDTH, HEIGHT, 1);
    g_autoptr(Image) other = image_generate(WIDTH, HEIGHT, 2);
    int dark = 0;
    int bright = 0;
    int changed = 0;
    for (int i = 0; i < VALUES; i++) {
        g_assert_true(image->pixels[i] >= 0 && image->pixels[i] == same->pixels[i]);
        dark += image->pixels[i] < 0.01F;
        bright += image->pixels[i] > 1000;
        changed += image->pixels[i] != other->pixels[i];
    }
    g_assert_true(dark > 0 && bright > 0 && changed > VALUES / 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_autofree char *directory = g_dir_make_tmp("clvet-image-XXXXXX", NULL);
    g_autofree char *file = g_build_filename(directory, "image", NULL);
    path = file;
    g_test_add_func("/image/png", test_png);
    g_test_add_func("/image/apple-png", test_apple_png);
    g_test_add_func("/image/round-trip", test_bytes_survive_a_round_trip);
    g_test_add_func("/image/jpeg", test_jpeg);
    g_test_add_func("/image/radiance", test_radiance);
    g_test_add_func("/image/largest-radiance", test_largest_radiance);
    g_test_add_func("/image/exr", test_exr);
    g_test_add_func("/image/exr-past-the-half-range", test_exr_past_the_half_range);
    g_test_add_func("/image/exr-with-colours-and-y", test_exr_with_colours_and_y);
    g_test_add_func("/image/unsuitable", test_unsuitable_files);
    g_test_add_func("/image/generator", test_generator);
    int status = g_test_run();
    file_remove_tree(directory);
    return status;
}
