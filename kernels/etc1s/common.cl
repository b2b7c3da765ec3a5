/* What all ETC1S kernels share: their data, the metrics and the layout of a block. */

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

__constant int4 offsets[8] = {
    (int4)(-8, -2, 2, 8),       (int4)(-17, -5, 5, 17),     (int4)(-29, -9, 9, 29),
    (int4)(-42, -13, 13, 42),   (int4)(-60, -18, 18, 60),   (int4)(-80, -24, 24, 80),
    (int4)(-106, -33, 33, 106), (int4)(-183, -47, 47, 183),
};

#define INLINE __attribute__((always_inline))

#define SELECTORS ((int4)(0, 1, 2, 3))

INLINE int least_of(int4 four)
{
    return min(min(four.x, four.y), min(four.z, four.w));
}

INLINE int offset_of(int table, int selector)
{
    int4 four = offsets[table];
    return selector == 0 ? four.x : selector == 1 ? four.y : selector == 2 ? four.z : four.w;
}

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
    return clamp(base_color(endpoint) + offset_of(endpoint.w, selector), (int4)0, (int4)255);
}

/* A lane is a selector. */
typedef struct {
    int4 red, green, blue;
} Palette;

INLINE void make_palette(Endpoint endpoint, Palette *palette)
{
    int4 base = base_color(endpoint);
    palette->red = clamp(base.x + offsets[endpoint.w], (int4)0, (int4)255);
    palette->green = clamp(base.y + offsets[endpoint.w], (int4)0, (int4)255);
    palette->blue = clamp(base.z + offsets[endpoint.w], (int4)0, (int4)255);
}

uchar4 pack_endpoint(Endpoint endpoint)
{
    return convert_uchar4(endpoint * (int4)(8, 8, 8, 36) + (int4)(0, 0, 0, 3));
}

/* `bits` holds the high bits of the pixels' codes above their low bits. */
uchar8 pack_block(Endpoint endpoint, uint bits)
{
    return (uchar8)(pack_endpoint(endpoint), convert_uchar4((uint4)bits >> (uint4)(24, 16, 8, 0)));
}
