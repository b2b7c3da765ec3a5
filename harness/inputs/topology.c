#include "inputs/topology.h"

#include <math.h>

static Topology *topology_new(size_t vertices, size_t edges, size_t faces, size_t corners)
{
    Topology *topology = g_new(Topology, 1);
    *topology = (Topology){
        .vertex_count = vertices,
        .edge_count = edges,
        .face_count = faces,
        .corner_count = corners,
        .first_corner = g_new0(uint32_t, faces + 1),
        .corners = g_new0(Corner, corners),
        .edges = g_new0(Edge, edges),
    };
    return topology;
}

void topology_free(Topology *topology)
{
    g_free(topology->first_corner);
    g_free(topology->corners);
    g_free(topology->edges);
    g_free(topology);
}

static Edge edge_between(uint32_t a, uint32_t b)
{
    return (Edge){.ends = {MIN(a, b), MAX(a, b)}};
}

static guint edge_hash(const void *pointer)
{
    const Edge *edge = pointer;
    return edge->ends[0] * 0x9e3779b1U + edge->ends[1];
}

static gboolean edge_equal(const void *one, const void *other)
{
    const Edge *a = one;
    const Edge *b = other;
    return a->ends[0] == b->ends[0] && a->ends[1] == b->ends[1];
}

/* `known` is the set of the topology's edges so far. */
static uint32_t find_or_add_edge(Topology *topology, GHashTable *known, Edge wanted)
{
    Edge *edge = g_hash_table_lookup(known, &wanted);
    if (!edge) {
        edge = &topology->edges[topology->edge_count++];
        *edge = wanted;
        g_hash_table_add(known, edge);
    }
    return edge - topology->edges;
}

static void sharpen_edges(Topology *topology, GHashTable *known, const GArray *creases)
{
    for (guint i = 0; i < creases->len; i++) {
        Crease crease = g_array_index(creases, Crease, i);
        Edge wanted = edge_between(crease.vertices[0], crease.vertices[1]);
        Edge *edge = g_hash_table_lookup(known, &wanted);
        if (edge)
            edge->sharpness = crease.sharpness;
    }
    g_autofree uint32_t *faces = g_new0(uint32_t, topology->corner_count);
    for (uint32_t c = 0; c < topology->corner_count; c++)
        faces[topology->corners[c].edge]++;
    for (uint32_t e = 0; e < topology->edge_count; e++)
        if (faces[e] != 2)
            topology->edges[e].sharpness = INFINITY;
}

Topology *topology_of_mesh(const Mesh *mesh)
{
    /* There are at most as many edges as corners. */
    Topology *topology = topology_new(mesh->positions->len / 3, mesh->corners->len,
                                      mesh->face_sizes->len, mesh->corners->len);
    topology->edge_count = 0;
    g_autoptr(GHashTable) known = g_hash_table_new(edge_hash, edge_equal);
    for (uint32_t f = 0; f < topology->face_count; f++) {
        uint32_t first = topology->first_corner[f];
        uint32_t size = g_array_index(mesh->face_sizes, uint32_t, f);
        const uint32_t *vertices = &g_array_index(mesh->corners, uint32_t, first);
        topology->first_corner[f + 1] = first + size;
        for (uint32_t i = 0; i < size; i++) {
            Edge edge = edge_between(vertices[i], vertices[(i + 1) % size]);
            topology->corners[first + i] =
                (Corner){vertices[i], find_or_add_edge(topology, known, edge)};
        }
    }
    sharpen_edges(topology, known, mesh->creases);
    return topology;
}

/* A child has an edge for each corner, from the face's point to the point of the corner's edge, and
 * then two halves for each edge. This gives the half at one end. */
static uint32_t half_edge(const Topology *parent, uint32_t edge, bool second_end)
{
    return parent->corner_count + 2 * edge + second_end;
}

static void split_face(const Topology *parent, uint32_t face, Topology *child)
{
    uint32_t edge_points = parent->face_count;
    uint32_t vertex_points = edge_points + parent->edge_count;
    uint32_t end = parent->first_corner[face + 1];
    for (uint32_t c = parent->first_corner[face], previous = end - 1; c < end; previous = c++) {
        uint32_t vertex = parent->corners[c].vertex;
        uint32_t leaving = parent->corners[c].edge;
        uint32_t arriving = parent->corners[previous].edge;
        Corner *quad = &child->corners[(size_t)4 * c];
        quad[0] = (Corner){vertex_points + vertex,
                           half_edge(parent, leaving, parent->edges[leaving].ends[0] != vertex)};
        quad[1] = (Corner){edge_points + leaving, c};
        quad[2] = (Corner){face, previous};
        quad[3] = (Corner){edge_points + arriving,
                           half_edge(parent, arriving, parent->edges[arriving].ends[1] == vertex)};
        child->first_corner[c + 1] = 4 * (c + 1);
        child->edges[c] = edge_between(face, edge_points + leaving);
    }
}

Topology *topology_refine(const Topology *parent)
{
    size_t corners = parent->corner_count;
    Topology *child = topology_new(topology_refined_vertices(parent),
                                   corners + (size_t)2 * parent->edge_count, corners, 4 * corners);
    for (uint32_t f = 0; f < parent->face_count; f++)
        split_face(parent, f, child);
    uint32_t vertex_points = parent->face_count + parent->edge_count;
    for (uint32_t e = 0; e < parent->edge_count; e++) {
        const Edge *edge = &parent->edges[e];
        for (int end = 0; end < 2; end++)
            child->edges[half_edge(parent, e, end)] = (Edge){
                {parent->face_count + e, vertex_points + edge->ends[end]},
                MAX(edge->sharpness - 1, 0),
            };
    }
    return child;
}
