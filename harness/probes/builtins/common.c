/* "Common Functions". The specification sets no limit on mix and smoothstep for double. */
#include "probes/builtins/builtin.h"
#include "reference/builtins/math_truths.h"

#define SCALAR_FORM(call) .code = (call), .widths = VECTORS

/* clang-format off */
static const Builtin rows[] = {
    {"clamp",      "TTT:T", FLOATS, RULE(truth_clamp)},
    {"degrees",    "T:T",   FLOATS, UNARY(exact_degrees, 0), .ulps = {2, 2, 2}},
    {"max",        "TT:T",  FLOATS, RULE(truth_max)},
    {"min",        "TT:T",  FLOATS, RULE(truth_min)},
    {"mix",        "TTT:T", FLOAT,  RULE(truth_mix), .y = IN(0, 1), .full_profile = true},
    {"radians",    "T:T",   FLOATS, UNARY(exact_radians, 0), .ulps = {2, 2, 2}},
    {"sign",       "T:T",   FLOATS, RULE(truth_sign)},
    {"smoothstep", "TTT:T", FLOAT,  RULE(truth_smoothstep), .full_profile = true},
    {"step",       "TT:T",  FLOATS, RULE(truth_step)},

    {"clamp_scalar", "Ttt:T", FLOATS, RULE(truth_clamp), SCALAR_FORM("clamp(x, y, z)")},
    {"max_scalar",   "Tt:T",  FLOATS, RULE(truth_max), SCALAR_FORM("max(x, y)")},
    {"min_scalar",   "Tt:T",  FLOATS, RULE(truth_min), SCALAR_FORM("min(x, y)")},
    {"mix_scalar",   "TTt:T", FLOAT,  RULE(truth_mix), SCALAR_FORM("mix(x, y, z)"),
     .y = IN(0, 1), .full_profile = true},
    {"smoothstep_scalar", "ttT:T", FLOAT, RULE(truth_smoothstep),
     SCALAR_FORM("smoothstep(x, y, z)"), .full_profile = true},
    {"step_scalar",  "tT:T",  FLOATS, RULE(truth_step), SCALAR_FORM("step(x, y)")},
    {0},
};
/* clang-format on */

BUILTIN_FAMILY(common, "Common functions: clamp, mix, step and the like", rows,
               "OpenCL C: Common Functions, Relative Error as ULPs");
