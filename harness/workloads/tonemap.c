/* Tone mapping: a little mathematics on every float of a large image. */
#include "reference/tonemap.h"

#include <float.h>
#include <math.h>

#include "base/random.h"
#include "workloads/image_case.h"
#include "workloads/tuned_for.h"

typedef struct {
    int width, height;
    double exposure, defog, knee_low, knee_high, gamma;
    bool special_values;
    TunedFor tuned_for;
} Params;

static const Field param_fields[] = {
    {FIELD(Params, width, INT), .fallback = 1920, .min = 1, .max = MAX_IMAGE_SIDE},
    {FIELD(Params, height, INT), .fallback = 1080, .min = 1, .max = MAX_IMAGE_SIDE},
    {FIELD(Params, exposure, NUMBER), .min = -10, .max = 10},
    {FIELD(Params, defog, NUMBER), .min = 0, .max = 0.01},
    {FIELD(Params, knee_low, NUMBER), .min = -3, .max = 3},
    {FIELD(Params, knee_high, NUMBER), .fallback = 5, .min = 4, .max = 7.5},
    {FIELD(Params, gamma, NUMBER), .fallback = 1 / 2.2, .min = 0.25, .max = 1},
    {FIELD(Params, special_values, BOOL)},
    {FIELD(Params, tuned_for, CHOICE), .choices = TUNED_FOR_CHOICES},
    {0},
};

static const Variant variants[] = {{.name = "plain", .dimensions = 2},
                                   {.name = "line", .dimensions = 1},
                                   {.name = "tuned", .dimensions = 1},
                                   {0}};

/* In the tuned kernel: 26 up to the knee's end, and 41 for the power. */
enum { COLOUR_FLOPS = 67 };

typedef struct {
    int width, height;
    size_t count; /* Of pixels. */
    Blob *pixels;
    ToneCurve curve;
    TunedFor tuned_for;
} State;

static bool check_params(const void *data, Outline *outline G_GNUC_UNUSED, GError **error)
{
    const Params *params = data;
    return image_check_size(params->width, params->height, error);
}

/* Replaces one value in eight, so that odd values share vectors with ordinary ones. */
static void scatter_special_values(float *values, size_t count, uint64_t seed)
{
    static const float specials[] = {NAN,     -NAN,     INFINITY, -INFINITY,    0,      -0.0F,
                                     -1,      -FLT_MAX, FLT_MAX,  FLT_TRUE_MIN, 1e-40F, -1e-40F,
                                     FLT_MIN, 1e-30F,   1e-12F,   65504,        1e20F};
    Random random = random_stream(seed, 0);
    for (size_t i = 0; i < divide_up(count, 8); i++) {
        size_t place = random_below(&random, count);
        values[place] = specials[i % G_N_ELEMENTS(specials)];
    }
}

/* A device need not support signalling NaNs, which an EXR file may hold. */
static void quieten_nans(float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (isnan(values[i]))
            values[i] = NAN;
}

static void *prepare(const void *data, const Inputs *inputs, GError **error G_GNUC_UNUSED)
{
    const Params *params = data;
    g_autoptr(Image) generated =
        inputs->image ? NULL : image_generate(params->width, params->height, inputs->seed);
    const Image *image = inputs->image ? inputs->image : generated;

    State *state = g_new0(State, 1);
    state->width = image->width;
    state->height = image->height;
    state->count = (size_t)image->width * image->height;
    state->pixels = blob_copy(image->pixels, state->count * PIXEL_BYTES);
    if (inputs->image)
        quieten_nans(state->pixels->data, 4 * state->count);
    if (params->special_values)
        scatter_special_values(state->pixels->data, 4 * state->count, inputs->seed);
    state->curve = tonemap_curve((ToneSettings){params->exposure, params->defog, params->knee_low,
                                                params->knee_high, params->gamma});
    state->tuned_for = params->tuned_for;
    return state;
}

static void free_state(void *data)
{
    State *state = data;
    blob_unref(state->pixels);
    g_free(state);
}

static void reference(void *data)
{
    const State *state = data;
    g_autoptr(Image) answer = image_new(state->width, state->height);
    tonemap_reference(&state->curve, state->pixels->data, state->count, answer->pixels);
}

static char *describe(const Expectation *expectation, size_t element)
{
    const State *state = expectation->context;
    g_autofree char *input = element_text(ELEMENT_F32, state->pixels->data, element);
    return g_strdup_printf("input %s", input);
}

static void expect(void *data, FloatRules rules, GPtrArray *expectations)
{
    const State *state = data;
    Expectation *output = image_expectation(state->width, state->height);
    output->describe = describe;
    output->context = state;
    tonemap_bounds(&state->curve, rules, state->pixels->data, state->count, output->low,
                   output->high);
    g_ptr_array_add(expectations, output);
}

static int vector_pixels(bool for_cpu)
{
    return for_cpu ? 4 : 1;
}

static void cover_tuned(Step *step, const WorkGroup *group, size_t pixels, bool for_cpu)
{
    /* Whole cache lines for each of a GPU's four streams. */
    enum { LINE_PIXELS = 32 };
    size_t item_pixels = 4 * (size_t)vector_pixels(for_cpu);
    size_t items = pixels / item_pixels;
    if (!for_cpu)
        items -= items % LINE_PIXELS;
    step_arg_uint(step, items);
    step_arg_uint(step, for_cpu ? item_pixels : 1);
    step_arg_uint(step, for_cpu ? item_pixels / 4 : items);
    size_t left_over = pixels - items * item_pixels;
    step_cover(step, group, items + left_over, 0);
}

static bool make_job(void *data, const JobRequest *request, Job *job, GError **error G_GNUC_UNUSED)
{
    const State *state = data;
    const Config *config = request->config;
    bool for_cpu = tunes_for_cpu(state->tuned_for, job->device);
    job_add_source(job, "tonemap.cl");
    job_add_option(job, "-DVECTOR_PIXELS=%d", vector_pixels(for_cpu));
    g_autoptr(Blob) constants = blob_copy(&state->curve, sizeof state->curve);
    int input = job_add_input(job, "input", state->pixels);
    int curve = job_add_input(job, "curve", constants);
    Shares shares = image_share_rows(job, state->width, state->height, config->queues);
    g_autofree char *kernel = g_strconcat("tonemap_", config->variant, NULL);

    for (int queue = 0; queue < shares.count; queue++) {
        Share rows = shares.share[queue];
        Step *step = job_add_launch(job, PHASE_WORK, queue, kernel);
        step_arg_buffer(step, input);
        step_arg_buffer(step, rows.buffer);
        step_arg_constant(step, curve);
        step_arg_uint(step, state->width);
        step_arg_uint(step, rows.first);
        step_arg_uint(step, rows.count);
        if (config_is_variant(config, "plain"))
            step_cover(step, &config->work_group, state->width, rows.count);
        else if (config_is_variant(config, "line"))
            step_cover(step, &config->work_group, rows.count, 0);
        else
            cover_tuned(step, &config->work_group, rows.count * state->width, for_cpu);
    }
    job->work = (double)state->count;
    job->bytes = 2 * job->work * PIXEL_BYTES;
    job->flops = job->work * (3 * COLOUR_FLOPS + 1);
    return true;
}

static Picture *draw(const void *data, const void *output)
{
    const State *state = data;
    const float *values = output;
    Picture *picture = picture_new(state->width, state->height);
    for (size_t i = 0; i < 4 * state->count; i++)
        picture->pixels[i] = picture_byte(values[i] / TONEMAP_WHITE);
    return picture;
}

const Workload tonemap_workload = {
    .name = "tonemap",
    .summary = "OpenEXR's exposure, knee and gamma operator on RGBA floats",
    .unit = "pixels",
    .variants = variants,
    .revision = 1,
    .params = param_fields,
    .params_size = sizeof(Params),
    .takes_image = true,
    .outline = check_params,
    .prepare = prepare,
    .free_state = free_state,
    .reference = reference,
    .expect = expect,
    .make_job = make_job,
    .draw = draw,
};
