/* ETC1S the direct way: every pixel against each of an endpoint's four colors, with 64-bit sums. */

int color_error(bool perceptual, uchar4 pixel, int4 color)
{
    int4 d = convert_int4(pixel) - color;
    if (!perceptual)
        return d.x * d.x + d.y * d.y + d.z * d.z;
    int luma = LUMA(d.x, d.y, d.z);
    return PERCEPTUAL_ERROR(luma, 64 * d.x - luma, 64 * d.z - luma);
}

void list_colors(Endpoint endpoint, int4 *palette)
{
    for (int selector = 0; selector < 4; selector++)
        palette[selector] = selector_color(endpoint, selector);
}

/* The best selector, then its error. */
int2 match_pixel(bool perceptual, uchar4 pixel, const int4 *palette)
{
    int2 best = (int2)(0, INT_MAX);
    for (int selector = 0; selector < 4; selector++) {
        int error = color_error(perceptual, pixel, palette[selector]);
        if (error < best.y)
            best = (int2)(selector, error);
    }
    return best;
}

ulong block_error(bool perceptual, __global const uchar4 *pixels, Endpoint endpoint)
{
    int4 palette[4];
    list_colors(endpoint, palette);
    ulong error = 0;
    for (int i = 0; i < 16; i++)
        error += match_pixel(perceptual, pixels[i], palette).y;
    return error;
}

__constant uint selector_codes[4] = {3, 2, 0, 1};

uchar8 encode_with(bool perceptual, __global const uchar4 *pixels, Endpoint endpoint)
{
    int4 palette[4];
    list_colors(endpoint, palette);
    uint planes = 0;
    for (int i = 0; i < 16; i++) {
        uint code = selector_codes[match_pixel(perceptual, pixels[i], palette).x];
        planes |= (code >> 1 << 16 | (code & 1)) << (i % 4 * 4 + i / 4);
    }
    return pack_block(endpoint, planes);
}

Endpoint fit_plain(bool perceptual, __global const uchar4 *colors, __global const uint *weights,
                   uint color_count)
{
    Pixels pixels;
    gather(&pixels, colors, weights, color_count);
    Search search;
    search_start(&search, 0, 1);
    while (search_next_stage(&search))
        search_stage(&search, perceptual, &pixels);
    return search.best;
}

__kernel void blocks_plain(PARAMS_ARGUMENT, __global const uchar4 *tiles, __global uchar8 *blocks)
{
    size_t item = get_global_id(0);
    if (item >= params.count)
        return;
    __global const uchar4 *pixels = tiles + 16 * (params.first + item);
    Endpoint endpoint = fit_plain(params.perceptual, pixels, 0, 16);
    blocks[item] = encode_with(params.perceptual, pixels, endpoint);
}

__kernel void clusters_plain(PARAMS_ARGUMENT, __global const PixelCluster *clusters,
                             __global const uchar4 *colors, __global const uint *weights,
                             __global uchar4 *endpoints)
{
    size_t item = get_global_id(0);
    if (item >= params.count)
        return;
    PixelCluster cluster = clusters[params.first + item];
    endpoints[item] = pack_endpoint(fit_plain(params.perceptual, colors + cluster.first,
                                              weights + cluster.first, cluster.count));
}

__kernel void refine_plain(PARAMS_ARGUMENT, __global const uchar4 *tiles,
                           __global const Span *spans, __global const Candidate *currents,
                           __global const Candidate *candidates, __global const uint *order,
                           __global uint *ids)
{
    if (get_global_id(0) >= params.count)
        return;
    size_t block = order[params.first + get_global_id(0)];
    Span span = spans[block];
    Candidate current = currents[block];

    ulong least_error = ULONG_MAX;
    uint best = 0;
    for (uint i = 0; i < span.count && least_error > 0; i++) {
        __global const Candidate *candidate = &candidates[span.first + i];
        if (candidate->endpoint.table > current.endpoint.table)
            continue;
        ulong error =
            block_error(params.perceptual, tiles + 16 * block, load_endpoint(&candidate->endpoint));
        if (error < least_error || (error == least_error && candidate->id == current.id)) {
            least_error = error;
            best = candidate->id;
        }
    }
    ids[block - params.first] = best;
}

__kernel void patterns_plain(PARAMS_ARGUMENT, __global const uchar4 *tiles,
                             __global const PackedEndpoint *endpoints, __global const Span *spans,
                             __global const uint *patterns, __global const uint *pattern_ids,
                             __global uint *ids)
{
    size_t item = get_global_id(0);
    if (item >= params.count)
        return;
    size_t block = params.first + item;
    uint errors[4][16];
    for (int selector = 0; selector < 4; selector++) {
        int4 color = selector_color(load_endpoint(&endpoints[block]), selector);
        for (int i = 0; i < 16; i++)
            errors[selector][i] = color_error(params.perceptual, tiles[16 * block + i], color);
    }

    Span span = spans[block];
    ulong least_error = ULONG_MAX;
    uint best = span.first;
    for (uint p = span.first; p < span.first + span.count; p++) {
        uint pattern = patterns[p];
        ulong error = 0;
        for (int i = 0; i < 16; i++)
            error += errors[pattern >> 2 * i & 3][i];
        if (error < least_error) {
            least_error = error;
            best = p;
        }
    }
    ids[item] = pattern_ids[best];
}

__kernel void selectors_plain(PARAMS_ARGUMENT, __global const uchar4 *tiles,
                              __global const PackedEndpoint *endpoints, __global uchar8 *blocks)
{
    size_t item = get_global_id(0);
    if (item >= params.count)
        return;
    size_t block = params.first + item;
    blocks[item] =
        encode_with(params.perceptual, tiles + 16 * block, load_endpoint(&endpoints[block]));
}
