/* Draws a probe's operands. Its work-items start with every edge value (for two operands or more,
 * every pair of them), and the rest take turns through the styles below. */
#include <math.h>

#include "base/random.h"
#include "probes/builtins/probe.h"

enum { RANDOM_LANES = 1024, LEAST_RANDOM_ITEMS = 96, MAX_EDGES = 256 };

typedef enum {
    STYLE_ORDINARY, /* Every lane in the function's usual range, as a library's fast path needs. */
    STYLE_SCALED,   /* The same, with all of the item's floats scaled by one power of two. */
    STYLE_MIXED,    /* Each lane of a kind and magnitude of its own. */
} Style;

typedef struct {
    NumberType type;
    const Range *range; /* May be NULL. */
    long double edges[MAX_EDGES];
    int edge_count;
    int main_edge_count; /* The first ones, which are crossed with another operand's. */
} Source;

static long double fit(NumberType type, long double value)
{
    if (type.is_float)
        return round_to_float(type, value, ROUND_EVEN);
    return integer_wrap(type, (unsigned __int128)(__int128)value);
}

static void add_edges(Source *source, const long double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        source->edges[source->edge_count++] = fit(source->type, values[i]);
        source->edges[source->edge_count++] = fit(source->type, -values[i]);
    }
}

#define ADD_EDGES(source, ...) \
    add_edges(source, (long double[]){__VA_ARGS__}, G_N_ELEMENTS(((long double[]){__VA_ARGS__})))

/* Where conversions overflow or start to round, and where halves change kind. */
static void add_limits(Source *source)
{
    static const int exponents[] = {7, 8, 15, 16, 24, 31, 32, 53, 63, 64};
    for (size_t i = 0; i < G_N_ELEMENTS(exponents); i++) {
        long double limit = ldexpl(1, exponents[i]);
        ADD_EDGES(source, limit - 1, limit, limit + 1);
        if (source->type.is_float) {
            long double ulp = float_ulp(source->type, limit);
            ADD_EDGES(source, limit - 0.5L, limit + 0.5L, limit - ulp / 2, limit + ulp);
        }
    }
    if (source->type.is_float)
        ADD_EDGES(source, 65504, 65519, 65520, 0x1p-14L, 0x1p-24L, 0x1p-25L, 0x3p-25L);
    else
        ADD_EDGES(source, 0x3ff, 0x400, 0x7bff, 0x7c00, 0x7e00, 0xfc00);
}

static Source source_of(Column column, const Range *range)
{
    Source source = {.type = number_type(column.type), .range = range};
    NumberType type = source.type;
    long double max = number_max(type);
    if (type.is_float) {
        long double ulp = float_ulp(type, 1), least = float_ulp(type, 0);
        long double normal = float_least_normal(type);
        ADD_EDGES(&source, 0, least, normal - least, normal, 1e-20L, 0.5L - ulp / 4, 0.5L,
                  1 - ulp / 2, 1, 1 + ulp, 1.5L, M_PI_2l, 2, 2.5L, 3, 1 / ulp - 0.5L, 1 / ulp + 1,
                  3e9L, max, INFINITY, NAN);
    } else {
        long double top_bit = ldexpl(1, type.bits - 1), root = ldexpl(1, type.bits / 2);
        ADD_EDGES(&source, 0, 1, 2, 3, type.bits - 1, type.bits, root - 1, root, max / 3,
                  top_bit - 1, top_bit);
    }
    source.main_edge_count = source.edge_count;
    add_limits(&source);
    return source;
}

static long double draw_ordinary(const Source *source, Random *random)
{
    if (!source->range && !source->type.is_float)
        return integer_wrap(source->type, random_bits(random));
    const Range *range = source->range ? source->range : IN(-8, 8);
    return fit(source->type, random_between(random, range->low, range->high));
}

/* An exponent from the whole range of a float type, denormals included. */
static int draw_exponent(NumberType type, Random *random)
{
    int least = ilogbl(float_ulp(type, 0));
    return least + (int)random_below(random, ilogbl(number_max(type)) - least + 1);
}

/* In [1, 2). Half of them end early, on or beside a tie for rounding to a narrower type. */
static long double draw_significand(NumberType type, Random *random)
{
    static const int tie_lengths[] = {2, 12, 25, 54};
    uint64_t bits = random_bits(random) | UINT64_C(1) << 63;
    if (random_below(random, 2))
        return ldexpl(bits, -63);
    int length = tie_lengths[random_below(random, G_N_ELEMENTS(tie_lengths))];
    long double nudge = type.is_float ? float_ulp(type, 1) * ((int)random_below(random, 3) - 1) : 0;
    return ldexpl(bits >> (64 - length), 1 - length) + nudge;
}

static long double draw_mixed(const Source *source, Random *random)
{
    NumberType type = source->type;
    uint32_t kind = random_below(random, 6);
    if (kind < 2)
        return source
            ->edges[random_below(random, kind ? source->edge_count : source->main_edge_count)];
    if (kind == 2)
        return draw_ordinary(source, random);
    long double value = draw_significand(type, random) * (random_below(random, 2) ? 1 : -1);
    if (!type.is_float) {
        value = truncl(ldexpl(value, (int)random_below(random, type.bits)));
        return fit(type, value + (int)random_below(random, 3) - 1);
    }
    int exponent = kind == 3 ? draw_exponent(type, random) : (int)random_below(random, 64) - 30;
    return fit(type, ldexpl(value, exponent));
}

typedef struct {
    const Probe *probe;
    Source sources[MAX_OPERANDS];
    Random random;
    Item item;
} Drawing;

/* Sets a lane of an operand; or all lanes, if it is a scalar. */
static void set_lane(Drawing *drawing, int operand, int lane, long double value)
{
    int width = drawing->probe->operands[operand].width;
    for (lane %= width; lane < MAX_LANES; lane += width)
        drawing->item.lanes[operand][lane] = value;
}

static int edges_used(const Drawing *drawing, int operand)
{
    const Source *source = &drawing->sources[operand];
    return drawing->probe->operand_count == 1 ? source->edge_count : source->main_edge_count;
}

static void draw_edge_item(Drawing *drawing, size_t item)
{
    const Probe *probe = drawing->probe;
    for (int i = 0; i < probe->operand_count; i++) {
        for (int lane = 0; lane < probe->operands[i].width; lane++) {
            size_t place = item * probe->width + lane;
            size_t edge = i == 0   ? place
                          : i == 1 ? place / edges_used(drawing, 0)
                                   : random_bits(&drawing->random);
            set_lane(drawing, i, lane, drawing->sources[i].edges[edge % edges_used(drawing, i)]);
        }
    }
}

static void draw_random_item(Drawing *drawing, Style style)
{
    Random *random = &drawing->random;
    NumberType type = drawing->sources[0].type;
    if (style == STYLE_SCALED && !type.is_float)
        style = STYLE_MIXED;
    int scale = style == STYLE_SCALED ? draw_exponent(type, random) : 0;
    for (int i = 0; i < drawing->probe->operand_count; i++) {
        const Source *source = &drawing->sources[i];
        for (int lane = 0; lane < drawing->probe->operands[i].width; lane++) {
            long double value = (style == STYLE_MIXED ? draw_mixed : draw_ordinary)(source, random);
            if (scale != 0 && source->type.is_float)
                value = fit(source->type, ldexpl(value, scale));
            set_lane(drawing, i, lane, value);
        }
    }
}

static bool lane_is_undefined(const Drawing *drawing, int lane)
{
    static const FloatRules strictest = {.denormals = true, .inf_nan = true};
    for (int result = 0; result < drawing->probe->result_count; result++) {
        if (!is_undefined(probe_allows(drawing->probe, &drawing->item, result, lane, strictest)))
            return false;
    }
    return true;
}

static void redraw_lane(Drawing *drawing, int lane)
{
    if (drawing->probe->row->across_lanes) {
        draw_random_item(drawing, STYLE_SCALED);
        return;
    }
    for (int i = 0; i < drawing->probe->operand_count; i++)
        set_lane(drawing, i, lane, draw_mixed(&drawing->sources[i], &drawing->random));
}

/* An undefined lane checks nothing, and a compiler may let it spoil its neighbours. */
static void redraw_undefined_lanes(Drawing *drawing)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (int lane = 0; lane < drawing->probe->results[0].width; lane++) {
            for (; lane_is_undefined(drawing, lane); changed = true)
                redraw_lane(drawing, lane);
        }
    }
}

static void store_item(Probe *probe, size_t item, const Item *values)
{
    for (int i = 0; i < probe->operand_count; i++) {
        Column column = probe->operands[i];
        for (int lane = 0; lane < column.width; lane++)
            element_set(column.type, probe->data[i], item * column.stride + lane,
                        values->lanes[i][lane]);
    }
}

void probe_draw_operands(Probe *probe, uint64_t seed)
{
    static const Style turns[] = {STYLE_ORDINARY, STYLE_MIXED, STYLE_SCALED, STYLE_MIXED,
                                  STYLE_ORDINARY};
    const Builtin *row = probe->row;
    g_autofree char *name = probe_name(probe);
    Drawing drawing = {.probe = probe, .random = random_stream(seed, g_str_hash(name))};
    size_t edge_lanes = 1;
    for (int i = 0; i < probe->operand_count; i++) {
        drawing.sources[i] = source_of(probe->operands[i], i == 0 ? row->x : row->y);
        edge_lanes *= i < 2 ? edges_used(&drawing, i) : 1;
    }
    size_t edge_items = row->items ? 0 : divide_up(edge_lanes, probe->width);
    size_t random_items = MAX(RANDOM_LANES / probe->width, LEAST_RANDOM_ITEMS);
    probe->items = row->items ? (size_t)row->items : edge_items + random_items;
    for (int i = 0; i < probe->operand_count; i++)
        probe->data[i] = g_malloc0(probe_bytes(probe, probe->operands[i]));

    for (size_t item = 0; item < probe->items; item++) {
        if (item < edge_items)
            draw_edge_item(&drawing, item);
        else
            draw_random_item(&drawing, turns[item % G_N_ELEMENTS(turns)]);
        redraw_undefined_lanes(&drawing);
        store_item(probe, item, &drawing.item);
    }
}
