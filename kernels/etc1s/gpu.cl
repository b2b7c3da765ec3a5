/* The tuned kernels for GPUs. They work in work-groups of any size. */

INLINE int4 bytes_of(int word)
{
    return (int4)word >> (int4)(0, 8, 16, 24) & 255;
}

/* A pixel's error with each selector. */
INLINE int4 pixel_errors(bool perceptual, int word, const Palette *palette)
{
    int4 pixel = bytes_of(word);
    int4 red = palette->red - pixel.x;
    int4 green = palette->green - pixel.y;
    int4 blue = palette->blue - pixel.z;
    if (!perceptual)
        return red * red + green * green + blue * blue;
    int4 luma = LUMA(red, green, blue);
    return PERCEPTUAL_ERROR(luma, 64 * red - luma, 64 * blue - luma);
}

/* Planes order two selectors as the perceptual metric does, unless clamping has changed the chroma
 * between them. Each level of such change can cost 140 units of error through the rounding of the
 * weights, and the metric's own rounding costs under 26. This gives those sums from selector 0 to
 * each, as heights. */
INLINE int4 margins_of(const Palette *palette)
{
    int4 redness = palette->red - palette->green;
    int4 blueness = palette->blue - palette->green;
    int4 change = as_int4(abs(redness - redness.xxyz) + abs(blueness - blueness.xxyz));
    return 4 * (140 + 26) *
           (int4)(0, change.y, change.y + change.z, change.y + change.z + change.w);
}

/* Gathers every other bit. */
INLINE uint even_bits(uint bits)
{
    bits &= 0x55555555;
    bits = (bits | bits >> 1) & 0x33333333;
    bits = (bits | bits >> 2) & 0x0f0f0f0f;
    bits = (bits | bits >> 4) & 0x00ff00ff;
    return (bits | bits >> 8) & 0xffff;
}

/* A block's bits run down the columns. */
#define PIXEL_AT(place) ((place) % 4 * 4 + (place) / 4)

/* Chooses each selector by planes twice, with the margins against the higher selectors and against
 * the lower. Only where the two choices differ is the metric itself needed. */
INLINE uchar8 encode_by_planes(bool perceptual, __global const int16 *tile, Endpoint endpoint)
{
    int words[16];
    vstore16(*tile, 0, words);
    Palette palette;
    make_palette(endpoint, &palette);
    int4 margins = perceptual ? margins_of(&palette) : (int4)0;
    Planes planes;
    make_planes(perceptual, endpoint, &planes);
    /* Heights above the first plane save its multiplications. */
    planes.red -= planes.red.x;
    planes.green -= planes.green.x;
    planes.blue -= planes.blue.x;
    planes.black += margins - planes.black.x;

    uint selectors = 0, rivals = 0;
#pragma unroll
    for (int place = 15; place >= 0; place--) {
        int4 four = heights(&planes, bytes_of(words[PIXEL_AT(place)]));
        selectors = selectors << 2 | (least_of(four) & 3);
        rivals = rivals << 2 | (least_of(four - 2 * margins) & 3);
    }
    for (uint doubts = selectors ^ rivals; doubts;) {
        int place = (31 - clz(doubts)) / 2;
        int word = ((__global const int *)tile)[PIXEL_AT(place)];
        uint selector = least_of(4 * pixel_errors(perceptual, word, &palette) + SELECTORS) & 3;
        doubts &= ~(3u << 2 * place);
        selectors = (selectors & ~(3u << 2 * place)) | selector << 2 * place;
    }
    uint high = selectors >> 1;
    return pack_block(endpoint, ~(even_bits(high) << 16 | even_bits(high ^ selectors)));
}

INLINE Endpoint fit_tile(bool perceptual, __global const int16 *tile)
{
    Pixels pixels;
    gather(&pixels, (__global const uchar4 *)tile, 0, 16);
    int flawless = flawless_error(perceptual, *tile);
    int words[16];
    vstore16(*tile, 0, words);

    Search search;
    search_start(&search, 0, 1);
    while (search_next_stage(&search)) {
        while (search.least_error > flawless && search_next(&search, &pixels)) {
            Planes planes;
            make_planes(perceptual, search.trial.endpoint, &planes);
            int error = 0;
            uint takers = 0; /* A byte for each selector. */
#pragma unroll
            for (int i = 0; i < 16; i++) {
                int lowest = least_of(heights(&planes, bytes_of(words[i])));
                error += lowest >> 2;
                takers += 1u << 8 * (lowest & 3);
            }
            search_report(&search, error, as_uint4(bytes_of(takers)));
        }
    }
    return search.best;
}

__kernel void blocks_tuned(PARAMS_ARGUMENT, __global const int16 *tiles, __global uchar8 *blocks)
{
    size_t item = get_global_id(0);
    if (item >= params.count)
        return;
    __global const int16 *tile = tiles + params.first + item;
    blocks[item] = encode_by_planes(params.perceptual, tile, fit_tile(params.perceptual, tile));
}

#define MAX_TEAMS 16

/* A team of work-items divides the trials of a cluster's search. */
__kernel void clusters_tuned(PARAMS_ARGUMENT, __global const PixelCluster *clusters,
                             __global const uchar4 *colors, __global const uint *weights,
                             __global uchar4 *endpoints)
{
    __local long errors[MAX_TEAMS][ITEMS_PER_CLUSTER];
    __local uchar4 bests[MAX_TEAMS][ITEMS_PER_CLUSTER];
    uint members = min((int)get_local_size(0), ITEMS_PER_CLUSTER);
    uint teams = min((int)(get_local_size(0) / members), MAX_TEAMS);
    uint team = get_local_id(0) / members;
    uint member = get_local_id(0) % members;
    uint stride = get_num_groups(0) * teams;

    for (uint first = get_group_id(0) * teams; first < params.count; first += stride) {
        bool busy = team < teams && first + team < params.count;
        PixelCluster cluster = clusters[params.first + first + (busy ? team : 0)];
        Pixels pixels;
        gather(&pixels, colors + cluster.first, weights + cluster.first, cluster.count);
        Search search;
        search_start(&search, member, members);
        while (search_next_stage(&search)) {
            if (busy) {
                search_stage(&search, params.perceptual, &pixels);
                errors[team][member] = search.least_error;
                bests[team][member] = convert_uchar4(search.best);
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            if (busy) {
                uint winner = 0;
                for (uint i = 1; i < members; i++)
                    winner = errors[team][i] < errors[team][winner] ? i : winner;
                search.least_error = errors[team][winner];
                search.best = convert_int4(bests[team][winner]);
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (busy && member == 0)
            endpoints[first + team] = pack_endpoint(search.best);
    }
}

/* Neighbors in `order` have the same candidates, so they branch alike. */
__kernel void refine_tuned(PARAMS_ARGUMENT, __global const int16 *tiles, __global const Span *spans,
                           __global const Candidate *currents, __global const uint2 *candidates,
                           __global const uint *order, __global uint *ids)
{
    if (get_global_id(0) >= params.count)
        return;
    size_t block = order[params.first + get_global_id(0)];
    Tile tile;
    load_tile(&tile, params.perceptual, tiles[block]);
    Span span = spans[block];
    Candidate current = currents[block];

    int least_rank = INT_MAX;
    uint best = 0;
    for (uint i = span.first; i < span.first + span.count && least_rank > 1; i++) {
        uint2 candidate = candidates[i];
        Endpoint endpoint = bytes_of(candidate.x);
        if (endpoint.w > current.endpoint.table)
            continue;
        uint id = candidate.y & 0xffff;
        int error = sum_lanes(least_errors(&tile, endpoint, clamps(endpoint)));
        int rank = RANK(error, id != current.id);
        best = rank < least_rank ? id : best;
        least_rank = min(least_rank, rank);
    }
    ids[block - params.first] = best;
}

/* A work-group takes this many blocks at a time. Neighboring work-items have different ones, so
 * they read different banks of local memory. */
#define SLOTS 32
#define PAIRS 8

/* The error of each pair of pixels under each of the sixteen pairs of selectors. */
typedef int PairErrors[16][SLOTS];

INLINE void tabulate_pair(bool perceptual, int2 words, Endpoint endpoint, __local PairErrors *table,
                          uint slot)
{
    Palette palette;
    make_palette(endpoint, &palette);
    int first[4], second[4];
    vstore4(pixel_errors(perceptual, words.x, &palette), 0, first);
    vstore4(pixel_errors(perceptual, words.y, &palette), 0, second);
#pragma unroll
    for (int both = 0; both < 16; both++)
        (*table)[both][slot] = first[both % 4] + second[both / 4];
}

INLINE int pattern_error(__local PairErrors *tables, uint slot, uint pattern)
{
    int error = 0;
#pragma unroll
    for (int pair = 0; pair < PAIRS; pair++) {
        /* The place of [selectors][slot], in two operations. A row has 2^7 bytes. */
        uint bytes = (rotate(pattern, 32u + 7 - 4 * pair) & 15 << 7) | 4 * slot;
        error += *(__local const int *)((__local const char *)tables[pair] + bytes);
    }
    return error;
}

/* The least error in one share of a span, above its pattern's index. Patterns are read in aligned
 * vectors, so their array is padded. */
INLINE long best_of_share(__local PairErrors *tables, uint slot, __global const uint4 *patterns,
                          Span span, uint share)
{
    int least_error = INT_MAX;
    uint best = span.first;
    for (uint i = span.first / 4 + share; 4 * i < span.first + span.count; i += ITEMS_PER_BLOCK) {
        uint four[4];
        vstore4(patterns[i], 0, four);
#pragma unroll
        for (uint k = 0; k < 4; k++) {
            int error = pattern_error(tables, slot, four[k]);
            /* Before the span, the difference wraps. */
            if (error < least_error && 4 * i + k - span.first < span.count) {
                least_error = error;
                best = 4 * i + k;
            }
        }
    }
    return upsample(least_error, best);
}

__kernel void patterns_tuned(PARAMS_ARGUMENT, __global const int2 *pairs,
                             __global const PackedEndpoint *endpoints, __global const Span *spans,
                             __global const uint4 *patterns, __global const uint *pattern_ids,
                             __global uint *ids)
{
    __local PairErrors tables[PAIRS];
    __local long bests[ITEMS_PER_BLOCK][SLOTS];
    uint self = get_local_id(0), size = get_local_size(0);
    uint stride = get_num_groups(0) * SLOTS;

    for (uint first = get_group_id(0) * SLOTS; first < params.count; first += stride) {
        uint slots = min(params.count - first, (uint)SLOTS);
        for (uint task = self; task < PAIRS * SLOTS; task += size) {
            uint slot = task % SLOTS, pair = task / SLOTS;
            size_t block = params.first + first + slot;
            if (slot < slots)
                tabulate_pair(params.perceptual, pairs[PAIRS * block + pair],
                              load_endpoint(&endpoints[block]), &tables[pair], slot);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint task = self; task < ITEMS_PER_BLOCK * SLOTS; task += size) {
            uint slot = task % SLOTS, share = task / SLOTS;
            size_t block = params.first + first + slot;
            if (slot < slots)
                bests[share][slot] = best_of_share(tables, slot, patterns, spans[block], share);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint slot = self; slot < slots; slot += size) {
            long best = LONG_MAX;
            for (int share = 0; share < ITEMS_PER_BLOCK; share++)
                best = min(best, bests[share][slot]);
            ids[first + slot] = pattern_ids[(uint)best];
        }
    }
}

__kernel void selectors_tuned(PARAMS_ARGUMENT, __global const int16 *tiles,
                              __global const int *endpoints, __global uchar8 *blocks)
{
    size_t item = get_global_id(0);
    if (item >= params.count)
        return;
    size_t block = params.first + item;
    Endpoint endpoint = bytes_of(endpoints[block]);
    /* With a constant metric, the RGB one chooses only once. */
    blocks[item] = params.perceptual ? encode_by_planes(true, tiles + block, endpoint)
                                     : encode_by_planes(false, tiles + block, endpoint);
}
