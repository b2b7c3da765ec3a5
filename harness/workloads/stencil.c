/* Evaluates a subdivision stencil table: a sparse matrix times the vertices of a cage. */
#include "reference/stencil.h"

#include <math.h>

#include "base/random.h"
#include "inputs/cage.h"
#include "inputs/point_picture.h"
#include "workloads/stencil_layout.h"
#include "workloads/workload.h"

typedef struct {
    int faces;
    int rows;
    Scheme table;
    int offset, length, stride;
    int batches;
} Params;

static const char *const table_names[] = {
    [SCHEME_CATMULL_CLARK] = "vertex", [SCHEME_BILINEAR] = "varying", NULL};

/* These bounds keep the index of every entry and every float within 32 bits. */
static const Field param_fields[] = {
    {FIELD(Params, faces, INT), .fallback = 1600, .min = 32, .max = 1 << 22},
    {FIELD(Params, rows, INT), .fallback = 120000, .min = 1, .max = 1 << 23},
    {FIELD(Params, table, CHOICE), .choices = table_names},
    {FIELD(Params, offset, INT), .min = 0, .max = 29},
    {FIELD(Params, length, INT), .fallback = 3, .min = 3, .max = 16},
    {FIELD(Params, stride, INT), .fallback = 3, .min = 3, .max = 32},
    {FIELD(Params, batches, INT), .fallback = 1, .min = 1, .max = 64},
    {0},
};

typedef struct {
    const Params *params;
    Mesh *generated; /* NULL with the user's mesh. */
    const Mesh *cage;
    StencilTable *table;
    StencilLayout *layouts[2]; /* Indexed by whether they are for a CPU. */
    Blob *vertices; /* The controls, then a vertex for each row, as a launch finds them. */
    double *sums;
} State;

/* One launch: rows [start, end), of which the first goes to vertex `first_result` of `results`. */
typedef struct {
    int queue;
    int controls, results;
    uint32_t start, end, first_result;
} Batch;

static size_t vertex_bytes(const State *state)
{
    return state->params->stride * sizeof(float);
}

static bool check_params(const void *pointer, Outline *outline G_GNUC_UNUSED, GError **error)
{
    const Params *params = pointer;
    if (params->offset + params->length <= params->stride)
        return true;
    return fail(error, ERROR_INPUT, "offset %d and length %d do not fit in a stride of %d",
                params->offset, params->length, params->stride);
}

/* The first three summed floats of a control are its position. The floats that a kernel must write
 * start as NaN, which never passes, and all the others are random. */
static Blob *make_vertices(const State *state, uint64_t seed)
{
    const Params *params = state->params;
    size_t controls = state->table->controls;
    size_t count = controls + state->table->rows;
    Blob *vertices = blob_new(count * vertex_bytes(state));
#pragma omp parallel for
    for (size_t v = 0; v < count; v++) {
        Random random = random_stream(seed, v + 1);
        float *vertex = (float *)vertices->data + v * params->stride;
        for (int k = 0; k < params->stride; k++)
            vertex[k] = (float)random_between(&random, -1, 1);
        float *summed = vertex + params->offset;
        if (v < controls)
            memcpy(summed, &g_array_index(state->cage->positions, float, 3 * v), sizeof(float[3]));
        for (int k = 0; v >= controls && k < params->length; k++)
            summed[k] = NAN;
    }
    return vertices;
}

static void free_state(void *pointer)
{
    State *state = pointer;
    mesh_free(state->generated);
    stencil_table_free(state->table);
    stencil_layout_free(state->layouts[0]);
    stencil_layout_free(state->layouts[1]);
    blob_unref(state->vertices);
    g_free(state->sums);
    g_free(state);
}

static void *prepare(const void *pointer, const Inputs *inputs, GError **error)
{
    const Params *params = pointer;
    State *state = g_new0(State, 1);
    state->params = params;
    state->generated = inputs->mesh ? NULL : cage_generate(params->faces, inputs->seed);
    state->cage = inputs->mesh ? inputs->mesh : state->generated;
    state->table = stencil_table_new(state->cage, params->table, params->rows, error);
    if (!state->table) {
        free_state(state);
        return NULL;
    }
    state->vertices = make_vertices(state, inputs->seed);
    return state;
}

static StencilProblem problem_of(const State *state)
{
    return (StencilProblem){
        .rows = state->table->rows,
        .sizes = state->table->sizes->data,
        .offsets = state->table->offsets->data,
        .indices = state->table->indices->data,
        .weights = state->table->weights->data,
        .controls = state->vertices->data,
        .offset = state->params->offset,
        .length = state->params->length,
        .stride = state->params->stride,
    };
}

static void reference(void *pointer)
{
    State *state = pointer;
    StencilProblem problem = problem_of(state);
    state->sums = g_new(double, problem.rows *problem.length);
    stencil_reference(&problem, state->sums);
}

static char *describe(const Expectation *expectation, size_t element)
{
    const State *state = expectation->context;
    StencilProblem problem = problem_of(state);
    size_t component = element % problem.stride;
    if (component < problem.offset || component >= problem.offset + problem.length)
        return g_strdup("a float that no kernel should write");
    return g_strdup_printf("a sum of %u controls, at level %d",
                           problem.sizes[element / problem.stride], state->table->level);
}

static void expect(void *pointer, FloatRules rules, GPtrArray *expectations)
{
    const State *state = pointer;
    StencilProblem problem = problem_of(state);
    Expectation *results =
        expectation_new("vertices", EXPECT_INTERVAL, ELEMENT_F32, problem.rows * problem.stride);
    results->shape[0] = problem.stride;
    results->shape[1] = problem.rows;
    results->rule = "float sums and products are correctly rounded";
    results->describe = describe;
    results->context = state;

    const float *untouched = problem.controls + state->table->controls * problem.stride;
    memcpy(results->low, untouched, expectation_bytes(results));
    memcpy(results->high, untouched, expectation_bytes(results));
    stencil_bounds(&problem, state->sums, rules, results->low, results->high);
    g_ptr_array_add(expectations, results);
}

/* A CPU fills wide vectors from one work-item. A GPU wants neighbouring work-items to read
 * neighbouring weights and to write neighbouring vertices. Below level 3, few rows share a bundle.
 */
static BundleShape bundle_shape(const StencilTable *table, bool for_cpu)
{
    bool shallow = table->level < 3;
    return for_cpu ? (BundleShape){.lanes = shallow ? 4 : 16, .most_items = 1}
                   : (BundleShape){.lanes = shallow ? 2 : 4, .most_items = 16};
}

/* How many of a vertex's floats one work-item of the tuned kernel sums. Taking all of them saves
 * loads, but leaves a GPU short of work-items on a small table. */
static int sums_per_item(const State *state, const Device *device)
{
    enum { ITEMS_PER_UNIT = 1024 };
    size_t items = state->table->rows / bundle_shape(state->table, false).lanes;
    bool filled = device->type == DEVICE_CPU || items >= ITEMS_PER_UNIT * device->compute_units;
    return filled ? state->params->length : 1;
}

static void lay_out(void *pointer, bool for_cpu)
{
    State *state = pointer;
    state->layouts[for_cpu] = stencil_layout_new(state->table, bundle_shape(state->table, for_cpu));
}

/* Adds the arrays that the variant reads, in the order of its last arguments. */
static void add_table(Job *job, const StencilTable *table, const StencilLayout *layout)
{
    if (layout) {
        job_add_input(job, "items", layout->items);
    } else {
        job_add_input(job, "sizes", table->sizes);
        job_add_input(job, "offsets", table->offsets);
    }
    job_add_input(job, "indices", layout ? layout->indices : table->indices);
    job_add_input(job, "weights", layout ? layout->weights : table->weights);
}

/* Adds a launch with all its arguments but the table. */
static Step *add_launch(Job *job, const State *state, const StencilLayout *layout,
                        const Config *config, Batch batch)
{
    Step *step =
        job_add_launch(job, PHASE_WORK, batch.queue, layout ? "stencil_tuned" : "stencil_plain");
    step_arg_buffer(step, batch.controls);
    step_arg_buffer(step, batch.results);
    step_arg_uint(step, state->params->offset);
    step_arg_uint(step, batch.start);
    step_arg_uint(step, batch.end);
    step_arg_uint(step, batch.first_result);
    size_t work_items = batch.end - batch.start;
    if (layout) {
        uint32_t first_item = 0;
        uint32_t end_item = 0;
        stencil_layout_find(layout, batch.start, batch.end, &first_item, &end_item);
        step_arg_uint(step, first_item);
        step_arg_uint(step, end_item);
        work_items = (size_t)(end_item - first_item) * state->params->length /
                     sums_per_item(state, job->device);
    }
    step_cover(step, &config->work_group, work_items, 0);
    return step;
}

static bool make_job(void *pointer, const JobRequest *request, Job *job,
                     GError **error G_GNUC_UNUSED)
{
    const State *state = pointer;
    const Params *params = state->params;
    const StencilTable *table = state->table;
    bool for_cpu = job->device->type == DEVICE_CPU;
    const StencilLayout *layout =
        config_is_variant(request->config, "tuned") ? state->layouts[for_cpu] : NULL;
    job_add_source(job, "stencil.cl");
    job_add_option(job, "-DLENGTH=%d -DSTRIDE=%d -DLANES=%u -DSUMS=%d", params->length,
                   params->stride, bundle_shape(table, for_cpu).lanes,
                   sums_per_item(state, job->device));
    job->work = table->rows;
    job->flops = 2.0 * table->entries * params->length;
    job->bytes = ((double)table->controls + table->rows) * params->length * sizeof(float);

    add_table(job, table, layout);
    int table_buffers = (int)job->buffers->len;
    SharedOutput output = {.name = "vertices",
                           .units = table->rows,
                           .unit_bytes = vertex_bytes(state),
                           .lead_bytes = table->controls * vertex_bytes(state),
                           .contents = state->vertices};
    Shares shares = job_add_shared_output(job, output, request->config->queues);
    for (int queue = 0; queue < shares.count; queue++) {
        Share share = shares.share[queue];
        size_t first_result = share.buffer == shares.lead ? table->controls : 0;
        size_t batches = MIN((size_t)params->batches, share.count);
        for (size_t i = 0; i < batches; i++) {
            size_t done = share.count * i / batches;
            Batch batch = {.queue = queue,
                           .controls = shares.lead,
                           .results = share.buffer,
                           .start = share.first + done,
                           .end = share.first + share.count * (i + 1) / batches,
                           .first_result = first_result + done};
            Step *step = add_launch(job, state, layout, request->config, batch);
            for (int buffer = 0; buffer < table_buffers; buffer++)
                step_arg_buffer(step, buffer);
        }
    }
    return true;
}

static Picture *draw(const void *pointer, const void *output)
{
    const State *state = pointer;
    return picture_of_points((const float *)output + state->params->offset, state->table->rows,
                             state->params->stride, state->cage);
}

const Workload stencil_workload = {
    .name = "stencil",
    .summary = "Catmull-Clark subdivision by stencil tables",
    .unit = "vertices",
    .variants = (const Variant[]){{.name = "plain", .dimensions = 1},
                                  {.name = "tuned", .dimensions = 1, .laid_out = true},
                                  {0}},
    .revision = 1,
    .params = param_fields,
    .params_size = sizeof(Params),
    .takes_mesh = true,
    .outline = check_params,
    .prepare = prepare,
    .free_state = free_state,
    .reference = reference,
    .expect = expect,
    .lay_out = lay_out,
    .make_job = make_job,
    .draw = draw,
};
