/* Integer operators and "Integer Functions". */
#include "probes/builtins/builtin.h"
#include "reference/builtins/integer_truths.h"
#include "reference/builtins/math_truths.h"

enum {
    INTS = BIT(ELEMENT_I32) | BIT(ELEMENT_U32),
    NARROW = INTEGERS & ~(BIT(ELEMENT_I64) | BIT(ELEMENT_U64)),
};

#define ARITHMETIC(expression) .code = (expression), .rule = "OpenCL C: Arithmetic Operators"
#define BITWISE(expression) .code = (expression), .rule = "OpenCL C: Bitwise Operators"
#define SHIFT(expression) .code = (expression), .rule = "OpenCL C: Shift Operators"

/* clang-format off */
static const Builtin rows[] = {
    {"add",         "TT:T", INTEGERS, RULE(truth_sum), ARITHMETIC("x + y")},
    {"subtract",    "TT:T", INTEGERS, RULE(truth_difference), ARITHMETIC("x - y")},
    {"multiply",    "TT:T", INTEGERS, RULE(truth_product), ARITHMETIC("x * y")},
    {"divide",      "TT:T", INTEGERS, RULE(truth_quotient), ARITHMETIC("x / y")},
    {"divide_by_zero", "TT:T", INTS,  RULE(truth_any_quotient), ARITHMETIC("x / y")},
    {"modulo",      "TT:T", INTEGERS, RULE(truth_modulo), ARITHMETIC("x % y")},
    {"negate",      "T:T",  INTEGERS, RULE(truth_negation), .code = "-x",
     .rule = "OpenCL C: Unary Operators"},
    {"and",         "TT:T", INTEGERS, RULE(truth_and), BITWISE("x & y")},
    {"or",          "TT:T", INTEGERS, RULE(truth_or), BITWISE("x | y")},
    {"xor",         "TT:T", INTEGERS, RULE(truth_xor), BITWISE("x ^ y")},
    {"complement",  "T:T",  INTEGERS, RULE(truth_complement), BITWISE("~x")},
    {"shift_left",  "TT:T", INTEGERS, RULE(truth_shift_left), SHIFT("x << y")},
    {"shift_right", "TT:T", INTEGERS, RULE(truth_shift_right), SHIFT("x >> y")},

    {"abs",      "T:U",   INTEGERS, RULE(truth_abs)},
    {"abs_diff", "TT:U",  INTEGERS, RULE(truth_abs_diff)},
    {"add_sat",  "TT:T",  INTEGERS, RULE(truth_add_sat)},
    {"clamp",    "TTT:T", INTEGERS, RULE(truth_clamp)},
    {"clz",      "T:T",   INTEGERS, RULE(truth_clz)},
    {"ctz",      "T:T",   INTEGERS, RULE(truth_ctz), .since = 20},
    {"hadd",     "TT:T",  INTEGERS, RULE(truth_hadd)},
    {"mad24",    "TTT:T", INTS,     RULE(truth_mad24), .x = IN(0, 0x1p23), .y = IN(0, 0x1p8)},
    {"mad_hi",   "TTT:T", INTEGERS, RULE(truth_mad_hi)},
    {"mad_sat",  "TTT:T", INTEGERS, RULE(truth_mad_sat)},
    {"max",      "TT:T",  INTEGERS, RULE(truth_max)},
    {"min",      "TT:T",  INTEGERS, RULE(truth_min)},
    {"mul24",    "TT:T",  INTS,     RULE(truth_mul24), .x = IN(0, 0x1p8), .y = IN(0, 0x1p23)},
    {"mul_hi",   "TT:T",  INTEGERS, RULE(truth_mul_hi)},
    {"popcount", "T:T",   INTEGERS, RULE(truth_popcount), .since = 12},
    {"rhadd",    "TT:T",  INTEGERS, RULE(truth_rhadd)},
    {"rotate",   "TT:T",  INTEGERS, RULE(truth_rotate)},
    {"sub_sat",  "TT:T",  INTEGERS, RULE(truth_sub_sat)},
    {"upsample", "TU:W",  NARROW,   RULE(truth_upsample)},

    {"clamp_scalar", "Ttt:T", INTEGERS, RULE(truth_clamp), .code = "clamp(x, y, z)",
     .widths = VECTORS},
    {"max_scalar", "Tt:T", INTEGERS, RULE(truth_max), .code = "max(x, y)", .widths = VECTORS},
    {"min_scalar", "Tt:T", INTEGERS, RULE(truth_min), .code = "min(x, y)", .widths = VECTORS},
    {0},
};
/* clang-format on */

BUILTIN_FAMILY(integer, "Integer functions and operators", rows, "OpenCL C: Integer Functions");
