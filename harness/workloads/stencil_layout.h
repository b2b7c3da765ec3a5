/* A stencil table laid out for the tuned kernel.
 *
 * Neighbouring rows come from one face of the cage, and so share their controls. A run of them, a
 * bundle, becomes a list of controls and a dense block of weights with a column for each. Faces
 * with like surroundings have equal blocks, which are stored once. */
#pragma once

#include "inputs/stencil_table.h"

typedef struct {
    uint32_t lanes;      /* A work-item sums this many rows at once, in a vector. */
    uint32_t most_items; /* The work-items that may share a bundle, taking its rows in turn. */
} BundleShape;

/* One work-item's share of a bundle: `rows` rows that lie `step` apart. Its vectors of weights, one
 * for each column, lie `step` apart too. */
typedef struct {
    uint32_t first_row;
    uint32_t first_index;
    uint32_t first_weight; /* In vectors. */
    uint32_t columns;
    uint16_t step;
    uint16_t rows;
} StencilItem;

typedef struct {
    BundleShape shape;
    Blob *items;   /* StencilItem, by ascending first row. */
    Blob *indices; /* uint32_t: the control of each column. */
    Blob *weights; /* Vectors of floats; zero where a row lacks the column's control. */
} StencilLayout;

StencilLayout *stencil_layout_new(const StencilTable *table, BundleShape shape);
void stencil_layout_free(StencilLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StencilLayout, stencil_layout_free)

/* Gives a range of items that includes all that hold one of rows [start, end). */
void stencil_layout_find(const StencilLayout *layout, uint32_t start, uint32_t end,
                         uint32_t *first_item, uint32_t *end_item);
