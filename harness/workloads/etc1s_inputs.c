#include "workloads/etc1s_inputs.h"

#include <string.h>

/* Enough for a vector load that starts at an array's last element. */
enum { PADDING_BYTES = 32 };

static void cut_tiles(Etc1sInputs *inputs, const Picture *picture)
{
    inputs->width = picture->width;
    inputs->height = picture->height;
    inputs->columns = (picture->width + 3) / 4;
    inputs->block_count = inputs->columns * ((picture->height + 3) / 4);
    inputs->tiles = blob_new(inputs->block_count * sizeof(Etc1sTile));
    Etc1sTile *tiles = inputs->tiles->data;
#pragma omp parallel for
    for (size_t block = 0; block < inputs->block_count; block++) {
        for (int i = 0; i < ETC1S_PIXELS; i++) {
            size_t x = MIN(block % inputs->columns * 4 + i % 4, (size_t)picture->width - 1);
            size_t y = MIN(block / inputs->columns * 4 + i / 4, (size_t)picture->height - 1);
            memcpy(&tiles[block].pixel[i], picture->pixels + 4 * (y * picture->width + x), 4);
        }
    }
}

/* The mean color, then half the range of brightness. */
static void describe_tile(const Etc1sTile *tile, uint8_t *point)
{
    int sums[3] = {0};
    int darkest = 3 * 255;
    int lightest = 0;
    for (int i = 0; i < ETC1S_PIXELS; i++) {
        int brightness = 0;
        for (int c = 0; c < 3; c++) {
            sums[c] += tile->pixel[i].channel[c];
            brightness += tile->pixel[i].channel[c];
        }
        darkest = MIN(darkest, brightness);
        lightest = MAX(lightest, brightness);
    }
    for (int c = 0; c < 3; c++)
        point[c] = sums[c] / ETC1S_PIXELS;
    point[3] = (lightest - darkest) / 6;
}

static void cluster_blocks(Etc1sInputs *inputs, ClusteringLimits limits)
{
    const Etc1sTile *tiles = inputs->tiles->data;
    g_autofree uint8_t *points = g_malloc_n(inputs->block_count, 4);
#pragma omp parallel for
    for (size_t block = 0; block < inputs->block_count; block++)
        describe_tile(&tiles[block], points + 4 * block);
    inputs->clustering = clustering_new((Points){points, 4, inputs->block_count}, limits);
}

/* Lists the distinct colors of some blocks, in the order met, and how often each occurs. */
static size_t count_colors(const Etc1sInputs *inputs, Span members, Etc1sColor *colors,
                           uint32_t *weights)
{
    const Etc1sTile *tiles = inputs->tiles->data;
    g_autoptr(GHashTable) counters = g_hash_table_new(NULL, NULL);
    size_t count = 0;
    for (uint32_t m = 0; m < members.count; m++) {
        const Etc1sTile *tile = &tiles[inputs->clustering->order[members.first + m]];
        for (int i = 0; i < ETC1S_PIXELS; i++) {
            const uint8_t *rgb = tile->pixel[i].channel;
            void *key = GUINT_TO_POINTER(rgb[0] | rgb[1] << 8 | rgb[2] << 16);
            uint32_t *weight = g_hash_table_lookup(counters, key);
            if (!weight) {
                colors[count] = tile->pixel[i];
                weight = &weights[count++];
                g_hash_table_insert(counters, key, weight);
            }
            ++*weight;
        }
    }
    return count;
}

static void gather_colors(Etc1sInputs *inputs)
{
    const GArray *members = inputs->clustering->members;
    size_t pixel_count = (size_t)inputs->block_count * ETC1S_PIXELS;
    g_autofree Etc1sColor *colors = g_new(Etc1sColor, pixel_count);
    g_autofree uint32_t *weights = g_new0(uint32_t, pixel_count);
    inputs->pixel_clusters = blob_new(members->len * sizeof(Etc1sPixelCluster));
    Etc1sPixelCluster *clusters = inputs->pixel_clusters->data;
    size_t total = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : total)
    for (size_t c = 0; c < members->len; c++) {
        Span span = g_array_index(members, Span, c);
        size_t first = (size_t)span.first * ETC1S_PIXELS;
        clusters[c].first = first;
        clusters[c].count = count_colors(inputs, span, colors + first, weights + first);
        total += clusters[c].count;
    }

    inputs->colors = blob_new(total * sizeof *colors);
    inputs->weights = blob_new(total * sizeof *weights);
    for (size_t c = 0; c < members->len; c++) {
        size_t count = clusters[c].count;
        memcpy((Etc1sColor *)inputs->colors->data + inputs->color_count, colors + clusters[c].first,
               count * sizeof *colors);
        memcpy((uint32_t *)inputs->weights->data + inputs->color_count, weights + clusters[c].first,
               count * sizeof *weights);
        clusters[c].first = inputs->color_count;
        inputs->color_count += count;
    }
}

Etc1sEndpoint etc1s_inputs_fit_cluster(const Etc1sInputs *inputs, size_t cluster)
{
    Etc1sPixelCluster where = ((const Etc1sPixelCluster *)inputs->pixel_clusters->data)[cluster];
    return etc1s_fit(inputs->metric, (const Etc1sColor *)inputs->colors->data + where.first,
                     (const uint32_t *)inputs->weights->data + where.first, where.count);
}

static void assign_endpoints(Etc1sInputs *inputs)
{
    size_t count = inputs->clustering->members->len;
    inputs->candidates = blob_new(count * sizeof(Etc1sCandidate));
    Etc1sCandidate *candidates = inputs->candidates->data;
#pragma omp parallel for schedule(dynamic)
    for (size_t c = 0; c < count; c++)
        candidates[c] =
            (Etc1sCandidate){etc1s_inputs_fit_cluster(inputs, c), .id = etc1s_id(c, count)};

    inputs->currents = blob_new(inputs->block_count * sizeof(Etc1sCandidate));
    inputs->endpoints = blob_new(inputs->block_count * sizeof(Etc1sEndpoint));
    for (size_t block = 0; block < inputs->block_count; block++) {
        Etc1sCandidate current = candidates[inputs->clustering->cluster_of[block]];
        ((Etc1sCandidate *)inputs->currents->data)[block] = current;
        ((Etc1sEndpoint *)inputs->endpoints->data)[block] = current.endpoint;
    }
}

/* The rounded mean of some blocks' selectors. */
static Etc1sPattern mean_pattern(const uint8_t *selectors, const uint32_t *blocks, uint32_t count)
{
    g_assert(count > 0);
    Etc1sPattern pattern = 0;
    for (int i = 0; i < ETC1S_PIXELS; i++) {
        uint32_t sum = 0;
        for (uint32_t b = 0; b < count; b++)
            sum += selectors[(size_t)blocks[b] * ETC1S_PIXELS + i];
        pattern |= (sum + count / 2) / count << (2 * i);
    }
    return pattern;
}

static void cluster_selectors(Etc1sInputs *inputs, ClusteringLimits limits)
{
    const Etc1sTile *tiles = inputs->tiles->data;
    const Etc1sEndpoint *endpoints = inputs->endpoints->data;
    g_autofree uint8_t *selectors = g_malloc_n(inputs->block_count, ETC1S_PIXELS);
#pragma omp parallel for
    for (size_t block = 0; block < inputs->block_count; block++) {
        Etc1sPattern pattern = etc1s_select(inputs->metric, &tiles[block], endpoints[block]);
        for (int i = 0; i < ETC1S_PIXELS; i++)
            selectors[block * ETC1S_PIXELS + i] = pattern >> (2 * i) & 3;
    }
    g_autoptr(Clustering) clustering =
        clustering_new((Points){selectors, ETC1S_PIXELS, inputs->block_count}, limits);

    size_t count = clustering->members->len;
    inputs->patterns = blob_new(count * sizeof(Etc1sPattern) + PADDING_BYTES);
    inputs->pattern_ids = blob_new(count * sizeof(uint32_t));
    for (size_t c = 0; c < count; c++) {
        Span members = g_array_index(clustering->members, Span, c);
        ((Etc1sPattern *)inputs->patterns->data)[c] =
            mean_pattern(selectors, clustering->order + members.first, members.count);
        ((uint32_t *)inputs->pattern_ids->data)[c] = etc1s_id(c, count);
    }
    inputs->spans = blob_copy(clustering->group_of, inputs->block_count * sizeof(Span));
}

Etc1sInputs *etc1s_inputs_new(const Picture *picture, Etc1sKernel kernel, Etc1sMetric metric,
                              ClusteringLimits limits)
{
    Etc1sInputs *inputs = g_new0(Etc1sInputs, 1);
    inputs->metric = metric;
    cut_tiles(inputs, picture);
    if (kernel == ETC1S_BLOCKS)
        return inputs;
    cluster_blocks(inputs, limits);
    gather_colors(inputs);
    if (kernel == ETC1S_CLUSTERS)
        return inputs;
    assign_endpoints(inputs);
    if (kernel == ETC1S_REFINE)
        inputs->spans = blob_copy(inputs->clustering->group_of, inputs->block_count * sizeof(Span));
    if (kernel == ETC1S_PATTERNS)
        cluster_selectors(inputs, limits);
    return inputs;
}

void etc1s_inputs_free(Etc1sInputs *inputs)
{
    Blob *blobs[] = {inputs->tiles,     inputs->pixel_clusters, inputs->colors,
                     inputs->weights,   inputs->candidates,     inputs->currents,
                     inputs->endpoints, inputs->patterns,       inputs->pattern_ids,
                     inputs->spans};
    for (size_t i = 0; i < G_N_ELEMENTS(blobs); i++)
        blob_unref(blobs[i]);
    clustering_free(inputs->clustering);
    g_free(inputs);
}
