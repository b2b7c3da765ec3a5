#include "inputs/stencil_table.h"

typedef struct {
    uint32_t control;
    float weight;
} Entry;

typedef struct {
    uint32_t size;
    Entry *entries;
} Row;

/* One level's vertices in terms of the controls. */
typedef struct {
    uint32_t controls;
    uint32_t count;
    Row *rows;
} Level;

/* Sums rows. Between two sums, every total is zero. */
typedef struct {
    double *totals;    /* For each control. */
    uint32_t *touched; /* The controls whose totals are not zero. */
} Accumulator;

static Level level_of_cage(uint32_t controls)
{
    Level level = {controls, controls, g_new(Row, controls)};
    for (uint32_t i = 0; i < controls; i++)
        level.rows[i] = (Row){1, g_memdup2(&(Entry){i, 1}, sizeof(Entry))};
    return level;
}

static void free_entries(Row *rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_free(rows[i].entries);
}

static Row sum_terms(const Accumulator *sum, const Subdivision *step, const Row *points,
                     size_t point)
{
    uint32_t size = 0;
    const Term *terms = &g_array_index(step->terms, Term, 0);
    for (uint32_t t = step->first_term[point]; t != 0; t = terms[t].next) {
        Row source = points[terms[t].source];
        for (uint32_t i = 0; i < source.size; i++) {
            Entry entry = source.entries[i];
            if (sum->totals[entry.control] == 0)
                sum->touched[size++] = entry.control;
            sum->totals[entry.control] += terms[t].weight * entry.weight;
        }
    }
    Row row = {size, g_new(Entry, size)};
    for (uint32_t i = 0; i < size; i++) {
        uint32_t control = sum->touched[i];
        /* A barely sharp crease must not make a weight that a device could flush to zero. */
        row.entries[i] = (Entry){control, (float)MAX(sum->totals[control], FLT_MIN)};
        sum->totals[control] = 0;
    }
    return row;
}

static void compute_points(const Subdivision *step, uint32_t controls, Row *points, size_t first,
                           size_t end)
{
#pragma omp parallel
    {
        Accumulator sum = {g_new0(double, controls), g_new(uint32_t, controls)};
#pragma omp for
        for (size_t point = first; point < end; point++)
            points[point] = sum_terms(&sum, step, points, point);
        g_free(sum.totals);
        g_free(sum.touched);
    }
}

static void subdivide(Level *level, const Topology *topology, Scheme scheme)
{
    g_autoptr(Subdivision) step = subdivision_new(topology, scheme);
    size_t parents = level->count;
    size_t children = topology_refined_vertices(topology);
    size_t face_points_end = parents + topology->face_count;
    Row *points = g_renew(Row, level->rows, parents + children);
    compute_points(step, level->controls, points, parents, face_points_end);
    compute_points(step, level->controls, points, face_points_end, parents + children);
    free_entries(points, parents);
    level->rows = memmove(points, points + parents, children * sizeof(Row));
    level->count = children;
}

/* A guide to the next level's entries, as each face hands its corners' rows to each of its edges
 * and vertices. A regular cage costs up to 64 for each new row. */
static double cost_of_next(const Level *level, const Topology *topology)
{
    double cost = 0;
    for (uint32_t f = 0; f < topology->face_count; f++) {
        uint32_t first = topology->first_corner[f];
        uint32_t end = topology->first_corner[f + 1];
        for (uint32_t c = first; c < end; c++)
            cost += (double)(end - first) * level->rows[topology->corners[c].vertex].size;
    }
    return cost;
}

static bool check_cage(const Mesh *cage, GError **error)
{
    double cost = 0;
    uint32_t largest = 0;
    for (guint f = 0; f < cage->face_sizes->len; f++) {
        uint32_t size = g_array_index(cage->face_sizes, uint32_t, f);
        cost += (double)size * size;
        largest = MAX(largest, size);
    }
    if (cost <= MAX_CAGE_COST)
        return true;
    return fail(error, ERROR_INPUT,
                "the mesh is too large to subdivide: its %u faces have up to %u corners, and the "
                "squares of their sizes sum to %.0f, over the limit of %d",
                cage->face_sizes->len, largest, cost, MAX_CAGE_COST);
}

static StencilTable *compress(const Level *level)
{
    StencilTable *table = g_new0(StencilTable, 1);
    table->controls = level->controls;
    table->rows = level->count;
    table->sizes = blob_new(table->rows * sizeof(uint32_t));
    table->offsets = blob_new(table->rows * sizeof(uint32_t));
    uint32_t *sizes = table->sizes->data;
    uint32_t *offsets = table->offsets->data;
    for (uint32_t r = 0; r < table->rows; r++) {
        sizes[r] = level->rows[r].size;
        offsets[r] = table->entries;
        table->entries += sizes[r];
    }
    table->indices = blob_new(table->entries * sizeof(uint32_t));
    table->weights = blob_new(table->entries * sizeof(float));
    uint32_t *indices = table->indices->data;
    float *weights = table->weights->data;
#pragma omp parallel for
    for (uint32_t r = 0; r < table->rows; r++) {
        for (uint32_t i = 0; i < sizes[r]; i++) {
            indices[offsets[r] + i] = level->rows[r].entries[i].control;
            weights[offsets[r] + i] = level->rows[r].entries[i].weight;
        }
    }
    return table;
}

StencilTable *stencil_table_new(const Mesh *cage, Scheme scheme, uint32_t most_rows, GError **error)
{
    enum { MOST_COST_PER_ROW = 128 };
    if (!check_cage(cage, error))
        return NULL;
    Topology *topology = topology_of_mesh(cage);
    Level level = level_of_cage(topology->vertex_count);
    int depth = 0;
    do {
        subdivide(&level, topology, scheme);
        g_autoptr(Topology) parent = topology;
        topology = topology_refine(parent);
        depth++;
    } while (topology_refined_vertices(topology) <= most_rows &&
             cost_of_next(&level, topology) <= (double)MOST_COST_PER_ROW * most_rows);
    topology_free(topology);

    StencilTable *table = compress(&level);
    table->level = depth;
    free_entries(level.rows, level.count);
    g_free(level.rows);
    return table;
}

void stencil_table_free(StencilTable *table)
{
    if (!table)
        return;
    blob_unref(table->sizes);
    blob_unref(table->offsets);
    blob_unref(table->indices);
    blob_unref(table->weights);
    g_free(table);
}
