/* An expectation: what each element of one output may be. It is plain data, like a job. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    ELEMENT_U8,
    ELEMENT_I8,
    ELEMENT_U16,
    ELEMENT_I16,
    ELEMENT_U32,
    ELEMENT_I32,
    ELEMENT_U64,
    ELEMENT_I64,
    ELEMENT_F32,
    ELEMENT_F64,
} ElementType;

/* As OpenCL C spells them; ends with NULL. */
extern const char *const element_type_names[];

typedef enum {
    EXPECT_EXACT, /* The bits of `low`. */
    /* From `low` to `high`, inclusive. A NaN output fails, except that a NaN in `low` demands NaN,
     * and otherwise a NaN in `high` allows anything: the result is undefined there. */
    EXPECT_INTERVAL,
    EXPECT_BITS, /* Every bit of `low`, and no bit outside `high`. */
} ExpectationKind;

typedef struct Expectation {
    char *name;
    ExpectationKind kind;
    ElementType type;
    size_t count;
    void *low;  /* `count` elements, zeroed at first. */
    void *high; /* The same, but NULL for an exact expectation. */

    /* The rest is optional. */
    int part; /* Which of the case's parts it decides. */
    /* Fastest first, for naming a bad element's place: {4, width, height}. Ends at a zero. */
    size_t shape[4];
    const char *rule;   /* The rule that a failure breaks, cited in its message. Not owned. */
    bool policy;        /* The bound is clvet's own, not derived from the specification. */
    bool from_floats;   /* Exact integers, yet decided by correctly rounded float arithmetic. */
    bool signed_zeros;  /* In intervals, -0 is below +0 rather than equal to it. */
    double undecided;   /* The share of the output where rounding may decide a branch. */
    long double *ideal; /* Exact values, if the worst error in ULP should be reported. Owned. */
    /* Says what went into an element, for a failure's message. */
    char *(*describe)(const struct Expectation *expectation, size_t element);
    const void *context; /* For `describe`. Not owned. */
} Expectation;

Expectation *expectation_new(const char *name, ExpectationKind kind, ElementType type,
                             size_t count);
void expectation_free(Expectation *expectation);
size_t expectation_bytes(const Expectation *expectation);
/* Whether it rests on float arithmetic, whose guarantees a build option can lift. */
bool expectation_is_liftable(const Expectation *expectation);

size_t element_size(ElementType type);
bool element_is_float(ElementType type);
/* Element `index` of an array, exactly. */
long double element_value(ElementType type, const void *array, size_t index);
/* The same as text, with enough digits to tell it from its neighbours. */
char *element_text(ElementType type, const void *array, size_t index);
/* `value` must be one that the type can hold. */
void element_set(ElementType type, void *array, size_t index, long double value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expectation, expectation_free)
