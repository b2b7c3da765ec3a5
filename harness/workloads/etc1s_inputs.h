/* The inputs of the five ETC1S kernels, made as an encoder makes them: each from the image and the
 * stages before. */
#pragma once

#include "base/blob.h"
#include "inputs/clustering.h"
#include "inputs/image.h"
#include "reference/etc1s.h"

typedef enum {
    ETC1S_BLOCKS,    /* Encodes each block. */
    ETC1S_CLUSTERS,  /* Finds an endpoint for each cluster of pixels. */
    ETC1S_REFINE,    /* Moves each block to the best endpoint cluster nearby. */
    ETC1S_PATTERNS,  /* Finds each block's best selector cluster. */
    ETC1S_SELECTORS, /* Finds each block's selectors, given its endpoint. */
} Etc1sKernel;

/* Where a cluster's distinct colors and their weights are. */
typedef struct {
    uint64_t count, first;
} Etc1sPixelCluster;

/* What the kernel at hand has no need of may be NULL. Patterns end with padding, for
 * vector loads. */
typedef struct {
    Etc1sMetric metric;
    int width, height;
    uint32_t columns; /* Of blocks. */
    uint32_t block_count;
    Blob *tiles; /* Etc1sTile. The last row and column of pixels repeat to fill their blocks. */

    Clustering *clustering; /* Of the blocks, by color and contrast. */
    Blob *pixel_clusters;   /* Etc1sPixelCluster */
    Blob *colors;           /* Etc1sColor */
    Blob *weights;          /* uint32_t */
    size_t color_count;

    Blob *candidates; /* Etc1sCandidate, for each cluster. */
    Blob *currents;   /* Etc1sCandidate, for each block: that of its cluster. */
    Blob *endpoints;  /* Etc1sEndpoint, likewise. */

    Blob *patterns;    /* Etc1sPattern, for each selector cluster. */
    Blob *pattern_ids; /* uint32_t */
    Blob *spans;       /* Span, for each block: the candidates or patterns that it may choose. */
} Etc1sInputs;

Etc1sInputs *etc1s_inputs_new(const Picture *picture, Etc1sKernel kernel, Etc1sMetric metric,
                              ClusteringLimits limits);
void etc1s_inputs_free(Etc1sInputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Etc1sInputs, etc1s_inputs_free)

Etc1sEndpoint etc1s_inputs_fit_cluster(const Etc1sInputs *inputs, size_t cluster);

/* Ids count down, so that an index is no substitute for one. This also turns an id to an index. */
static inline uint32_t etc1s_id(size_t index, size_t count)
{
    return (uint32_t)(count - 1 - index);
}
