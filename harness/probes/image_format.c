#include "probes/image_format.h"

#include <CL/cl.h>
#include <math.h>
#include <string.h>

#include "probes/probe_set.h"

const ChannelType channel_types[] = {
    {"float", CL_FLOAT, CHANNEL_FLOAT, .size = 4},
    {"half", CL_HALF_FLOAT, CHANNEL_FLOAT, .size = 2},
    {"unorm16", CL_UNORM_INT16, CHANNEL_UNORM, .size = 2},
    {"snorm16", CL_SNORM_INT16, CHANNEL_SNORM, .size = 2},
    {"unorm8", CL_UNORM_INT8, CHANNEL_UNORM, .size = 1},
    {"snorm8", CL_SNORM_INT8, CHANNEL_SNORM, .size = 1},
    {"uint8", CL_UNSIGNED_INT8, CHANNEL_UINT, .size = 1},
    {"int8", CL_SIGNED_INT8, CHANNEL_INT, .size = 1},
    {"uint16", CL_UNSIGNED_INT16, CHANNEL_UINT, .size = 2},
    {"int16", CL_SIGNED_INT16, CHANNEL_INT, .size = 2},
    {"uint32", CL_UNSIGNED_INT32, CHANNEL_UINT, .size = 4},
    {"int32", CL_SIGNED_INT32, CHANNEL_INT, .size = 4},
    {"565", CL_UNORM_SHORT_565, CHANNEL_UNORM, 2, {5, 6, 5}},
    {"555", CL_UNORM_SHORT_555, CHANNEL_UNORM, 2, {5, 5, 5}},
    {"101010", CL_UNORM_INT_101010, CHANNEL_UNORM, 4, {10, 10, 10}},
    {0},
};

/* Runs of rows in the table above. */
enum { UNPACKED = 0x0fff, REAL = 0x003f, UNORM8 = 0x0010, BYTES = 0x00f0, PACKED = 0x7000 };

const ChannelOrder channel_orders[] = {
    {"rgba", CL_RGBA, "rgba", .types = UNPACKED},
    {"r", CL_R, "r", .opaque_border = true, .types = UNPACKED},
    {"a", CL_A, "a", .types = UNPACKED},
    {"rg", CL_RG, "rg", .opaque_border = true, .types = UNPACKED},
    {"ra", CL_RA, "ra", .types = UNPACKED},
    {"bgra", CL_BGRA, "bgra", .types = BYTES},
    {"argb", CL_ARGB, "argb", .types = BYTES},
    {"abgr", CL_ABGR, "abgr", .types = BYTES},
    {"intensity", CL_INTENSITY, "i", .types = REAL},
    {"luminance", CL_LUMINANCE, "l", .opaque_border = true, .types = REAL},
    {"rgb", CL_RGB, "rgb", .opaque_border = true, .types = PACKED},
    {"rgbx", CL_RGBx, "rgb", .types = PACKED},
    {"srgba", CL_sRGBA, "rgba", .srgb = true, .types = UNORM8},
    {"sbgra", CL_sBGRA, "bgra", .srgb = true, .types = UNORM8},
    {0},
};

size_t format_pixel_bytes(ImageFormat format)
{
    return format.type->size * (format.type->packed[0] ? 1 : strlen(format.order->channels));
}

int format_channel_of(ImageFormat format, int component)
{
    static const char *const givers[] = {"ril", "gil", "bil", "ai"};
    const char *found = strpbrk(format.order->channels, givers[component]);
    return found ? (int)(found - format.order->channels) : -1;
}

/* Only normal numbers, which no driver may flush or quieten. */
static Channel sample_float(size_t size, uint32_t word)
{
    if (size == sizeof(float)) {
        float number = 0;
        memcpy(&number, &word, sizeof number);
        return (Channel){.bits = word, .number = number};
    }
    uint32_t half = word >> 16;
    double magnitude = ldexp(1024 + half % 1024, (int)(half >> 10) % 32 - 25);
    return (Channel){.bits = half, .number = half >> 15 ? -magnitude : magnitude};
}

Channel sample_channel(ImageFormat format, const uint32_t *in, size_t pixel, int channel)
{
    const ChannelType *type = format.type;
    uint32_t word = in[(pixel * 4 + (size_t)channel) % PROBE_ITEMS];
    if (type->kind == CHANNEL_FLOAT)
        return sample_float(type->size, word);
    int width = type->packed[0] ? type->packed[channel] : 8 * (int)type->size;
    double values = ldexp(1, width);
    double least = type->kind == CHANNEL_INT || type->kind == CHANNEL_SNORM ? -values / 2 : 0;
    double most = least + values - 1;
    /* Two numbers stand for -1, and a write may store either: leave both to the first pixel. */
    double spare = type->kind == CHANNEL_SNORM ? 2 : 0;
    const double ends[] = {least, most, 0};
    double number =
        pixel < G_N_ELEMENTS(ends) ? ends[pixel] : least + spare + fmod(word, values - spare);
    return (Channel){(uint32_t)(number < 0 ? number + values : number), number, least, most};
}

static void store_unit(uint8_t **bytes, uint32_t bits, size_t size)
{
    uint16_t half = (uint16_t)bits;
    uint8_t byte = (uint8_t)bits;
    memcpy(*bytes, size == 1 ? (void *)&byte : size == 2 ? (void *)&half : (void *)&bits, size);
    *bytes += size;
}

void sample_pixels(ImageFormat format, const uint32_t *in, size_t count, void *bytes)
{
    const ChannelType *type = format.type;
    uint8_t *next = bytes;
    for (size_t pixel = 0; pixel < count; pixel++) {
        uint32_t packed = 0;
        for (int channel = 0; format.order->channels[channel]; channel++) {
            uint32_t bits = sample_channel(format, in, pixel, channel).bits;
            packed = packed << type->packed[channel] | bits;
            if (!type->packed[0])
                store_unit(&next, bits, type->size);
        }
        if (type->packed[0])
            store_unit(&next, packed, type->size);
    }
}

double channel_color(ImageFormat format, Channel channel, int component, double number)
{
    if (format.type->kind != CHANNEL_UNORM && format.type->kind != CHANNEL_SNORM)
        return number;
    double color = fmax(number / channel.most, -1);
    if (!format.order->srgb || component == 3)
        return color;
    return color <= 0.04045 ? color / 12.92 : pow((color + 0.055) / 1.055, 2.4);
}
