#include "reference/etc1s.h"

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

static int expand(int five_bits)
{
    return 8 * five_bits + five_bits / 4;
}

static inline Etc1sColor color_of(Etc1sEndpoint endpoint, int selector)
{
    int offset = offsets[endpoint.table][selector];
    return (Etc1sColor){{clamp(expand(endpoint.channel[0]) + offset, 255),
                         clamp(expand(endpoint.channel[1]) + offset, 255),
                         clamp(expand(endpoint.channel[2]) + offset, 255), 255}};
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

/* Everything that is squared fits 16 bits, which vectorizes best. */
static inline int32_t distance(Etc1sMetric metric, int16_t red, int16_t green, int16_t blue)
{
    if (metric == ETC1S_RGB)
        return red * red + green * green + blue * blue;
    int16_t luma = 14 * red + 45 * green + 5 * blue;
    int16_t redness = 64 * red - luma;
    int16_t blueness = 64 * blue - luma;
    return (luma * luma >> 5) + (26 * (redness * redness >> 5) >> 7) +
           (3 * (blueness * blueness >> 5) >> 7);
}

/* A tile laid out so that loops over its pixels vectorize. */
typedef struct {
    int16_t channel[3][ETC1S_PIXELS];
} Batch;

typedef struct {
    int32_t of[SELECTORS][ETC1S_PIXELS];
} Distances;

static Batch batch_of_tile(const Etc1sTile *tile)
{
    Batch batch;
    for (int i = 0; i < ETC1S_PIXELS; i++) {
        for (int c = 0; c < 3; c++)
            batch.channel[c][i] = tile->pixel[i].channel[c];
    }
    return batch;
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

static int32_t batch_error(Etc1sMetric metric, const Batch *batch, Etc1sEndpoint endpoint)
{
    Distances d = measure(metric, batch, endpoint);
    int32_t error = 0;
#pragma omp simd reduction(+ : error)
    for (int i = 0; i < ETC1S_PIXELS; i++)
        error += lesser(lesser(d.of[0][i], d.of[1][i]), lesser(d.of[2][i], d.of[3][i]));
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

enum { TRIALS = 16, GUESSES_PER_TABLE = 6, GUESSES = TABLES * GUESSES_PER_TABLE };

/* The search's error for a difference d is d'Md. The perceptual M is eight times that metric's,
 * rounded. */
static const int search_matrices[][3][3] = {
    [ETC1S_PERCEPTUAL] = {{177, 47, 0}, {47, 621, 52}, {0, 52, 28}},
    [ETC1S_RGB] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
};

typedef struct {
    Etc1sMetric metric;
    const Etc1sColor *colors;
    const uint32_t *weights;
    size_t count;
    int64_t total_weight;
    int mean[3]; /* In sixteenths. */
} Pixels;

typedef struct {
    Etc1sEndpoint endpoint;
    int64_t error;             /* Less p'Mp for each pixel p, which no endpoint changes. */
    int64_t takers[SELECTORS]; /* The weight of the pixels that each selector suits best. */
} Trial;

static void find_mean(Pixels *pixels)
{
    int64_t sums[3] = {0};
    for (size_t i = 0; i < pixels->count; i++) {
        pixels->total_weight += pixels->weights[i];
        for (int c = 0; c < 3; c++)
            sums[c] += (int64_t)pixels->weights[i] * pixels->colors[i].channel[c];
    }
    for (int c = 0; c < 3; c++)
        pixels->mean[c] = pixels->total_weight ? (int)(16 * sums[c] / pixels->total_weight) : 0;
}

/* For a color q, (p - q)'M(p - q) - p'Mp is q'Mq - 2q'Mp. A rank is four times that, plus q's
 * selector. These are whole numbers, in doubles because those vectorize on every CPU. */
typedef struct {
    double channel[SELECTORS][3][TRIALS];
    double rank_of_black[SELECTORS][TRIALS];
} Palettes;

static inline int weigh(Etc1sMetric metric, Etc1sColor color, int channel)
{
    const int *row = search_matrices[metric][channel];
    return row[0] * color.channel[0] + row[1] * color.channel[1] + row[2] * color.channel[2];
}

static void make_palettes(Etc1sMetric metric, const Trial *trials, Palettes *palettes)
{
    for (int t = 0; t < TRIALS; t++) {
        for (int s = 0; s < SELECTORS; s++) {
            Etc1sColor color = color_of(trials[t].endpoint, s);
            int square = 0;
#pragma GCC unroll 3
            for (int c = 0; c < 3; c++) {
                palettes->channel[s][c][t] = color.channel[c];
                square += color.channel[c] * weigh(metric, color, c);
            }
            palettes->rank_of_black[s][t] = 4 * square + s;
        }
    }
}

/* Measures TRIALS new trials. */
static void measure_trials(const Pixels *pixels, Trial *trials)
{
    Palettes palettes;
    make_palettes(pixels->metric, trials, &palettes);
    for (size_t i = 0; i < pixels->count; i++) {
        double pull[3];
        for (int c = 0; c < 3; c++)
            pull[c] = 8 * weigh(pixels->metric, pixels->colors[i], c);
        int32_t ranks[TRIALS];
#pragma omp simd
        for (int t = 0; t < TRIALS; t++) {
            double least = INT32_MAX;
#pragma GCC unroll 4
            for (int s = 0; s < SELECTORS; s++) {
                double rank = palettes.rank_of_black[s][t] - pull[0] * palettes.channel[s][0][t] -
                              pull[1] * palettes.channel[s][1][t] -
                              pull[2] * palettes.channel[s][2][t];
                least = least < rank ? least : rank;
            }
            ranks[t] = (int32_t)least;
        }
        for (int t = 0; t < TRIALS; t++) {
            trials[t].error += (int64_t)pixels->weights[i] * (ranks[t] >> 2);
            trials[t].takers[ranks[t] & 3] += pixels->weights[i];
        }
    }
}

static uint8_t quantize(int sixteenths)
{
    enum { WHITE = 16 * 255 };
    return (uint8_t)((clamp(sixteenths, WHITE) * MAX_CHANNEL + WHITE / 2) / WHITE);
}

/* The mean, made darker or lighter by up to 11/16 of the table's largest offset. */
static Trial guess(const Pixels *pixels, int table, int notch)
{
    int lighter = (2 * notch - 5) * offsets[table][SELECTORS - 1] * 11 / 5;
    Trial trial = {.endpoint.table = table};
    for (int c = 0; c < 3; c++)
        trial.endpoint.channel[c] = quantize(pixels->mean[c] + lighter);
    return trial;
}

/* Moves a measured trial by the mean difference between the pixels and what it made of them. */
static Trial correct(const Pixels *pixels, const Trial *measured)
{
    int64_t sums[3] = {0};
    for (int s = 0; s < SELECTORS; s++) {
        Etc1sColor color = color_of(measured->endpoint, s);
        for (int c = 0; c < 3; c++)
            sums[c] += measured->takers[s] * color.channel[c];
    }
    Trial trial = {.endpoint = measured->endpoint};
    for (int c = 0; c < 3; c++) {
        int difference = pixels->mean[c] - (int)(16 * sums[c] / pixels->total_weight);
        trial.endpoint.channel[c] = quantize(16 * expand(trial.endpoint.channel[c]) + difference);
    }
    return trial;
}

static void keep_better(Trial *best, const Trial *trial)
{
    if (trial->error < best->error)
        *best = *trial;
}

static Trial best_guess(const Pixels *pixels)
{
    Trial best = {.error = INT64_MAX};
    for (int first = 0; first < GUESSES; first += TRIALS) {
        Trial guesses[TRIALS], corrections[TRIALS];
        for (int t = 0, index = first; t < TRIALS; t++, index++)
            guesses[t] = guess(pixels, index / GUESSES_PER_TABLE, index % GUESSES_PER_TABLE);
        measure_trials(pixels, guesses);
        for (int t = 0; t < TRIALS; t++)
            corrections[t] = correct(pixels, &guesses[t]);
        measure_trials(pixels, corrections);
        for (int t = 0; t < TRIALS; t++) {
            keep_better(&best, &guesses[t]);
            keep_better(&best, &corrections[t]);
        }
    }
    return best;
}

/* Tries the next table up and down, then each set of channels `stride` up and down. */
static void try_neighbors(const Pixels *pixels, int stride, Trial *best)
{
    Trial trials[TRIALS];
    for (int t = 0; t < TRIALS; t++) {
        int channels = t / 2;
        int sign = t % 2 ? -1 : 1;
        Etc1sEndpoint endpoint = best->endpoint;
        if (channels == 0)
            endpoint.table = clamp(endpoint.table + sign, TABLES - 1);
        for (int c = 0; c < 3; c++) {
            if (channels >> c & 1)
                endpoint.channel[c] = clamp(endpoint.channel[c] + sign * stride, MAX_CHANNEL);
        }
        trials[t] = (Trial){.endpoint = endpoint};
    }
    measure_trials(pixels, trials);
    for (int t = 0; t < TRIALS; t++)
        keep_better(best, &trials[t]);
}

Etc1sEndpoint etc1s_fit(Etc1sMetric metric, const Etc1sColor *colors, const uint32_t *weights,
                        size_t count)
{
    Pixels pixels = {metric, colors, weights, .count = count};
    find_mean(&pixels);
    Trial best = best_guess(&pixels);
    try_neighbors(&pixels, 2, &best);
    try_neighbors(&pixels, 1, &best);
    try_neighbors(&pixels, 1, &best);
    return best.endpoint;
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
    int32_t least_error = INT32_MAX;
    uint32_t best = 0;
    for (size_t i = 0; i < count && least_error > 0; i++) {
        if (candidates[i].endpoint.table > current.endpoint.table)
            continue;
        int32_t error = batch_error(metric, &batch, candidates[i].endpoint);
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
