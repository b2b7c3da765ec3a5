/* Bulk data that workers can map. Every blob is a range of one anonymous shared file, which each
 * worker inherits, so a job names its data by offset and nothing large crosses a pipe. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Blob {
    void *data;
    size_t size;
    uint64_t offset;    /* In the shared file. Offsets are never reused. */
    struct Blob *whole; /* The blob that a slice is part of, or NULL. */
    uint64_t hash;      /* Private: see blob_hash(). */
    bool borrowed;      /* Private: mapped from another process's file. */
} Blob;

/* Zeroed and page-aligned. Like g_malloc(), ends the program when memory runs out. */
Blob *blob_new(size_t size);
Blob *blob_copy(const void *data, size_t size);
/* A part of `blob`, which it keeps alive. */
Blob *blob_slice(Blob *blob, size_t offset, size_t size);
Blob *blob_ref(Blob *blob);
/* Accepts NULL. */
void blob_unref(Blob *blob);

/* A hash of the contents (for a slice, of its whole). The contents must not change afterwards. */
uint64_t blob_hash(Blob *blob);

/* The bytes that this process's blobs hold now. */
size_t blob_bytes_alive(void);

/* The shared file, for a worker to inherit. */
int blob_file(void);
/* In a worker: maps a range of the inherited file. */
Blob *blob_borrow(int file, uint64_t offset, size_t size, bool writable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Blob, blob_unref)
