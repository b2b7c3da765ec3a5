#include "base/blob.h"

#include <string.h>
#include <sys/mman.h>
#include <xxhash.h>

enum { LEAST_HUGE_BYTES = 4 << 20 };

void *bulk_alloc(size_t size)
{
    char *data = g_malloc0(size);
    if (size >= LEAST_HUGE_BYTES)
        madvise(data - (uintptr_t)data % PAGE_BYTES, size, MADV_HUGEPAGE);
    return data;
}

Blob *blob_new(size_t size)
{
    /* The data follows the header in one block, which calloc() can leave as untouched pages. */
    Blob *blob = bulk_alloc(sizeof(Blob) + PAGE_BYTES + size);
    char *end_of_header = (char *)(blob + 1);
    blob->data = end_of_header + PAGE_BYTES - (uintptr_t)end_of_header % PAGE_BYTES;
    blob->size = size;
    g_atomic_ref_count_init(&blob->references);
    return blob;
}

Blob *blob_copy(const void *data, size_t size)
{
    Blob *blob = blob_new(size);
    if (size > 0)
        memcpy(blob->data, data, size);
    return blob;
}

Blob *blob_slice(Blob *blob, size_t offset, size_t size)
{
    g_assert(offset <= blob->size && size <= blob->size - offset);
    Blob *slice = g_new0(Blob, 1);
    slice->data = (char *)blob->data + offset;
    slice->size = size;
    slice->whole = blob_ref(blob->whole ? blob->whole : blob);
    g_atomic_ref_count_init(&slice->references);
    return slice;
}

Blob *blob_ref(Blob *blob)
{
    g_atomic_ref_count_inc(&blob->references);
    return blob;
}

void blob_unref(Blob *blob)
{
    if (blob && g_atomic_ref_count_dec(&blob->references)) {
        blob_unref(blob->whole);
        g_free(blob);
    }
}

uint64_t blob_hash(Blob *blob)
{
    Blob *whole = blob->whole ? blob->whole : blob;
    if (whole->hash == 0)
        whole->hash = XXH3_64bits(whole->data, whole->size);
    return whole->hash;
}
