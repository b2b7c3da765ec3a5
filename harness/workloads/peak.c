/* A device's ceilings: memory, arithmetic, transfers and latency. See docs/workloads/peak.md. */
#include <string.h>

#include "base/random.h"
#include "reference/peak.h"
#include "workloads/workload.h"

typedef enum { BANDWIDTH, COPY, FLOAT, DOUBLE, INTEGER, UPLOAD, DOWNLOAD, LATENCY } Measure;

typedef struct {
    Measure measure;
    int mebibytes, mebibytes_per_unit;
    int steps;
    int tiles;
} Params;

static const char *const measure_names[] = {"bandwidth", "copy",     "float",   "double", "integer",
                                            "upload",    "download", "latency", NULL};

enum { STEPS_PER_TURN = 32, MOST_MEBIBYTES = 4096 };

/* A large buffer repeats a pattern of blocks, so the input and the answer stay small. Its length is
 * odd, so an address with a wrong bit never finds the same words. */
enum { BLOCK_BYTES = 4 * PEAK_BLOCK_ROWS * PEAK_BLOCK_COLUMNS, PATTERN_BLOCKS = 61 };

/* The most steps keep a float below 2^24, and a kernel's loop to 32,768 turns. */
static const Field param_fields[] = {
    {FIELD(Params, measure, CHOICE), .choices = measure_names, .required = true},
    {FIELD(Params, mebibytes, INT), .fallback = 256, .min = 1, .max = MOST_MEBIBYTES},
    {FIELD(Params, mebibytes_per_unit, INT), .min = 0, .max = 64},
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
    Blob *input;  /* For memory, the pattern twice, so that a slice can start at any block. */
    size_t count; /* Of elements in the tile or the pattern. */
} State;

static bool is_arithmetic(Measure measure)
{
    return measure == FLOAT || measure == DOUBLE || measure == INTEGER;
}

static bool is_transfer(Measure measure)
{
    return measure == UPLOAD || measure == DOWNLOAD;
}

static bool outline(const void *case_params, Outline *case_outline, GError **error)
{
    const Params *params = case_params;
    case_outline->unit = measures[params->measure].unit;
    if (is_transfer(params->measure))
        case_outline->revision++;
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
    size_t most_odd_blocks = ((size_t)params->mebibytes << 20) / BLOCK_BYTES - 1;
    size_t blocks = MIN(most_odd_blocks, PATTERN_BLOCKS);
    state->count = is_arithmetic(params->measure) ? PEAK_TILE
                   : params->measure == LATENCY   ? 1
                                                  : blocks * BLOCK_BYTES / sizeof(uint32_t);
    bool moving = !is_arithmetic(params->measure) && params->measure != LATENCY;
    size_t size = state->count * element_size(state->type);
    state->input = blob_new(moving ? 2 * size : size);
    Random random = random_stream(inputs->seed, params->measure);
    /* Integer chains start from odd numbers. */
    for (size_t i = 0; i < state->count; i++) {
        if (element_is_float(state->type))
            element_set(state->type, state->input->data, i, random_below(&random, 1 << 22));
        else
            ((uint32_t *)state->input->data)[i] =
                (uint32_t)random_bits(&random) | (params->measure == INTEGER);
    }
    if (moving)
        memcpy((char *)state->input->data + size, state->input->data, size);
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
        memcpy(expectation->low, state->input->data, count * sizeof(uint32_t));
        if (params->measure == INTEGER)
            peak_product_steps(expectation->low, params->steps);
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
    else if (type == ELEMENT_F32)
        step_arg_float(launch, (float)value);
    else
        step_arg_uint(launch, (uint32_t)(int)value);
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
    job->times_waiting = true;
}

/* One queue's blocks. */
typedef struct {
    int queue;
    size_t first, count;
} Part;

static size_t pattern_blocks(const State *state)
{
    return state->count * sizeof(uint32_t) / BLOCK_BYTES;
}

static int add_source(const State *state, Part part, Job *job)
{
    size_t period = pattern_blocks(state);
    g_autoptr(Blob) pattern = blob_slice(state->input, part.first % period * BLOCK_BYTES,
                                         MIN(part.count, period) * BLOCK_BYTES);
    int source = (state->params->measure == UPLOAD ? job_add_host_memory : job_add_buffer)(
        job, "words", BUFFER_INPUT, part.count * BLOCK_BYTES, pattern);
    job_buffer(job, source)->repeats = true;
    return source;
}

static int add_target(const State *state, Part part, Job *job)
{
    Measure measure = state->params->measure;
    size_t block_bytes = BLOCK_BYTES / (measure == BANDWIDTH ? PEAK_BLOCK_ROWS : 1);
    int target = (measure == DOWNLOAD ? job_add_host_memory : job_add_buffer)(
        job, "results", BUFFER_OUTPUT, part.count * block_bytes, NULL);
    size_t period = pattern_blocks(state);
    for (size_t done = 0; done < part.count;) {
        size_t first = (part.first + done) % period;
        size_t count = MIN(period - first, part.count - done);
        job_add_check(job, (JobCheck){target, done * block_bytes, .first = first * block_bytes,
                                      .size = count * block_bytes});
        done += count;
    }
    return target;
}

static void add_moving_part(const State *state, const Config *config, Part part, Job *job)
{
    Measure measure = state->params->measure;
    int source = add_source(state, part, job);
    int target = add_target(state, part, job);
    size_t size = job_buffer(job, target)->size;
    if (is_transfer(measure)) {
        /* A driver can be quicker when the caller waits, but then queues cannot overlap. */
        job_add_copy(job, PHASE_WORK, part.queue, source, target)->blocking = config->queues == 1;
        job->work += (double)size;
    } else {
        Widths widths = widths_for(job->device);
        add_launch(state, config, job, part.queue, source, target,
                   size / sizeof(uint32_t) / widths.words / widths.span);
        job->work += (double)(job_buffer(job, source)->size + size);
        job->bytes = job->work;
    }
}

/* A large device needs more than `mebibytes` to outgrow its caches and the cost of a launch. */
static size_t buffer_bytes(const Params *params, const Device *device)
{
    uint64_t room = MIN(device->max_allocation, device->global_memory / 4) >> 20;
    uint64_t grown = MIN(params->mebibytes_per_unit * device->compute_units, MOST_MEBIBYTES);
    return MAX((uint64_t)params->mebibytes, MIN(grown, room)) << 20;
}

static void add_moving(const State *state, const Config *config, Job *job)
{
    size_t blocks = buffer_bytes(state->params, job->device) / BLOCK_BYTES;
    int queues = (int)MIN((size_t)config->queues, blocks);
    for (int queue = 0; queue < queues; queue++) {
        size_t first = blocks * queue / queues;
        add_moving_part(state, config, (Part){queue, first, blocks * (queue + 1) / queues - first},
                        job);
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
    .revision = 1,
    .params = param_fields,
    .params_size = sizeof(Params),
    .outline = outline,
    .lacks = lacks,
    .prepare = prepare,
    .free_state = free_state,
    .expect = expect,
    .make_job = make_job,
};
