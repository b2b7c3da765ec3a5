/* What the OpenCL C specification allows one lane of a built-in function's result to be. */
#pragma once

#include "reference/builtins/number.h"
#include "reference/float_rules.h"

enum { MAX_OPERANDS = 3, MAX_LANES = 16 };

/* From `low` to `high`, with -0 below +0. A NaN in `low` demands NaN; otherwise a NaN in `high`
 * allows anything. */
typedef struct {
    long double low, high;
    long double ideal; /* The exact value where the limit is in ULP, or NaN. */
} Allowed;

typedef struct {
    int operand_count;
    long double x, y, z;                      /* This lane's operands; 0 where absent. */
    const long double *vectors[MAX_OPERANDS]; /* All their lanes. */
    int lane;
    int width;       /* Of the first operand. */
    NumberType type; /* Likewise. */
    NumberType result;
    FloatRules rules; /* They bear on single precision only. */
    double ulps;      /* The limit of error; 0 for correctly rounded. */
    Rounding rounding;
} Call;

/* Where "Edge Case Behavior" prescribes a result, which then has no allowance for error. */
enum {
    EXACT_AT_ZERO = 1,     /* An operand is zero. */
    EXACT_AT_INFINITY = 2, /* An operand is infinite. */
    EXACT_AT_ONE = 4,      /* x is 1. */
    EXACT_AT_ROOTS = 8,    /* The result is zero. */
};

typedef Allowed Rule(const Call *call);

/* One of the three functions is set. The first two give the exact value. */
typedef struct {
    long double (*unary)(long double x);
    long double (*binary)(long double x, long double y);
    Rule *rule;
    unsigned exact_at;
} Truth;

/* Adds what the device's rules allow: flushed denormals, and no infinity or NaN. */
Allowed truth_allows(const Truth *truth, const Call *call);

/* The rest is for writing rules. */
Allowed undefined(void);
bool is_undefined(Allowed allowed);
Allowed exactly(long double value);
/* Exactly, except that a zero may have either sign. */
Allowed numerically(long double value);
/* The least interval that holds both. */
Allowed either(Allowed a, Allowed b);
/* Spares a margin for the error of `ideal` itself. */
Allowed within_ulps(NumberType type, long double ideal, double ulps);
Allowed within_distance(NumberType type, long double ideal, long double distance);
/* `value` in the result's type, as the device's default rounding leaves it. */
Allowed correctly_rounded(const Call *call, long double value);

/* The first operand, unchanged. */
Rule truth_same;
