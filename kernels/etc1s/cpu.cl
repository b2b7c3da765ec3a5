/* The tuned kernels for CPUs. A work-item has a block or a cluster, and the lanes of its vectors
 * hold pixels, endpoints or patterns. */

/* Tells compilers not to vectorize these kernels again, across work-items. */
#define VECTOR_KERNEL __kernel __attribute__((vec_type_hint(int16)))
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

/* From here to the search's kernels, a lane is an endpoint. */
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
        trials->error += convert_long16(lowest >> 2) * weight;
#pragma unroll
        for (int s = 0; s < 4; s++)
            trials->takers[s] += weight & (lowest & 3) == s;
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
    ulong16 sums = 0;
#pragma unroll
    for (int s = 0; s < 4; s++) {
        int16 level = clamp_lanes(base + table_offsets(trials->table, s), 255);
        sums += convert_ulong16(as_uint16(level)) * convert_ulong16(as_uint16(trials->takers[s]));
    }
    /* No CPU divides whole numbers in vectors, and a loop compiles faster. */
    ulong decoded[16];
    vstore16(16 * sums, 0, decoded);
#pragma unroll 1
    for (int lane = 0; lane < 16; lane++)
        decoded[lane] /= pixel_count;
    return quantize_lanes(16 * base + mean - convert_int16(vload16(0, decoded)));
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
    trials->table = clamp_lanes(center.w + (sign & LANES < 2), 7);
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
    tags = convert_int16(trials->error == error) ? tags : (int16)INT_MAX;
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

/* The search in rounds of sixteen trials. */
INLINE Endpoint fit_lanes(bool perceptual, __global const uchar4 *colors,
                          __global const uint *weights, uint color_count)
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
        if (stage > 0)
            neighbor_lanes(untag(best_tag), STRIDE(stage), &trials);
        else if (round & 1)
            correct_lanes(&pixels, &trials);
        else
            guess_lanes(&pixels, round / 2 * 16, &trials);
        measure_trials(perceptual, &pixels, &trials);
        /* Each correction comes just after its guess. */
        int first_place = stage > 0 ? 32 * round : round / 2 * 32 + round % 2;
        keep_best(&trials, first_place + 2 * LANES, &least_error, &best_tag);
    }
    return untag(best_tag);
}

VECTOR_KERNEL void blocks_tuned(PARAMS_ARGUMENT, __global const int16 *tiles,
                                __global uchar8 *blocks)
{
    size_t item = get_global_id(0);
    if (item >= params.count)
        return;
    tiles += params.first + item;
    Endpoint endpoint = fit_lanes(params.perceptual, (__global const uchar4 *)tiles, 0, 16);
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
    endpoints[item] = pack_endpoint(fit_lanes(params.perceptual, colors + cluster.first,
                                              weights + cluster.first, cluster.count));
}

/* Enough of a tile to rule endpoints out. */
typedef struct {
    int lumas[16];
    uint luma_squares; /* Their sum, which just fits. */
    int u, v;          /* The mean chroma, rounded. */
    int chroma_error;  /* About that mean. */
} Summary;

INLINE void summarize(const Tile *tile, Summary *summary)
{
    vstore16(tile->luma, 0, summary->lumas);
    summary->luma_squares = 0;
    for (int i = 0; i < 16; i++)
        summary->luma_squares += summary->lumas[i] * summary->lumas[i];
    summary->u = sum_lanes(tile->u) / 16;
    summary->v = sum_lanes(tile->v) / 16;
    Tile chroma = {(int16)0, tile->u - summary->u, tile->v - summary->v, tile->perceptual};
    summary->chroma_error = sum_lanes(errors_of(&chroma));
}

/* In the next functions a lane is an endpoint. */

INLINE int16 shifted_luma(bool perceptual, const Colors *base, int16 offset)
{
    Colors c;
    shift_colors(base, offset, &c);
    return perceptual ? LUMA(c.red, c.green, c.blue) : c.red + c.green + c.blue;
}

/* The error if luma were all that counted: (x - l)^2 is x^2 + l^2 - 2lx, and x^2 is known. */
INLINE int16 luma_bounds(bool perceptual, const Summary *summary, const Colors *base, int16 near,
                         int16 far)
{
    int16 l0 = shifted_luma(perceptual, base, -far);
    int16 l1 = shifted_luma(perceptual, base, -near);
    int16 l2 = shifted_luma(perceptual, base, near);
    int16 l3 = shifted_luma(perceptual, base, far);
    uint16 sums = summary->luma_squares;
#pragma unroll
    for (int i = 0; i < 16; i++) {
        int x = -2 * summary->lumas[i];
        sums += as_uint16(
            min(min(l0 * l0 + l0 * x, l1 * l1 + l1 * x), min(l2 * l2 + l2 * x, l3 * l3 + l3 * x)));
    }
    return as_int16(perceptual ? sums >> 5 : 2 * sums);
}

/* Errors are convex, so pixels cost at least what their mean would. Clamping moves chroma by a
 * limited amount. */
INLINE int16 chroma_bounds(bool perceptual, const Summary *summary, const Colors *base, int16 far)
{
    int16 room = min(min(min(base->red, base->green), base->blue),
                     255 - max(max(base->red, base->green), base->blue));
    int16 slack = (perceptual ? 64 : 2) * max(far - room, (int16)0) + 1;
    Tile gaps = {.perceptual = perceptual};
    int16 luma, u, v;
    TO_AXES(perceptual, base->red, base->green, base->blue, luma, u, v)
    gaps.u = max(max(u - summary->u, summary->u - u) - slack, (int16)0);
    gaps.v = max(max(v - summary->v, summary->v - v) - slack, (int16)0);
    return 16 * errors_of(&gaps) + (summary->chroma_error & (far <= room));
}

/* No greater than the tile's error with each packed endpoint. */
INLINE int16 error_bounds(bool perceptual, const Summary *summary, int16 endpoints)
{
    /* More than rounding the mean, and the metric's own rounding, can add up to. */
    const int rounding = 256;
    int16 bytes = (endpoints << 3 & 0xf8f8f8) | (endpoints >> 2 & 0x070707);
    Colors base = {bytes & 255, bytes >> 8 & 255, bytes >> 16};
    int16 near = table_offsets(endpoints >> 24, 2);
    int16 far = table_offsets(endpoints >> 24, 3);
    return luma_bounds(perceptual, summary, &base, near, far) +
           chroma_bounds(perceptual, summary, &base, far) - rounding;
}

/* Sifts sixteen candidates at a time, and measures those that could match the best error known.
 * That starts as the current endpoint's, which is always among a block's candidates. */
VECTOR_KERNEL void refine_tuned(PARAMS_ARGUMENT, __global const int16 *tiles,
                                __global const Span *spans, __global const Candidate *currents,
                                __global const Candidate *candidates, __global const uint *order,
                                __global uint *ids)
{
    if (get_global_id(0) >= params.count)
        return;
    size_t block = order[params.first + get_global_id(0)];
    Tile tile;
    load_tile(&tile, params.perceptual, tiles[block]);
    Summary summary;
    summarize(&tile, &summary);
    Endpoint current = load_endpoint(&currents[block].endpoint);
    uint current_id = currents[block].id;
    int limit = sum_lanes(least_errors(&tile, current));

    int least_rank = INT_MAX;
    uint best = 0;
    candidates += spans[block].first;
    for (int left = spans[block].count; left > 0; left -= 16, candidates += 16) {
        __global const int *words = (__global const int *)candidates;
        int16 endpoints = (int16)(vload16(0, words).even, vload16(1, words).even);
        int16 hopeful = (LANES < left) & (endpoints >> 24 <= current.w);
        if (sum_lanes(hopeful) == 0)
            continue;
        hopeful &= error_bounds(params.perceptual, &summary, endpoints) <= limit;
        for (int lanes = sum_lanes(hopeful & (int16)0x8000 >> LANES); lanes && least_rank > 1;) {
            int lane = clz(lanes) - 16;
            lanes ^= 0x8000 >> lane;
            int error = sum_lanes(least_errors(&tile, load_endpoint(&candidates[lane].endpoint)));
            int rank = rank_of(error, candidates[lane].id == current_id);
            best = rank < least_rank ? candidates[lane].id : best;
            least_rank = min(least_rank, rank);
            limit = min(limit, error);
        }
    }
    ids[block - params.first] = best;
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
        int8 better = errors < least & index >= first & index < end;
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
