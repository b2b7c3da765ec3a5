/* A stencil table: each vertex of a subdivided cage as a weighted sum of the cage's own vertices,
 * the controls. It is a sparse matrix in compressed rows. */
#pragma once

#include "base/blob.h"
#include "inputs/subdivision.h"

/* On the sum of the squares of a cage's face sizes, which the first level's entries grow with. */
enum { MAX_CAGE_COST = 1 << 26 };

typedef struct {
    int level;
    uint32_t controls, rows, entries;
    Blob *sizes;   /* uint32_t for each row. */
    Blob *offsets; /* uint32_t for each row: its first entry. */
    Blob *indices; /* uint32_t for each entry: a control, at most once in a row. */
    Blob *weights; /* float for each entry. A row's are positive, and sum to one. */
} StencilTable;

/* Subdivides once, and then for as long as the rows number at most `most_rows`. Stops sooner where
 * very large faces or valences would make the rows several times longer than usual. */
StencilTable *stencil_table_new(const Mesh *cage, Scheme scheme, uint32_t most_rows,
                                GError **error);
void stencil_table_free(StencilTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StencilTable, stencil_table_free)
