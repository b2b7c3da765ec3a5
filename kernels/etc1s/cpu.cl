/* The tuned kernels for CPUs. The lanes of their vectors hold pixels, endpoints, blocks or
 * patterns. */

/* Tells compilers not to vectorize these kernels again, across work-items. */
#define VECTOR_KERNEL __kernel __attribute__((vec_type_hint(int16)))
/* For functions with large private data. Inlined, a driver could give each work-item of a group its
 * own copy, all on one stack. */
#define OWN_FRAME __attribute__((noinline))
#define LANES ((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))

INLINE int16 best_selectors(const Tile *tile, Endpoint endpoint)
{
    if (clamps(endpoint)) {
        int16 best = 4 * selector_errors(tile, endpoint, 0);
        for (int selector = 1; selector < 4; selector++)
            best = min(best, 4 * selector_errors(tile, endpoint, selector) + selector);
        return best & 3;
    }
    Tile difference;
    subtract_color(tile, base_color(endpoint), &difference);
    int16 twice = 2 * difference.luma;
    int between = luma_offset(tile, endpoint, 2) + luma_offset(tile, endpoint, 3);
    /* A true lane is -1. */
    return -(twice > -between) - (twice > 0) - (twice > between);
}

INLINE uchar8 encode_tile(const Tile *tile, Endpoint endpoint)
{
    int16 bits = (int16)1 << (int16)(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    int16 selectors = best_selectors(tile, endpoint);
    uint high = sum_lanes(bits & (selectors < 2));
    uint low = sum_lanes(bits & (selectors == 0 | selectors == 3));
    return pack_block(endpoint, high << 16 | low);
}

/* By halves, as PoCL passes longer vectors to a built-in through the work-group's stack. */
#define WIDEN(lanes) ((long16)(convert_long8((lanes).lo), convert_long8((lanes).hi)))
#define NARROW(lanes) ((int16)(convert_int8((lanes).lo), convert_int8((lanes).hi)))

/* In the search, a lane is an endpoint. */
typedef struct {
    Colors color; /* Of five bits. */
    int16 table;
    long16 error;
    int16 takers[4]; /* How many pixels each selector suits best. */
} Trials;

/* Picks a byte for each lane's table. Shift counts wrap at 32. */
INLINE int16 table_offsets(int16 tables, int selector)
{
    int sign = selector < 2 ? -1 : 1;
    uint2 bytes = 0;
    for (int i = 0; i < 4; i++)
        bytes |= as_uint2(sign * (int2)(offset_of(i, selector), offset_of(i + 4, selector)))
                 << 8 * i;
    int16 words = tables < 4 ? (int16)as_int(bytes.x) : (int16)as_int(bytes.y);
    return sign * (words >> 8 * tables & 255);
}

INLINE int16 clamp_lanes(int16 lanes, int high)
{
    return min(max(lanes, (int16)0), (int16)high);
}

INLINE void expand(const Colors *five_bits, Colors *base)
{
    base->red = five_bits->red << 3 | five_bits->red >> 2;
    base->green = five_bits->green << 3 | five_bits->green >> 2;
    base->blue = five_bits->blue << 3 | five_bits->blue >> 2;
}

INLINE void shift_colors(const Colors *base, int16 offset, Colors *shifted)
{
    shifted->red = clamp_lanes(base->red + offset, 255);
    shifted->green = clamp_lanes(base->green + offset, 255);
    shifted->blue = clamp_lanes(base->blue + offset, 255);
}

INLINE int16 quantize_lanes(int16 means)
{
    return as_int16(as_uint16(clamp_lanes(means, 4080) * 31 + 2040) / 4080);
}

/* Sets the trials' errors and takers. See Planes. */
INLINE void measure_trials(bool perceptual, const Pixels *pixels, Trials *trials)
{
    Colors base, slopes[4];
    int16 black[4];
    expand(&trials->color, &base);
#pragma unroll
    for (int s = 0; s < 4; s++) {
        Colors color;
        shift_colors(&base, table_offsets(trials->table, s), &color);
        WEIGH(perceptual, slopes[s], color)
        black[s] = 4 * DOT(slopes[s], color) + s;
        trials->takers[s] = 0;
    }

    trials->error = 0;
    for (uint i = 0; i < pixels->color_count; i++) {
        int4 color = -8 * convert_int4(pixels->colors[i]);
        Colors pixel = {(int16)color.x, (int16)color.y, (int16)color.z};
        int weight = weight_of(pixels, i);
        int16 lowest = INT_MAX;
#pragma unroll
        for (int s = 0; s < 4; s++)
            lowest = min(lowest, black[s] + DOT(slopes[s], pixel));
        trials->error += WIDEN(lowest >> 2) * weight;
#pragma unroll
        for (int s = 0; s < 4; s++)
            trials->takers[s] += weight & ((lowest & 3) == s);
    }
}

INLINE void guess_lanes(const Pixels *pixels, int first, Trials *trials)
{
    int16 index = first + LANES;
    trials->table = index / 6;
    int16 shift = GUESS_SHIFT(index, table_offsets(trials->table, 3));
    trials->color.red = quantize_lanes(pixels->mean.x + shift);
    trials->color.green = quantize_lanes(pixels->mean.y + shift);
    trials->color.blue = quantize_lanes(pixels->mean.z + shift);
}

INLINE int16 correct_channel(const Trials *trials, int16 base, int mean, uint pixel_count)
{
    long16 sums = 0;
#pragma unroll
    for (int s = 0; s < 4; s++) {
        int16 level = clamp_lanes(base + table_offsets(trials->table, s), 255);
        sums += WIDEN(16 * level) * WIDEN(trials->takers[s]);
    }
    long16 decoded = sums / (long)pixel_count;
    return quantize_lanes(16 * base + mean - NARROW(decoded));
}

INLINE void correct_lanes(const Pixels *pixels, Trials *trials)
{
    Colors base;
    expand(&trials->color, &base);
    trials->color.red = correct_channel(trials, base.red, pixels->mean.x, pixels->pixel_count);
    trials->color.green = correct_channel(trials, base.green, pixels->mean.y, pixels->pixel_count);
    trials->color.blue = correct_channel(trials, base.blue, pixels->mean.z, pixels->pixel_count);
}

INLINE void neighbor_lanes(Endpoint center, int stride, Trials *trials)
{
    int16 sign = 1 - 2 * (LANES & 1);
    trials->color.red = clamp_lanes(center.x + stride * sign * (LANES >> 1 & 1), 31);
    trials->color.green = clamp_lanes(center.y + stride * sign * (LANES >> 2 & 1), 31);
    trials->color.blue = clamp_lanes(center.z + stride * sign * (LANES >> 3), 31);
    trials->table = clamp_lanes(center.w + (sign & (LANES < 2)), 7);
}

INLINE int least_lane(int8 lanes)
{
    return least_of(min(lanes.lo, lanes.hi));
}

/* A tag holds a trial's place in the search's order, above its endpoint. */
INLINE void keep_best(const Trials *trials, int16 places, long *least_error, int *best_tag)
{
    long8 eight = min(trials->error.lo, trials->error.hi);
    long4 four = min(eight.lo, eight.hi);
    long error = min(min(four.x, four.y), min(four.z, four.w));
    int16 tags = places << 20 | trials->table << 15 | trials->color.blue << 10 |
                 trials->color.green << 5 | trials->color.red;
    long16 ties = trials->error == error;
    tags = NARROW(ties) ? tags : (int16)INT_MAX;
    int tag = least_lane(min(tags.lo, tags.hi));
    if (error < *least_error || (error == *least_error && tag < *best_tag)) {
        *least_error = error;
        *best_tag = tag;
    }
}

INLINE Endpoint untag(int tag)
{
    return (int4)tag >> (int4)(0, 5, 10, 15) & 31;
}

/* The search in rounds of sixteen trials. No error is below `flawless`. */
INLINE Endpoint fit_lanes(bool perceptual, __global const uchar4 *colors,
                          __global const uint *weights, uint color_count, long flawless)
{
    const int guessing_rounds = 2 * GUESSES / 16;
    Pixels pixels;
    gather(&pixels, colors, weights, color_count);
    Trials trials;
    long least_error = LONG_MAX;
    int best_tag = 0;
#pragma unroll 1
    for (int round = 0; round < guessing_rounds + STAGES - 1; round++) {
        int stage = round - guessing_rounds + 1;
        if (stage <= 0 && round & 1)
            correct_lanes(&pixels, &trials);
        else if (least_error == flawless)
            break;
        else if (stage > 0)
            neighbor_lanes(untag(best_tag), STRIDE(stage), &trials);
        else
            guess_lanes(&pixels, round / 2 * 16, &trials);
        measure_trials(perceptual, &pixels, &trials);
        /* Each correction comes just after its guess. */
        int first_place = stage > 0 ? 32 * round : round / 2 * 32 + round % 2;
        keep_best(&trials, first_place + 2 * LANES, &least_error, &best_tag);
    }
    return untag(best_tag);
}

OWN_FRAME Endpoint fit_tile(bool perceptual, __global const int16 *tile)
{
    return fit_lanes(perceptual, (__global const uchar4 *)tile, 0, 16,
                     flawless_error(perceptual, *tile));
}

OWN_FRAME Endpoint fit_cluster(bool perceptual, __global const uchar4 *colors,
                               __global const uint *weights, uint color_count)
{
    return fit_lanes(perceptual, colors, weights, color_count, LONG_MIN);
}

VECTOR_KERNEL void blocks_tuned(PARAMS_ARGUMENT, __global const int16 *tiles,
                                __global uchar8 *blocks)
{
    size_t item = get_global_id(0);
    if (item >= params.count)
        return;
    tiles += params.first + item;
    Endpoint endpoint = fit_tile(params.perceptual, tiles);
    Tile tile;
    load_tile(&tile, params.perceptual, *tiles);
    blocks[item] = encode_tile(&tile, endpoint);
}

VECTOR_KERNEL void clusters_tuned(PARAMS_ARGUMENT, __global const PixelCluster *clusters,
                                  __global const uchar4 *colors, __global const uint *weights,
                                  __global uchar4 *endpoints)
{
    size_t item = get_global_id(0);
    if (item >= params.count)
        return;
    PixelCluster cluster = clusters[params.first + item];
    endpoints[item] = pack_endpoint(fit_cluster(params.perceptual, colors + cluster.first,
                                                weights + cluster.first, cluster.count));
}

/* Blocks that are neighbors in `order`, and so have much the same candidates. A lane is a block. */
typedef struct {
    Tile pixels[16];
    int16 first, end; /* Of their candidates. */
    int16 table, id;  /* Of their current ones. */
} Batch;

/* Past `count`, the last block repeats. */
INLINE void load_batch(Batch *batch, bool perceptual, __global const int *tiles,
                       __global const Span *spans, __global const Candidate *currents,
                       __global const uint *order, uint count)
{
    int words[16][16], first[16], end[16], table[16], id[16];
    for (uint lane = 0; lane < 16; lane++) {
        size_t block = order[min(lane, count - 1)];
        for (int i = 0; i < 16; i++)
            words[i][lane] = tiles[16 * block + i];
        first[lane] = spans[block].first;
        end[lane] = spans[block].first + spans[block].count;
        table[lane] = currents[block].endpoint.table;
        id[lane] = currents[block].id;
    }
    for (int i = 0; i < 16; i++)
        load_tile(&batch->pixels[i], perceptual, vload16(0, words[i]));
    batch->first = vload16(0, first);
    batch->end = vload16(0, end);
    batch->table = vload16(0, table);
    batch->id = vload16(0, id);
}

/* Gives up once every block's error is above its limit, which may be negative. */
INLINE int16 sum_errors(const Batch *batch, bool perceptual, bool clamped, Endpoint endpoint,
                        int16 limits)
{
    int16 errors = 0;
    for (int i = 0; i < 16 && any(errors <= limits); i += 4) {
#pragma unroll
        for (int k = 0; k < 4; k++) {
            Tile pixels = batch->pixels[i + k];
            pixels.perceptual = perceptual;
            errors += least_errors(&pixels, endpoint, clamped);
        }
    }
    return errors;
}

/* Constant flags leave each loop without branches, and let its palette be made once. */
INLINE int16 batch_errors(const Batch *batch, bool perceptual, Endpoint endpoint, int16 limits)
{
    if (clamps(endpoint))
        return perceptual ? sum_errors(batch, true, true, endpoint, limits)
                          : sum_errors(batch, false, true, endpoint, limits);
    return perceptual ? sum_errors(batch, true, false, endpoint, limits)
                      : sum_errors(batch, false, false, endpoint, limits);
}

/* `order` is sorted by cluster, so the first and last lanes bound the candidates. */
OWN_FRAME void refine_batch(bool perceptual, __global const int *tiles, __global const Span *spans,
                            __global const Candidate *currents,
                            __global const Candidate *candidates, __global const uint *order,
                            uint count, __global uint *ids, uint first_block)
{
    Batch batch;
    load_batch(&batch, perceptual, tiles, spans, currents, order, count);

    int16 least_ranks = INT_MAX, best = 0;
    for (int i = batch.first.s0; i < batch.end.sf; i++) {
        Endpoint endpoint = load_endpoint(&candidates[i].endpoint);
        int16 open =
            (batch.first <= i) & (i < batch.end) & (endpoint.w <= batch.table) & (least_ranks > 1);
        if (!any(open))
            continue;
        int16 errors = batch_errors(&batch, perceptual, endpoint, least_ranks >> 1 | ~open);
        int16 id = candidates[i].id;
        int16 ranks = RANK(errors, id != batch.id);
        int16 better = open & (ranks < least_ranks);
        best = better ? id : best;
        least_ranks = better ? ranks : least_ranks;
    }
    int answers[16];
    vstore16(best, 0, answers);
    for (uint lane = 0; lane < count; lane++)
        ids[order[lane] - first_block] = answers[lane];
}

/* Every sixteenth work-item does a batch, so that a work-group has a block for each work-item. */
VECTOR_KERNEL void refine_tuned(PARAMS_ARGUMENT, __global const int *tiles,
                                __global const Span *spans, __global const Candidate *currents,
                                __global const Candidate *candidates, __global const uint *order,
                                __global uint *ids)
{
    uint item = get_global_id(0);
    if (item < params.count && item % 16 == 0)
        refine_batch(params.perceptual, tiles, spans, currents, candidates,
                     order + params.first + item, min(params.count - item, 16u), ids, params.first);
}

/* The error of one pixel under each of eight patterns. */
#define PIXEL_ERRORS(i) \
    ((eight << (30 - 2 * (0x##i))) < 0 \
         ? ((eight << (31 - 2 * (0x##i))) < 0 ? (int8)errors3.s##i : (int8)errors2.s##i) \
         : ((eight << (31 - 2 * (0x##i))) < 0 ? (int8)errors1.s##i : (int8)errors0.s##i))
#define ROW_ERRORS(a, b, c, d) \
    (PIXEL_ERRORS(a) + PIXEL_ERRORS(b) + PIXEL_ERRORS(c) + PIXEL_ERRORS(d))

/* Here a lane is a pattern. They are read in aligned vectors, so their array is padded. */
VECTOR_KERNEL void patterns_tuned(PARAMS_ARGUMENT, __global const int16 *tiles,
                                  __global const PackedEndpoint *endpoints,
                                  __global const Span *spans, __global const int8 *patterns,
                                  __global const uint *pattern_ids, __global uint *ids)
{
    size_t item = get_global_id(0);
    if (item >= params.count)
        return;
    size_t block = params.first + item;
    Tile tile;
    load_tile(&tile, params.perceptual, tiles[block]);
    Endpoint endpoint = load_endpoint(&endpoints[block]);
    int16 errors0 = selector_errors(&tile, endpoint, 0);
    int16 errors1 = selector_errors(&tile, endpoint, 1);
    int16 errors2 = selector_errors(&tile, endpoint, 2);
    int16 errors3 = selector_errors(&tile, endpoint, 3);

    int first = spans[block].first;
    int end = first + spans[block].count;
    int8 least = INT_MAX;
    int8 best = first;
    for (int i = first / 8; 8 * i < end; i++) {
        int8 eight = patterns[i];
        int8 index = 8 * i + LANES.lo;
        int8 errors = ROW_ERRORS(0, 1, 2, 3) + ROW_ERRORS(4, 5, 6, 7) + ROW_ERRORS(8, 9, a, b) +
                      ROW_ERRORS(c, d, e, f);
        int8 better = (errors < least) & (index >= first) & (index < end);
        least = better ? errors : least;
        best = better ? index : best;
    }
    ids[item] = pattern_ids[least_lane(least == least_lane(least) ? best : (int8)INT_MAX)];
}

VECTOR_KERNEL void selectors_tuned(PARAMS_ARGUMENT, __global const int16 *tiles,
                                   __global const PackedEndpoint *endpoints,
                                   __global uchar8 *blocks)
{
    size_t item = get_global_id(0);
    if (item >= params.count)
        return;
    size_t block = params.first + item;
    Tile tile;
    load_tile(&tile, params.perceptual, tiles[block]);
    blocks[item] = encode_tile(&tile, load_endpoint(&endpoints[block]));
}
