#include "inputs/clustering.h"

#include <stdbool.h>

typedef struct {
    Points points;
    uint32_t per_group;
    Clustering *clustering;
} Builder;

/* Points above `threshold` on `axis` lie on the far side. */
typedef struct {
    int axis;
    int threshold;
} Cut;

/* The coordinates of the point at a place in the order. */
static const uint8_t *point_at(const Builder *builder, uint32_t place)
{
    size_t point = builder->clustering->order[place];
    return builder->points.coordinates + point * builder->points.dimensions;
}

/* Cuts the axis of greatest variance at its mean. */
static Cut widest_cut(const Builder *builder, Span span)
{
    uint64_t sums[MAX_CLUSTERING_DIMENSIONS] = {0};
    uint64_t squares[MAX_CLUSTERING_DIMENSIONS] = {0};
    for (uint32_t i = 0; i < span.count; i++) {
        const uint8_t *point = point_at(builder, span.first + i);
        for (int axis = 0; axis < builder->points.dimensions; axis++) {
            sums[axis] += point[axis];
            squares[axis] += (uint64_t)point[axis] * point[axis];
        }
    }
    Cut cut = {0};
    double widest = -1;
    for (int axis = 0; axis < builder->points.dimensions; axis++) {
        double mean = (double)sums[axis] / span.count;
        double spread = (double)squares[axis] - mean * (double)sums[axis];
        if (spread > widest) {
            widest = spread;
            cut = (Cut){axis, (int)mean};
        }
    }
    return cut;
}

/* Moves the near side's points to the front, and counts them. */
static uint32_t partition(const Builder *builder, Span span, Cut cut)
{
    uint32_t *order = builder->clustering->order + span.first;
    uint32_t near = 0;
    for (uint32_t i = 0; i < span.count; i++) {
        if (point_at(builder, span.first + i)[cut.axis] <= cut.threshold) {
            uint32_t point = order[i];
            order[i] = order[near];
            order[near++] = point;
        }
    }
    return near;
}

static void add_cluster(Clustering *clustering, Span span)
{
    for (uint32_t i = 0; i < span.count; i++)
        clustering->cluster_of[clustering->order[span.first + i]] = clustering->members->len;
    g_array_append_val(clustering->members, span);
}

/* Makes at most `budget` clusters of the span, and groups them unless a caller will. The depth is
 * at most 256 for each dimension, as every cut narrows one. */
static void split(const Builder *builder, Span span, uint32_t budget, bool grouped)
{
    Clustering *clustering = builder->clustering;
    uint32_t first_cluster = clustering->members->len;
    uint32_t near = budget > 1 ? partition(builder, span, widest_cut(builder, span)) : span.count;
    bool is_leaf = near == span.count;
    bool is_group = !grouped && (is_leaf || budget <= builder->per_group);

    if (is_leaf) {
        add_cluster(clustering, span);
    } else {
        uint32_t share = (uint32_t)(((uint64_t)budget * near + span.count / 2) / span.count);
        share = CLAMP(share, 1, budget - 1);
        split(builder, (Span){span.first, near}, share, grouped || is_group);
        split(builder, (Span){span.first + near, span.count - near}, budget - share,
              grouped || is_group);
    }

    Span group = {first_cluster, clustering->members->len - first_cluster};
    for (uint32_t i = 0; is_group && i < span.count; i++)
        clustering->group_of[clustering->order[span.first + i]] = group;
}

Clustering *clustering_new(Points points, ClusteringLimits limits)
{
    g_assert(points.count > 0 && points.dimensions <= MAX_CLUSTERING_DIMENSIONS);
    Clustering *clustering = g_new(Clustering, 1);
    clustering->order = g_new(uint32_t, points.count);
    clustering->members = g_array_new(FALSE, FALSE, sizeof(Span));
    clustering->cluster_of = g_new(uint32_t, points.count);
    clustering->group_of = g_new(Span, points.count);
    for (uint32_t i = 0; i < points.count; i++)
        clustering->order[i] = i;
    Builder builder = {points, limits.per_group, clustering};
    split(&builder, (Span){0, points.count}, MIN(limits.clusters, points.count), false);
    return clustering;
}

void clustering_free(Clustering *clustering)
{
    if (!clustering)
        return;
    g_free(clustering->order);
    g_array_unref(clustering->members);
    g_free(clustering->cluster_of);
    g_free(clustering->group_of);
    g_free(clustering);
}
