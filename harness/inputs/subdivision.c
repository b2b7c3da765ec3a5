#include "inputs/subdivision.h"

typedef struct {
    uint32_t edges, faces;
    uint32_t sharp_now, sharp_next; /* Edges that are sharp at this level, and at the next. */
    double fading;                  /* The summed sharpness of those that are sharp only now. */
} Ring;

/* What a vertex's point takes from each kind of neighbour. */
typedef struct {
    double itself;
    double face;
    double edge; /* From the far end of each edge, with the next two added where it is sharp. */
    double sharp_now, sharp_next;
} VertexRule;

typedef struct {
    const Topology *parent;
    Scheme scheme;
    uint32_t face_points, edge_points, vertex_points; /* The number of the first of each. */
    VertexRule *rules;
    Subdivision *result;
} Builder;

static Ring *count_rings(const Topology *topology)
{
    Ring *rings = g_new0(Ring, topology->vertex_count);
    for (uint32_t c = 0; c < topology->corner_count; c++)
        rings[topology->corners[c].vertex].faces++;
    for (uint32_t e = 0; e < topology->edge_count; e++) {
        float sharpness = topology->edges[e].sharpness;
        for (int end = 0; end < 2; end++) {
            Ring *ring = &rings[topology->edges[e].ends[end]];
            ring->edges++;
            ring->sharp_now += sharpness > 0;
            ring->sharp_next += sharpness > 1;
            ring->fading += sharpness > 1 ? 0 : sharpness;
        }
    }
    return rings;
}

/* Adds `share` of the rule for a vertex with so many sharp edges: corner, crease or smooth. */
static void blend_rule(VertexRule *rule, const Ring *ring, uint32_t sharp_edges, double share,
                       double *sharp_weight)
{
    double valence = ring->edges;
    if (sharp_edges > 2 || ring->edges < 2) {
        rule->itself += share;
    } else if (sharp_edges == 2) {
        rule->itself += share * 6 / 8;
        *sharp_weight = share / 8;
    } else {
        rule->itself += share * (valence - 2) / valence;
        rule->edge += share / (valence * valence);
        rule->face += share / (valence * ring->faces);
    }
}

/* Where creases run out within this step, their mean sharpness weighs the rule with them against
 * the rule without them. */
static VertexRule vertex_rule(const Ring *ring)
{
    uint32_t fading_edges = ring->sharp_now - ring->sharp_next;
    double share = fading_edges > 0 ? ring->fading / fading_edges : 1;
    VertexRule rule = {0};
    blend_rule(&rule, ring, ring->sharp_now, share, &rule.sharp_now);
    blend_rule(&rule, ring, ring->sharp_next, 1 - share, &rule.sharp_next);
    return rule;
}

/* The share of an edge's point that follows the smooth rule, rather than being the midpoint. */
static double smoothness(const Builder *builder, uint32_t edge)
{
    double sharpness = builder->parent->edges[edge].sharpness;
    return builder->scheme == SCHEME_BILINEAR ? 0 : MAX(1 - sharpness, 0);
}

static void add_term(Builder *builder, uint32_t point, uint32_t source, double weight)
{
    if (weight == 0)
        return;
    Subdivision *result = builder->result;
    Term term = {source, result->first_term[point], weight};
    result->first_term[point] = result->terms->len;
    g_array_append_val(result->terms, term);
}

static void add_terms_of_face(Builder *builder, uint32_t face)
{
    uint32_t first = builder->parent->first_corner[face];
    uint32_t end = builder->parent->first_corner[face + 1];
    uint32_t point = builder->face_points + face;
    for (uint32_t c = first; c < end; c++) {
        Corner corner = builder->parent->corners[c];
        add_term(builder, point, corner.vertex, 1.0 / (end - first));
        add_term(builder, builder->edge_points + corner.edge, point,
                 smoothness(builder, corner.edge) / 4);
        add_term(builder, builder->vertex_points + corner.vertex, point,
                 builder->rules[corner.vertex].face);
    }
}

static void add_terms_of_edge(Builder *builder, uint32_t index)
{
    const Edge *edge = &builder->parent->edges[index];
    for (int end = 0; end < 2; end++) {
        uint32_t vertex = edge->ends[end];
        const VertexRule *rule = &builder->rules[vertex];
        add_term(builder, builder->edge_points + index, vertex,
                 0.5 - smoothness(builder, index) / 4);
        add_term(builder, builder->vertex_points + vertex, edge->ends[1 - end],
                 rule->edge + (edge->sharpness > 0 ? rule->sharp_now : 0) +
                     (edge->sharpness > 1 ? rule->sharp_next : 0));
    }
}

Subdivision *subdivision_new(const Topology *parent, Scheme scheme)
{
    Subdivision *result = g_new(Subdivision, 1);
    result->first_term = g_new0(uint32_t, parent->vertex_count + topology_refined_vertices(parent));
    result->terms = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(Term)), 1);
    g_autofree Ring *rings = count_rings(parent);
    g_autofree VertexRule *rules = g_new0(VertexRule, parent->vertex_count);
    Builder builder = {.parent = parent, .scheme = scheme, .rules = rules, .result = result};
    builder.face_points = parent->vertex_count;
    builder.edge_points = builder.face_points + parent->face_count;
    builder.vertex_points = builder.edge_points + parent->edge_count;

    for (uint32_t v = 0; v < parent->vertex_count; v++) {
        rules[v] = scheme == SCHEME_BILINEAR ? (VertexRule){.itself = 1} : vertex_rule(&rings[v]);
        add_term(&builder, builder.vertex_points + v, v, rules[v].itself);
    }
    for (uint32_t f = 0; f < parent->face_count; f++)
        add_terms_of_face(&builder, f);
    for (uint32_t e = 0; e < parent->edge_count; e++)
        add_terms_of_edge(&builder, e);
    return result;
}

void subdivision_free(Subdivision *subdivision)
{
    g_free(subdivision->first_term);
    g_array_unref(subdivision->terms);
    g_free(subdivision);
}
