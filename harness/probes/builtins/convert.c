/* "Explicit Conversions". A probe's type is the source's: convert_int_sat-float4. */
#include <math.h>

#include "probes/builtins/builtin.h"
#include "reference/builtins/convert_truths.h"

/* clang-format off */
#define CONVERSION(to, element, suffix, from, truth, mode) \
    {"convert_" to suffix, "T:D", from, RULE(truth), .code = "convert_$D" suffix "(x)", \
     .target = (element), .rounding = (mode), .x = IN(-300, 300)}

#define EACH_ROUNDING(to, element, suffix, from, truth) \
    CONVERSION(to, element, suffix, from, truth, ROUND_DEFAULT), \
    CONVERSION(to, element, suffix "_rte", from, truth, ROUND_EVEN), \
    CONVERSION(to, element, suffix "_rtz", from, truth, ROUND_TO_ZERO), \
    CONVERSION(to, element, suffix "_rtp", from, truth, ROUND_UP), \
    CONVERSION(to, element, suffix "_rtn", from, truth, ROUND_DOWN)

/* Between integers a rounding mode must change nothing, so work-items take turns through them. */
#define BETWEEN_INTEGERS(to, element, suffix, truth) \
    {"convert_" to suffix, "T:D", INTEGERS, RULE(truth), .target = (element), \
     .code = "i % 5 == 0 ? convert_$D" suffix "(x) : i % 5 == 1 ? convert_$D" suffix "_rte(x) : " \
             "i % 5 == 2 ? convert_$D" suffix "_rtz(x) : i % 5 == 3 ? convert_$D" suffix \
             "_rtp(x) : convert_$D" suffix "_rtn(x)"}

#define FROM_NAN(to, element) \
    {"convert_" to "_sat_nan", "T:D", FLOATS, RULE(truth_nan_to_zero), .target = (element), \
     .code = "convert_$D_sat(x)", .x = IN(NAN, NAN), .items = 16, .since = 31}

#define TO_INTEGER(to, element) \
    FROM_NAN(to, element), \
    BETWEEN_INTEGERS(to, element, "", truth_to_integer), \
    BETWEEN_INTEGERS(to, element, "_sat", truth_to_integer_sat), \
    EACH_ROUNDING(to, element, "", FLOATS, truth_to_integer), \
    EACH_ROUNDING(to, element, "_sat", FLOATS, truth_to_integer_sat)

static const Builtin rows[] = {
    TO_INTEGER("char", ELEMENT_I8),
    TO_INTEGER("uchar", ELEMENT_U8),
    TO_INTEGER("short", ELEMENT_I16),
    TO_INTEGER("ushort", ELEMENT_U16),
    TO_INTEGER("int", ELEMENT_I32),
    TO_INTEGER("uint", ELEMENT_U32),
    TO_INTEGER("long", ELEMENT_I64),
    TO_INTEGER("ulong", ELEMENT_U64),
    EACH_ROUNDING("float", ELEMENT_F32, "", NUMBERS, truth_to_float),
    EACH_ROUNDING("double", ELEMENT_F64, "", NUMBERS, truth_to_float),
    {0},
};
/* clang-format on */

BUILTIN_FAMILY(convert, "Conversions with each rounding mode and saturation", rows,
               "OpenCL C: Explicit Conversions");
