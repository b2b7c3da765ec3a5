/* The probes of built-in functions, row by row, against values worked out from the specification.
 */
#include <math.h>
#include <string.h>

#include "probes/builtins/probe.h"

extern const Workload math_probes, integer_probes, common_probes, relational_probes,
    geometric_probes, convert_probes, vector_probes;

static const Workload *const families[] = {&math_probes,       &integer_probes,   &common_probes,
                                           &relational_probes, &geometric_probes, &convert_probes,
                                           &vector_probes};

static const FloatRules ieee = {.denormals = true, .inf_nan = true};
static const FloatRules flushing = {.inf_nan = true};
static const FloatRules truncating = {.embedded = true, .round_to_zero = true, .inf_nan = true};
static const FloatRules embedded = {.embedded = true, .round_to_zero = true};

typedef struct {
    const Workload *family;
    BuiltinParams params;
    GArray *probes;
} Case;

static void case_clear(Case *tested)
{
    fields_clear(builtin_fields, &tested->params);
    if (tested->probes)
        tested->family->free_state(tested->probes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Case, case_clear)

static Case case_read(const Workload *family, const char *json)
{
    Case tested = {.family = family};
    g_autoptr(cJSON) object = cJSON_Parse(json);
    g_assert_true(
        fields_read(builtin_fields, object, &tested.params, UNKNOWN_KEYS_FAIL, "params", NULL));
    return tested;
}

/* A case with the one probe that `part` names, such as "sin-float4". */
static Case case_of(const Workload *family, const char *part)
{
    g_auto(GStrv) words = g_strsplit(part, "-", 2);
    int letters = (int)strcspn(words[1], "123468");
    g_autofree char *json =
        g_strdup_printf("{\"functions\": [\"%s\"], \"types\": [\"%.*s\"], \"widths\": [%s]}",
                        words[0], letters, words[1], words[1][letters] ? words[1] + letters : "1");
    Case tested = case_read(family, json);
    tested.probes = family->prepare(&tested.params, &(Inputs){.seed = 1}, NULL);
    g_assert_cmpuint(tested.probes->len, ==, 1);
    return tested;
}

typedef struct {
    const char *part;
    long double operands[MAX_OPERANDS]; /* Each fills all its lanes. */
    long double low, high;
    const FloatRules *rules; /* NULL for IEEE 754's. */
    int result;
} Known;

#define IS(value) .low = (value), .high = (value)
#define FROM(least, most) .low = (least), .high = (most)
#define ANY_ZERO FROM(-0.0, 0.0)
#define OPEN FROM(0, NAN)

static bool same(long double a, long double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static void check_item(const Workload *family, const Known *known, const Item *item, int lane)
{
    g_auto(Case) tested = case_of(family, known->part);
    const Probe *probe = &g_array_index(tested.probes, Probe, 0);
    Allowed got =
        probe_allows(probe, item, known->result, lane, known->rules ? *known->rules : ieee);
    bool integer = !element_is_float(probe->results[known->result].type) && !isnan(known->high);
    if (integer ? got.low != known->low || got.high != known->high
                : !same(got.low, known->low) || !same(got.high, known->high))
        g_error("%s of %La, %La allows %La to %La, not %La to %La", known->part, item->lanes[0][0],
                item->lanes[1][0], got.low, got.high, known->low, known->high);
}

static void check_all(const Workload *family, const Known *rows)
{
    for (const Known *known = rows; known->part; known++) {
        Item item;
        for (int i = 0; i < MAX_OPERANDS * MAX_LANES; i++)
            item.lanes[i / MAX_LANES][i % MAX_LANES] = known->operands[i / MAX_LANES];
        check_item(family, known, &item, 0);
    }
}

static void test_limits(void)
{
    static const Known rows[] = {
        {"sqrt-float", {2.25}, FROM(1.5 - 0x3p-23, 1.5 + 0x3p-23)},
        {"sqrt-float", {2.25}, FROM(1.5 - 0x4p-23, 1.5 + 0x4p-23), .rules = &embedded},
        {"sqrt-double", {2}, IS(0x1.6a09e667f3bcdp0)},
        {"divide-float", {3, 2}, FROM(1.5 - 0x2p-23, 1.5 + 0x2p-23)},
        {"divide-double", {1, 3}, IS(0x1.5555555555555p-2)},
        /* e is 0x1.5bf0a8b145769 5...p1. */
        {"exp-double", {1}, FROM(0x1.5bf0a8b145767p1, 0x1.5bf0a8b14576cp1)},
        {"half_recip-float", {4.0 / 3}, FROM(0.75 - 0x1p-11, 0.75 + 0x1p-11)},
        {"rootn-double", {0x1bp900, 3}, FROM(0x3p300 - 0x1p253, 0x3p300 + 0x1p253)},
        /* Overflow is allowed within the limit, and only there. */
        {"hypot-float", {FLT_MAX, 1}, FROM(FLT_MAX - 0x4p104, INFINITY)},
        {"exp-float", {100}, IS(INFINITY)},
        {"exp-float", {-200}, FROM(-0x3p-149, 0x3p-149)},
        /* Rounding a long double sum again would give 1. */
        {"add-double", {1, 0x1.0000000000001p-53}, IS(1 + 0x1p-52)},
        {"add-float", {1, -0x1p-80}, FROM(1 - 0x1p-24, 1), .rules = &embedded},
        {"fma-float", {1 + 0x1p-23, 1 - 0x1p-23, -1}, IS(-0x1p-46)},
        {"mad-float", {1 + 0x1p-23, 1 - 0x1p-23, -1}, FROM(-0x1p-46, 0)},
        {"half_sin-float", {65537}, OPEN},
        {0},
    };
    check_all(&math_probes, rows);
}

static void test_special_values(void)
{
    static const Known rows[] = {
        {"sin-float", {-0.0}, IS(-0.0)},
        {"cos-float", {0}, IS(1)},
        {"log-float", {1}, IS(0)},
        {"log-float", {-1}, IS(NAN)},
        {"sinpi-float", {-3}, IS(-0.0)},
        {"cospi-double", {-1.5}, IS(0)},
        {"tanpi-float", {3}, IS(-0.0)},
        {"tanpi-float", {1.5}, IS(-INFINITY)},
        {"atan2pi-float", {-INFINITY, -INFINITY}, IS(-0.75)},
        {"pow-float", {1, NAN}, IS(1)},
        {"powr-float", {1, INFINITY}, IS(NAN)},
        {"powr-float", {-0.0, -3}, IS(INFINITY)},
        {"rootn-float", {-0.0, -3}, IS(-INFINITY)},
        {"rootn-float", {-4, 2}, IS(NAN)},
        {"ceil-float", {-0.5}, IS(-0.0)},
        {"fract-float", {-0x1p-100}, IS(0x1.fffffep-1)},
        {"fract-float", {-INFINITY}, IS(-0.0)},
        {"fmax-float", {-0.0, 0}, ANY_ZERO},
        {"frexp-float", {0x1p-149}, IS(-148), .result = 1},
        {"remquo-float", {-301, 2}, IS(-22), .result = 1},
        {"lgamma_r-float", {-0.5}, IS(-1), .result = 1},
        {"lgamma_r_pole-float", {-2}, IS(0)},
        {"lgamma-float", {3}, OPEN},
        {0},
    };
    check_all(&math_probes, rows);
}

static void test_denormals_and_infinities(void)
{
    static const Known rows[] = {
        {"multiply-float", {0x1p-100, 0x1p-40}, IS(0x1p-140)},
        {"multiply-float", {0x1p-100, 0x1p-40}, FROM(-0.0, 0x1p-140), .rules = &flushing},
        {"multiply-float", {0x1p-140, 0x1p100}, FROM(-0.0, 0x1p-40), .rules = &flushing},
        {"multiply-double", {0x1p-1000, 0x1p-40}, IS(0x1p-1040), .rules = &flushing},
        {"sqrt-float", {-0x1p-140}, OPEN, .rules = &flushing},
        {"sin-float", {-0.0}, IS(-0.0), .rules = &flushing},
        {"nextafter-float", {0, 1}, FROM(-0.0, FLT_MIN), .rules = &flushing},
        {"add-float", {INFINITY, 1}, OPEN, .rules = &embedded},
        {"divide-float", {0x1p100, 0x1p-100}, FROM(FLT_MAX, INFINITY), .rules = &truncating},
        {"add-double", {INFINITY, 1}, IS(INFINITY), .rules = &embedded},
        {0},
    };
    check_all(&math_probes, rows);
}

static void test_integers(void)
{
    static const Known rows[] = {
        {"add-uchar", {200, 100}, IS(44)},
        {"add-int", {INT32_MAX, 1}, OPEN},
        {"multiply-ushort", {65535, 65535}, OPEN},
        {"multiply-ushort2", {65535, 65535}, IS(1)},
        {"divide-long", {INT64_MIN, -1}, OPEN},
        {"modulo-int", {-7, 2}, IS(-1)},
        {"shift_left-uchar", {1, 9}, IS(0)},
        {"shift_left-uchar4", {1, 9}, IS(2)},
        {"shift_right-long", {INT64_MIN, -1}, IS(-1)},
        {"abs-char", {-128}, IS(128)},
        {"abs_diff-long", {INT64_MIN, INT64_MAX}, IS(UINT64_MAX)},
        {"add_sat-ulong", {UINT64_MAX, 2}, IS(UINT64_MAX)},
        {"hadd-char", {-128, -127}, IS(-128)},
        {"rhadd-ulong", {UINT64_MAX, UINT64_MAX - 1}, IS(UINT64_MAX)},
        {"clz-short", {255}, IS(8)},
        {"ctz-char", {0}, IS(8)},
        {"popcount-char", {-1}, IS(8)},
        {"mul_hi-ulong", {UINT64_MAX, UINT64_MAX}, IS(UINT64_MAX - 1)},
        {"mul_hi-long", {-1, 1}, IS(-1)},
        {"mad_sat-long", {INT64_MAX, 2, INT64_MIN}, IS(INT64_MAX - 1)},
        {"mul24-int", {0x1p23, 1}, OPEN},
        {"rotate-char", {-127, -1}, IS(-64)},
        {"upsample-char", {-1, 254}, IS(-2)},
        {0},
    };
    check_all(&integer_probes, rows);
}

static void test_common_and_relational(void)
{
    static const Known common[] = {
        {"clamp-float", {NAN, 1, 2}, IS(1)},
        {"clamp-float", {0, 2, 1}, OPEN},
        {"max-float", {INFINITY, 1}, OPEN},
        {"sign-float", {-0.0}, IS(-0.0)},
        {"step-float", {2, 2}, IS(1)},
        {"smoothstep-float", {0, 4, 3}, FROM(0.84375 - 0xa7p-24, 0.84375 + 0xa7p-24)},
        {0},
    };
    static const Known relational[] = {
        {"isnotequal-float", {NAN, NAN}, IS(1)},
        {"isnotequal-double2", {NAN, NAN}, IS(-1)},
        {"negated_less-int", {1, 2}, IS(-1)},
        {"negated_less-int4", {1, 2}, IS(1)},
        {"isnormal-float", {0x1p-127}, IS(0)},
        {"isgreater-float", {0x1p-127, 0}, FROM(0, 1), .rules = &flushing},
        {"select-int", {5, 6, 1}, IS(6)},
        {"select-int2", {5, 6, 1}, IS(5)},
        {"select_unsigned-float2", {5, 6, 0x1p31}, IS(6)},
        {0},
    };
    check_all(&common_probes, common);
    check_all(&relational_probes, relational);
}

static void test_conversions(void)
{
    static const Known conversions[] = {
        {"convert_int-float", {-2.75}, IS(-2)},
        {"convert_int_rte-float", {2.5}, IS(2)},
        {"convert_int_rtn-float", {-2.25}, IS(-3)},
        {"convert_int-float", {0x1p31}, OPEN},
        {"convert_int_sat-float", {0x1p31}, IS(INT32_MAX)},
        {"convert_uchar_sat_rtp-double", {NAN}, OPEN},
        {"convert_uchar_sat_nan-double", {NAN}, IS(0)},
        {"convert_uchar-int", {-1}, IS(255)},
        {"convert_char-int", {128}, OPEN},
        {"convert_float_rtz-ulong", {UINT64_MAX}, IS(0x1.fffffep63)},
        {"convert_float_rtp-int", {0x1p24 + 1}, IS(0x1p24 + 2)},
        {"convert_float_rtn-double", {1e300}, IS(FLT_MAX)},
        {"convert_float_rtp-double", {-1e-300}, IS(-0.0)},
        {0},
    };
    static const Known halves[] = {
        {"vload_half-float", {0x8001}, IS(-0x1p-24)},
        {"vload_half-float", {0x7bff}, IS(65504)},
        {"vstore_half-float", {65519}, IS(0x7bff)},
        {"vstore_half-float", {65520}, IS(0x7c00)},
        {"vstore_half-float", {0x3p-25}, IS(2)},
        {"vstore_half-float", {0x3p-25}, FROM(0, 0x8002), .rules = &embedded},
        {"vstore_half_rtn-double", {-1e-300}, IS(0x8001)},
        {0},
    };
    check_all(&convert_probes, conversions);
    check_all(&vector_probes, halves);
}

static void test_across_lanes(void)
{
    check_item(&geometric_probes,
               &(Known){"length-float2", FROM(0x5p100 - 0x3p79, 0x5p100 + 0x3p79)},
               &(Item){{{0x3p100, 0x4p100}}}, 0);
    check_item(&geometric_probes, &(Known){"dot-float2", FROM(11 - 0x30p-23, 11 + 0x30p-23)},
               &(Item){{{1, 2}, {3, 4}}}, 0);
    check_item(&geometric_probes, &(Known){"cross-float3", FROM(6 - 0x6cp-23, 6 + 0x6cp-23)},
               &(Item){{{1, 2, 3}, {4, 5, 6}}}, 1);
    check_item(&geometric_probes, &(Known){"normalize-float2", IS(NAN)}, &(Item){{{1, NAN}}}, 0);
    check_item(&geometric_probes, &(Known){"normalize-float2", FROM(-1 - 0x4p-23, -1 + 0x4p-23)},
               &(Item){{{5, -INFINITY}}}, 1);
    check_item(&relational_probes, &(Known){"all-char3", IS(1)}, &(Item){{{-1, -2, -3, 4}}}, 0);
    check_item(&vector_probes, &(Known){"shuffle2_of2-int4", IS(7)},
               &(Item){{{5, 6}, {7, 8}, {0, 0, 0, 14}}}, 3);
}

static GPtrArray *parts_of(const Case *tested, GError **error)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    Outline outline = {.parts = parts};
    return tested->family->outline(&tested->params, &outline, error) ? g_steal_pointer(&parts)
                                                                     : NULL;
}

static void test_names_are_unique_and_show_every_width(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        g_auto(Case) tested = case_read(families[i], "{}");
        g_autoptr(GPtrArray) parts = parts_of(&tested, NULL);
        g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
        unsigned widths = 0;
        for (guint part = 0; part < parts->len; part++) {
            g_assert_true(g_hash_table_add(names, parts->pdata[part]));
            const char *type = strchr(parts->pdata[part], '-');
            widths |= BIT(MAX(g_ascii_strtoull(type + strcspn(type, "123468"), NULL, 10), 1));
        }
        unsigned absent = families[i] == &geometric_probes ? BIT(8) | BIT(16) : 0;
        g_assert_cmphex(widths, ==, ANY_WIDTH & ~absent);
    }
}

static void test_bad_parameters(void)
{
    static const char *const rows[][2] = {
        {"{\"functions\": [\"sine\"]}", "functions: "},
        {"{\"types\": \"float\"}", "types: must be a list"},
        {"{\"widths\": [5]}", "widths: "},
        {"{\"widths\": [null]}", "widths: may hold only"},
        {"{\"types\": [\"int\"]}", "none of these"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_auto(Case) tested = case_read(&math_probes, rows[i][0]);
        g_autoptr(GError) error = NULL;
        g_assert_null(parts_of(&tested, &error));
        g_assert_true(g_str_has_prefix(error->message, rows[i][1]));
    }
}

static bool is_skipped(const Workload *family, const char *part, Device device)
{
    g_auto(Case) tested = case_of(family, part);
    g_autofree char *reason = family->lacks(&tested.params, 0, &device);
    return reason;
}

static void test_skips(void)
{
    Device old = {.c_versions = "CL1.0 CL1.1", .extensions = "cl_khr_fp64"};
    Device small = {.c_versions = "CL1.1 CL1.2 CL3.0", .profile = "EMBEDDED_PROFILE"};
    g_assert_true(is_skipped(&integer_probes, "popcount-int", old));
    g_assert_false(is_skipped(&integer_probes, "ctz-int", small));
    g_assert_true(is_skipped(&integer_probes, "upsample-int", small));
    g_assert_false(is_skipped(&integer_probes, "upsample-int", old));
    g_assert_true(is_skipped(&convert_probes, "convert_double-int", small));
    g_assert_false(is_skipped(&convert_probes, "convert_double-int", old));
    g_assert_true(is_skipped(&math_probes, "mad-float", small));
    g_assert_true(is_skipped(&convert_probes, "convert_int_sat_nan-float", small));
    small.c_versions = "CL1.2 CL3.0 CL3.1";
    g_assert_false(is_skipped(&convert_probes, "convert_int_sat_nan-float", small));
}

static void test_operands_are_defined_and_mix_magnitudes(void)
{
    g_auto(Case) tested = case_of(&math_probes, "half_sin-float4");
    const Probe *probe = &g_array_index(tested.probes, Probe, 0);
    int mixed = 0;
    for (size_t i = 0; i < probe->items; i++) {
        Item item = probe_item(probe, i);
        for (int lane = 0; lane < 4; lane++)
            g_assert_false(fabsl(item.lanes[0][lane]) > 0x1p16);
        mixed += fabsl(item.lanes[0][0]) < 1e-6 && fabsl(item.lanes[0][1]) > 1;
    }
    g_assert_cmpint(mixed, >, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/builtins/limits", test_limits);
    g_test_add_func("/builtins/special-values", test_special_values);
    g_test_add_func("/builtins/denormals-and-infinities", test_denormals_and_infinities);
    g_test_add_func("/builtins/integers", test_integers);
    g_test_add_func("/builtins/common-and-relational", test_common_and_relational);
    g_test_add_func("/builtins/conversions", test_conversions);
    g_test_add_func("/builtins/across-lanes", test_across_lanes);
    g_test_add_func("/builtins/names", test_names_are_unique_and_show_every_width);
    g_test_add_func("/builtins/bad-parameters", test_bad_parameters);
    g_test_add_func("/builtins/skips", test_skips);
    g_test_add_func("/builtins/operands", test_operands_are_defined_and_mix_magnitudes);
    return g_test_run();
}
