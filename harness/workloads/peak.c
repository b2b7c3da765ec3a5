/* A device's ceilings: memory, arithmetic, transfers and latency. See docs/workloads/peak.md. */
#include <string.h>

#include "base/random.h"
#include "reference/peak.h"
#include "workloads/workload.h"

typedef enum { BANDWIDTH, COPY, FLOAT, DOUBLE, INTEGER, UPLOAD, DOWNLOAD, LATENCY } Measure;

typedef struct {
    Measure measure;
    int mebibytes;
    int steps;
    int tiles;
} Params;

static const char *const measure_names[] = {"bandwidth", "copy",     "float",   "double", "integer",
                                            "upload",    "download", "latency", NULL};

enum { STEPS_PER_TURN = 32 };

/* The most steps keep a float below 2^24, and a kernel's loop to 32,768 turns. */
static const Field param_fields[] = {
    {FIELD(Params, measure, CHOICE), .choices = measure_names, .required = true},
    {FIELD(Params, mebibytes, INT), .fallback = 256, .min = 1, .max = 4096},
    {FIELD(Params, steps, INT), .fallback = 16384, .min = STEPS_PER_TURN, .max = 1 << 20},
    {FIELD(Params, tiles, INT), .fallback = 4, .min = 1, .max = 64},
    {0},
};

static const struct {
    const char *unit;
    ElementType type;
} measures[] = {
    [BANDWIDTH] = {"bytes", ELEMENT_U32}, [COPY] = {"bytes", ELEMENT_U32},
    [FLOAT] = {"flops", ELEMENT_F32},     [DOUBLE] = {"flops", ELEMENT_F64},
    [INTEGER] = {"ops", ELEMENT_U32},     [UPLOAD] = {"bytes", ELEMENT_U32},
    [DOWNLOAD] = {"bytes", ELEMENT_U32},  [LATENCY] = {"launches", ELEMENT_U32},
};

typedef struct {
    const Params *params;
    ElementType type;
    Blob *input;
    size_t count; /* Of elements in the input. */
} State;

static bool is_arithmetic(Measure measure)
{
    return measure == FLOAT || measure == DOUBLE || measure == INTEGER;
}

static bool outline(const void *case_params, Outline *case_outline, GError **error)
{
    const Params *params = case_params;
    case_outline->unit = measures[params->measure].unit;
    if (params->steps % STEPS_PER_TURN != 0)
        return fail(error, ERROR_INPUT, "steps must be a multiple of %d, not %d", STEPS_PER_TURN,
                    params->steps);
    return true;
}

static bool has_doubles(const Device *device)
{
    return device_lists(device->extensions, "cl_khr_fp64");
}

static char *lacks(const void *params, int part G_GNUC_UNUSED, const Device *device)
{
    if (((const Params *)params)->measure == DOUBLE && !has_doubles(device))
        return g_strdup("needs double precision (cl_khr_fp64)");
    return NULL;
}

static void *prepare(const void *case_params, const Inputs *inputs, GError **error G_GNUC_UNUSED)
{
    const Params *params = case_params;
    State *state = g_new0(State, 1);
    state->params = params;
    state->type = measures[params->measure].type;
    state->count = is_arithmetic(params->measure) ? PEAK_TILE
                   : params->measure == LATENCY   ? 1
                                                  : ((size_t)params->mebibytes << 20) / 4;
    state->input = blob_new(state->count * element_size(state->type));
    uint64_t base = random_stream(inputs->seed, params->measure).state;
    bool real = element_is_float(state->type);
#pragma omp parallel for
    for (size_t i = 0; i < state->count; i++) {
        Random random = {base + i};
        if (real)
            element_set(state->type, state->input->data, i, random_below(&random, 1 << 22));
        else
            ((uint32_t *)state->input->data)[i] = (uint32_t)random_bits(&random);
    }
    return state;
}

static void free_state(void *case_state)
{
    State *state = case_state;
    blob_unref(state->input);
    g_free(state);
}

static void expect(void *case_state, FloatRules rules G_GNUC_UNUSED, GPtrArray *expectations)
{
    const State *state = case_state;
    const Params *params = state->params;
    size_t count = state->count / (params->measure == BANDWIDTH ? PEAK_BLOCK_ROWS : 1);
    Expectation *expectation = expectation_new("results", EXPECT_EXACT, state->type, count);
    g_ptr_array_add(expectations, expectation);

    if (params->measure == BANDWIDTH) {
        peak_sum_columns(state->input->data, count / PEAK_BLOCK_COLUMNS, expectation->low);
    } else if (element_is_float(state->type)) {
        for (size_t i = 0; i < count; i++) {
            double start = (double)element_value(state->type, state->input->data, i);
            element_set(state->type, expectation->low, i,
                        peak_after_linear_steps(start, params->steps));
        }
    } else {
        memcpy(expectation->low, state->input->data, state->input->size);
        if (params->measure == INTEGER)
            peak_square_steps(expectation->low, params->steps);
    }
}

/* How many elements a work-item takes at once. */
typedef struct {
    int floats; /* And integers. */
    int doubles;
    int words;
    int span; /* Vectors of words. */
} Widths;

static Widths widths_for(const Device *device)
{
    int floats = 1;
    while (floats < 16 && 2 * (uint64_t)floats <= device->float_vector_width)
        floats *= 2;
    int words = device->type == DEVICE_CPU ? 16 : 4;
    int span = device->type == DEVICE_CPU ? PEAK_BLOCK_COLUMNS / words : 1;
    return (Widths){floats, MAX(floats / 2, 1), words, span};
}

static void define_type(Job *job, const char *name, const char *scalar, int width)
{
    if (width == 1)
        job_add_option(job, "-D%s=%s", name, scalar);
    else
        job_add_option(job, "-D%s=%s%d", name, scalar, width);
}

/* Every measure has the same program, so that it is built once. */
static void add_program(Job *job)
{
    Widths widths = widths_for(job->device);
    job_add_source(job, "peak.cl");
    define_type(job, "FLOATS", "float", widths.floats);
    define_type(job, "UINTS", "uint", widths.floats);
    if (has_doubles(job->device))
        define_type(job, "DOUBLES", "double", widths.doubles);
    define_type(job, "WORDS", "uint", widths.words);
    job_add_option(job, "-DSPAN=%d", widths.span);
}

static Step *add_launch(const State *state, const Config *config, Job *job, int queue, int input,
                        int output, size_t items)
{
    g_autofree char *kernel = g_strconcat("peak_", measure_names[state->params->measure], NULL);
    Step *launch = job_add_launch(job, PHASE_WORK, queue, kernel);
    step_arg_buffer(launch, input);
    step_arg_buffer(launch, output);
    step_arg_uint(launch, (uint32_t)items);
    step_cover(launch, &config->work_group, items, 0);
    return launch;
}

static void arg_number(Step *launch, ElementType type, double value)
{
    if (type == ELEMENT_F64)
        step_arg_value(launch, &value, sizeof value);
    else
        step_arg_float(launch, (float)value);
}

/* The work grows with the device: each queue repeats the one tile that the expectation holds. */
static void add_arithmetic(const State *state, const Config *config, Job *job)
{
    const Params *params = state->params;
    Widths widths = widths_for(job->device);
    size_t items_per_tile =
        PEAK_TILE_COLUMNS / (params->measure == DOUBLE ? widths.doubles : widths.floats);
    size_t tiles = divide_up(params->tiles * MAX(job->device->compute_units, 1), config->queues);
    size_t tile_bytes = state->input->size;
    int starts = job_add_input(job, "starts", state->input);
    for (int queue = 0; queue < config->queues; queue++) {
        int results = job_add_buffer(job, "results", BUFFER_OUTPUT, tiles * tile_bytes, NULL);
        for (size_t tile = 0; tile < tiles; tile++)
            job_add_check(job, (JobCheck){results, tile * tile_bytes, .size = tile_bytes});
        Step *launch =
            add_launch(state, config, job, queue, starts, results, tiles * items_per_tile);
        step_arg_uint(launch, params->steps / STEPS_PER_TURN);
        arg_number(launch, state->type, PEAK_FACTOR);
        arg_number(launch, state->type, PEAK_EVEN_TERM);
        arg_number(launch, state->type, PEAK_ODD_TERM);
    }
    job->work = 2.0 * params->steps * PEAK_TILE * (double)tiles * config->queues;
    job->flops = params->measure == FLOAT ? job->work : 0;
}

static void add_latency(const State *state, const Config *config, Job *job)
{
    int word = job_add_input(job, "words", state->input);
    for (int queue = 0; queue < config->queues; queue++) {
        int copy = job_add_output(job, "copies", state->input->size, 0);
        add_launch(state, config, job, queue, word, copy, 1);
    }
    job->work = config->queues;
}

/* One queue's part of the input, and of the output that it makes. */
typedef struct {
    int queue;
    Blob *input;
    size_t first; /* In bytes of the expectation, as is size. */
    size_t size;
} Part;

static void add_moving_part(const State *state, const Config *config, Part part, Job *job)
{
    Measure measure = state->params->measure;
    int source = measure == UPLOAD
                     ? job_add_host_memory(job, "words", BUFFER_INPUT, part.input->size, part.input)
                     : job_add_input(job, "words", part.input);
    int target = measure == DOWNLOAD
                     ? job_add_host_memory(job, "results", BUFFER_OUTPUT, part.size, NULL)
                     : job_add_buffer(job, "results", BUFFER_OUTPUT, part.size, NULL);
    job_add_check(job, (JobCheck){target, .first = part.first, .size = part.size});

    if (measure == UPLOAD || measure == DOWNLOAD) {
        job_add_copy(job, PHASE_WORK, part.queue, source, target);
        job->work += (double)part.size;
    } else {
        Widths widths = widths_for(job->device);
        add_launch(state, config, job, part.queue, source, target,
                   part.size / sizeof(uint32_t) / widths.words / widths.span);
        job->work += (double)(part.input->size + part.size);
        job->bytes = job->work;
    }
}

/* Queues divide the blocks, of which even one mebibyte has more than there can be queues. */
static void add_moving(const State *state, const Config *config, Job *job)
{
    size_t block_bytes = sizeof(uint32_t) * PEAK_BLOCK_ROWS * PEAK_BLOCK_COLUMNS;
    size_t blocks = state->input->size / block_bytes;
    size_t shrink = state->params->measure == BANDWIDTH ? PEAK_BLOCK_ROWS : 1;
    for (int queue = 0; queue < config->queues; queue++) {
        size_t first = blocks * queue / config->queues * block_bytes;
        size_t size = blocks * (queue + 1) / config->queues * block_bytes - first;
        g_autoptr(Blob) input = blob_slice(state->input, first, size);
        add_moving_part(state, config, (Part){queue, input, first / shrink, size / shrink}, job);
    }
}

static bool make_job(void *case_state, const JobRequest *request, Job *job,
                     GError **error G_GNUC_UNUSED)
{
    const State *state = case_state;
    add_program(job);
    if (is_arithmetic(state->params->measure))
        add_arithmetic(state, request->config, job);
    else if (state->params->measure == LATENCY)
        add_latency(state, request->config, job);
    else
        add_moving(state, request->config, job);
    return true;
}

const Workload peak_workload = {
    .name = "peak",
    .summary = "A device's ceilings: memory, arithmetic, transfers and launch latency",
    .unit = "bytes",
    .variants = (const Variant[]){{"tuned", .dimensions = 1}, {0}},
    .params = param_fields,
    .params_size = sizeof(Params),
    .outline = outline,
    .lacks = lacks,
    .prepare = prepare,
    .free_state = free_state,
    .expect = expect,
    .make_job = make_job,
};
