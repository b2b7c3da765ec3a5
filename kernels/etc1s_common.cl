/* What the plain and tuned ETC1S kernels share: their data, and the search for an endpoint. */

/* A launch does `count` blocks or clusters from `first` on. Its output starts at `first` too. */
typedef struct {
    uint first;
    uint count;
    int perceptual;
} Params;

#ifdef PARAMS_IN_BUFFER
#define PARAMS_ARGUMENT __constant Params *params_buffer
#define params (*params_buffer)
#else
#define PARAMS_ARGUMENT Params params
#endif

typedef struct {
    uchar red, green, blue, table;
} PackedEndpoint;

typedef struct {
    PackedEndpoint endpoint;
    ushort id, unused;
} Candidate;

typedef struct {
    uint first, count;
} Span;

typedef struct {
    ulong count, first;
} PixelCluster;

/* Five-bit red, green and blue, then the table. */
typedef int4 Endpoint;

__constant int offsets[8][4] = {
    {-8, -2, 2, 8},     {-17, -5, 5, 17},   {-29, -9, 9, 29},     {-42, -13, 13, 42},
    {-60, -18, 18, 60}, {-80, -24, 24, 80}, {-106, -33, 33, 106}, {-183, -47, 47, 183},
};

/* Macros, so that they serve scalars and vectors alike. */
#define LUMA(red, green, blue) (14 * (red) + 45 * (green) + 5 * (blue))
#define SQUARE(value) ((value) * (value) >> 5)
#define PERCEPTUAL_ERROR(luma, redness, blueness) \
    (SQUARE(luma) + (26 * SQUARE(redness) >> 7) + (3 * SQUARE(blueness) >> 7))

Endpoint load_endpoint(__global const PackedEndpoint *packed)
{
    return (Endpoint)(packed->red, packed->green, packed->blue, packed->table);
}

/* Here and below, the fourth component of a color means nothing. */
int4 base_color(Endpoint endpoint)
{
    return endpoint << 3 | endpoint >> 2;
}

int4 selector_color(Endpoint endpoint, int selector)
{
    return clamp(base_color(endpoint) + offsets[endpoint.w][selector], (int4)0, (int4)255);
}

uchar4 pack_endpoint(Endpoint endpoint)
{
    return convert_uchar4(endpoint * (int4)(8, 8, 8, 36) + (int4)(0, 0, 0, 3));
}

/* `planes` holds the high bits of the pixels' codes above their low bits. */
uchar8 pack_block(Endpoint endpoint, uint planes)
{
    return (uchar8)(pack_endpoint(endpoint),
                    convert_uchar4((uint4)planes >> (uint4)(24, 16, 8, 0)));
}

/* The search proposes `trial`, and is told its error, until it is over. */
typedef struct {
    int4 mean; /* In sixteenths. */
    Endpoint trial;
    Endpoint best;
    ulong least_error;
    int table, notch; /* Where the walk along the gray axis has got to. */
    int step;
} Search;

#define MEAN_STEPS 8
#define WALK_STEPS 48
#define MOVE_STEPS 16

/* For each table: how many notches lie on each side of the mean, and the sixteenths between. */
__constant int notch_counts[8] = {2, 3, 5, 7, 8, 8, 8, 8};
__constant int notch_widths[8] = {64, 90, 80, 72, 88, 120, 160, 280};
__constant int4 moves[4] = {(int4)(0, 0, 1, 0), (int4)(1, 0, 0, 0), (int4)(0, 1, 0, 0),
                            (int4)(1, 1, 1, 0)};

Endpoint quantize(int4 sixteenths, int table)
{
    Endpoint endpoint = (clamp(sixteenths, (int4)0, (int4)4080) * 31 + 2040) / 4080;
    endpoint.w = table;
    return endpoint;
}

void search_start(Search *search, int4 mean)
{
    search->mean = mean;
    search->best = (Endpoint)0;
    search->least_error = ULONG_MAX;
    search->table = search->notch = 0;
    search->step = 0;
}

/* Sets the next trial, or returns false. */
bool search_next(Search *search)
{
    int step = search->step++;
    int move = step - MEAN_STEPS - WALK_STEPS;
    if (move == MOVE_STEPS || search->least_error == 0)
        return false;
    if (step == MEAN_STEPS)
        search->table = clamp(search->best.w - 1, 0, 5);

    int sign = step & 1 ? -1 : 1;
    if (move >= 0) {
        search->trial = clamp(search->best + sign * moves[move / 2 % 4], (int4)0, (int4)31);
    } else if (step >= MEAN_STEPS) {
        if (sign > 0 && ++search->notch > notch_counts[search->table]) {
            search->table++;
            search->notch = 1;
        }
        int lighter = sign * search->notch * notch_widths[search->table];
        search->trial = quantize(search->mean + lighter, search->table);
    } else {
        search->trial = quantize(search->mean, step);
    }
    return true;
}

void search_report(Search *search, ulong error)
{
    if (error < search->least_error) {
        search->least_error = error;
        search->best = search->trial;
    }
}

int4 weighted_mean(__global const uchar4 *colors, __global const uint *weights, ulong count)
{
    ulong4 sum = 0;
    ulong weight = 0;
    for (ulong i = 0; i < count; i++) {
        sum += convert_ulong4(colors[i]) * weights[i];
        weight += weights[i];
    }
    return convert_int4(16 * sum / weight);
}
