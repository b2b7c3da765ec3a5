#include "probes/builtins/probe.h"

#include <string.h>

NumberType number_type(ElementType type)
{
    return (NumberType){.bits = 8 * (int)element_size(type),
                        .is_float = element_is_float(type),
                        .is_signed = !(BIT(type) & UNSIGNED)};
}

static ElementType integer_type(size_t size, bool is_signed)
{
    return ELEMENT_U8 + 2 * g_bit_nth_lsf(size, -1) + is_signed;
}

static ElementType element_of(const Probe *probe, char letter)
{
    size_t size = element_size(probe->type);
    switch (letter) {
    case 'I':
    case 'U':
        return integer_type(size, letter == 'I');
    case 'N':
    case 'n':
        return ELEMENT_I32;
    case 'B':
        return probe->width == 1 ? ELEMENT_I32 : integer_type(size, true);
    case 'W':
        return integer_type(2 * size, number_type(probe->type).is_signed);
    case 'D':
        return probe->row->target;
    case 'H':
    case 'A':
        return ELEMENT_U16;
    default:
        return probe->type;
    }
}

static Column column_of(const Probe *probe, char letter)
{
    int width = letter == 'M' ? probe->row->source_width : probe->width;
    if (g_ascii_islower(letter))
        width = 1;
    bool packed = strchr("PH", letter);
    return (Column){.type = element_of(probe, letter),
                    .width = width,
                    .stride = width == 3 && !packed ? 4 : width,
                    .packed = packed,
                    .in_memory = strchr("PHA", letter),
                    .halves = strchr("HA", letter)};
}

Probe probe_of(const Family *family, const Builtin *row, ElementType type, int width)
{
    Probe probe = {
        .row = row, .rule = row->rule ? row->rule : family->rule, .type = type, .width = width};
    const char *letter = row->signature;
    for (; *letter != ':'; letter++)
        probe.operands[probe.operand_count++] = column_of(&probe, *letter);
    while (*++letter)
        probe.results[probe.result_count++] = column_of(&probe, *letter);
    return probe;
}

void probe_clear(void *probe)
{
    for (int i = 0; i < MAX_OPERANDS; i++)
        g_free(((Probe *)probe)->data[i]);
}

char *column_type_name(Column column)
{
    const char *element = element_type_names[column.type];
    return column.width == 1 ? g_strdup(element) : g_strdup_printf("%s%d", element, column.width);
}

char *probe_name(const Probe *probe)
{
    g_autofree char *type = column_type_name(column_of(probe, 'T'));
    return g_strconcat(probe->row->name, "-", type, NULL);
}

char *probe_expand(const Probe *probe, const char *text, int number)
{
    GString *out = g_string_new(NULL);
    for (; *text; text++) {
        if (*text != '$') {
            g_string_append_c(out, *text);
            continue;
        }
        char letter = *++text;
        if (!strchr("NWK", letter)) {
            g_autofree char *type = column_type_name(column_of(probe, letter));
            g_string_append(out, type);
        } else if (letter != 'N' || probe->width > 1) {
            g_string_append_printf(out, "%d", letter == 'K' ? number : probe->width);
        }
    }
    return g_string_free(out, FALSE);
}

char *probe_code(const Probe *probe, int number)
{
    static const char *const arguments[] = {"x", "x, y", "x, y, z"};
    if (probe->row->code)
        return probe_expand(probe, probe->row->code, number);
    return g_strdup_printf("%s(%s%s)", probe->row->name, arguments[probe->operand_count - 1],
                           probe->result_count > 1 ? ", &s" : "");
}

size_t probe_bytes(const Probe *probe, Column column)
{
    return probe->items * column.stride * element_size(column.type);
}

Item probe_item(const Probe *probe, size_t item)
{
    Item values;
    for (int i = 0; i < probe->operand_count; i++) {
        Column column = probe->operands[i];
        for (int lane = 0; lane < MAX(column.width, probe->width); lane++) {
            size_t index = item * column.stride + lane % column.width;
            values.lanes[i][lane] = element_value(column.type, probe->data[i], index);
        }
    }
    return values;
}

Allowed probe_allows(const Probe *probe, const Item *item, int result, int lane, FloatRules rules)
{
    const Builtin *row = probe->row;
    Call call = {.operand_count = probe->operand_count,
                 .x = item->lanes[0][lane],
                 .y = probe->operand_count > 1 ? item->lanes[1][lane] : 0,
                 .z = probe->operand_count > 2 ? item->lanes[2][lane] : 0,
                 .vectors = {item->lanes[0], item->lanes[1], item->lanes[2]},
                 .lane = lane,
                 .width = probe->operands[0].width,
                 .type = number_type(probe->operands[0].type),
                 .result = number_type(probe->results[result].type),
                 .rules = rules,
                 .ulps = rules.embedded ? row->ulps.embedded : row->ulps.full,
                 .rounding = row->rounding};
    if (probe->type == ELEMENT_F64)
        call.ulps = row->ulps.of_double;
    if (row->may_flush)
        call.rules.denormals = false;
    return truth_allows(result == 0 ? &row->truth : &row->second_truth, &call);
}
