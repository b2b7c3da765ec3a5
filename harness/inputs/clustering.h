/* Tree-structured vector quantization: points are split in two along their widest axis, again and
 * again. The leaves are clusters, and subtrees of them are groups of similar clusters. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum { MAX_CLUSTERING_DIMENSIONS = 16 };

typedef struct {
    uint32_t first, count;
} Span;

typedef struct {
    const uint8_t *coordinates; /* `dimensions` for each point. */
    int dimensions;
    uint32_t count;
} Points;

typedef struct {
    uint32_t clusters;  /* The most in all. Equal points are never parted, so there may be fewer. */
    uint32_t per_group; /* The most clusters in one group. */
} ClusteringLimits;

typedef struct {
    uint32_t *order;      /* The points, cluster by cluster. */
    GArray *members;      /* Span of `order`, for each cluster. None is empty. */
    uint32_t *cluster_of; /* For each point. */
    Span *group_of;       /* For each point, the clusters of its group. */
} Clustering;

Clustering *clustering_new(Points points, ClusteringLimits limits);
/* Accepts NULL. */
void clustering_free(Clustering *clustering);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Clustering, clustering_free)
