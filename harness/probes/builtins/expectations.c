/* A case's state, which is its array of Probes, and its expectations: one for each result of each
 * probe, in order. */
#include <math.h>

#include "probes/builtins/probe.h"

void *builtin_prepare(const Family *family, const void *params, const Inputs *inputs)
{
    GArray *probes = probes_select(family, params, NULL);
    for (guint i = 0; i < probes->len; i++)
        probe_draw_operands(&g_array_index(probes, Probe, i), inputs->seed);
    return probes;
}

void builtin_free_state(void *state)
{
    g_array_unref(state);
}

static void append_operand(GString *text, const Probe *probe, int operand, size_t item, int lane)
{
    Column column = probe->operands[operand];
    /* Other lanes can be the cause, so show them where they fit. */
    bool whole = column.width <= 4 || probe->row->across_lanes;
    int count = whole ? column.width : 1;
    g_string_append_printf(text, "%s%c", operand == 0 ? " with " : ", ", "xyz"[operand]);
    if (!whole)
        g_string_append_printf(text, ".s%x", lane);
    g_string_append(text, count > 1 ? " = (" : " = ");
    for (int i = 0; i < count; i++) {
        size_t index = item * column.stride + (whole ? i : lane);
        g_autofree char *value = element_text(column.type, probe->data[operand], index);
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "", value);
    }
    g_string_append(text, count > 1 ? ")" : "");
}

/* "lane 0 of sin(x) with x = (1e-20, 3e+09)" */
static char *describe(const Expectation *expectation, size_t element)
{
    const Probe *probe = expectation->context;
    Column result = probe->results[0];
    int lane = (int)(element % result.stride);
    g_autofree char *code = probe_code(probe, 0);
    GString *text = g_string_new(NULL);
    if (result.width > 1)
        g_string_append_printf(text, "lane %d of ", lane);
    g_string_append(text, code);
    for (int i = 0; i < probe->operand_count; i++)
        append_operand(text, probe, i, element / result.stride, lane);
    return g_string_free(text, FALSE);
}

static void allow(Expectation *expectation, size_t element, Allowed allowed)
{
    if (is_undefined(allowed) && !element_is_float(expectation->type)) {
        allowed.low = number_min(number_type(expectation->type));
        allowed.high = number_max(number_type(expectation->type));
    }
    element_set(expectation->type, expectation->low, element, allowed.low);
    element_set(expectation->type, expectation->high, element, allowed.high);
    if (!expectation->ideal && !isnan(allowed.ideal)) {
        expectation->ideal = g_new(long double, expectation->count);
        for (size_t i = 0; i < expectation->count; i++)
            expectation->ideal[i] = NAN;
    }
    if (expectation->ideal)
        expectation->ideal[element] = allowed.ideal;
}

static Expectation *expect_result(const Probe *probe, int result, FloatRules rules)
{
    Column column = probe->results[result];
    Expectation *expectation = expectation_new(result == 0 ? "r" : "s", EXPECT_INTERVAL,
                                               column.type, probe->items * column.stride);
    expectation->rule = probe->rule;
    expectation->signed_zeros = true;
    expectation->describe = describe;
    expectation->context = probe;
    size_t open_lanes = 0;
    for (size_t item = 0; item < probe->items; item++) {
        Item values = probe_item(probe, item);
        for (int lane = 0; lane < column.stride; lane++) {
            bool padding = lane == column.width;
            Allowed allowed =
                padding ? undefined() : probe_allows(probe, &values, result, lane, rules);
            open_lanes += !padding && is_undefined(allowed);
            allow(expectation, item * column.stride + lane, allowed);
        }
    }
    expectation->undecided = (double)open_lanes / (double)(probe->items * column.width);
    return expectation;
}

void builtin_expect(void *state, FloatRules rules, GPtrArray *expectations)
{
    const GArray *probes = state;
    for (guint part = 0; part < probes->len; part++) {
        const Probe *probe = &g_array_index(probes, Probe, part);
        for (int result = 0; result < probe->result_count; result++) {
            Expectation *expectation = expect_result(probe, result, rules);
            expectation->part = (int)part;
            g_ptr_array_add(expectations, expectation);
        }
    }
}
