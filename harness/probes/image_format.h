/* Image formats, and sample pixels in each: their bytes, and the colors that they stand for. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    CHANNEL_UNORM,
    CHANNEL_SNORM,
    CHANNEL_UINT,
    CHANNEL_INT,
    CHANNEL_FLOAT,
} ChannelKind;

typedef struct {
    const char *name;
    uint32_t code;
    /* One letter for each stored channel: r, g, b, a, or i for intensity and l for luminance. */
    const char *channels;
    bool opaque_border;
    bool srgb;
    unsigned types; /* A bit for each ChannelType that it may be paired with. */
} ChannelOrder;

typedef struct {
    const char *name;
    uint32_t code;
    ChannelKind kind;
    size_t size;   /* Of a channel, or of a packed pixel. */
    int packed[4]; /* The bits of each channel of a packed pixel, the most significant first. */
} ChannelType;

/* Both end with a row of zeros. The first of each makes RGBA floats. */
extern const ChannelOrder channel_orders[];
extern const ChannelType channel_types[];

typedef struct {
    const ChannelOrder *order;
    const ChannelType *type;
} ImageFormat;

/* One channel of a sample pixel. */
typedef struct {
    uint32_t bits;
    double number;      /* What the bits hold: an integer, unless the format is of floats. */
    double least, most; /* The range of such integers. */
} Channel;

size_t format_pixel_bytes(ImageFormat format);
/* Which stored channel gives a color's component (0 is red), or -1 if none does. */
int format_channel_of(ImageFormat format, int component);

/* The first pixels hold the ends of the range, and the rest come from the shared input. */
Channel sample_channel(ImageFormat format, const uint32_t *in, size_t pixel, int channel);
/* Stores the bytes of `count` sample pixels. */
void sample_pixels(ImageFormat format, const uint32_t *in, size_t count, void *bytes);

/* What a kernel sees when a channel holds `number`, which may lie between two integers. */
double channel_color(ImageFormat format, Channel channel, int component, double number);
