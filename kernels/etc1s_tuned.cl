/* ETC1S with a tile in 16-lane vectors, on axes of luma and two chromas. Selectors only change
 * luma unless a channel clamps, so most endpoints cost one distance a pixel rather than four.
 *
 * For the RGB metric the axes are r + g + b, r - b and r - 2g + b, on which 2 l^2 + 3 u^2 + v^2 is
 * exactly six times the error. Errors are only compared, so the factor stays. A tile's error is
 * below 2^28 in both metrics. */

/* Tells compilers not to vectorize these kernels again, across work-items. */
#define VECTOR_KERNEL __kernel __attribute__((vec_type_hint(int16)))
#define INLINE __attribute__((always_inline))
#define LANES ((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))

typedef struct {
    int16 luma, u, v;
    bool perceptual;
} Tile;

#define TO_AXES(perceptual, red, green, blue, luma, u, v) \
    if (perceptual) { \
        luma = LUMA(red, green, blue); \
        u = 64 * red - luma; \
        v = 64 * blue - luma; \
    } else { \
        luma = red + green + blue; \
        u = red - blue; \
        v = luma - 3 * green; \
    }

INLINE void load_tile(Tile *tile, bool perceptual, int16 pixels)
{
    int16 red = pixels & 255;
    int16 green = pixels >> 8 & 255;
    int16 blue = pixels >> 16 & 255;
    TO_AXES(perceptual, red, green, blue, tile->luma, tile->u, tile->v)
    tile->perceptual = perceptual;
}

INLINE void subtract_color(const Tile *tile, int4 color, Tile *difference)
{
    int luma, u, v;
    TO_AXES(tile->perceptual, color.x, color.y, color.z, luma, u, v)
    difference->luma = tile->luma - luma;
    difference->u = tile->u - u;
    difference->v = tile->v - v;
    difference->perceptual = tile->perceptual;
}

INLINE int16 errors_of(const Tile *d)
{
    if (d->perceptual)
        return PERCEPTUAL_ERROR(d->luma, d->u, d->v);
    return 2 * d->luma * d->luma + 3 * d->u * d->u + d->v * d->v;
}

INLINE int16 selector_errors(const Tile *tile, Endpoint endpoint, int selector)
{
    Tile difference;
    subtract_color(tile, selector_color(endpoint, selector), &difference);
    return errors_of(&difference);
}

INLINE bool clamps(Endpoint endpoint)
{
    int4 base = base_color(endpoint);
    int reach = offsets[endpoint.w][3];
    return min(min(base.x, base.y), base.z) < reach ||
           max(max(base.x, base.y), base.z) > 255 - reach;
}

/* The luma that a selector adds, when nothing clamps. */
INLINE int luma_offset(const Tile *tile, Endpoint endpoint, int selector)
{
    return offsets[endpoint.w][selector] * (tile->perceptual ? 64 : 3);
}

/* Each pixel's error with its best selector. */
INLINE int16 least_errors(const Tile *tile, Endpoint endpoint)
{
    if (clamps(endpoint)) {
        return min(min(selector_errors(tile, endpoint, 0), selector_errors(tile, endpoint, 1)),
                   min(selector_errors(tile, endpoint, 2), selector_errors(tile, endpoint, 3)));
    }
    Tile difference;
    subtract_color(tile, base_color(endpoint), &difference);
    int16 size = max(difference.luma, -difference.luma);
    /* Between the two offsets this is the distance to the nearer, and outside them minus that. */
    difference.luma =
        min(size - luma_offset(tile, endpoint, 2), luma_offset(tile, endpoint, 3) - size);
    return errors_of(&difference);
}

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

INLINE int sum_lanes(int16 lanes)
{
    int8 eight = lanes.lo + lanes.hi;
    int4 four = eight.lo + eight.hi;
    int2 two = four.lo + four.hi;
    return two.x + two.y;
}

INLINE uchar8 encode_tile(const Tile *tile, Endpoint endpoint)
{
    int16 bits = (int16)1 << (int16)(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    int16 selectors = best_selectors(tile, endpoint);
    uint high = sum_lanes(bits & (selectors < 2));
    uint low = sum_lanes(bits & (selectors == 0 | selectors == 3));
    return pack_block(endpoint, high << 16 | low);
}

VECTOR_KERNEL void blocks_tuned(PARAMS_ARGUMENT, __global const int16 *tiles,
                                __global uchar8 *blocks)
{
    size_t item = get_global_id(0);
    if (item >= params.count)
        return;
    int16 pixels = tiles[params.first + item];
    Tile tile;
    load_tile(&tile, params.perceptual, pixels);
    int red_and_blue = sum_lanes(pixels & 0xff00ff);
    int4 sum = (int4)(red_and_blue & 0xffff, sum_lanes(pixels >> 8 & 255), red_and_blue >> 16, 0);

    Search search;
    search_start(&search, sum);
    while (search_next(&search))
        search_report(&search, sum_lanes(least_errors(&tile, search.trial)));
    blocks[item] = encode_tile(&tile, search.best);
}

/* Reads whole vectors, so both arrays are padded for the last cluster. */
INLINE ulong cluster_error(bool perceptual, __global const int *colors,
                           __global const uint *weights, int count, Endpoint endpoint)
{
    ulong8 sum = 0;
    for (int i = 0; i < count; i += 16) {
        Tile tile;
        load_tile(&tile, perceptual, vload16(0, colors + i));
        uint16 errors = as_uint16(least_errors(&tile, endpoint) & (LANES < count - i));
        uint16 weight = vload16(0, weights + i);
        sum += convert_ulong8(errors.lo) * convert_ulong8(weight.lo) +
               convert_ulong8(errors.hi) * convert_ulong8(weight.hi);
    }
    ulong4 four = sum.lo + sum.hi;
    return four.x + four.y + four.z + four.w;
}

VECTOR_KERNEL void clusters_tuned(PARAMS_ARGUMENT, __global const PixelCluster *clusters,
                                  __global const uchar4 *colors, __global const uint *weights,
                                  __global uchar4 *endpoints)
{
    size_t item = get_global_id(0);
    if (item >= params.count)
        return;
    PixelCluster cluster = clusters[params.first + item];
    colors += cluster.first;
    weights += cluster.first;

    Search search;
    search_start(&search, weighted_mean(colors, weights, cluster.count));
    while (search_next(&search)) {
        search_report(&search, cluster_error(params.perceptual, (__global const int *)colors,
                                             weights, (int)cluster.count, search.trial));
    }
    endpoints[item] = pack_endpoint(search.best);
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
typedef struct {
    int16 red, green, blue;
} Colors;

/* Picks a byte for each lane's table. Shift counts wrap at 32. */
INLINE int16 table_offsets(int16 tables, int selector)
{
    uint2 bytes = 0;
    for (int i = 0; i < 4; i++)
        bytes |= (uint2)(offsets[i][selector], offsets[i + 4][selector]) << 8 * i;
    return (tables < 4 ? (int16)as_int(bytes.x) : (int16)as_int(bytes.y)) >> 8 * tables & 255;
}

INLINE int16 shifted_luma(bool perceptual, const Colors *base, int16 offset)
{
    int16 red = min(max(base->red + offset, (int16)0), (int16)255);
    int16 green = min(max(base->green + offset, (int16)0), (int16)255);
    int16 blue = min(max(base->blue + offset, (int16)0), (int16)255);
    return perceptual ? LUMA(red, green, blue) : red + green + blue;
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

    /* A rank is twice the error, plus one unless it is the current id's. */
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
            int rank = 2 * error + (candidates[lane].id != current_id);
            best = rank < least_rank ? candidates[lane].id : best;
            least_rank = min(least_rank, rank);
            limit = min(limit, error);
        }
    }
    ids[block - params.first] = best;
}

INLINE int least_lane(int8 lanes)
{
    int4 four = min(lanes.lo, lanes.hi);
    return min(min(four.x, four.y), min(four.z, four.w));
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
