/* The search for an endpoint that docs/workloads/etc1s.md describes, one trial at a time. */

#define GUESSES 48
#define NEIGHBORS 16
#define STAGES 4 /* One of guesses, then three of neighbors. */

/* Macros, so that they serve scalars and vectors alike. Means are in sixteenths. */
#define GUESS_SHIFT(index, far) (((index) % 6 * 2 - 5) * (far)*11 / 5)
#define STRIDE(stage) ((stage) == 1 ? 2 : 1)
#define DOT(a, b) ((a).red * (b).red + (a).green * (b).green + (a).blue * (b).blue)

/* The search's error for a difference of colors is its DOT with its weighted self. */
#define WEIGH(perceptual, weighted, color) \
    if (perceptual) { \
        (weighted).red = 177 * (color).red + 47 * (color).green; \
        (weighted).green = 47 * (color).red + 621 * (color).green + 52 * (color).blue; \
        (weighted).blue = 52 * (color).green + 28 * (color).blue; \
    } else { \
        weighted = color; \
    }

/* That error is a quadratic form. Less a term that depends on the pixel alone, it is a plane over
 * the pixel's channels. A lane is a selector, and its height is four times the error, plus the
 * selector. */
typedef struct {
    int4 red, green, blue, black;
} Planes;

INLINE void make_planes(bool perceptual, Endpoint endpoint, Planes *planes)
{
    Palette palette, weighted;
    make_palette(endpoint, &palette);
    WEIGH(perceptual, weighted, palette)
    planes->red = -8 * weighted.red;
    planes->green = -8 * weighted.green;
    planes->blue = -8 * weighted.blue;
    planes->black = 4 * DOT(weighted, palette) + SELECTORS;
}

INLINE int4 heights(const Planes *planes, int4 pixel)
{
    return planes->black + planes->red * pixel.x + planes->green * pixel.y + planes->blue * pixel.z;
}

/* The pixels that are to share an endpoint. */
typedef struct {
    __global const uchar4 *colors;
    __global const uint *weights; /* How many have each color, or null for one each. */
    uint color_count;
    uint pixel_count;
    int4 mean;
} Pixels;

INLINE uint weight_of(const Pixels *pixels, uint color)
{
    return pixels->weights ? pixels->weights[color] : 1;
}

INLINE void gather(Pixels *pixels, __global const uchar4 *colors, __global const uint *weights,
                   uint color_count)
{
    pixels->colors = colors;
    pixels->weights = weights;
    pixels->color_count = color_count;
    pixels->pixel_count = 0;
    ulong4 sum = 0;
    for (uint i = 0; i < color_count; i++) {
        sum += convert_ulong4(colors[i]) * weight_of(pixels, i);
        pixels->pixel_count += weight_of(pixels, i);
    }
    pixels->mean = convert_int4(16 * sum / pixels->pixel_count);
}

typedef struct {
    Endpoint endpoint;
    uint4 takers; /* How many pixels each selector suits best. */
} Trial;

/* In each stage, the search proposes `trial` and has it measured, until the stage is over. Several
 * members may divide a stage's trials, if they then agree on the best. */
typedef struct {
    int member, members;
    int stage, step, end;
    Endpoint center; /* The best of the stages before. */
    Trial trial;
    Endpoint best;
    long least_error; /* Less the pixels' own terms, so it is mostly negative. */
} Search;

INLINE Endpoint quantize(int4 mean, int table)
{
    uint4 rounded = as_uint4(clamp(mean, (int4)0, (int4)4080) * 31 + 2040) / 4080;
    return (Endpoint)(as_int4(rounded).xyz, table);
}

INLINE Endpoint guess(const Pixels *pixels, int index)
{
    int table = index / 6;
    return quantize(pixels->mean + GUESS_SHIFT(index, offsets[table].w), table);
}

INLINE int decoded_mean(const Pixels *pixels, const Trial *trial, int4 levels)
{
    ulong4 sums = convert_ulong4(as_uint4(levels)) * convert_ulong4(trial->takers);
    return 16 * (sums.x + sums.y + sums.z + sums.w) / pixels->pixel_count;
}

/* Moves a trial by the mean difference between the pixels and what it made of them. */
INLINE Endpoint correct(const Pixels *pixels, const Trial *trial)
{
    Palette palette;
    make_palette(trial->endpoint, &palette);
    int4 decoded =
        (int4)(decoded_mean(pixels, trial, palette.red), decoded_mean(pixels, trial, palette.green),
               decoded_mean(pixels, trial, palette.blue), 0);
    return quantize(16 * base_color(trial->endpoint) + pixels->mean - decoded, trial->endpoint.w);
}

/* The index's lowest bit is the direction, and the rest name channels, or else the table. */
INLINE Endpoint neighbor(Endpoint center, int index, int stride)
{
    int4 move = (int4)(stride * ((int3)index >> (int3)(1, 2, 3) & 1), index < 2);
    return clamp(index & 1 ? center - move : center + move, (int4)0, (int4)(31, 31, 31, 7));
}

INLINE void search_start(Search *search, int member, int members)
{
    search->member = member;
    search->members = members;
    search->stage = -1;
    search->best = (Endpoint)0;
    search->least_error = LONG_MAX;
}

/* Begins the next stage, or returns false. */
INLINE bool search_next_stage(Search *search)
{
    bool guessing = ++search->stage == 0;
    int choices = guessing ? GUESSES : NEIGHBORS;
    int steps_each = guessing ? 2 : 1;
    search->step = choices * search->member / search->members * steps_each;
    search->end = choices * (search->member + 1) / search->members * steps_each;
    search->center = search->best;
    return search->stage < STAGES;
}

/* Proposes the stage's next trial, or returns false. */
INLINE bool search_next(Search *search, const Pixels *pixels)
{
    int step = search->step++;
    Trial *trial = &search->trial;
    if (step == search->end)
        return false;
    if (search->stage > 0)
        trial->endpoint = neighbor(search->center, step, STRIDE(search->stage));
    else
        trial->endpoint = step & 1 ? correct(pixels, trial) : guess(pixels, step / 2);
    return true;
}

INLINE void search_report(Search *search, long error, uint4 takers)
{
    search->trial.takers = takers;
    if (error < search->least_error) {
        search->least_error = error;
        search->best = search->trial.endpoint;
    }
}

/* Proposes and measures all of the stage's trials. */
INLINE void search_stage(Search *search, bool perceptual, const Pixels *pixels)
{
    while (search_next(search, pixels)) {
        Planes planes;
        make_planes(perceptual, search->trial.endpoint, &planes);
        long error = 0;
        uint4 takers = 0;
        for (uint i = 0; i < pixels->color_count; i++) {
            int4 four = heights(&planes, convert_int4(pixels->colors[i]));
            int lowest = least_of(four);
            int weight = weight_of(pixels, i);
            error += (long)(lowest >> 2) * weight;
            takers += four == lowest ? (uint4)weight : (uint4)0;
        }
        search_report(search, error, takers);
    }
}
