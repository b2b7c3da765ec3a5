#include "job/judge.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "job/mailbox.h"

enum { CHUNK_ELEMENTS = 1 << 12, LEAST_THREADED_ELEMENTS = 1 << 21 };

/* Elements [first, first + count) of an expectation, and what came back for them. */
typedef struct {
    const Expectation *expectation;
    size_t first;
    size_t count;
    const uint8_t *actual;
} Span;

/* The memory-speed test for the usual case. False means only that each element needs a look. */
static bool plainly_right(Span span)
{
    const Expectation *expectation = span.expectation;
    size_t size = element_size(expectation->type);
    const uint8_t *low = (const uint8_t *)expectation->low + span.first * size;
    if (expectation->kind == EXPECT_EXACT)
        return memcmp(low, span.actual, span.count * size) == 0;

    const uint8_t *high = (const uint8_t *)expectation->high + span.first * size;
    uint8_t stray = 0;
    if (expectation->kind == EXPECT_BITS) {
#pragma omp simd reduction(| : stray)
        for (size_t i = 0; i < span.count * size; i++)
            stray |= (low[i] & ~span.actual[i]) | (span.actual[i] & ~high[i]);
        return !stray;
    }
    if (expectation->type == ELEMENT_U8) {
#pragma omp simd reduction(| : stray)
        for (size_t i = 0; i < span.count; i++)
            stray |= (span.actual[i] < low[i]) | (span.actual[i] > high[i]);
        return !stray;
    }
    if (expectation->type != ELEMENT_F32 || expectation->signed_zeros || expectation->ideal)
        return false;
    const float *value = (const void *)span.actual;
    const float *least = (const void *)low;
    const float *most = (const void *)high;
    int inside = 1;
#pragma omp simd reduction(& : inside)
    for (size_t i = 0; i < span.count; i++)
        inside &= (value[i] >= least[i]) & (value[i] <= most[i]);
    return inside;
}

static bool at_most(long double left, long double right, bool signed_zeros)
{
    if (signed_zeros && left == 0 && right == 0)
        return signbit(left) || !signbit(right);
    return left <= right;
}

/* How far element i of the span lies outside what is allowed: 0 if it is right. */
static double excess(Span span, size_t i)
{
    const Expectation *expectation = span.expectation;
    ElementType type = expectation->type;
    if (expectation->kind != EXPECT_INTERVAL)
        return !plainly_right(
            (Span){expectation, span.first + i, 1, span.actual + i * element_size(type)});

    long double value = element_value(type, span.actual, i);
    long double low = element_value(type, expectation->low, span.first + i);
    long double high = element_value(type, expectation->high, span.first + i);
    if (isnan(low))
        return isnan(value) ? 0 : INFINITY;
    if (isnan(high) || (at_most(low, value, expectation->signed_zeros) &&
                        at_most(value, high, expectation->signed_zeros)))
        return 0;
    return isnan(value) ? INFINITY : fmax((double)fmaxl(low - value, value - high), DBL_MIN);
}

/* Negative where it has no meaning: at overflow, an undefined result or a flushed denormal. */
static double ulp_error(Span span, size_t i)
{
    const Expectation *expectation = span.expectation;
    bool single = expectation->type == ELEMENT_F32;
    long double ideal = expectation->ideal[span.first + i];
    long double value = element_value(expectation->type, span.actual, i);
    bool undefined = expectation->high &&
                     isnan(element_value(expectation->type, expectation->high, span.first + i));
    bool flushed = value == 0 && excess(span, i) == 0;
    if (!isfinite(ideal) || !isfinite(value) || undefined || flushed)
        return -1;
    int exponent = MAX(ilogbl(ideal), (single ? FLT_MIN_EXP : DBL_MIN_EXP) - 1);
    int digits = single ? FLT_MANT_DIG : DBL_MANT_DIG;
    return (double)fminl(ldexpl(fabsl(value - ideal), digits - 1 - exponent), DBL_MAX);
}

/* Looks at four bytes or more, since one may equal the poison by chance. */
static bool is_unwritten(Span span, size_t i, uint8_t poison)
{
    size_t size = element_size(span.expectation->type);
    size_t window = MAX(size, 4);
    size_t start = i * size / window * window;
    for (size_t at = start; at < MIN(start + window, span.count * size); at++)
        if (span.actual[at] != poison)
            return false;
    return true;
}

static void append_place(GString *text, const Expectation *expectation, size_t element)
{
    g_string_append_printf(text, "%s[%zu]", expectation->name, element);
    if (!expectation->shape[0] || !expectation->shape[1])
        return;
    for (size_t axis = 0; axis < G_N_ELEMENTS(expectation->shape) && expectation->shape[axis];
         axis++) {
        g_string_append_printf(text, "%s%zu", axis ? ", " : " at (",
                               element % expectation->shape[axis]);
        element /= expectation->shape[axis];
    }
    g_string_append_c(text, ')');
}

static void append_difference(GString *text, Span span, size_t i)
{
    const Expectation *expectation = span.expectation;
    ElementType type = expectation->type;
    size_t element = span.first + i;
    const void *highs = expectation->high ? expectation->high : expectation->low;
    if (expectation->kind == EXPECT_BITS) {
        g_string_append_printf(text,
                               "allowed all the bits of 0x%llx and none outside 0x%llx, got 0x%llx",
                               (unsigned long long)element_value(type, expectation->low, element),
                               (unsigned long long)element_value(type, highs, element),
                               (unsigned long long)element_value(type, span.actual, i));
        return;
    }
    g_autofree char *low = element_text(type, expectation->low, element);
    g_autofree char *high = element_text(type, highs, element);
    g_autofree char *actual = element_text(type, span.actual, i);
    if (strcmp(low, high) == 0 || isnan(element_value(type, expectation->low, element)))
        g_string_append_printf(text, "allowed only %s, got %s", low, actual);
    else
        g_string_append_printf(text, "allowed %s to %s, got %s", low, high, actual);
}

static char *describe_bad_element(Span span, size_t i, uint8_t poison)
{
    const Expectation *expectation = span.expectation;
    GString *text = g_string_new(NULL);
    append_place(text, expectation, span.first + i);
    if (expectation->describe) {
        g_autofree char *input = expectation->describe(expectation, span.first + i);
        g_string_append_printf(text, ", %s", input);
    }
    g_string_append(text, ": ");
    append_difference(text, span, i);
    if (is_unwritten(span, i, poison))
        g_string_append(text, " (never written)");
    if (expectation->rule)
        g_string_append_printf(text, " [%s]", expectation->rule);
    return g_string_free(text, FALSE);
}

static void judge_span(const Launch *launch, Span span, Finding *finding)
{
    const Expectation *expectation = span.expectation;
    bool lenient = launch->lifted && expectation_is_liftable(expectation);
    size_t bad = 0;
    size_t first_bad = SIZE_MAX;
    double worst_ulp = finding->worst_ulp;
    double worst_error = finding->worst_error;

#pragma omp parallel for if (span.count > LEAST_THREADED_ELEMENTS) reduction(+ : bad) \
    reduction(min : first_bad) reduction(max : worst_ulp, worst_error)
    for (size_t start = 0; start < span.count; start += CHUNK_ELEMENTS) {
        size_t end = MIN(start + CHUNK_ELEMENTS, span.count);
        if (plainly_right((Span){expectation, span.first + start, end - start,
                                 span.actual + start * element_size(expectation->type)}))
            continue;
        for (size_t i = start; i < end; i++) {
            if (expectation->ideal)
                worst_ulp = fmax(worst_ulp, ulp_error(span, i));
            double outside = excess(span, i);
            if (outside == 0)
                continue;
            if (lenient && !is_unwritten(span, i, launch->poison)) {
                worst_error = fmax(worst_error, outside);
            } else {
                bad++;
                first_bad = MIN(first_bad, i);
            }
        }
    }

    finding->elements += span.count;
    finding->bad += bad;
    finding->worst_ulp = worst_ulp;
    finding->worst_error = worst_error;
    if (bad > 0 && !finding->message)
        finding->message = describe_bad_element(span, first_bad, launch->poison);
}

bool expectation_allows(const Expectation *expectation, const void *output)
{
    Finding finding = {0};
    judge_span(&(Launch){0}, (Span){expectation, 0, expectation->count, output}, &finding);
    g_free(finding.message);
    return finding.bad == 0;
}

bool expectation_allows_element(const Expectation *expectation, const void *output, size_t element)
{
    return excess((Span){expectation, 0, expectation->count, output}, element) == 0;
}

Finding judge_part(const Launch *launch, int part)
{
    const Job *job = launch->job;
    g_autofree size_t *offsets = mailbox_layout(job);
    Finding finding = {.worst_ulp = -1};
    for (guint i = 0; i < job->checks->len; i++) {
        const JobCheck *check = &g_array_index(job->checks, JobCheck, i);
        const Expectation *expectation = launch->expectations->pdata[check->expectation];
        size_t size = element_size(expectation->type);
        g_assert(check->first + check->size <= expectation_bytes(expectation));
        if (expectation->part == part)
            judge_span(launch,
                       (Span){expectation, check->first / size, check->size / size,
                              launch->mailbox + offsets[check->buffer] + check->offset},
                       &finding);
    }

    /* A workload that left output unchecked would pass a broken driver. */
    size_t expected = 0;
    for (guint i = 0; i < launch->expectations->len; i++) {
        const Expectation *expectation = launch->expectations->pdata[i];
        expected += expectation->part == part ? expectation->count : 0;
    }
    g_assert(job->host_probe || (expected > 0 && finding.elements >= expected));

    if (finding.message) {
        g_autofree char *first = finding.message;
        finding.message = g_strdup_printf("%zu of %zu elements wrong; the first is %s", finding.bad,
                                          finding.elements, first);
    }
    return finding;
}

void *launch_gather(const Launch *launch, int expectation)
{
    const Job *job = launch->job;
    g_autofree size_t *offsets = mailbox_layout(job);
    uint8_t *output = g_malloc0(expectation_bytes(launch->expectations->pdata[expectation]));
    for (guint i = 0; i < job->checks->len; i++) {
        const JobCheck *check = &g_array_index(job->checks, JobCheck, i);
        if (check->expectation == expectation)
            memcpy(output + check->first, launch->mailbox + offsets[check->buffer] + check->offset,
                   check->size);
    }
    return output;
}
