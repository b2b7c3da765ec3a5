/* Images in kernels: reading and writing each format, and each way of addressing. */
#include <CL/cl.h>
#include <math.h>

#include "probes/image_format.h"
#include "probes/probe_set.h"

enum { WIDTH = 7, HEIGHT = 5, PIXELS = WIDTH * HEIGHT };

/* What a probe's n[] holds; all but the first two are for reads. */
enum { ORDER, TYPE, ADDRESSING, COORDINATES, SAMPLER_IS_ARGUMENT, ONLY_OUTSIDE };

typedef enum { INTEGERS, FLOATS, NORMALIZED } Coordinates;

static ImageFormat format_of(const Probe *probe)
{
    return (ImageFormat){&channel_orders[probe->n[ORDER]], &channel_types[probe->n[TYPE]]};
}

static ElementType color_type(ImageFormat format)
{
    ChannelKind kind = format.type->kind;
    return kind == CHANNEL_UINT ? ELEMENT_U32 : kind == CHANNEL_INT ? ELEMENT_I32 : ELEMENT_F32;
}

static int add_image(const ProbeRun *run, BufferRole role)
{
    ImageFormat format = format_of(run->probe);
    size_t pixel_bytes = format_pixel_bytes(format);
    g_autoptr(Blob) pixels = blob_new(PIXELS * pixel_bytes);
    /* An image to be written starts with just the pixel that is left alone. */
    sample_pixels(format, run->input->data, role == BUFFER_INPUT ? PIXELS : 1, pixels->data);
    ImageShape shape = {format.order->code, format.type->code, .width = WIDTH, .height = HEIGHT};
    return job_add_image(run->job, "image", role, shape, pixel_bytes, pixels);
}

static char *lacks_format(const Probe *probe, const char *list, const char *use)
{
    ImageFormat format = format_of(probe);
    /* An empty list is a fault, which the job will report. */
    if (!*list || device_lists(list, probe_text("%x:%x", format.order->code, format.type->code)))
        return NULL;
    return g_strdup_printf("the device does not list the format for %s", use);
}

/* Reading. */

/* The column (axis 0) or row that a work-item asks for: up to two images' widths outside. */
static int asked_place(const Probe *probe, size_t id, int axis)
{
    int x = (int)id % 32 - 12;
    int y = (int)id / 32 - 6;
    if (probe->n[ADDRESSING] == CL_ADDRESS_NONE)
        return axis == 0 ? (int)id % WIDTH : (int)id / WIDTH % HEIGHT;
    if (probe->n[ONLY_OUTSIDE] && x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT)
        x = WIDTH;
    return axis == 0 ? x : y;
}

/* The one that it gets, or -1 for the border. */
static int given_place(const Probe *probe, size_t id, int axis)
{
    int size = axis == 0 ? WIDTH : HEIGHT;
    int place = asked_place(probe, id, axis);
    int in_period = (place + 4 * size) % (2 * size);
    switch (probe->n[ADDRESSING]) {
    case CL_ADDRESS_CLAMP_TO_EDGE:
        return CLAMP(place, 0, size - 1);
    case CL_ADDRESS_REPEAT:
        return in_period % size;
    case CL_ADDRESS_MIRRORED_REPEAT:
        return MIN(in_period, 2 * size - 1 - in_period);
    default:
        return place >= 0 && place < size ? place : -1;
    }
}

/* The specification gives no accuracy for reading the 16-bit packed formats. */
static bool has_stated_accuracy(ImageFormat format)
{
    return !format.type->packed[0] || format.type->size > 2;
}

typedef struct {
    double low, high;
} Bounds;

static Bounds read_bounds(ImageFormat format, Channel channel, int component, FloatRules rules)
{
    if ((format.order->srgb && component < 3) || !has_stated_accuracy(format))
        return (Bounds){channel_color(format, channel, component, channel.number - 0.5),
                        channel_color(format, channel, component, channel.number + 0.5)};
    double color = channel_color(format, channel, component, channel.number);
    if (color == channel.number || fabs(color) == 1)
        return (Bounds){color, color};
    /* Rounded inwards to the floats that are within the limit. */
    double ulp = ldexp(1, ilogb(color) - 23);
    double limit = rules.embedded ? 2 : 1.5;
    return (Bounds){ceil(color / ulp - limit) * ulp, floor(color / ulp + limit) * ulp};
}

static char *describe_read(const Expectation *expectation, size_t element)
{
    return g_strdup_printf("%c at (%d, %d) of a %dx%d image", "RGBA"[element % 4],
                           asked_place(expectation->context, element / 4, 0),
                           asked_place(expectation->context, element / 4, 1), WIDTH, HEIGHT);
}

static Expectation *expect_colors(const Probe *probe, const uint32_t *in, FloatRules rules)
{
    ImageFormat format = format_of(probe);
    ElementType type = color_type(format);
    Expectation *expectation =
        expectation_new("out", EXPECT_INTERVAL, type, 4 * (size_t)PROBE_ITEMS);
    for (size_t i = 0; i < expectation->count; i++) {
        int x = given_place(probe, i / 4, 0);
        int y = given_place(probe, i / 4, 1);
        int component = (int)(i % 4);
        int channel = format_channel_of(format, component);
        bool inside = x >= 0 && y >= 0;
        double fallback = component == 3 && (inside || format.order->opaque_border);
        Bounds bounds = {fallback, fallback};
        if (inside && channel >= 0)
            bounds = read_bounds(format,
                                 sample_channel(format, in, (size_t)y * WIDTH + (size_t)x, channel),
                                 component, rules);
        element_set(type, expectation->low, i, bounds.low);
        element_set(type, expectation->high, i, bounds.high);
    }
    /* Normalized coordinates have no stated precision; ours are half a pixel from any doubt. */
    expectation->policy = probe->n[COORDINATES] == NORMALIZED || !has_stated_accuracy(format);
    expectation->describe = describe_read;
    expectation->context = probe;
    return expectation;
}

static void add_read(const ProbeRun *run)
{
    static const double within_pixel[] = {0, 0.5, 0.96875};
    const int *n = run->probe->n;
    g_autoptr(Blob) places = blob_new(2 * (size_t)PROBE_BYTES);
    for (size_t i = 0; i < 2 * (size_t)PROBE_ITEMS; i++) {
        double place = asked_place(run->probe, i / 2, (int)(i % 2));
        if (n[COORDINATES] == FLOATS)
            place += within_pixel[i % G_N_ELEMENTS(within_pixel)];
        if (n[COORDINATES] == NORMALIZED)
            place = (place + 0.5) / (i % 2 ? HEIGHT : WIDTH);
        element_set(n[COORDINATES] == INTEGERS ? ELEMENT_I32 : ELEMENT_F32, places->data, i, place);
    }
    Step *step = probe_launch(run, 0);
    step_arg_buffer(step, probe_output(run, 4 * (size_t)PROBE_BYTES));
    step_arg_buffer(step, job_add_input(run->job, "places", places));
    step_arg_buffer(step, add_image(run, BUFFER_INPUT));
    if (n[SAMPLER_IS_ARGUMENT])
        step_arg_sampler(step, (SamplerMode){n[COORDINATES] == NORMALIZED, (uint32_t)n[ADDRESSING],
                                             CL_FILTER_NEAREST});
}

static char *lacks_read(const Probe *probe, const Device *device)
{
    return lacks_format(probe, device->readable_image_formats, "reading");
}

/* Writing. */

static Expectation *expect_pixels(const Probe *probe, const uint32_t *in,
                                  G_GNUC_UNUSED FloatRules rules)
{
    static const ElementType units[] = {[1] = ELEMENT_U8, [2] = ELEMENT_U16, [4] = ELEMENT_U32};
    ImageFormat format = format_of(probe);
    const ChannelType *type = format.type;
    size_t per_pixel = format_pixel_bytes(format) / type->size;
    int used_bits = type->packed[0] + type->packed[1] + type->packed[2];
    Expectation *expectation = expectation_new("image", used_bits ? EXPECT_BITS : EXPECT_EXACT,
                                               units[type->size], PIXELS * per_pixel);
    sample_pixels(format, in, PIXELS, expectation->low);
    /* A packed pixel's spare bits may hold anything. */
    for (size_t i = 0; used_bits && i < PIXELS; i++) {
        if (type->size == 2)
            ((uint16_t *)expectation->high)[i] =
                (uint16_t)(((uint16_t *)expectation->low)[i] | ~0U << used_bits);
        else
            ((uint32_t *)expectation->high)[i] =
                ((uint32_t *)expectation->low)[i] | ~0U << used_bits;
    }
    expectation->shape[0] = per_pixel;
    expectation->shape[1] = WIDTH;
    expectation->shape[2] = HEIGHT;
    return expectation;
}

/* A color that must be stored as the sample channel, though it is often not exactly that: it lies
 * past the end of the range, or 0.3 of a step aside where rounding may err by 0.6. */
static double color_to_write(ImageFormat format, Channel channel, int component, bool may_truncate)
{
    ChannelKind kind = format.type->kind;
    double number = channel.number;
    if (kind == CHANNEL_FLOAT || (kind != CHANNEL_UNORM && format.type->size == 4))
        return number;
    if (number == channel.most || number == channel.least)
        number += number > 0 ? 1000 : kind == CHANNEL_UINT ? 0 : -1000;
    else if (kind == CHANNEL_UNORM || kind == CHANNEL_SNORM)
        number += (may_truncate ? number > 0 : channel.bits % 2) ? 0.3 : -0.3;
    return channel_color(format, channel, component, number);
}

static void add_write(const ProbeRun *run)
{
    ImageFormat format = format_of(run->probe);
    g_autoptr(Blob) colors = blob_new(sizeof(cl_float4) * PIXELS);
    for (size_t i = 0; i < 4 * (size_t)PIXELS; i++) {
        int component = (int)(i % 4);
        int channel = format_channel_of(format, component);
        if (channel >= 0)
            element_set(color_type(format), colors->data, i,
                        color_to_write(format,
                                       sample_channel(format, run->input->data, i / 4, channel),
                                       component, device_is_embedded(run->job->device)));
    }
    int image = add_image(run, BUFFER_OUTPUT);
    job_add_check(run->job, (JobCheck){.buffer = image,
                                       .expectation = run->expectation,
                                       .size = job_buffer(run->job, image)->size});
    Step *step = probe_launch(run, 0);
    step_arg_buffer(step, image);
    step_arg_buffer(step, job_add_input(run->job, "colors", colors));
    step_arg_uint(step, WIDTH);
    step_arg_uint(step, 1);
    step_arg_uint(step, PIXELS);
}

static char *lacks_write(const Probe *probe, const Device *device)
{
    return lacks_format(probe, device->writable_image_formats, "writing");
}

/* The tables. */

static const ProbeKind reading = {expect_colors, add_read, lacks_read};
static const ProbeKind writing = {expect_pixels, add_write, lacks_write};

static void add_format(GArray *probes, int order, int type)
{
    Probe probe = {.needs = "images", .n = {order, type, CL_ADDRESS_NONE, INTEGERS, true}};
    ImageFormat format = format_of(&probe);
    ElementType color = color_type(format);
    const char *suffix = color == ELEMENT_F32 ? "f" : color == ELEMENT_I32 ? "i" : "ui";

    probe.name = probe_text("read-%s-%s", format.order->name, format.type->name);
    probe.rule = "OpenCL C, Conversion Rules; Mapping Image Channels to Color Values";
    probe.kernel = probe_text("read_%s", suffix);
    probe.section = "read";
    probe.macros = probe_text("READ=read_image%s PLACE=int2", suffix);
    probe.kind = &reading;
    g_array_append_val(probes, probe);

    probe.name = probe_text("border-%s-%s", format.order->name, format.type->name);
    probe.rule = "OpenCL C, Determining the Border Color or Value";
    probe.n[ADDRESSING] = CL_ADDRESS_CLAMP;
    probe.n[ONLY_OUTSIDE] = true;
    g_array_append_val(probes, probe);

    probe.name = probe_text("write-%s-%s", format.order->name, format.type->name);
    probe.rule = "OpenCL C, Conversion Rules";
    probe.needs = format.order->srgb ? "cl_khr_srgb_image_writes" : "images";
    probe.kernel = probe_text("write_%s", suffix);
    probe.section = "write";
    probe.macros = probe_text("WRITE=write_image%s COLOR=%s4", suffix, element_type_names[color]);
    probe.kind = &writing;
    g_array_append_val(probes, probe);
}

static void generate_formats(GArray *probes)
{
    for (int order = 0; channel_orders[order].name; order++) {
        for (int type = 0; channel_types[type].name; type++) {
            if (channel_orders[order].types & 1U << type)
                add_format(probes, order, type);
        }
    }
}

static uint32_t query_functions(ProbeItem item)
{
    return item.id % 6 >= 4 ? 1 : item.id % 2 ? HEIGHT : WIDTH;
}

static void add_query(const ProbeRun *run)
{
    Step *step = probe_launch_plain(run);
    step_arg_buffer(step, add_image(run, BUFFER_INPUT));
}

static const ProbeKind querying = {probe_expect_answers, add_query, lacks_read};

/* Each reads RGBA floats. */
#define READING(mode, coordinates, argument) \
    .needs = "images", .kind = &reading, .n = {0, 0, CL_ADDRESS_##mode, coordinates, argument}
#define AT_INTEGERS(mode) \
    .kernel = "read_f", .section = "read", .macros = "READ=read_imagef PLACE=int2", \
    READING(mode, INTEGERS, true)
#define AT_FLOATS(mode, coordinates) \
    .kernel = "read_at_floats", .section = "read", .macros = "READ=read_imagef PLACE=float2", \
    READING(mode, coordinates, true)

static const Probe addressing[] = {
    {"integers-border", AT_INTEGERS(CLAMP)},
    {"integers-edge", AT_INTEGERS(CLAMP_TO_EDGE)},
    {"floats-none", AT_FLOATS(NONE, FLOATS)},
    {"floats-edge", AT_FLOATS(CLAMP_TO_EDGE, FLOATS)},
    {"floats-border", AT_FLOATS(CLAMP, FLOATS)},
    {"normalized-none", AT_FLOATS(NONE, NORMALIZED)},
    {"normalized-edge", AT_FLOATS(CLAMP_TO_EDGE, NORMALIZED)},
    {"normalized-border", AT_FLOATS(CLAMP, NORMALIZED)},
    {"normalized-repeat", AT_FLOATS(REPEAT, NORMALIZED)},
    {"normalized-mirror", AT_FLOATS(MIRRORED_REPEAT, NORMALIZED)},
    {"literal-border", .section = "read_literal",
     .macros = "PLACE=int2 COORDINATES=CLK_NORMALIZED_COORDS_FALSE ADDRESSING=CLK_ADDRESS_CLAMP",
     READING(CLAMP, INTEGERS, false)},
    {"literal-repeat", .section = "read_literal",
     .macros = "PLACE=float2 COORDINATES=CLK_NORMALIZED_COORDS_TRUE ADDRESSING=CLK_ADDRESS_REPEAT",
     READING(REPEAT, NORMALIZED, false)},
    {"read-samplerless", "OpenCL C, Built-in Image Sampler-less Read Functions", "images 1.2",
     .kind = &reading, .n = {0, 0, CL_ADDRESS_NONE, INTEGERS, false}},
    {"query-functions", "OpenCL C, Built-in Image Query Functions", "images",
     .answer = query_functions, .kind = &querying},
    {0},
};

static const ProbeSet sets[] = {
    {"pixels", "OpenCL C, Addressing and Filter Modes", "images.cl", addressing,
     .generate = generate_formats},
    {0},
};

PROBE_FAMILY(image, "images: each format, addressing modes and borders, reading and writing", sets);
