#include "reference/etc1s.h"

#include <stdbool.h>

enum { SELECTORS = 4, TABLES = 8, MAX_CHANNEL = 31 };

static const int offsets[TABLES][SELECTORS] = {
    {-8, -2, 2, 8},     {-17, -5, 5, 17},   {-29, -9, 9, 29},     {-42, -13, 13, 42},
    {-60, -18, 18, 60}, {-80, -24, 24, 80}, {-106, -33, 33, 106}, {-183, -47, 47, 183},
};

static const uint32_t unit_weights[ETC1S_PIXELS] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

static int clamp(int value, int max)
{
    return value < 0 ? 0 : value > max ? max : value;
}

static int selector_of(Etc1sPattern pattern, int pixel)
{
    return (int)(pattern >> (2 * pixel)) & 3;
}

static Etc1sColor color_of(Etc1sEndpoint endpoint, int selector)
{
    Etc1sColor color = {{0, 0, 0, 255}};
    for (int c = 0; c < 3; c++) {
        int base = 8 * endpoint.channel[c] + endpoint.channel[c] / 4;
        color.channel[c] = (uint8_t)clamp(base + offsets[endpoint.table][selector], 255);
    }
    return color;
}

/* Where a pixel's code stands in each of a block's two bit planes, which run down the columns. */
static int plane_bit(int pixel)
{
    return 4 * (pixel % 4) + pixel / 4;
}

Etc1sBlock etc1s_pack(Etc1sEndpoint endpoint, Etc1sPattern pattern)
{
    static const int codes[SELECTORS] = {3, 2, 0, 1};
    int high = 0;
    int low = 0;
    for (int i = 0; i < ETC1S_PIXELS; i++) {
        int code = codes[selector_of(pattern, i)];
        high |= code / 2 << plane_bit(i);
        low |= code % 2 << plane_bit(i);
    }
    return (Etc1sBlock){{8 * endpoint.channel[0], 8 * endpoint.channel[1], 8 * endpoint.channel[2],
                         36 * endpoint.table + 3, high / 256, high % 256, low / 256, low % 256}};
}

Etc1sEndpoint etc1s_unpack_endpoint(const uint8_t *bytes)
{
    return (Etc1sEndpoint){{bytes[0] / 8, bytes[1] / 8, bytes[2] / 8}, bytes[3] / 32};
}

Etc1sTile etc1s_decode(Etc1sBlock block)
{
    static const int selectors[2][2] = {{2, 3}, {1, 0}};
    Etc1sEndpoint endpoint = etc1s_unpack_endpoint(block.bytes);
    int high = 256 * block.bytes[4] + block.bytes[5];
    int low = 256 * block.bytes[6] + block.bytes[7];
    Etc1sTile tile;
    for (int i = 0; i < ETC1S_PIXELS; i++) {
        int bit = plane_bit(i);
        tile.pixel[i] = color_of(endpoint, selectors[high >> bit & 1][low >> bit & 1]);
    }
    return tile;
}

static inline int32_t distance(Etc1sMetric metric, int32_t red, int32_t green, int32_t blue)
{
    if (metric == ETC1S_RGB)
        return red * red + green * green + blue * blue;
    int32_t luma = 14 * red + 45 * green + 5 * blue;
    int32_t redness = 64 * red - luma;
    int32_t blueness = 64 * blue - luma;
    return (luma * luma >> 5) + (26 * (redness * redness >> 5) >> 7) +
           (3 * (blueness * blueness >> 5) >> 7);
}

int32_t etc1s_distance(Etc1sMetric metric, Etc1sColor a, Etc1sColor b)
{
    return distance(metric, a.channel[0] - b.channel[0], a.channel[1] - b.channel[1],
                    a.channel[2] - b.channel[2]);
}

/* Up to a tile's worth of colors, laid out so that loops over them vectorize. */
typedef struct {
    int32_t channel[3][ETC1S_PIXELS];
    uint32_t weight[ETC1S_PIXELS]; /* Zero past the last color. */
} Batch;

typedef struct {
    int32_t of[SELECTORS][ETC1S_PIXELS];
} Distances;

static Batch batch_of(const Etc1sColor *colors, const uint32_t *weights, size_t count)
{
    Batch batch = {0};
    for (size_t i = 0; i < count && i < ETC1S_PIXELS; i++) {
        for (int c = 0; c < 3; c++)
            batch.channel[c][i] = colors[i].channel[c];
        batch.weight[i] = weights[i];
    }
    return batch;
}

static Batch batch_of_tile(const Etc1sTile *tile)
{
    return batch_of(tile->pixel, unit_weights, ETC1S_PIXELS);
}

static inline void measure_from(Etc1sMetric metric, const Batch *batch, Etc1sColor color,
                                int32_t *distances)
{
#pragma omp simd
    for (int i = 0; i < ETC1S_PIXELS; i++) {
        distances[i] = distance(metric, batch->channel[0][i] - color.channel[0],
                                batch->channel[1][i] - color.channel[1],
                                batch->channel[2][i] - color.channel[2]);
    }
}

static Distances measure(Etc1sMetric metric, const Batch *batch, Etc1sEndpoint endpoint)
{
    Distances distances;
    for (int s = 0; s < SELECTORS; s++) {
        /* Each call has a constant metric, which leaves its loop without a branch. */
        if (metric == ETC1S_RGB)
            measure_from(ETC1S_RGB, batch, color_of(endpoint, s), distances.of[s]);
        else
            measure_from(ETC1S_PERCEPTUAL, batch, color_of(endpoint, s), distances.of[s]);
    }
    return distances;
}

static int32_t lesser(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static uint64_t batch_error(Etc1sMetric metric, const Batch *batch, Etc1sEndpoint endpoint)
{
    Distances d = measure(metric, batch, endpoint);
    uint64_t error = 0;
#pragma omp simd reduction(+ : error)
    for (int i = 0; i < ETC1S_PIXELS; i++) {
        uint32_t least = lesser(lesser(d.of[0][i], d.of[1][i]), lesser(d.of[2][i], d.of[3][i]));
        error += (uint64_t)batch->weight[i] * least;
    }
    return error;
}

Etc1sPattern etc1s_select(Etc1sMetric metric, const Etc1sTile *tile, Etc1sEndpoint endpoint)
{
    Batch batch = batch_of_tile(tile);
    Distances distances = measure(metric, &batch, endpoint);
    Etc1sPattern pattern = 0;
    for (int i = 0; i < ETC1S_PIXELS; i++) {
        Etc1sPattern best = 0;
        for (int s = 1; s < SELECTORS; s++) {
            if (distances.of[s][i] < distances.of[best][i])
                best = s;
        }
        pattern |= best << (2 * i);
    }
    return pattern;
}

typedef struct {
    Etc1sMetric metric;
    const Etc1sColor *colors;
    const uint32_t *weights;
    size_t count;
    int mean[3]; /* In sixteenths. */
    Etc1sEndpoint best;
    uint64_t least_error;
} Fit;

static void find_mean(Fit *fit)
{
    for (int c = 0; c < 3; c++) {
        uint64_t sum = 0;
        uint64_t weight = 0;
        for (size_t i = 0; i < fit->count; i++) {
            sum += (uint64_t)fit->weights[i] * fit->colors[i].channel[c];
            weight += fit->weights[i];
        }
        fit->mean[c] = weight ? (int)(16 * sum / weight) : 0;
    }
}

static void try_endpoint(Fit *fit, Etc1sEndpoint endpoint)
{
    uint64_t error = 0;
    for (size_t i = 0; i < fit->count; i += ETC1S_PIXELS) {
        Batch batch = batch_of(fit->colors + i, fit->weights + i, fit->count - i);
        error += batch_error(fit->metric, &batch, endpoint);
    }
    if (error < fit->least_error) {
        fit->least_error = error;
        fit->best = endpoint;
    }
}

/* Tries the mean, made lighter by some sixteenths and rounded to five bits. */
static void try_mean(Fit *fit, int lighter, int table)
{
    enum { WHITE = 16 * 255 };
    Etc1sEndpoint endpoint = {.table = table};
    for (int c = 0; c < 3; c++)
        endpoint.channel[c] = (clamp(fit->mean[c] + lighter, WHITE) * 31 + WHITE / 2) / WHITE;
    try_endpoint(fit, endpoint);
}

/* Tries 24 pairs of shifts, table by table, from the table below the best so far. */
static void walk_gray_axis(Fit *fit)
{
    static const struct {
        int count, sixteenths;
    } notches[TABLES] = {{2, 64}, {3, 90}, {5, 80}, {7, 72}, {8, 88}, {8, 120}, {8, 160}, {8, 280}};
    int pairs = 24;
    for (int table = clamp(fit->best.table - 1, TABLES - 3); table < TABLES; table++) {
        for (int notch = 1; notch <= notches[table].count && pairs > 0; notch++, pairs--) {
            try_mean(fit, notch * notches[table].sixteenths, table);
            try_mean(fit, -notch * notches[table].sixteenths, table);
        }
    }
}

/* Tries the best so far one step up, then whichever is best one step down. */
static void try_steps(Fit *fit, bool red, bool green, bool blue)
{
    const int moves[3] = {red, green, blue};
    for (int sign = 1; sign >= -1; sign -= 2) {
        Etc1sEndpoint endpoint = fit->best;
        for (int c = 0; c < 3; c++)
            endpoint.channel[c] = clamp(endpoint.channel[c] + sign * moves[c], MAX_CHANNEL);
        try_endpoint(fit, endpoint);
    }
}

Etc1sEndpoint etc1s_fit(Etc1sMetric metric, const Etc1sColor *colors, const uint32_t *weights,
                        size_t count)
{
    Fit fit = {metric, colors, weights, count, .least_error = UINT64_MAX};
    find_mean(&fit);
    for (int table = 0; table < TABLES; table++)
        try_mean(&fit, 0, table);
    walk_gray_axis(&fit);
    for (int round = 0; round < 2; round++) {
        try_steps(&fit, false, false, true);
        try_steps(&fit, true, false, false);
        try_steps(&fit, false, true, false);
        try_steps(&fit, true, true, true);
    }
    return fit.best;
}

Etc1sBlock etc1s_encode(Etc1sMetric metric, const Etc1sTile *tile)
{
    Etc1sEndpoint endpoint = etc1s_fit(metric, tile->pixel, unit_weights, ETC1S_PIXELS);
    return etc1s_pack(endpoint, etc1s_select(metric, tile, endpoint));
}

uint32_t etc1s_refine(Etc1sMetric metric, const Etc1sTile *tile, Etc1sCandidate current,
                      const Etc1sCandidate *candidates, size_t count)
{
    Batch batch = batch_of_tile(tile);
    uint64_t least_error = UINT64_MAX;
    uint32_t best = 0;
    for (size_t i = 0; i < count && least_error > 0; i++) {
        if (candidates[i].endpoint.table > current.endpoint.table)
            continue;
        uint64_t error = batch_error(metric, &batch, candidates[i].endpoint);
        if (error < least_error || (error == least_error && candidates[i].id == current.id)) {
            least_error = error;
            best = candidates[i].id;
        }
    }
    return best;
}

size_t etc1s_best_pattern(Etc1sMetric metric, const Etc1sTile *tile, Etc1sEndpoint endpoint,
                          const Etc1sPattern *patterns, size_t count)
{
    Batch batch = batch_of_tile(tile);
    Distances distances = measure(metric, &batch, endpoint);
    int64_t least_error = INT64_MAX;
    size_t best = 0;
    for (size_t p = 0; p < count; p++) {
        int64_t error = 0;
#pragma GCC unroll 16
        for (int i = 0; i < ETC1S_PIXELS; i++)
            error += distances.of[selector_of(patterns[p], i)][i];
        if (error < least_error) {
            least_error = error;
            best = p;
        }
    }
    return best;
}
