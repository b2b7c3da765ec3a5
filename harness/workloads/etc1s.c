/* The five kernels of an ETC1S texture compressor. See docs/workloads/etc1s.md. */
#include <string.h>

#include "workloads/etc1s_inputs.h"
#include "workloads/int64.h"
#include "workloads/tuned_for.h"
#include "workloads/workload.h"

typedef enum { PASS_BY_VALUE, PASS_IN_BUFFER } Passing;

typedef struct {
    Etc1sKernel kernel;
    Etc1sMetric metric;
    Passing passing;
    int width, height;
    int clusters;
    int candidates;
    TunedFor tuned_for;
} Params;

static const char *const kernel_names[] = {"blocks",   "clusters",  "refine",
                                           "patterns", "selectors", NULL};
static const char *const metric_names[] = {"perceptual", "rgb", NULL};
static const char *const passing_names[] = {"value", "buffer", NULL};

static const Field param_fields[] = {
    {FIELD(Params, kernel, CHOICE), .choices = kernel_names},
    {FIELD(Params, metric, CHOICE), .choices = metric_names},
    {FIELD(Params, passing, CHOICE), .choices = passing_names},
    {FIELD(Params, width, INT), .fallback = 768, .min = 1, .max = 16384},
    {FIELD(Params, height, INT), .fallback = 512, .min = 1, .max = 16384},
    {FIELD(Params, clusters, INT), .fallback = 2048, .min = 1, .max = UINT16_MAX + 1},
    {FIELD(Params, candidates, INT), .fallback = 128, .min = 1, .max = 4096},
    {FIELD(Params, tuned_for, CHOICE), .choices = TUNED_FOR_CHOICES},
    {0},
};

/* The kernels' Params. */
typedef struct {
    uint32_t first, count;
    int32_t perceptual;
} LaunchParams;

/* What a kernel writes for each block or cluster. */
typedef struct {
    const char *name;
    ElementType type;
    size_t bytes;
} Output;

static const Output outputs[] = {
    [ETC1S_BLOCKS] = {"blocks", ELEMENT_U8, sizeof(Etc1sBlock)},
    [ETC1S_CLUSTERS] = {"endpoints", ELEMENT_U8, sizeof(Etc1sEndpoint)},
    [ETC1S_REFINE] = {"ids", ELEMENT_U32, sizeof(uint32_t)},
    [ETC1S_PATTERNS] = {"ids", ELEMENT_U32, sizeof(uint32_t)},
    [ETC1S_SELECTORS] = {"blocks", ELEMENT_U8, sizeof(Etc1sBlock)},
};

typedef struct {
    const Params *params;
    Etc1sInputs *inputs;
    Output output;
    size_t units; /* Blocks or clusters. */
    uint8_t *answer;
} State;

static bool outline(const void *params, Outline *case_outline, GError **error G_GNUC_UNUSED)
{
    if (((const Params *)params)->kernel == ETC1S_CLUSTERS)
        case_outline->unit = "colors";
    return true;
}

static void *prepare(const void *case_params, const Inputs *inputs, GError **error G_GNUC_UNUSED)
{
    const Params *params = case_params;
    g_autoptr(Image) generated =
        inputs->image ? NULL : image_generate(params->width, params->height, inputs->seed);
    g_autoptr(Picture) picture = picture_from_image(generated ? generated : inputs->image);

    State *state = g_new0(State, 1);
    state->params = params;
    state->inputs = etc1s_inputs_new(picture, params->kernel, params->metric,
                                     (ClusteringLimits){params->clusters, params->candidates});
    state->output = outputs[params->kernel];
    state->units = params->kernel == ETC1S_CLUSTERS ? state->inputs->clustering->members->len
                                                    : state->inputs->block_count;
    return state;
}

static void free_state(void *case_state)
{
    State *state = case_state;
    etc1s_inputs_free(state->inputs);
    g_free(state->answer);
    g_free(state);
}

static const Etc1sTile *tile_of(const Etc1sInputs *inputs, size_t block)
{
    return (const Etc1sTile *)inputs->tiles->data + block;
}

static Etc1sEndpoint endpoint_of(const Etc1sInputs *inputs, size_t block)
{
    return ((const Etc1sEndpoint *)inputs->endpoints->data)[block];
}

static Etc1sBlock encode_with(const Etc1sInputs *inputs, size_t block, Etc1sEndpoint endpoint)
{
    return etc1s_pack(endpoint, etc1s_select(inputs->metric, tile_of(inputs, block), endpoint));
}

static uint32_t refined_id(const Etc1sInputs *inputs, size_t block)
{
    Span span = ((const Span *)inputs->spans->data)[block];
    const Etc1sCandidate *currents = inputs->currents->data;
    const Etc1sCandidate *candidates = inputs->candidates->data;
    return etc1s_refine(inputs->metric, tile_of(inputs, block), currents[block],
                        candidates + span.first, span.count);
}

static uint32_t best_pattern_id(const Etc1sInputs *inputs, size_t block)
{
    Span span = ((const Span *)inputs->spans->data)[block];
    const Etc1sPattern *patterns = inputs->patterns->data;
    size_t best = etc1s_best_pattern(inputs->metric, tile_of(inputs, block),
                                     endpoint_of(inputs, block), patterns + span.first, span.count);
    return ((const uint32_t *)inputs->pattern_ids->data)[span.first + best];
}

typedef union {
    Etc1sBlock block;
    uint32_t id;
} Answer;

static Answer answer_for(const State *state, size_t unit)
{
    const Etc1sInputs *inputs = state->inputs;
    switch (state->params->kernel) {
    case ETC1S_BLOCKS:
        return (Answer){.block = etc1s_encode(inputs->metric, tile_of(inputs, unit))};
    case ETC1S_CLUSTERS:
        return (Answer){.block = etc1s_pack(etc1s_inputs_fit_cluster(inputs, unit), 0)};
    case ETC1S_REFINE:
        return (Answer){.id = refined_id(inputs, unit)};
    case ETC1S_PATTERNS:
        return (Answer){.id = best_pattern_id(inputs, unit)};
    default:
        return (Answer){.block = encode_with(inputs, unit, endpoint_of(inputs, unit))};
    }
}

static void reference(void *case_state)
{
    State *state = case_state;
    size_t bytes = state->output.bytes;
    state->answer = g_realloc_n(state->answer, state->units, bytes);
#pragma omp parallel for schedule(dynamic, 16)
    for (size_t unit = 0; unit < state->units; unit++) {
        Answer answer = answer_for(state, unit);
        memcpy(state->answer + unit * bytes, &answer, bytes);
    }
}

static void expect(void *case_state, FloatRules rules G_GNUC_UNUSED, GPtrArray *expectations)
{
    const State *state = case_state;
    size_t per_unit = state->output.bytes / element_size(state->output.type);
    Expectation *expectation = expectation_new(state->output.name, EXPECT_EXACT, state->output.type,
                                               state->units * per_unit);
    memcpy(expectation->low, state->answer, expectation_bytes(expectation));
    size_t *shape = expectation->shape;
    if (per_unit > 1)
        *shape++ = per_unit;
    size_t columns =
        state->params->kernel == ETC1S_CLUSTERS ? state->units : state->inputs->columns;
    *shape++ = columns;
    if (state->units > columns)
        *shape = state->units / columns;
    g_ptr_array_add(expectations, expectation);
}

/* Each queue's blocks, sorted by cluster so that neighboring work-items do the same work. */
static Blob *order_blocks(const Etc1sInputs *inputs, const Shares *shares)
{
    g_autofree uint8_t *queue_of = g_malloc(inputs->block_count);
    size_t next[MAX_QUEUES];
    for (int queue = 0; queue < shares->count; queue++) {
        next[queue] = shares->share[queue].first;
        memset(queue_of + next[queue], queue, shares->share[queue].count);
    }
    Blob *order = blob_new(inputs->block_count * sizeof(uint32_t));
    for (size_t i = 0; i < inputs->block_count; i++) {
        uint32_t block = inputs->clustering->order[i];
        ((uint32_t *)order->data)[next[queue_of[block]]++] = block;
    }
    return order;
}

/* Adds the kernel's inputs in the order of its arguments. */
static void add_inputs(const State *state, const Shares *shares, Job *job)
{
    const Etc1sInputs *inputs = state->inputs;
    Etc1sKernel kernel = state->params->kernel;
    if (kernel == ETC1S_CLUSTERS) {
        job_add_input(job, "clusters", inputs->pixel_clusters);
        job_add_input(job, "colors", inputs->colors);
        job_add_input(job, "weights", inputs->weights);
        return;
    }
    job_add_input(job, "tiles", inputs->tiles);
    if (kernel == ETC1S_PATTERNS || kernel == ETC1S_SELECTORS)
        job_add_input(job, "endpoints", inputs->endpoints);
    if (kernel == ETC1S_PATTERNS) {
        job_add_input(job, "spans", inputs->spans);
        job_add_input(job, "patterns", inputs->patterns);
        job_add_input(job, "pattern_ids", inputs->pattern_ids);
    }
    if (kernel == ETC1S_REFINE) {
        g_autoptr(Blob) order = order_blocks(inputs, shares);
        job_add_input(job, "spans", inputs->spans);
        job_add_input(job, "currents", inputs->currents);
        job_add_input(job, "candidates", inputs->candidates);
        job_add_input(job, "order", order);
    }
}

static void pass_params(const Params *params, const Share *share, Job *job, Step *launch)
{
    LaunchParams value = {(uint32_t)share->first, (uint32_t)share->count,
                          params->metric == ETC1S_PERCEPTUAL};
    if (params->passing == PASS_BY_VALUE) {
        step_arg_value(launch, &value, sizeof value);
    } else {
        g_autoptr(Blob) contents = blob_copy(&value, sizeof value);
        step_arg_constant(launch, job_add_input(job, "params", contents));
    }
}

/* How many work-items share a cluster, or a block's patterns, in the kernels for GPUs. */
enum { ITEMS_PER_CLUSTER = 16, ITEMS_PER_BLOCK = 8 };

static size_t items_per_unit(Etc1sKernel kernel, const Config *config, bool for_cpu)
{
    if (for_cpu || strcmp(config->variant, "tuned") != 0)
        return 1;
    return kernel == ETC1S_CLUSTERS   ? ITEMS_PER_CLUSTER
           : kernel == ETC1S_PATTERNS ? ITEMS_PER_BLOCK
                                      : 1;
}

/* The patterns kernel for GPUs needs more local memory than an embedded device must have. A driver
 * may then refuse the whole program, so such a device gets the form that needs none. */
static bool takes_cpu_form(TunedFor tuned_for, const Device *device)
{
    enum { GPU_LOCAL_BYTES = 18 << 10 };
    return tunes_for_cpu(tuned_for, device) ||
           (tuned_for == TUNED_FOR_DEVICE && device->local_memory < GPU_LOCAL_BYTES);
}

/* One program holds all ten kernels, so that it is built once. */
static void add_program(const Params *params, bool for_cpu, Job *job)
{
    job_add_source(job, "etc1s/common.cl");
    job_add_source(job, "etc1s/search.cl");
    job_add_source(job, "etc1s/plain.cl");
    job_add_source(job, "etc1s/tuned.cl");
    job_add_source(job, for_cpu ? "etc1s/cpu.cl" : "etc1s/gpu.cl");
    job_add_option(job, "-DITEMS_PER_CLUSTER=%d -DITEMS_PER_BLOCK=%d", ITEMS_PER_CLUSTER,
                   ITEMS_PER_BLOCK);
    if (params->passing == PASS_IN_BUFFER)
        job_add_option(job, "-DPARAMS_IN_BUFFER");
}

static bool make_job(void *case_state, const JobRequest *request, Job *job,
                     GError **error G_GNUC_UNUSED)
{
    const State *state = case_state;
    const Params *params = state->params;
    const Config *config = request->config;
    bool for_cpu = takes_cpu_form(params->tuned_for, job->device);
    add_program(params, for_cpu, job);

    SharedOutput output = {state->output.name, .units = state->units,
                           .unit_bytes = state->output.bytes};
    Shares shares = job_add_shared_output(job, output, config->queues);
    int first_input = (int)job->buffers->len;
    add_inputs(state, &shares, job);
    int end_input = (int)job->buffers->len;

    g_autofree char *kernel = g_strjoin("_", kernel_names[params->kernel], config->variant, NULL);
    for (int queue = 0; queue < shares.count; queue++) {
        Step *launch = job_add_launch(job, PHASE_WORK, queue, kernel);
        pass_params(params, &shares.share[queue], job, launch);
        for (int input = first_input; input < end_input; input++)
            step_arg_buffer(launch, input);
        step_arg_buffer(launch, shares.share[queue].buffer);
        size_t items = shares.share[queue].count * items_per_unit(params->kernel, config, for_cpu);
        step_cover(launch, &config->work_group, items, 0);
    }

    job->work =
        (double)(params->kernel == ETC1S_CLUSTERS ? state->inputs->color_count : state->units);
    job->bytes = (double)(state->units * state->output.bytes);
    for (int input = first_input; input < end_input; input++)
        job->bytes += (double)job_buffer(job, input)->size;
    return true;
}

/* The index of the candidate or pattern that a block's id stands for, or 0 if there is none. */
static size_t chosen_index(const void *ids, size_t block, size_t count)
{
    uint32_t id = ((const uint32_t *)ids)[block];
    return id < count ? etc1s_id(id, count) : 0;
}

/* The block that an encoder would make of the kernel's output. */
static Etc1sBlock block_from(const State *state, const void *output, size_t block)
{
    const Etc1sInputs *inputs = state->inputs;
    switch (state->params->kernel) {
    case ETC1S_CLUSTERS: {
        size_t place = inputs->clustering->cluster_of[block] * state->output.bytes;
        return encode_with(inputs, block, etc1s_unpack_endpoint((const uint8_t *)output + place));
    }
    case ETC1S_REFINE: {
        const Etc1sCandidate *candidates = inputs->candidates->data;
        size_t index = chosen_index(output, block, inputs->clustering->members->len);
        return encode_with(inputs, block, candidates[index].endpoint);
    }
    case ETC1S_PATTERNS: {
        const Etc1sPattern *patterns = inputs->patterns->data;
        size_t index = chosen_index(output, block, inputs->pattern_ids->size / sizeof(uint32_t));
        return etc1s_pack(endpoint_of(inputs, block), patterns[index]);
    }
    default:
        return ((const Etc1sBlock *)output)[block];
    }
}

static Picture *draw(const void *case_state, const void *output)
{
    const State *state = case_state;
    const Etc1sInputs *inputs = state->inputs;
    Picture *picture = picture_new(inputs->width, inputs->height);
#pragma omp parallel for
    for (size_t block = 0; block < inputs->block_count; block++) {
        Etc1sTile tile = etc1s_decode(block_from(state, output, block));
        for (int i = 0; i < ETC1S_PIXELS; i++) {
            size_t x = block % inputs->columns * 4 + i % 4;
            size_t y = block / inputs->columns * 4 + i / 4;
            if (x < (size_t)picture->width && y < (size_t)picture->height)
                memcpy(picture->pixels + 4 * (y * picture->width + x), &tile.pixel[i], 4);
        }
    }
    return picture;
}

const Workload etc1s_workload = {
    .name = "etc1s",
    .summary = "The five kernels of an ETC1S texture compressor",
    .unit = "blocks",
    .variants = (const Variant[]){{"plain", .dimensions = 1}, {"tuned", .dimensions = 1}, {0}},
    .revision = 1,
    .params = param_fields,
    .params_size = sizeof(Params),
    .takes_image = true,
    .outline = outline,
    .lacks = lacks_int64,
    .prepare = prepare,
    .free_state = free_state,
    .reference = reference,
    .expect = expect,
    .make_job = make_job,
    .draw = draw,
};
