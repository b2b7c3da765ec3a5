/* The half of the judge that looks for writes where none belong. */
#include <string.h>

#include "job/judge.h"
#include "job/mailbox.h"
#include "job/staging.h"

enum { CHUNK_BYTES = 1 << 14, LEAST_THREADED_BYTES = 1 << 23 };

/* Bytes of the mailbox that a launch may change. */
typedef struct {
    size_t start, end;
} Range;

static int compare_ranges(const void *left, const void *right)
{
    size_t a = ((const Range *)left)->start;
    size_t b = ((const Range *)right)->start;
    return (a > b) - (a < b);
}

static bool check_range(const Launch *launch, int index, const uint8_t *actual, size_t start,
                        size_t end, GError **error)
{
    const JobBuffer *buffer = job_buffer(launch->job, index);
    uint8_t poison = buffer->role == BUFFER_INPUT ? FIRST_POISON : launch->poison;
    size_t first = SIZE_MAX;
    size_t changed = 0;
#pragma omp parallel for if (end > start + LEAST_THREADED_BYTES) reduction(min : first) \
    reduction(+ : changed)
    for (size_t at = start; at < end; at += CHUNK_BYTES) {
        uint8_t before[CHUNK_BYTES];
        size_t size = MIN(CHUNK_BYTES, end - at);
        buffer_first_state(launch->job, index, poison, at, size, before);
        if (memcmp(before, actual + at, size) == 0)
            continue;
        for (size_t i = 0; i < size; i++) {
            if (before[i] != actual[at + i]) {
                first = MIN(first, at + i);
                changed++;
            }
        }
    }
    if (changed == 0)
        return true;

    uint8_t before = 0;
    buffer_first_state(launch->job, index, poison, first, 1, &before);
    const char *what = first >= buffer->size          ? "overrun of"
                       : buffer->role == BUFFER_INPUT ? "write to the input"
                                                      : "write to an untouched part of";
    return fail(error, ERROR_WRONG,
                "%s \"%s\" (%zu bytes): %zu bytes changed; the first is at offset %zu: allowed "
                "only 0x%02x, got 0x%02x",
                what, buffer->name, buffer->size, changed, first, before, actual[first]);
}

bool judge_untouched(const Launch *launch, GError **error)
{
    const Job *job = launch->job;
    g_autofree size_t *offsets = mailbox_layout(job);
    g_autoptr(GArray) checked = g_array_new(FALSE, FALSE, sizeof(Range));
    for (guint i = 0; i < job->checks->len; i++) {
        const JobCheck *check = &g_array_index(job->checks, JobCheck, i);
        size_t start = offsets[check->buffer] + check->offset;
        g_array_append_vals(checked, &(Range){start, start + check->size}, 1);
    }
    g_array_sort(checked, compare_ranges);

    guint next = 0;
    for (int i = 0; i < (int)job->buffers->len; i++) {
        const JobBuffer *buffer = job_buffer(job, i);
        if (buffer->storage == STORAGE_SUB_BUFFER ||
            (buffer->role == BUFFER_INPUT && !launch->inputs_returned))
            continue;
        const uint8_t *actual = launch->mailbox + offsets[i];
        size_t at = buffer->role == BUFFER_SCRATCH ? buffer->size : 0;
        for (; next < checked->len; next++) {
            Range range = g_array_index(checked, Range, next);
            if (range.start >= offsets[i] + buffer->size)
                break;
            if (!check_range(launch, i, actual, at, range.start - offsets[i], error))
                return false;
            at = MAX(at, range.end - offsets[i]);
        }
        if (!check_range(launch, i, actual, at, buffer->size + buffer->guard, error))
            return false;
    }
    return true;
}
