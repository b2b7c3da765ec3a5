#include "inputs/sphere_clusters.h"

#include <glib.h>

typedef struct {
    Float4 sphere, material;
    double key;
} Member;

static int compare_keys(const void *a, const void *b)
{
    double difference = ((const Member *)a)->key - ((const Member *)b)->key;
    return (difference > 0) - (difference < 0);
}

/* The middle and the size of the box around some spheres. */
static Vec3 measure(const Member *members, int count, Vec3 *size)
{
    Vec3 low = {INFINITY, INFINITY, INFINITY};
    Vec3 high = vec3_scale(low, -1);
    for (int i = 0; i < count; i++) {
        Float4 s = members[i].sphere;
        low = (Vec3){fmin(low.x, s.x - s.w), fmin(low.y, s.y - s.w), fmin(low.z, s.z - s.w)};
        high = (Vec3){fmax(high.x, s.x + s.w), fmax(high.y, s.y + s.w), fmax(high.z, s.z + s.w)};
    }
    *size = vec3_sub(high, low);
    return vec3_step(low, 0.5, *size);
}

/* Halves `clusters` clusters' worth of spheres across their longest axis, until one is left. */
static void split(Member *members, int clusters, double margin, Float4 *bounds)
{
    int count = clusters * CLUSTER_SPHERES;
    Vec3 size;
    Vec3 middle = measure(members, count, &size);
    if (clusters == 1) {
        double radius = 0;
        for (int i = 0; i < count; i++)
            radius = fmax(radius, vec3_length(vec3_sub(vec3_of(members[i].sphere), middle)) +
                                      members[i].sphere.w);
        *bounds = float4_of(middle, radius + margin);
        return;
    }
    int axis = size.x >= fmax(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    for (int i = 0; i < count; i++)
        members[i].key = vec3_at(vec3_of(members[i].sphere), axis);
    qsort(members, count, sizeof *members, compare_keys);
    int half = clusters / 2;
    split(members, half, margin, bounds);
    split(&members[(size_t)half * CLUSTER_SPHERES], clusters - half, margin, &bounds[half]);
}

SphereClusters cluster_spheres(PathScene *scene)
{
    SphereClusters clusters = {.count =
                                   (scene->sphere_count - scene->lamp_count) / CLUSTER_SPHERES};
    int count = clusters.count * CLUSTER_SPHERES;
    clusters.loose = scene->sphere_count - count;
    if (count == 0)
        return clusters;

    Float4 *spheres = &scene->spheres[clusters.loose];
    Float4 *materials = &scene->materials[ROOM_SIDES + clusters.loose];
    g_autofree Member *members = g_new(Member, count);
    for (int i = 0; i < count; i++)
        members[i] = (Member){spheres[i], materials[i], 0};
    /* Far above the rounding in a test from anywhere in the room. */
    double margin =
        1e-4 * vec3_length(vec3_sub(vec3_of(scene->view.high), vec3_of(scene->view.low)));
    split(members, clusters.count, margin, clusters.bounds);
    for (int i = 0; i < count; i++) {
        spheres[i] = members[i].sphere;
        materials[i] = members[i].material;
    }
    return clusters;
}
