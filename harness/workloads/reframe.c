/* Reframing 360-degree video: trigonometry, then scattered and filtered reads of a large image. */
#include "reference/reframe.h"

#include <math.h>
#include <string.h>

#include "workloads/image_case.h"
#include "workloads/tuned_for.h"

typedef struct {
    int width, height;
    PanoramaFormat format;
    int filter;
    bool repack;
    bool upload_each_frame;
    ReframeCamera camera;
    TunedFor tuned_for;
} Params;

enum { FILTER_NEAREST, FILTER_BILINEAR };
static const char *const filter_names[] = {"nearest", "bilinear", NULL};
static const char *const format_names[] = {"equirectangular", "cubemap", "gopro-max", NULL};

#define CAMERA_FIELD(member, kind) \
    .key = #member, .type = FIELD_##kind, .offset = offsetof(Params, camera.member)

static const Field param_fields[] = {
    {FIELD(Params, width, INT), .fallback = 1920, .min = 1, .max = MAX_IMAGE_SIDE},
    {FIELD(Params, height, INT), .fallback = 960, .min = 1, .max = MAX_IMAGE_SIDE},
    {FIELD(Params, format, CHOICE), .choices = format_names},
    {FIELD(Params, filter, CHOICE), .choices = filter_names, .fallback = FILTER_BILINEAR},
    {FIELD(Params, repack, BOOL), .fallback = true},
    {FIELD(Params, upload_each_frame, BOOL)},
    {CAMERA_FIELD(focal_length, NUMBER), .fallback = 1, .min = 0.15, .max = 5},
    {CAMERA_FIELD(tiny_planet, NUMBER), .min = 0, .max = 1},
    {CAMERA_FIELD(rectilinear, NUMBER), .min = 0, .max = 1},
    {CAMERA_FIELD(yaw, NUMBER), .min = -360, .max = 360},
    {CAMERA_FIELD(pitch, NUMBER), .min = -360, .max = 360},
    {CAMERA_FIELD(roll, NUMBER), .min = -360, .max = 360},
    {CAMERA_FIELD(pan, NUMBER), .min = -360, .max = 360},
    {CAMERA_FIELD(tilt, NUMBER), .min = -360, .max = 360},
    {CAMERA_FIELD(shutter, NUMBER), .fallback = 180, .min = 0, .max = 360},
    {CAMERA_FIELD(samples, INT), .fallback = 1, .min = 1, .max = MAX_REFRAME_SAMPLES},
    {FIELD(Params, tuned_for, CHOICE), .choices = TUNED_FOR_CHOICES},
    {0},
};

static const Variant variants[] = {
    {.name = "plain", .dimensions = 2}, {.name = "tuned", .dimensions = 2}, {0}};

typedef struct {
    const Params *params;
    Blob *source;
    Panorama panorama; /* Its pixels are the source's. */
    ReframeShot shot;
} State;

static bool check_params(const void *data, Outline *outline G_GNUC_UNUSED, GError **error)
{
    const Params *params = data;
    return image_check_size(params->width, params->height, error);
}

/* A value that could overflow in the filter would leave its pixels without a right answer. */
static void limit_values(float *values, size_t count)
{
#pragma omp parallel for
    for (size_t i = 0; i < count; i++)
        values[i] = isnan(values[i]) ? 0 : CLAMP(values[i], -REFRAME_BRIGHTEST, REFRAME_BRIGHTEST);
}

static void set_source(State *state, const Image *image, bool repack)
{
    const Params *params = state->params;
    int width = repack ? MAX(image->width, MIN_CUBE_WIDTH) : image->width;
    int height = repack ? MAX(image->height, MIN_CUBE_HEIGHT) : image->height;
    state->source = blob_new((size_t)width * height * PIXEL_BYTES);
    state->panorama = (Panorama){
        panorama_layout(params->format, width, height, params->filter == FILTER_BILINEAR),
        state->source->data};
    Panorama sphere = {panorama_layout(PANORAMA_EQUIRECTANGULAR, image->width, image->height, true),
                       image->pixels};
    if (repack)
        panorama_pack_cube(&sphere, &state->panorama.layout, state->source->data);
    else
        memcpy(state->source->data, image->pixels, state->source->size);
}

static void *prepare(const void *data, const Inputs *inputs, GError **error)
{
    const Params *params = data;
    g_autoptr(Image) generated =
        inputs->image ? NULL : image_generate(params->width, params->height, inputs->seed);
    const Image *image = inputs->image ? inputs->image : generated;
    bool is_cube = params->format != PANORAMA_EQUIRECTANGULAR;
    bool repack = is_cube && (params->repack || !inputs->image);
    if (is_cube && !repack && (image->width < MIN_CUBE_WIDTH || image->height < MIN_CUBE_HEIGHT)) {
        fail(error, ERROR_INPUT, "the image is %dx%d, and a %s frame is at least %dx%d",
             image->width, image->height, format_names[params->format], MIN_CUBE_WIDTH,
             MIN_CUBE_HEIGHT);
        return NULL;
    }
    State *state = g_new0(State, 1);
    state->params = params;
    set_source(state, image, repack);
    if (inputs->image)
        limit_values(state->source->data, state->source->size / sizeof(float));
    reframe_plan(&params->camera, image->width, image->height, &state->shot);
    return state;
}

static void free_state(void *data)
{
    State *state = data;
    blob_unref(state->source);
    g_free(state);
}

static void reference(void *data)
{
    const State *state = data;
    g_autoptr(Image) answer = image_new(state->shot.width, state->shot.height);
    reframe_reference(&state->shot, &state->panorama, answer->pixels);
}

static void expect(void *data, FloatRules rules, GPtrArray *expectations)
{
    const State *state = data;
    Expectation *output = image_expectation(state->shot.width, state->shot.height);
    output->undecided =
        reframe_bounds(&state->shot, &state->panorama, rules, output->low, output->high);
    g_ptr_array_add(expectations, output);
}

/* Adds a small array. An uploaded one is written by a timed step on queue 0. */
static int add_array(Job *job, const char *name, const void *data, size_t size, bool upload)
{
    g_autoptr(Blob) contents = blob_copy(data, size);
    if (!upload)
        return job_add_input(job, name, contents);
    int array = job_add_buffer(job, name, BUFFER_SCRATCH, size, NULL);
    job_add_copy(job, PHASE_WORK, 0, job_add_host_memory(job, name, BUFFER_INPUT, size, contents),
                 array);
    return array;
}

/* The operations of the tuned kernel's stages, for each sample of a pixel. */
static double pixel_flops(const ReframeShot *shot, const PanoramaLayout *layout)
{
    static const int lens_flops[] = {
        [LENS_FISHEYE] = 32, [LENS_STEREOGRAPHIC] = 9, [LENS_PINHOLE] = 7};
    enum { TURN = 18, SPHERE_ANGLES = 46, CUBE_ANGLES = 41, NEAREST = 8, BILINEAR = 46 };
    double flops = 0;
    for (int i = 0; i < shot->samples; i++) {
        for (LensKind kind = 0; kind < LENS_KINDS; kind++)
            flops += shot->lenses[i].weights[kind] != 0 ? lens_flops[kind] : 0;
        flops += TURN + (layout->is_cube ? CUBE_ANGLES : SPHERE_ANGLES) +
                 (layout->bilinear ? BILINEAR : NEAREST);
    }
    return flops;
}

static bool make_job(void *data, const JobRequest *request, Job *job, GError **error G_GNUC_UNUSED)
{
    const State *state = data;
    const ReframeShot *shot = &state->shot;
    const Config *config = request->config;
    int lanes = tunes_for_cpu(state->params->tuned_for, job->device) ? 16 : 1;
    job_add_source(job, "lanes.cl");
    job_add_source(job, "reframe.cl");
    job_add_source(job, "reframe_tuned.cl");
    job_add_option(job, "-DLANES=%d", lanes);
    g_autofree char *kernel = g_strconcat("reframe_", config->variant, NULL);
    size_t items = divide_up(shot->width, config_is_variant(config, "tuned") ? lanes : 1);

    bool upload = state->params->upload_each_frame;
    int source = job_add_input(job, "source", state->source);
    int layout = add_array(job, "layout", &state->panorama.layout, sizeof(PanoramaLayout), false);
    int lenses =
        add_array(job, "lenses", shot->lenses, shot->samples * sizeof(ReframeLens), upload);
    int rotations = add_array(job, "rotations", shot->rotations,
                              shot->samples * sizeof(ReframeRotation), upload);
    const Step *last_upload = upload ? job_step(job, (int)job->steps->len - 1) : NULL;
    Shares shares = image_share_rows(job, shot->width, shot->height, config->queues);

    for (int queue = 0; queue < shares.count; queue++) {
        Share rows = shares.share[queue];
        Step *step = job_add_launch(job, PHASE_WORK, queue, kernel);
        if (last_upload && queue > 0)
            step_wait_for(step, last_upload);
        step_arg_buffer(step, source);
        step_arg_buffer(step, rows.buffer);
        step_arg_constant(step, layout);
        step_arg_constant(step, lenses);
        step_arg_constant(step, rotations);
        const size_t sizes[] = {shot->samples, shot->width, shot->height, rows.first, rows.count};
        for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
            step_arg_uint(step, sizes[i]);
        step_cover(step, &config->work_group, items, rows.count);
    }
    double pixels = (double)shot->width * shot->height;
    job->work = pixels * shot->samples;
    /* Only the output: a narrow view reads next to nothing. */
    job->bytes = pixels * PIXEL_BYTES;
    job->flops = pixels * pixel_flops(shot, &state->panorama.layout);
    return true;
}

static Picture *draw(const void *data, const void *output)
{
    const State *state = data;
    return picture_from_image(&(Image){state->shot.width, state->shot.height, (float *)output});
}

const Workload reframe_workload = {
    .name = "reframe",
    .summary = "A moving virtual camera inside a 360-degree video frame",
    .unit = "samples",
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
