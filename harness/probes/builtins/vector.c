/* "Vector Data Load and Store Functions" in each address space, and shuffles. */
#include "probes/builtins/builtin.h"
#include "reference/builtins/convert_truths.h"

/* clang-format off */
#define STORE_HALF(suffix, mode) \
    {"vstore_half" suffix, "T:H", FLOATS, RULE(truth_store_half), .rounding = (mode), \
     .code = "vstore_half$N" suffix "(x, i, rs);"}, \
    {"vstorea_half" suffix, "T:A", FLOATS, RULE(truth_store_half), .rounding = (mode), \
     .code = "vstorea_half$N" suffix "(x, i, rs);", .widths = VECTORS}

#define SHUFFLING(from) \
    .source_width = (from), .widths = VECTORS & ~BIT(3), .across_lanes = true, \
    .rule = "OpenCL C: Miscellaneous Vector Functions"
#define SHUFFLES(from) \
    {"shuffle_of" #from, "MU:T", NUMBERS, RULE(truth_shuffle), .code = "shuffle(x, y)", \
     SHUFFLING(from)}, \
    {"shuffle2_of" #from, "MMU:T", NUMBERS, RULE(truth_shuffle2), \
     .code = "shuffle2(x, y, z)", SHUFFLING(from)}

static const Builtin rows[] = {
    {"vload",  "P:T", NUMBERS, RULE(truth_same), .widths = VECTORS, .code = "vload$N(i, xs)"},
    {"vstore", "T:P", NUMBERS, RULE(truth_same), .widths = VECTORS,
     .code = "vstore$N(x, i, rs);"},
    {"vload_private", "P:T", NUMBERS, RULE(truth_same), .widths = VECTORS,
     .code = "$t a[1 + 2 * $W]; for (int k = 0; k < $W; k++) a[1 + $W + k] = xs[i * $W + k]; "
             "r = vload$N(1, a + 1);"},
    {"vstore_private", "T:P", NUMBERS, RULE(truth_same), .widths = VECTORS,
     .code = "$t a[1 + 2 * $W]; vstore$N(x, 1, a + 1); "
             "for (int k = 0; k < $W; k++) rs[i * $W + k] = a[1 + $W + k];"},
    {"vload_local", "P:T", NUMBERS, RULE(truth_same), .widths = VECTORS, .items = 8,
     .locals = "local $t a$K[1 + 8 * $W];",
     .code = "for (int k = 0; k < $W; k++) a$K[1 + i * $W + k] = xs[i * $W + k]; "
             "r = vload$N(i, a$K + 1);"},
    {"vstore_local", "T:P", NUMBERS, RULE(truth_same), .widths = VECTORS, .items = 8,
     .locals = "local $t a$K[1 + 8 * $W];",
     .code = "vstore$N(x, i, a$K + 1); "
             "for (int k = 0; k < $W; k++) rs[i * $W + k] = a$K[1 + i * $W + k];"},
    {"vload_constant", "U:T", NUMBERS, RULE(truth_load_count), .widths = VECTORS, .items = 16,
     .constants = "constant $t a$K[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, "
                 "17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32};",
     .code = "vload$N(x.s0 % 2, a$K + 1)", .across_lanes = true},

    {"vload_half",  "H:T", FLOAT, RULE(truth_load_half), .code = "vload_half$N(i, xs)"},
    {"vloada_half", "A:T", FLOAT, RULE(truth_load_half), .code = "vloada_half$N(i, xs)",
     .widths = VECTORS},
    STORE_HALF("", ROUND_DEFAULT),
    STORE_HALF("_rte", ROUND_EVEN),
    STORE_HALF("_rtz", ROUND_TO_ZERO),
    STORE_HALF("_rtp", ROUND_UP),
    STORE_HALF("_rtn", ROUND_DOWN),
    {"half_private", "T:D", FLOATS, RULE(truth_through_half), .target = ELEMENT_F32,
     .code = "ushort a[$W]; vstore_half$N(x, 0, (half *)a); r = vload_half$N(0, (half *)a);"},
    {"half_local", "T:D", FLOATS, RULE(truth_through_half), .target = ELEMENT_F32, .items = 16,
     .locals = "local ushort a$K[16 * $W];",
     .code = "vstore_half$N(x, i, (local half *)a$K); r = vload_half$N(i, (local half *)a$K);"},

    SHUFFLES(2),
    SHUFFLES(4),
    SHUFFLES(8),
    SHUFFLES(16),
    {0},
};
/* clang-format on */

BUILTIN_FAMILY(vector, "Vector loads and stores, half storage and shuffles", rows,
               "OpenCL C: Vector Data Load and Store Functions");
