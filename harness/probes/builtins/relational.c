/* "Relational Functions", and the operators that compare and choose. */
#include "probes/builtins/builtin.h"
#include "reference/builtins/integer_truths.h"
#include "reference/builtins/relational_truths.h"

#define ORDER(expression) .code = (expression), .rule = "OpenCL C: Relational Operators"
#define EQUALITY(expression) .code = (expression), .rule = "OpenCL C: Equality Operators"
#define LOGIC(expression) .code = (expression), .rule = "OpenCL C: Logical Operators"

/* clang-format off */
static const Builtin rows[] = {
    {"equal",         "TT:B", NUMBERS, RULE(truth_equal), EQUALITY("x == y")},
    {"not_equal",     "TT:B", NUMBERS, RULE(truth_not_equal), EQUALITY("x != y")},
    {"greater",       "TT:B", NUMBERS, RULE(truth_greater), ORDER("x > y")},
    {"greater_equal", "TT:B", NUMBERS, RULE(truth_greater_equal), ORDER("x >= y")},
    {"less",          "TT:B", NUMBERS, RULE(truth_less), ORDER("x < y")},
    {"less_equal",    "TT:B", NUMBERS, RULE(truth_less_equal), ORDER("x <= y")},
    /* A compiler turns this into another widening of the comparison's one bit. */
    {"negated_less",  "TT:B", NUMBERS, RULE(truth_negated_less), ORDER("-(x < y)")},
    {"logical_and",   "TT:B", INTEGERS, RULE(truth_logical_and), LOGIC("x && y")},
    {"logical_or",    "TT:B", INTEGERS, RULE(truth_logical_or), LOGIC("x || y")},
    {"logical_not",   "T:B",  INTEGERS, RULE(truth_logical_not), .code = "!x",
     .rule = "OpenCL C: Unary Logical Operator"},
    {"ternary",       "TTI:T", NUMBERS, RULE(truth_select), .code = "z ? y : x",
     .rule = "OpenCL C: Ternary Selection Operator"},

    {"isequal",        "TT:B", FLOATS, RULE(truth_equal)},
    {"isnotequal",     "TT:B", FLOATS, RULE(truth_not_equal)},
    {"isgreater",      "TT:B", FLOATS, RULE(truth_greater)},
    {"isgreaterequal", "TT:B", FLOATS, RULE(truth_greater_equal)},
    {"isless",         "TT:B", FLOATS, RULE(truth_less)},
    {"islessequal",    "TT:B", FLOATS, RULE(truth_less_equal)},
    {"islessgreater",  "TT:B", FLOATS, RULE(truth_less_greater)},
    {"isordered",      "TT:B", FLOATS, RULE(truth_ordered)},
    {"isunordered",    "TT:B", FLOATS, RULE(truth_unordered)},
    {"isfinite",       "T:B",  FLOATS, RULE(truth_isfinite)},
    {"isinf",          "T:B",  FLOATS, RULE(truth_isinf)},
    {"isnan",          "T:B",  FLOATS, RULE(truth_isnan)},
    {"isnormal",       "T:B",  FLOATS, RULE(truth_isnormal)},
    {"signbit",        "T:B",  FLOATS, RULE(truth_signbit)},
    {"any",            "T:n",  SIGNED, RULE(truth_any), .across_lanes = true, .x = IN(-2, 16)},
    {"all",            "T:n",  SIGNED, RULE(truth_all), .across_lanes = true, .x = IN(-16, 1)},
    {"bitselect",      "TTT:T", INTEGERS, RULE(truth_bitselect)},
    {"bitselect",      "UUU:U", FLOATS, RULE(truth_bitselect),
     .code = "as_$U(bitselect(as_$T(x), as_$T(y), as_$T(z)))"},
    {"select",         "TTI:T", NUMBERS, RULE(truth_select)},
    {"select_unsigned", "TTU:T", NUMBERS, RULE(truth_select), .code = "select(x, y, z)"},
    {0},
};
/* clang-format on */

BUILTIN_FAMILY(relational, "Relational functions, comparisons and selection", rows,
               "OpenCL C: Relational Functions");
