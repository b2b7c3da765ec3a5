/* How the faces, edges and vertices of one level of subdivision are connected. Any mesh will do:
 * an edge may have any number of faces, and a face may name a vertex twice. */
#pragma once

#include "inputs/mesh.h"

typedef struct {
    uint32_t vertex;
    uint32_t edge; /* To the face's next corner. */
} Corner;

typedef struct {
    uint32_t ends[2];
    float sharpness; /* Infinite unless the edge has exactly two faces. */
} Edge;

typedef struct {
    uint32_t vertex_count, edge_count, face_count, corner_count;
    uint32_t *first_corner; /* For each face, and one more that ends the last. */
    Corner *corners;
    Edge *edges;
} Topology;

Topology *topology_of_mesh(const Mesh *mesh);
/* The next level, with a quad for each corner. Its vertices are one for each face, then one for
 * each edge, then one for each vertex. */
Topology *topology_refine(const Topology *parent);
void topology_free(Topology *topology);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Topology, topology_free)

static inline size_t topology_refined_vertices(const Topology *topology)
{
    return (size_t)topology->face_count + topology->edge_count + topology->vertex_count;
}
