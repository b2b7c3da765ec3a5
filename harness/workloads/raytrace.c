/* A deterministic ray tracer with shadows, highlights and reflections. */
#include "reference/raytrace.h"

#include "inputs/ray_scenes.h"
#include "workloads/ray_program.h"
#include "workloads/registry.h"

/* As in kernels/raytrace.cl. */
enum { STRIP_PIXELS = 16, FLOOR_STRIPS = 128 };

typedef struct {
    int width, height, spheres;
} Params;

static const Field params_fields[] = {
    {FIELD(Params, width, INT), .fallback = 800, .min = 1, .max = 16384},
    {FIELD(Params, height, INT), .fallback = 600, .min = 1, .max = 16384},
    {FIELD(Params, spheres, INT), .fallback = 84, .min = 4, .max = RAYTRACE_MAX_SPHERES},
    {0},
};

typedef struct {
    RayScene *scene;
    size_t pixel_count;
    Blob *view, *spheres, *materials;
} State;

static void *prepare(const void *params_pointer, const Inputs *inputs, GError **error G_GNUC_UNUSED)
{
    const Params *params = params_pointer;
    RayScene *scene = scene_knot(params->width, params->height, params->spheres, inputs->seed);
    State *state = g_new(State, 1);
    *state = (State){
        .scene = scene,
        .pixel_count = (size_t)scene->width * scene->height,
        .view = blob_copy(&scene->view, sizeof scene->view),
        .spheres = blob_copy(scene->spheres, scene->sphere_count * sizeof *scene->spheres),
        .materials = blob_copy(scene->materials, scene->sphere_count * sizeof *scene->materials),
    };
    return state;
}

static void free_state(void *state_pointer)
{
    State *state = state_pointer;
    blob_unref(state->view);
    blob_unref(state->spheres);
    blob_unref(state->materials);
    g_free(state->scene);
    g_free(state);
}

static void reference(void *state_pointer)
{
    const State *state = state_pointer;
    g_autofree uint8_t *pixels = g_malloc_n(state->pixel_count, 4);
    raytrace_render(state->scene, pixels);
}

static void expect(void *state_pointer, FloatRules rules, GPtrArray *expectations)
{
    const State *state = state_pointer;
    Expectation *pixels =
        expectation_new("pixels", EXPECT_INTERVAL, ELEMENT_U8, 4 * state->pixel_count);
    pixels->shape[0] = 4;
    pixels->shape[1] = state->scene->width;
    pixels->shape[2] = state->scene->height;
    pixels->undecided = raytrace_bound(state->scene, rules, pixels->low, pixels->high);
    g_ptr_array_add(expectations, pixels);
}

/* A launch whose first arguments are the view, the spheres and their count. */
static Step *add_scene_launch(Job *job, int queue, const char *kernel, int view, int spheres,
                              const RayScene *scene)
{
    Step *launch = job_add_launch(job, PHASE_WORK, queue, kernel);
    step_arg_constant(launch, view);
    step_arg_buffer(launch, spheres);
    step_arg_uint(launch, scene->sphere_count);
    step_arg_uint(launch, scene->width);
    return launch;
}

/* Completes the launch that finds each strip's spheres, and returns the buffer of masks. */
static int finish_cull(Job *job, Step *cull, const RayScene *scene)
{
    size_t strips = divide_up(scene->width, STRIP_PIXELS) + divide_up(scene->height, STRIP_PIXELS) +
                    (size_t)2 * FLOOR_STRIPS;
    size_t words = strips * divide_up(scene->sphere_count, 32);
    int masks = job_add_buffer(job, "masks", BUFFER_SCRATCH, words * sizeof(uint32_t), NULL);
    step_arg_uint(cull, strips);
    step_arg_buffer(cull, masks);
    cull->dimensions = 1;
    cull->global[0] = round_up(words, 64);
    return masks;
}

static bool make_job(void *state_pointer, const JobRequest *request, Job *job,
                     GError **error G_GNUC_UNUSED)
{
    const State *state = state_pointer;
    const RayScene *scene = state->scene;
    const Config *config = request->config;
    bool tuned = config_is_variant(config, "tuned");
    int lanes = job_add_ray_program(job, "raytrace.cl", tuned);
    job->work = (double)state->pixel_count;

    int view = job_add_input(job, "view", state->view);
    int spheres = job_add_input(job, "spheres", state->spheres);
    int materials = job_add_input(job, "materials", state->materials);
    SharedOutput output = {
        .name = "pixels", .units = scene->height, .unit_bytes = (size_t)4 * scene->width};
    Shares shares = job_add_shared_output(job, output, config->queues);

    Step *cull = tuned ? add_scene_launch(job, 0, "raytrace_cull", view, spheres, scene) : NULL;
    int masks = tuned ? finish_cull(job, cull, scene) : -1;
    for (int queue = 0; queue < shares.count; queue++) {
        const Share *rows = &shares.share[queue];
        Step *launch = add_scene_launch(job, queue, tuned ? "raytrace_tuned" : "raytrace_plain",
                                        view, spheres, scene);
        step_arg_buffer(launch, materials);
        step_arg_uint(launch, rows->first);
        step_arg_uint(launch, rows->count);
        step_arg_buffer(launch, rows->buffer);
        if (tuned)
            step_arg_buffer(launch, masks);
        if (tuned && queue > 0)
            step_wait_for(launch, cull);
        step_cover(launch, &config->work_group, divide_up(scene->width, lanes), rows->count);
    }
    return true;
}

static Picture *draw(const void *state_pointer, const void *output)
{
    const State *state = state_pointer;
    Picture *picture = picture_new(state->scene->width, state->scene->height);
    memcpy(picture->pixels, output, 4 * state->pixel_count);
    return picture;
}

const Workload raytrace_workload = {
    .name = "raytrace",
    .summary = "ray tracing of spheres with shadows, highlights and reflections",
    .unit = "pixels",
    .variants = (const Variant[]){{"plain", .dimensions = 2}, {"tuned", .dimensions = 2}, {0}},
    .revision = 1,
    .params = params_fields,
    .params_size = sizeof(Params),
    .prepare = prepare,
    .free_state = free_state,
    .reference = reference,
    .expect = expect,
    .make_job = make_job,
    .draw = draw,
};
