/* Probes of built-in functions. A family is a table of Builtin rows; a row at one type and vector
 * width is a Probe, and a part of its case with a result of its own. */
#pragma once

#include "reference/builtins/truth.h"
#include "workloads/workload.h"

/* Sets of ElementTypes, and of widths. */
#define BIT(n) (1U << (n))
enum {
    FLOAT = BIT(ELEMENT_F32),
    FLOATS = FLOAT | BIT(ELEMENT_F64),
    SIGNED = BIT(ELEMENT_I8) | BIT(ELEMENT_I16) | BIT(ELEMENT_I32) | BIT(ELEMENT_I64),
    UNSIGNED = BIT(ELEMENT_U8) | BIT(ELEMENT_U16) | BIT(ELEMENT_U32) | BIT(ELEMENT_U64),
    INTEGERS = SIGNED | UNSIGNED,
    NUMBERS = INTEGERS | FLOATS,
};
enum { VECTORS = BIT(2) | BIT(3) | BIT(4) | BIT(8) | BIT(16), ANY_WIDTH = BIT(1) | VECTORS };

typedef struct {
    double low, high;
} Range;
#define IN(low, high) (&(const Range){low, high})

typedef struct {
    const char *name;
    /* A letter for each operand (x, y, z), a colon, and one for each result (r, s):
     *   T  the probe's type, such as float4     t  its element
     *   I  signed integers of T's size          U  unsigned ones
     *   N  ints, as many as T has lanes         n  one int
     *   B  the result of comparing Ts           W  integers twice T's size
     *   D  as many of `target`                  M  `source_width` of T's elements
     *   P  Ts packed with no more alignment than an element's
     *   H  halves packed so                     A  halves aligned like a vector
     * The last three stay in memory, behind the pointers xs and rs. */
    const char *signature;
    unsigned types;
    int items;   /* Optional: a limit on the work-items that run it. */
    Truth truth; /* Of r. */

    /* The rest is optional. */
    struct {
        double full, embedded, of_double;
    } ulps;
    /* An expression for r, or statements, in which `i` is the work-item. By default, a call of
     * `name`. $T, $t, $I, $U and $D are types as above, $N is the width as a suffix, $W the width
     * as a number, and $K a number that no other probe in the program has. */
    const char *code;
    const char *locals;    /* Declared at the kernel's outermost scope. */
    const char *constants; /* Declared at the program's. */
    Truth second_truth;    /* Of s. */
    const Range *x, *y;    /* Where the operand is most interesting. */
    const char *rule;      /* In place of the family's. */
    unsigned widths;       /* In place of all. */
    int since;             /* The version of OpenCL C that brought it, if after 1.1: 12 for 1.2. */
    bool may_flush;        /* Denormals are optional on any device. */
    bool full_profile;     /* The embedded profile sets no limit on its error. */
    bool across_lanes;     /* A lane of the result depends on other lanes of the operands. */
    ElementType target;
    Rounding rounding;
    int source_width;
} Builtin;

/* A row's truth: a rule, or the exact function and where no error is allowed. */
#define RULE(function) .truth = {.rule = (function)}
#define UNARY(function, where) .truth = {.unary = (function), .exact_at = (where)}
#define BINARY(function, where) .truth = {.binary = (function), .exact_at = (where)}

typedef struct {
    const Builtin *rows; /* Ends with a row of zeros. */
    const char *rule;
} Family;

typedef struct {
    cJSON *functions, *except, *types, *widths;
} BuiltinParams;

extern const Field builtin_fields[];
extern const Variant builtin_variants[];

bool builtin_outline(const Family *family, const void *params, Outline *outline, GError **error);
char *builtin_lacks(const Family *family, const void *params, int part, const Device *device);
void *builtin_prepare(const Family *family, const void *params, const Inputs *inputs);
void builtin_free_state(void *state);
void builtin_expect(void *state, FloatRules rules, GPtrArray *expectations);
bool builtin_make_job(void *state, const JobRequest *request, Job *job, GError **error);

/* Defines the workload `id`_probes. The hooks above need to know their family. */
#define BUILTIN_FAMILY(id, about, table, cited) \
    static const Family family = {table, cited}; \
    static bool outline(const void *params, Outline *out, GError **error) \
    { \
        return builtin_outline(&family, params, out, error); \
    } \
    static char *lacks(const void *params, int part, const Device *device) \
    { \
        return builtin_lacks(&family, params, part, device); \
    } \
    static void *prepare(const void *params, const Inputs *inputs, GError **error) \
    { \
        (void)error; \
        return builtin_prepare(&family, params, inputs); \
    } \
    const Workload id##_probes = {.name = #id, \
                                  .summary = (about), \
                                  .variants = builtin_variants, \
                                  .params = builtin_fields, \
                                  .params_size = sizeof(BuiltinParams), \
                                  .untimed = true, \
                                  .outline = outline, \
                                  .lacks = lacks, \
                                  .prepare = prepare, \
                                  .free_state = builtin_free_state, \
                                  .expect = builtin_expect, \
                                  .make_job = builtin_make_job}
