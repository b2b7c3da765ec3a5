#include "job/digest.h"

#include <string.h>
#include <xxhash.h>

#include "job/mailbox.h"

enum { DIGEST_THREADS = 8, LEAST_THREADED_BYTES = 1 << 22 };

bool job_is_repeatable(const Job *job)
{
    for (int i = 0; i < (int)job->buffers->len; i++) {
        const JobBuffer *buffer = job_buffer(job, i);
        bool is_sub_buffer = buffer->storage == STORAGE_SUB_BUFFER;
        const JobBuffer *whole = is_sub_buffer ? job_buffer(job, buffer->parent) : buffer;
        /* The worker restores outputs by filling them with poison, which their guards confirm. */
        bool fillable = !buffer->contents && whole->guard > 0;
        if (whole->storage != STORAGE_BUFFER || (whole->role != BUFFER_INPUT && !fillable))
            return false;
    }
    return job->memory == MEMORY_COPY && !job->host_probe &&
           device_opencl_version(job->device) >= 12;
}

static bool same_contents(const Blob *left, const Blob *right)
{
    if (!left || !right)
        return left == right;
    return left->size == right->size &&
           (left->data == right->data || memcmp(left->data, right->data, left->size) == 0);
}

bool job_same_buffers(const Job *left, const Job *right)
{
    bool same =
        left->buffers->len == right->buffers->len && left->checks->len == right->checks->len;
    for (int i = 0; same && i < (int)left->buffers->len; i++) {
        const JobBuffer *a = job_buffer(left, i);
        const JobBuffer *b = job_buffer(right, i);
        same = a->role == b->role && a->storage == b->storage && a->size == b->size &&
               a->guard == b->guard && a->parent == b->parent && a->origin == b->origin &&
               a->repeats == b->repeats && same_contents(a->contents, b->contents);
    }
    for (guint i = 0; same && i < left->checks->len; i++) {
        const JobCheck *a = &g_array_index(left->checks, JobCheck, i);
        const JobCheck *b = &g_array_index(right->checks, JobCheck, i);
        same = a->buffer == b->buffer && a->offset == b->offset &&
               a->expectation == b->expectation && a->first == b->first && a->size == b->size;
    }
    return same;
}

Extent buffer_judged_extent(const JobBuffer *buffer, bool with_inputs)
{
    if (buffer->storage == STORAGE_SUB_BUFFER || (buffer->role == BUFFER_INPUT && !with_inputs))
        return (Extent){0};
    if (buffer->role == BUFFER_SCRATCH)
        return (Extent){buffer->size, buffer->guard};
    return (Extent){0, buffer->size + buffer->guard};
}

typedef struct {
    const uint8_t *bytes;
    size_t size;
    uint64_t *hash;
} Piece;

static void hash_piece(void *pointer, void *unused G_GNUC_UNUSED)
{
    const Piece *piece = pointer;
    *piece->hash = XXH3_64bits(piece->bytes, piece->size);
}

/* Not OpenMP: a driver may bring its own runtime, and idle OpenMP threads spin. */
uint64_t digest_add(uint64_t digest, const void *bytes, size_t size)
{
    if (size < LEAST_THREADED_BYTES)
        return XXH3_64bits_withSeed(bytes, size, digest);
    Piece pieces[DIGEST_THREADS];
    uint64_t hashes[DIGEST_THREADS];
    GThreadPool *pool =
        g_thread_pool_new(hash_piece, NULL, (int)g_get_num_processors(), FALSE, NULL);
    size_t step = divide_up(size, DIGEST_THREADS);
    for (size_t i = 0; i < DIGEST_THREADS; i++) {
        pieces[i] =
            (Piece){(const uint8_t *)bytes + i * step, MIN(step, size - i * step), &hashes[i]};
        g_thread_pool_push(pool, &pieces[i], NULL);
    }
    g_thread_pool_free(pool, FALSE, TRUE);
    return XXH3_64bits_withSeed(hashes, sizeof hashes, digest);
}

uint64_t mailbox_digest(const Job *job, const uint8_t *mailbox, bool with_inputs)
{
    g_autofree size_t *offsets = mailbox_layout(job);
    uint64_t digest = 0;
    for (int i = 0; i < (int)job->buffers->len; i++) {
        Extent extent = buffer_judged_extent(job_buffer(job, i), with_inputs);
        if (extent.size > 0)
            digest = digest_add(digest, mailbox + offsets[i] + extent.offset, extent.size);
    }
    return digest;
}
