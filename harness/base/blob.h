/* Bulk data that many jobs share: counted references, slices and a cached hash. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { PAGE_BYTES = 4096 };

typedef struct Blob {
    void *data;
    size_t size;
    struct Blob *whole; /* The blob that a slice is part of, or NULL. */
    uint64_t hash;      /* Private: see blob_hash(). */
    gatomicrefcount references;
} Blob;

/* g_malloc0(), on huge pages where it is large: they are several times as quick to touch first. */
void *bulk_alloc(size_t size);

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

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Blob, blob_unref)
