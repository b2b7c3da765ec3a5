/* "Geometric Functions". */
#include "probes/builtins/builtin.h"
#include "reference/builtins/geometric_truths.h"

#define AT(offered) .widths = (offered), .across_lanes = true, .full_profile = true
#define UP_TO_4 AT(BIT(1) | BIT(2) | BIT(3) | BIT(4))

/* clang-format off */
static const Builtin rows[] = {
    {"cross",          "TT:T", FLOATS, RULE(truth_cross), AT(BIT(3) | BIT(4))},
    {"dot",            "TT:t", FLOATS, RULE(truth_dot), UP_TO_4},
    {"distance",       "TT:t", FLOATS, RULE(truth_distance), UP_TO_4},
    {"length",         "T:t",  FLOATS, RULE(truth_length), UP_TO_4},
    {"normalize",      "T:T",  FLOATS, RULE(truth_normalize), UP_TO_4},
    {"fast_distance",  "TT:t", FLOAT,  RULE(truth_fast_distance), UP_TO_4},
    {"fast_length",    "T:t",  FLOAT,  RULE(truth_fast_length), UP_TO_4},
    {"fast_normalize", "T:T",  FLOAT,  RULE(truth_fast_normalize), UP_TO_4},
    {0},
};
/* clang-format on */

BUILTIN_FAMILY(geometric, "Geometric functions: dot, cross, length, normalize", rows,
               "OpenCL C: Geometric Functions, Relative Error as ULPs, Edge Case Behavior");
