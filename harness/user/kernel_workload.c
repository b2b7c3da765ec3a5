/* The workload "kernel": whatever a user's suite describes. */
#include "user/kernel_case.h"

typedef struct {
    const KernelCase *kernel;
    GPtrArray *contents; /* By buffer: a Blob, or NULL. */
    GPtrArray *outputs;  /* UserBuffer */
} State;

static void *read_params(const cJSON *object, const char *directory, Outline *outline,
                         const char *where, GError **error)
{
    return kernel_case_read(object, directory, outline, where, error);
}

static void free_params(void *params)
{
    kernel_case_free(params);
}

static char *buffer_lack(const UserBuffer *buffer, const Device *device)
{
    g_autofree char *type = data_type_name(buffer->type);
    if (buffer->type.element == ELEMENT_F64 && device->double_config == 0)
        return g_strdup_printf("needs double precision, for \"%s\"", buffer->name);
    if (!buffer->image)
        return NULL;
    ImageShape image = user_buffer_image(buffer);
    g_autofree char *format = g_strdup_printf("%x:%x", image.channel_order, image.channel_type);
    if (device_lists(device->readable_image_formats, format) &&
        (buffer->role == BUFFER_INPUT || device_lists(device->writable_image_formats, format)))
        return NULL;
    return g_strdup_printf("needs images of %s%s, for \"%s\"",
                           buffer->normalized ? "normalized " : "", type, buffer->name);
}

static char *lacks(const void *params, int part G_GNUC_UNUSED, const Device *device)
{
    const KernelCase *kernel = params;
    for (char **name = kernel->extensions; *name; name++)
        if (!device_lists(device->extensions, *name) && !device_lists(device->c_features, *name))
            return g_strdup_printf("needs %s", *name);
    char *lack = NULL;
    for (guint i = 0; !lack && i < kernel->buffers->len; i++)
        lack = buffer_lack(kernel->buffers->pdata[i], device);
    return lack;
}

static void *prepare(const void *params, const Inputs *inputs, GError **error G_GNUC_UNUSED)
{
    const KernelCase *kernel = params;
    State *state = g_new(State, 1);
    *state = (State){kernel, g_ptr_array_new_with_free_func((GDestroyNotify)blob_unref),
                     kernel_case_outputs(kernel)};
    for (guint i = 0; i < kernel->buffers->len; i++)
        g_ptr_array_add(state->contents,
                        user_buffer_contents(kernel->buffers->pdata[i], inputs->seed));
    return state;
}

static void free_state(void *pointer)
{
    State *state = pointer;
    g_ptr_array_unref(state->contents);
    g_ptr_array_unref(state->outputs);
    g_free(state);
}

static void expect_like(const void *params, const GPtrArray *answers, GPtrArray *expectations)
{
    g_autoptr(GPtrArray) outputs = kernel_case_outputs(params);
    for (guint i = 0; i < outputs->len; i++) {
        const UserBuffer *output = outputs->pdata[i];
        const void *right = output->expected ? output->expected->data
                            : answers        ? answers->pdata[i]
                                             : NULL;
        Shape shape = user_buffer_scalar_shape(output);
        Expectation *expectation = tolerance_expect(&output->tolerance, output->name, output->type,
                                                    shape_count(&shape), right);
        expectation->rule = output->expected_rule;
        if (shape.axes <= (int)G_N_ELEMENTS(expectation->shape))
            for (int axis = 0; axis < shape.axes; axis++)
                expectation->shape[axis] = shape.size[shape.axes - 1 - axis];
        g_ptr_array_add(expectations, expectation);
    }
}

static void expect(void *pointer, FloatRules rules G_GNUC_UNUSED, GPtrArray *expectations)
{
    const State *state = pointer;
    /* Otherwise the runner gets the answer from a reference device. */
    for (guint i = 0; i < state->outputs->len; i++)
        g_assert(((const UserBuffer *)state->outputs->pdata[i])->expected);
    expect_like(state->kernel, NULL, expectations);
}

static bool add_buffers(const State *state, Scope *scope, Job *job, GError **error)
{
    const GPtrArray *buffers = state->kernel->buffers;
    for (guint i = 0; i < buffers->len; i++) {
        const UserBuffer *buffer = buffers->pdata[i];
        Blob *contents = state->contents->pdata[i];
        size_t size = 0;
        if (!user_buffer_size(buffer, scope, &size, error))
            return false;
        if (buffer->image)
            job_add_image(job, buffer->name, buffer->role, user_buffer_image(buffer),
                          data_type_size(buffer->type), contents);
        else
            job_add_buffer(job, buffer->name, buffer->role, size, contents);
        if (buffer->role == BUFFER_OUTPUT)
            job_add_check(job,
                          (JobCheck){(int)i, .expectation = (int)job->checks->len, .size = size});
    }
    /* A kernel that works in place must meet the same data at every timed launch. */
    for (guint i = 0; i < buffers->len; i++) {
        const UserBuffer *buffer = buffers->pdata[i];
        if (buffer->role == BUFFER_INPUT || !state->contents->pdata[i])
            continue;
        g_autofree char *name = g_strconcat("first contents of ", buffer->name, NULL);
        job_add_copy(job, PHASE_RESET, 0, job_add_input(job, name, state->contents->pdata[i]),
                     (int)i);
    }
    return true;
}

static Combination *find_combination(const KernelCase *kernel, const Config *config)
{
    guint i = 0;
    while (!config_is_variant(config, ((Combination *)kernel->combinations->pdata[i])->name))
        i++;
    return kernel->combinations->pdata[i];
}

static bool make_job(void *pointer, const JobRequest *request, Job *job, GError **error)
{
    const State *state = pointer;
    const KernelCase *kernel = state->kernel;
    const WorkGroup *group = &request->config->work_group;
    Combination *combination = find_combination(kernel, request->config);
    g_string_append(job->source, kernel->source->str);
    if (*combination->options)
        job_add_option(job, "%s", combination->options);
    if (*kernel->options)
        job_add_option(job, "%s", kernel->options);
    job->work = kernel->work;
    job->bytes = kernel->bytes;
    job->flops = kernel->flops;

    g_auto(Scope) scope = {.outer = &combination->scope};
    scope_set_work_group(&scope, group);
    if (!add_buffers(state, &scope, job, error))
        return false;
    for (guint i = 0; i < kernel->launches->len; i++)
        if (!user_launch_add(kernel->launches->pdata[i], job, kernel->buffers, &combination->scope,
                             group, &(bool){false}, error) ||
            !step_check_division(job_step(job, (int)job->steps->len - 1), error))
            return false;
    return true;
}

const Workload kernel_workload = {
    .name = "kernel",
    .summary = "your own OpenCL C, as the suite describes it",
    .one_queue = true,
    .may_hang = true,
    .read_params = read_params,
    .free_params = free_params,
    .lacks = lacks,
    .prepare = prepare,
    .free_state = free_state,
    .expect = expect,
    .expect_like = expect_like,
    .make_job = make_job,
};
