/* Conservative surface voxelization. Each queue clears and marks one slab of the grid. */
#include <CL/cl.h>

#include "inputs/mesh_scenes.h"
#include "workloads/int64.h"
#include "workloads/tuned_for.h"
#include "workloads/voxelize_scene.h"
#include "workloads/workload.h"

G_STATIC_ASSERT((int)SCENE_OVERHANG < (int)VOXEL_MARGIN);

/* As in the kernels. */
enum { GPU_CHUNK = 256, CPU_LANES = 16, CPU_ROWS_BYTES = sizeof(int16_t[4][CPU_LANES]) };

typedef enum { CELLS_BITS, CELLS_BYTES } Cells;

typedef struct {
    SceneKind scene;
    int triangles;
    int width, height, depth;
    Cells cells;
    TunedFor tuned_for;
} Params;

static const Field params_fields[] = {
    {FIELD(Params, scene, CHOICE), .choices = scene_kind_names},
    {FIELD(Params, triangles, INT), .fallback = 20000, .min = 1, .max = 1e7},
    {FIELD(Params, width, INT), .fallback = 128, .min = 1, .max = VOXEL_MAX_SIDE},
    {FIELD(Params, height, INT), .fallback = 128, .min = 1, .max = VOXEL_MAX_SIDE},
    {FIELD(Params, depth, INT), .fallback = 128, .min = 1, .max = VOXEL_MAX_SIDE},
    {FIELD(Params, cells, CHOICE), .choices = (const char *const[]){"bits", "bytes", NULL}},
    {FIELD(Params, tuned_for, CHOICE), .choices = TUNED_FOR_CHOICES},
    {0},
};

typedef struct {
    const Params *params;
    VoxelScene *scene;
    uint32_t *answer; /* The reference's grid, until an expectation takes it. */
} State;

/* One queue's part of a job. */
typedef struct {
    Job *job;
    const VoxelScene *scene;
    const WorkGroup *group;
    int positions, triangles; /* Buffers. */
    int queue;
    Share layers;
} Slab;

/* The meshes that touch a slab, as one run of triangles. */
typedef struct {
    int table; /* A buffer of the kernels' BatchMesh, with a last row that only holds `first`. */
    uint32_t meshes, triangles;
} Batch;

static bool outline(const void *untyped, Outline *outline G_GNUC_UNUSED, GError **error)
{
    const Params *params = untyped;
    double cells = (double)params->width * params->height * params->depth;
    if (params->cells == CELLS_BYTES && cells > 0x1p30)
        return fail(error, ERROR_INPUT, "a grid of %dx%dx%d bytes is over the limit of 1 GiB",
                    params->width, params->height, params->depth);
    return true;
}

static char *lacks(const void *params, int part, const Device *device)
{
    if (device_is_embedded(device) && !(device->float_config & CL_FP_ROUND_TO_NEAREST))
        return g_strdup("needs floats that round to nearest (CL_FP_ROUND_TO_NEAREST)");
    return lacks_int64(params, part, device);
}

static void *prepare(const void *untyped, const Inputs *inputs, GError **error G_GNUC_UNUSED)
{
    const Params *params = untyped;
    int size[3] = {params->width, params->height, params->depth};
    int cell_bits = params->cells == CELLS_BYTES ? 8 : 1;
    State *state = g_new0(State, 1);
    state->params = params;
    if (inputs->mesh) {
        state->scene = voxel_scene_fit(size, cell_bits, inputs->mesh);
    } else {
        g_autoptr(GPtrArray) meshes =
            mesh_scene_generate(params->scene, size, params->triangles, inputs->seed);
        state->scene = voxel_scene_new(size, cell_bits, meshes);
    }
    return state;
}

static void free_state(void *untyped)
{
    State *state = untyped;
    voxel_scene_free(state->scene);
    g_free(state->answer);
    g_free(state);
}

static void reference(void *untyped)
{
    State *state = untyped;
    state->answer = g_new0(uint32_t, voxel_grid_words(&state->scene->grid));
    voxel_scene_mark(state->scene, state->answer);
}

static void expect(void *untyped, FloatRules rules G_GNUC_UNUSED, GPtrArray *expectations)
{
    State *state = untyped;
    const VoxelGrid *grid = &state->scene->grid;
    ElementType type = state->params->cells == CELLS_BYTES ? ELEMENT_U8 : ELEMENT_U32;
    size_t row = voxel_row_words(grid) * sizeof(uint32_t) / element_size(type);
    Expectation *expectation =
        expectation_new("grid", EXPECT_EXACT, type, row * grid->size[1] * grid->size[2]);
    expectation->shape[0] = row;
    expectation->shape[1] = grid->size[1];
    expectation->shape[2] = grid->size[2];
    expectation->from_floats = true;

    /* A grid can be a gigabyte, so it is handed over rather than copied. */
    if (!state->answer)
        reference(state);
    g_free(expectation->low);
    expectation->low = g_steal_pointer(&state->answer);
    g_ptr_array_add(expectations, expectation);
}

static bool touches(const PackedMesh *mesh, const Slab *slab)
{
    int first = (int)slab->layers.first;
    return mesh->last_layer >= first && mesh->first_layer < first + (int)slab->layers.count;
}

/* A launch with the arguments that the kernels call SLAB_PARAMETERS. */
static Step *add_slab_launch(const Slab *slab, const char *kernel)
{
    const VoxelGrid *grid = &slab->scene->grid;
    float frame[4] = {grid->corner[0], grid->corner[1], grid->corner[2], grid->steps_per_unit};
    int32_t extent[4] = {grid->size[0], grid->size[1], (int32_t)slab->layers.first,
                         (int32_t)slab->layers.count};
    Step *step = job_add_launch(slab->job, PHASE_WORK, slab->queue, kernel);
    step_arg_buffer(step, slab->positions);
    step_arg_buffer(step, slab->triangles);
    step_arg_buffer(step, slab->layers.buffer);
    step_arg_value(step, frame, sizeof frame);
    step_arg_value(step, extent, sizeof extent);
    step_arg_uint(step, grid->cell_bits == 8 ? 3 : 0);
    return step;
}

static size_t slab_words(const Slab *slab)
{
    return slab->layers.count * voxel_layer_words(&slab->scene->grid);
}

/* Gives a launch that clears four words for each work-item its last argument and its size. */
static void finish_clear(Step *step, size_t words, size_t least_items)
{
    step_arg_uint(step, words);
    step_cover(step, &(WorkGroup){0}, MAX(divide_up(words, 4), least_items), 0);
    step->swept = false;
}

static void add_clear(const Slab *slab, Phase phase, int buffer, size_t words)
{
    Step *step = job_add_launch(slab->job, phase, slab->queue, "clear_grid");
    step_arg_buffer(step, buffer);
    finish_clear(step, words, 0);
}

static void add_plain(const Slab *slab)
{
    add_clear(slab, PHASE_WORK, slab->layers.buffer, slab_words(slab));
    for (guint i = 0; i < slab->scene->meshes->len; i++) {
        const PackedMesh *mesh = &g_array_index(slab->scene->meshes, PackedMesh, i);
        if (!touches(mesh, slab))
            continue;
        Step *step = add_slab_launch(slab, "mark_boxes");
        step_arg_uint(step, mesh->vertex_base);
        step_arg_uint(step, mesh->triangle_base);
        step_arg_uint(step, mesh->triangle_count);
        step_cover(step, slab->group, mesh->triangle_count, 0);
    }
}

static Batch add_batch(const Slab *slab)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(uint32_t[3]));
    Batch batch = {0};
    for (guint i = 0; i < slab->scene->meshes->len; i++) {
        const PackedMesh *mesh = &g_array_index(slab->scene->meshes, PackedMesh, i);
        if (!touches(mesh, slab))
            continue;
        uint32_t row[3] = {batch.triangles, mesh->vertex_base, mesh->triangle_base};
        g_array_append_val(rows, row);
        batch.meshes++;
        batch.triangles += mesh->triangle_count;
    }
    uint32_t end[3] = {batch.triangles};
    g_array_append_val(rows, end);
    g_autoptr(Blob) table = blob_copy(rows->data, rows->len * sizeof end);
    batch.table = job_add_input(slab->job, "batch", table);
    return batch;
}

static Step *add_batch_launch(const Slab *slab, Batch batch, const char *kernel, int scratch)
{
    Step *step = add_slab_launch(slab, kernel);
    step_arg_buffer(step, batch.table);
    step_arg_uint(step, batch.meshes);
    step_arg_buffer(step, scratch);
    return step;
}

static void add_tuned_for_cpu(const Slab *slab)
{
    /* Enough slices to keep every core busy, each thin enough to stay in a cache. */
    enum { SLICES_PER_CORE = 8, CACHED_WORDS = 1 << 20 };
    const VoxelGrid *grid = &slab->scene->grid;
    size_t cores = MAX(slab->job->device->compute_units, 1);
    size_t slice_layers = MIN(divide_up(grid->size[2], SLICES_PER_CORE * cores),
                              divide_up(CACHED_WORDS, voxel_layer_words(grid)));

    Batch batch = add_batch(slab);
    size_t vectors = divide_up(MAX(batch.triangles, 1), CPU_LANES);
    int rows = job_add_buffer(slab->job, "rows", BUFFER_SCRATCH, vectors * CPU_ROWS_BYTES, NULL);
    step_cover(add_batch_launch(slab, batch, "find_rows", rows), slab->group, vectors, 0);

    Step *step = add_batch_launch(slab, batch, "mark_slices", rows);
    step_arg_uint(step, slice_layers);
    step->dimensions = 1;
    step->global[0] = divide_up(slab->layers.count, slice_layers);
    step->local[0] = 1;
}

/* The GPU form's account of which work-items mark what. */
typedef struct {
    int chunks, counts, list; /* Buffers. */
    size_t capacity, chunk_count;
} Plan;

/* A launch with the arguments that the kernels call PLAN_PARAMETERS. */
static Step *add_plan_launch(const Slab *slab, Batch batch, const char *kernel, const Plan *plan)
{
    Step *step = add_batch_launch(slab, batch, kernel, plan->chunks);
    step_arg_buffer(step, plan->counts);
    step_arg_buffer(step, plan->list);
    step_arg_uint(step, plan->capacity);
    step_arg_uint(step, plan->chunk_count);
    return step;
}

static void add_tuned_for_gpu(const Slab *slab)
{
    enum { ITEMS_PER_UNIT = 4096, ROWS_PER_TEAM = 16, COUNTS = 3 };
    Job *job = slab->job;
    Batch batch = add_batch(slab);
    Plan plan = {
        .capacity = divide_up(slab->layers.count * slab->scene->grid.size[1], ROWS_PER_TEAM),
        .chunk_count = divide_up(batch.triangles, GPU_CHUNK),
    };
    plan.chunks = job_add_buffer(job, "chunks", BUFFER_SCRATCH,
                                 MAX(plan.chunk_count, 1) * sizeof(uint32_t[GPU_CHUNK + 1]), NULL);
    plan.counts = job_add_buffer(job, "counts", BUFFER_SCRATCH, sizeof(uint32_t[COUNTS]), NULL);
    plan.list =
        job_add_buffer(job, "list", BUFFER_SCRATCH, plan.capacity * sizeof(uint32_t[2]), NULL);

    add_clear(slab, PHASE_SETUP, plan.counts, COUNTS);
    finish_clear(add_plan_launch(slab, batch, "clear_and_plan", &plan), slab_words(slab),
                 batch.triangles);
    size_t most_items = (plan.chunk_count + plan.capacity) * GPU_CHUNK;
    size_t device_items = ITEMS_PER_UNIT * MAX(job->device->compute_units, 1);
    step_cover(add_plan_launch(slab, batch, "mark_blocks", &plan), slab->group,
               MIN(most_items, device_items), 0);
}

static bool make_job(void *untyped, const JobRequest *request, Job *job,
                     GError **error G_GNUC_UNUSED)
{
    const State *state = untyped;
    const VoxelScene *scene = state->scene;
    TunedFor tuned_for = state->params->tuned_for;
    /* A CPU driver without vector types spends its lanes on work-items, as a GPU does. */
    if (tuned_for == TUNED_FOR_DEVICE && job->device->float_vector_width <= 1)
        tuned_for = TUNED_FOR_GPU;
    bool for_cpu = tunes_for_cpu(tuned_for, job->device);
    void (*add_slab)(const Slab *) = config_is_variant(request->config, "plain") ? add_plain
                                     : for_cpu                                   ? add_tuned_for_cpu
                                               : add_tuned_for_gpu;

    /* One program for both variants saves a build. */
    job_add_source(job, "lanes.cl");
    job_add_source(job, "voxelize/common.cl");
    job_add_source(job, "voxelize/plain.cl");
    job_add_source(job, "voxelize/tuned.cl");
    job_add_source(job, for_cpu ? "voxelize/cpu.cl" : "voxelize/gpu.cl");
    job_add_option(job, "-DLANES=%d", for_cpu ? CPU_LANES : 1);

    Slab slab = {.job = job, .scene = scene, .group = &request->config->work_group};
    slab.positions = job_add_input(job, "positions", scene->positions);
    slab.triangles = job_add_input(job, "triangles", scene->triangles);
    SharedOutput grid = {.name = "grid",
                         .units = scene->grid.size[2],
                         .unit_bytes = voxel_layer_words(&scene->grid) * sizeof(uint32_t)};
    Shares shares = job_add_shared_output(job, grid, request->config->queues);
    for (slab.queue = 0; slab.queue < shares.count; slab.queue++) {
        slab.layers = shares.share[slab.queue];
        add_slab(&slab);
    }
    job->work = (double)scene->triangle_count;
    job->bytes =
        (double)(grid.units * grid.unit_bytes + scene->positions->size + scene->triangles->size);
    return true;
}

static Picture *draw(const void *untyped, const void *output)
{
    const State *state = untyped;
    return voxel_grid_draw(&state->scene->grid, output);
}

const Workload voxelize_workload = {
    .name = "voxelize",
    .summary = "conservative surface voxelization of triangle meshes",
    .unit = "triangles",
    .variants = (const Variant[]){{.name = "plain", .dimensions = 1},
                                  {.name = "tuned", .dimensions = 1},
                                  {0}},
    .revision = 1,
    .params = params_fields,
    .params_size = sizeof(Params),
    .takes_mesh = true,
    .outline = outline,
    .lacks = lacks,
    .prepare = prepare,
    .free_state = free_state,
    .reference = reference,
    .expect = expect,
    .make_job = make_job,
    .draw = draw,
};
