/* The ETC1S reference against worked examples, an exhaustive search and an independent decoder. */
#include <string.h>

#include "base/file.h"
#include "base/random.h"
#include "workloads/etc1s_inputs.h"

static const Etc1sEndpoint gray = {{16, 16, 16}, 1}; /* 115, 127, 137 and 149 */

static Etc1sTile flat_tile(uint8_t level)
{
    Etc1sTile tile;
    memset(&tile, level, sizeof tile);
    return tile;
}

static int pixel_error(Etc1sMetric metric, Etc1sColor a, Etc1sColor b)
{
    int red = a.channel[0] - b.channel[0];
    int green = a.channel[1] - b.channel[1];
    int blue = a.channel[2] - b.channel[2];
    if (metric == ETC1S_RGB)
        return red * red + green * green + blue * blue;
    int luma = 14 * red + 45 * green + 5 * blue;
    int redness = 64 * red - luma;
    int blueness = 64 * blue - luma;
    return luma * luma / 32 + redness * redness / 32 * 26 / 128 +
           blueness * blueness / 32 * 3 / 128;
}

static int64_t block_error(Etc1sMetric metric, const Etc1sTile *tile, Etc1sBlock block)
{
    Etc1sTile decoded = etc1s_decode(block);
    int64_t error = 0;
    for (int i = 0; i < ETC1S_PIXELS; i++)
        error += pixel_error(metric, tile->pixel[i], decoded.pixel[i]);
    return error;
}

static Etc1sInputs *generated_inputs(int width, int height, Etc1sKernel kernel)
{
    g_autoptr(Image) image = image_generate(width, height, 1);
    g_autoptr(Picture) picture = picture_from_image(image);
    return etc1s_inputs_new(picture, kernel, ETC1S_PERCEPTUAL, (ClusteringLimits){40, 8});
}

static void test_metrics(void)
{
    Etc1sColor black = {{0, 0, 0, 0}};
    Etc1sColor color = {{10, 20, 30, 99}};
    g_assert_cmpint(pixel_error(ETC1S_RGB, black, color), ==, 1400);
    /* Luma 1190, redness -550 and blueness 730. */
    g_assert_cmpint(pixel_error(ETC1S_PERCEPTUAL, black, color), ==, 44253 + 1920 + 390);
}

static void test_selectors_follow_the_metrics(void)
{
    Random random = random_stream(1, 0);
    for (int trial = 0; trial < 20000; trial++) {
        Etc1sMetric metric = trial % 2 ? ETC1S_RGB : ETC1S_PERCEPTUAL;
        Etc1sEndpoint endpoint = {.table = random_below(&random, 8)};
        Etc1sTile tile = flat_tile(0);
        for (int c = 0; c < 3; c++) {
            endpoint.channel[c] = random_below(&random, 32);
            for (int i = 0; i < ETC1S_PIXELS; i++)
                tile.pixel[i].channel[c] = random_below(&random, 256);
        }
        Etc1sTile chosen =
            etc1s_decode(etc1s_pack(endpoint, etc1s_select(metric, &tile, endpoint)));
        Etc1sTile palette = etc1s_decode(etc1s_pack(endpoint, 0xe4)); /* Selectors 0 to 3. */
        for (int i = 0; i < ETC1S_PIXELS; i++)
            for (int selector = 0; selector < 4; selector++)
                g_assert_cmpint(pixel_error(metric, tile.pixel[i], chosen.pixel[i]), <=,
                                pixel_error(metric, tile.pixel[i], palette.pixel[selector]));
    }
}

static void test_block_layout(void)
{
    /* Selector 3 at x = 1, y = 0, and selector 2 elsewhere. */
    Etc1sBlock block = etc1s_pack((Etc1sEndpoint){{1, 2, 31}, 5}, 0xaaaaaaae);
    const uint8_t bytes[] = {8, 16, 248, 183, 0, 0, 0, 16};
    g_assert_cmpmem(block.bytes, 8, bytes, 8);
    const uint8_t lightest[] = {88, 96, 255, 255};
    Etc1sTile tile = etc1s_decode(block);
    g_assert_cmpmem(&tile.pixel[1], 4, lightest, 4);
}

static void test_ties(void)
{
    Etc1sTile halfway = flat_tile(132);
    g_assert_cmphex(etc1s_select(ETC1S_RGB, &halfway, gray), ==, 0x55555555);
    const Etc1sPattern patterns[] = {0, 0xaaaaaaaa, 0x55555555};
    g_assert_cmpuint(etc1s_best_pattern(ETC1S_RGB, &halfway, gray, patterns, 3), ==, 1);

    const Etc1sCandidate twins[] = {{gray, .id = 7}, {gray, .id = 8}, {gray, .id = 9}};
    g_assert_cmpuint(etc1s_refine(ETC1S_RGB, &halfway, twins[1], twins, 3), ==, 8);
    Etc1sTile exact = flat_tile(137);
    g_assert_cmpuint(etc1s_refine(ETC1S_RGB, &exact, twins[1], twins, 3), ==, 7);
    Etc1sCandidate lower_table = {{{16, 16, 16}, 0}, .id = 8};
    g_assert_cmpuint(etc1s_refine(ETC1S_RGB, &exact, lower_table, twins, 3), ==, 0);
}

static void test_weights_repeat_colors(void)
{
    const Etc1sColor colors[] = {{{200, 90, 40}}, {{120, 70, 10}}, {{250, 240, 200}}};
    /* Large enough for errors to need 64 bits. */
    const uint32_t weights[] = {9 << 20, 6 << 20, 1 << 20};
    Etc1sTile tile;
    for (int i = 0; i < ETC1S_PIXELS; i++)
        tile.pixel[i] = colors[(i >= 9) + (i >= 15)];
    Etc1sBlock fitted = etc1s_pack(etc1s_fit(ETC1S_PERCEPTUAL, colors, weights, 3), 0);
    Etc1sBlock encoded = etc1s_encode(ETC1S_PERCEPTUAL, &tile);
    g_assert_cmpmem(fitted.bytes, 4, encoded.bytes, 4);
}

/* The least error of all endpoints within three steps of `center`, with any table. */
static int64_t least_error_near(const Etc1sTile *tile, Etc1sEndpoint center)
{
    int64_t least = INT64_MAX;
    for (int i = 0; i < 7 * 7 * 7 * 8; i++) {
        const int steps[] = {i % 7 - 3, i / 7 % 7 - 3, i / 49 % 7 - 3};
        Etc1sEndpoint endpoint = {.table = i / 343};
        for (int c = 0; c < 3; c++)
            endpoint.channel[c] = CLAMP(center.channel[c] + steps[c], 0, 31);
        Etc1sBlock block = etc1s_pack(endpoint, etc1s_select(ETC1S_PERCEPTUAL, tile, endpoint));
        int64_t error = block_error(ETC1S_PERCEPTUAL, tile, block);
        least = MIN(least, error);
    }
    return least;
}

static void test_search_is_nearly_best(void)
{
    g_autoptr(Etc1sInputs) inputs = generated_inputs(32, 24, ETC1S_BLOCKS);
    const Etc1sTile *tiles = inputs->tiles->data;
    int64_t found = 0;
    int64_t least = 0;
    for (size_t i = 0; i < inputs->block_count; i++) {
        Etc1sBlock block = etc1s_encode(ETC1S_PERCEPTUAL, &tiles[i]);
        found += block_error(ETC1S_PERCEPTUAL, &tiles[i], block);
        least += least_error_near(&tiles[i], etc1s_unpack_endpoint(block.bytes));
    }
    g_assert_cmpint(found, <=, least + least / 50);
}

static void test_clusters_hold_every_pixel(void)
{
    g_autoptr(Etc1sInputs) inputs = generated_inputs(61, 47, ETC1S_REFINE);
    const Clustering *clustering = inputs->clustering;
    g_assert_cmpuint(inputs->block_count, ==, 192);
    g_assert_cmpuint(clustering->members->len, >, 30);
    g_assert_cmpuint(clustering->members->len, <=, 40);
    for (size_t c = 0; c < clustering->members->len; c++) {
        Etc1sPixelCluster cluster = ((Etc1sPixelCluster *)inputs->pixel_clusters->data)[c];
        size_t weight = 0;
        for (size_t i = 0; i < cluster.count; i++)
            weight += ((uint32_t *)inputs->weights->data)[cluster.first + i];
        g_assert_cmpuint(weight / ETC1S_PIXELS, ==,
                         g_array_index(clustering->members, Span, c).count);
    }
    for (size_t block = 0; block < inputs->block_count; block++) {
        Span group = clustering->group_of[block];
        g_assert_cmpuint(group.count, <=, 8);
        g_assert_cmpuint(clustering->cluster_of[block] - group.first, <, group.count);
    }
}

static void test_clustering_finds_clumps(void)
{
    const uint8_t points[] = {10, 200, 12, 201, 11, 199};
    g_autoptr(Clustering) two = clustering_new((Points){points, 1, 6}, (ClusteringLimits){2, 2});
    const uint32_t clumps[] = {0, 1, 0, 1, 0, 1};
    g_assert_cmpmem(two->cluster_of, sizeof clumps, clumps, sizeof clumps);

    const uint8_t equal[] = {5, 5, 5};
    g_autoptr(Clustering) one = clustering_new((Points){equal, 1, 3}, (ClusteringLimits){3, 1});
    g_assert_cmpuint(one->members->len, ==, 1);
}

enum { SIDE = 64, BLOCKS = SIDE * SIDE / ETC1S_PIXELS };

static Picture *decode_with_etc1tool(char *tool, const Etc1sBlock *blocks)
{
    /* The format, then the padded and true sizes, all big-endian. */
    uint8_t pkm[16 + BLOCKS * sizeof *blocks] = {'P', 'K',  'M', ' ',  '1', '0',  0, 0,
                                                 0,   SIDE, 0,   SIDE, 0,   SIDE, 0, SIDE};
    memcpy(pkm + 16, blocks, BLOCKS * sizeof *blocks);
    g_autofree char *directory = g_dir_make_tmp(NULL, NULL);
    g_autofree char *input = g_build_filename(directory, "blocks.pkm", NULL);
    g_autofree char *output = g_build_filename(directory, "blocks.png", NULL);
    g_assert_true(file_write(input, pkm, sizeof pkm, NULL));
    char *command[] = {tool, input, "--decode", "-o", output, NULL};
    g_assert_true(g_spawn_sync(NULL, command, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL));
    g_autoptr(Image) image = image_read(output, NULL);
    file_remove_tree(directory);
    g_assert_nonnull(image);
    return picture_from_image(image);
}

static void test_etc1tool_agrees(void)
{
    g_autofree char *tool = g_find_program_in_path("etc1tool");
    if (!tool) {
        g_test_skip("etc1tool is not installed");
        return;
    }
    /* An encoded image, with every other block random so that all tables and clamps occur. */
    g_autoptr(Etc1sInputs) inputs = generated_inputs(SIDE, SIDE, ETC1S_BLOCKS);
    const Etc1sTile *tiles = inputs->tiles->data;
    Random random = {1};
    Etc1sBlock blocks[BLOCKS];
    for (int i = 0; i < BLOCKS; i += 2) {
        Etc1sEndpoint endpoint = {.table = random_below(&random, 8)};
        for (int c = 0; c < 3; c++)
            endpoint.channel[c] = random_below(&random, 32);
        blocks[i] = etc1s_pack(endpoint, (Etc1sPattern)random_bits(&random));
        blocks[i + 1] = etc1s_encode(ETC1S_PERCEPTUAL, &tiles[i + 1]);
    }

    g_autoptr(Picture) picture = decode_with_etc1tool(tool, blocks);
    g_autoptr(Etc1sInputs) decoded =
        etc1s_inputs_new(picture, ETC1S_BLOCKS, ETC1S_RGB, (ClusteringLimits){0});
    g_assert_cmpuint(decoded->block_count, ==, BLOCKS);
    for (int i = 0; i < BLOCKS; i++)
        g_assert_cmpint(block_error(ETC1S_RGB, (Etc1sTile *)decoded->tiles->data + i, blocks[i]),
                        ==, 0);
}

/* Ink on saturated colors, where the best endpoints clamp. Here and below, the limits are the
 * errors of Basis Universal's OpenCL encoder at 64 guesses. */
static void test_drawings(void)
{
    int64_t error = 0;
    for (int i = 0; i < 3 * 256; i++) {
        Etc1sColor color = {{0}};
        color.channel[i % 3] = 255;
        color.channel[(i + 1) % 3] = i / 3;
        Etc1sTile tile = flat_tile(0);
        for (int pixel = i % 13; pixel < ETC1S_PIXELS; pixel++)
            tile.pixel[pixel] = color;
        error += block_error(ETC1S_PERCEPTUAL, &tile, etc1s_encode(ETC1S_PERCEPTUAL, &tile));
    }
    g_assert_cmpint(error, <=, 312922738);
}

static void test_photographs(void)
{
    static const struct {
        const char *name;
        int64_t limits[2];
    } photographs[] = {{"kodim13.png", {2109815281, 55248116}},
                       {"kodim23.png", {483106773, 19031413}}};
    const char *data = g_getenv("CLVET_DATA") ? g_getenv("CLVET_DATA") : "../shared/data";
    if (!g_file_test(data, G_FILE_TEST_IS_DIR)) {
        g_test_skip("no sample data: set CLVET_DATA to a directory of meshes and images");
        return;
    }
    for (size_t p = 0; p < G_N_ELEMENTS(photographs); p++) {
        g_autofree char *path = g_build_filename(data, "ldr", photographs[p].name, NULL);
        g_autoptr(Image) image = image_read(path, NULL);
        g_assert_nonnull(image);
        g_autoptr(Picture) picture = picture_from_image(image);
        g_autoptr(Etc1sInputs) inputs =
            etc1s_inputs_new(picture, ETC1S_BLOCKS, ETC1S_RGB, (ClusteringLimits){0});
        const Etc1sTile *tiles = inputs->tiles->data;
        for (Etc1sMetric metric = ETC1S_PERCEPTUAL; metric <= ETC1S_RGB; metric++) {
            int64_t error = 0;
#pragma omp parallel for reduction(+ : error)
            for (size_t i = 0; i < inputs->block_count; i++)
                error += block_error(metric, &tiles[i], etc1s_encode(metric, &tiles[i]));
            g_assert_cmpint(error, <=, photographs[p].limits[metric]);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/etc1s/metrics", test_metrics);
    g_test_add_func("/etc1s/selectors-follow-the-metrics", test_selectors_follow_the_metrics);
    g_test_add_func("/etc1s/block-layout", test_block_layout);
    g_test_add_func("/etc1s/ties", test_ties);
    g_test_add_func("/etc1s/weights-repeat-colors", test_weights_repeat_colors);
    g_test_add_func("/etc1s/search-is-nearly-best", test_search_is_nearly_best);
    g_test_add_func("/etc1s/clusters-hold-every-pixel", test_clusters_hold_every_pixel);
    g_test_add_func("/etc1s/clustering-finds-clumps", test_clustering_finds_clumps);
    g_test_add_func("/etc1s/etc1tool-agrees", test_etc1tool_agrees);
    g_test_add_func("/etc1s/drawings", test_drawings);
    g_test_add_func("/etc1s/photographs", test_photographs);
    return g_test_run();
}
