/* Shared by both forms of the tuned kernels: a tile in 16-lane vectors, on axes of luma and two
 * chromas. Selectors only change luma unless a channel clamps, so most endpoints cost one distance
 * a pixel rather than four.
 *
 * For the RGB metric the axes are r + g + b, r - b and r - 2g + b, on which 2 l^2 + 3 u^2 + v^2 is
 * exactly six times the error. Errors are only compared, so the factor stays. A tile's error is
 * below 2^28 in both metrics. */

typedef struct {
    int16 red, green, blue;
} Colors;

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
    int reach = offsets[endpoint.w].w;
    return min(min(base.x, base.y), base.z) < reach ||
           max(max(base.x, base.y), base.z) > 255 - reach;
}

/* The luma that a selector adds, when nothing clamps. */
INLINE int luma_offset(const Tile *tile, Endpoint endpoint, int selector)
{
    return offset_of(endpoint.w, selector) * (tile->perceptual ? 64 : 3);
}

/* Each pixel's error with its best selector. `clamped` is whether the endpoint clamps. */
INLINE int16 least_errors(const Tile *tile, Endpoint endpoint, bool clamped)
{
    if (clamped) {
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

INLINE int sum_lanes(int16 lanes)
{
    int8 eight = lanes.lo + lanes.hi;
    int4 four = eight.lo + eight.hi;
    int2 two = four.lo + four.hi;
    return two.x + two.y;
}

/* The search's error for an endpoint that gives a tile back exactly. */
INLINE int flawless_error(bool perceptual, int16 pixels)
{
    Colors colors = {pixels & 255, pixels >> 8 & 255, pixels >> 16 & 255}, weighted;
    WEIGH(perceptual, weighted, colors)
    return -sum_lanes(DOT(weighted, colors));
}

/* Among candidates for a block, the lowest rank wins, and then the earliest. Below 2 none can do
 * better, as the first without error wins whatever its id. */
#define RANK(error, is_new) (2 * (error) + ((is_new)&1))
