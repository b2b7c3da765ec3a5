/* A progressive path tracer with diffuse, mirror and glass spheres and light sampling. */
#include "reference/pathtrace.h"

#include "base/random.h"
#include "inputs/ray_scenes.h"
#include "inputs/sphere_clusters.h"
#include "workloads/int64.h"
#include "workloads/ray_program.h"
#include "workloads/registry.h"

enum { SCENE_CORNELL, SCENE_MARBLES };
enum { EXPECT_PIXELS, EXPECT_MEANS };
enum { DEFAULT_MARBLES = 402 };

typedef struct {
    int scene, width, height, samples;
    int spheres; /* 0 when not given. */
} Params;

static const Field params_fields[] = {
    {FIELD(Params, scene, CHOICE), .choices = (const char *const[]){"cornell", "marbles", NULL}},
    {FIELD(Params, width, INT), .fallback = 512, .min = 1, .max = 8192},
    {FIELD(Params, height, INT), .fallback = 512, .min = 1, .max = 8192},
    {FIELD(Params, samples, INT), .fallback = 4, .min = 1, .max = 64},
    {FIELD(Params, spheres, INT), .min = 3, .max = PATHTRACE_MAX_SPHERES, .sparse = true},
    {0},
};

/* The spheres in the order that one variant reads them. */
typedef struct {
    Blob *spheres, *materials;
    Blob *bounds; /* NULL for the plain variant. */
    int loose, clusters;
} Layout;

typedef struct {
    PathScene *scene;
    size_t pixel_count;
    Blob *view, *seeds;
    Layout plain, tuned;
} State;

static bool outline(const void *params_pointer, Outline *outline G_GNUC_UNUSED, GError **error)
{
    const Params *params = params_pointer;
    if (params->spheres && params->scene != SCENE_MARBLES)
        return fail(error, ERROR_INPUT, "\"spheres\" applies only to the scene \"marbles\"");
    return true;
}

static Layout layout_new(const PathScene *scene)
{
    return (Layout){
        .spheres = blob_copy(scene->spheres, scene->sphere_count * sizeof(Float4)),
        .materials =
            blob_copy(scene->materials, (ROOM_SIDES + scene->sphere_count) * sizeof(Float4)),
        .loose = scene->sphere_count,
    };
}

static void layout_clear(Layout *layout)
{
    blob_unref(layout->spheres);
    blob_unref(layout->materials);
    blob_unref(layout->bounds);
}

static void *prepare(const void *params_pointer, const Inputs *inputs, GError **error G_GNUC_UNUSED)
{
    const Params *params = params_pointer;
    State *state = g_new0(State, 1);
    int spheres = params->spheres ? params->spheres : DEFAULT_MARBLES;
    state->scene = params->scene == SCENE_CORNELL
                       ? scene_cornell(params->width, params->height, inputs->seed)
                       : scene_marbles(params->width, params->height, spheres, inputs->seed);
    state->scene->samples = params->samples;
    state->pixel_count = (size_t)params->width * params->height;
    state->view = blob_copy(&state->scene->view, sizeof state->scene->view);
    state->plain = layout_new(state->scene);

    state->seeds = blob_new(state->pixel_count * sizeof(uint32_t));
    uint32_t *seeds = state->seeds->data;
    Random random = random_stream(inputs->seed, 1);
    for (size_t i = 0; i < state->pixel_count; i++)
        seeds[i] = (uint32_t)random_bits(&random);
    return state;
}

static void free_state(void *state_pointer)
{
    State *state = state_pointer;
    layout_clear(&state->plain);
    layout_clear(&state->tuned);
    blob_unref(state->view);
    blob_unref(state->seeds);
    g_free(state->scene);
    g_free(state);
}

static void reference(void *state_pointer)
{
    const State *state = state_pointer;
    g_autofree float *means = g_new(float, 3 * state->pixel_count);
    g_autofree uint8_t *pixels = g_malloc_n(state->pixel_count, 4);
    pathtrace_render(state->scene, state->seeds->data, means, pixels);
}

static Expectation *add_expectation(const State *state, const char *name, ElementType type,
                                    size_t channels, GPtrArray *expectations)
{
    Expectation *expectation =
        expectation_new(name, EXPECT_INTERVAL, type, channels * state->pixel_count);
    expectation->shape[0] = channels;
    expectation->shape[1] = state->scene->width;
    expectation->shape[2] = state->scene->height;
    expectation->policy = true;
    expectation->rule = "each path must follow the reference's, within the specification's error "
                        "limits, until rounding may decide its course";
    g_ptr_array_add(expectations, expectation);
    return expectation;
}

static void expect(void *state_pointer, FloatRules rules, GPtrArray *expectations)
{
    const State *state = state_pointer;
    Expectation *pixels = add_expectation(state, "pixels", ELEMENT_U8, 4, expectations);
    Expectation *means = add_expectation(state, "means", ELEMENT_F32, 3, expectations);
    PathBounds bounds = {means->low, means->high, pixels->low, pixels->high};
    g_autofree PathScene *scene = g_memdup2(state->scene, sizeof *scene);
    SphereClusters clusters = cluster_spheres(scene);
    pixels->undecided = means->undecided =
        pathtrace_bound(scene, &clusters, state->seeds->data, rules, bounds);
}

/* The scene stands still while samples accumulate, so its clusters are made once. */
static void lay_out(void *state_pointer, bool for_cpu G_GNUC_UNUSED)
{
    State *state = state_pointer;
    if (state->tuned.bounds)
        return;
    g_autofree PathScene *scene = g_memdup2(state->scene, sizeof *scene);
    SphereClusters clusters = cluster_spheres(scene);
    state->tuned = layout_new(scene);
    state->tuned.bounds = blob_copy(clusters.bounds, sizeof clusters.bounds);
    state->tuned.loose = clusters.loose;
    state->tuned.clusters = clusters.count;
}

static Shares share_pixels(const State *state, Job *job, const char *name, int expectation,
                           size_t pixel_bytes, int queues)
{
    SharedOutput output = {.name = name,
                           .expectation = expectation,
                           .units = state->pixel_count,
                           .unit_bytes = pixel_bytes};
    return job_add_shared_output(job, output, queues);
}

static bool make_job(void *state_pointer, const JobRequest *request, Job *job,
                     GError **error G_GNUC_UNUSED)
{
    const State *state = state_pointer;
    const PathScene *scene = state->scene;
    const Config *config = request->config;
    bool tuned = config_is_variant(config, "tuned");
    const Layout *layout = tuned ? &state->tuned : &state->plain;
    int lanes = job_add_ray_program(job, "pathtrace.cl", tuned);
    job->work = (double)state->pixel_count * scene->samples;

    int view = job_add_input(job, "view", state->view);
    int spheres = job_add_input(job, "spheres", layout->spheres);
    int materials = job_add_input(job, "materials", layout->materials);
    int seeds = job_add_input(job, "seeds", state->seeds);
    int bounds = tuned ? job_add_input(job, "bounds", layout->bounds) : -1;
    Shares means =
        share_pixels(state, job, "means", EXPECT_MEANS, 3 * sizeof(float), config->queues);
    Shares pixels = share_pixels(state, job, "pixels", EXPECT_PIXELS, 4, config->queues);

    for (int pass = 0; pass < (tuned ? 1 : scene->samples); pass++) {
        for (int queue = 0; queue < means.count; queue++) {
            const Share *range = &means.share[queue];
            Step *launch = job_add_launch(job, PHASE_WORK, queue,
                                          tuned ? "pathtrace_tuned" : "pathtrace_plain");
            step_arg_constant(launch, view);
            step_arg_buffer(launch, spheres);
            step_arg_buffer(launch, materials);
            step_arg_buffer(launch, seeds);
            step_arg_uint(launch, scene->lamp_count);
            step_arg_uint(launch, layout->loose);
            step_arg_uint(launch, scene->width);
            step_arg_uint(launch, range->first);
            step_arg_uint(launch, range->count);
            step_arg_buffer(launch, range->buffer);
            step_arg_buffer(launch, pixels.share[queue].buffer);
            step_arg_uint(launch, tuned ? scene->samples : pass);
            if (tuned) {
                step_arg_buffer(launch, bounds);
                step_arg_uint(launch, layout->clusters);
            }
            step_cover(launch, &config->work_group, divide_up(range->count, lanes), 0);
        }
    }
    return true;
}

static Picture *draw(const void *state_pointer, const void *output)
{
    const PathScene *scene = ((const State *)state_pointer)->scene;
    Picture *picture = picture_new(scene->width, scene->height);
    memcpy(picture->pixels, output, (size_t)4 * scene->width * scene->height);
    return picture;
}

const Workload pathtrace_workload = {
    .name = "pathtrace",
    .summary = "progressive path tracing of diffuse, mirror and glass spheres",
    .unit = "samples",
    .variants = (const Variant[]){{"plain", .dimensions = 1},
                                  {"tuned", .dimensions = 1, .laid_out = true},
                                  {0}},
    .revision = 2,
    .params = params_fields,
    .params_size = sizeof(Params),
    .outline = outline,
    .lacks = lacks_int64,
    .prepare = prepare,
    .free_state = free_state,
    .reference = reference,
    .expect = expect,
    .lay_out = lay_out,
    .make_job = make_job,
    .draw = draw,
};
