#include "repro/objects.h"

#include <CL/cl.h>

#include "repro/c_text.h"

/* Each list holds consecutive constants, from the one that its first entry names. */
static const char orders[] = "R A RG RA RGB RGBA BGRA ARGB INTENSITY LUMINANCE Rx RGx RGBx";
static const char types[] = "SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 "
                            "UNORM_SHORT_555 UNORM_INT_101010 SIGNED_INT8 SIGNED_INT16 "
                            "SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 HALF_FLOAT "
                            "FLOAT";
static const char addressing_modes[] =
    "ADDRESS_NONE ADDRESS_CLAMP_TO_EDGE ADDRESS_CLAMP ADDRESS_REPEAT ADDRESS_MIRRORED_REPEAT";
static const char filters[] = "FILTER_NEAREST FILTER_LINEAR";

/* A number, if OpenCL 1.2 has no name for it. */
static char *constant_name(uint32_t value, uint32_t first, const char *list)
{
    g_auto(GStrv) names = g_strsplit(list, " ", -1);
    return value - first < g_strv_length(names) ? g_strconcat("CL_", names[value - first], NULL)
                                                : g_strdup_printf("0x%x", value);
}

static const char *declare(Listing *listing, const char *type, const char *prefix, const char *name)
{
    const char *variable = c_identifier(listing->identifiers, prefix, name);
    g_string_append_printf(listing->declarations, "static %s%s;\n", type, variable);
    return variable;
}

/* As in the worker, steps share a kernel object unless different threads enqueue them. */
static void write_kernel(Listing *listing, const Step *step, GString *code)
{
    const Job *job = listing->job;
    for (int i = 0; i < step->index; i++) {
        const Step *earlier = job_step(job, i);
        if (g_strcmp0(earlier->kernel, step->kernel) == 0 &&
            (job->submission == SUBMISSION_SINGLE || earlier->queue == step->queue)) {
            listing->kernels[step->index] = listing->kernels[i];
            return;
        }
    }
    if (!g_hash_table_contains(listing->needs, "KERNELS"))
        c_append_statement(code, "cl_program program = build_program();");
    listing_need(listing, "KERNELS");
    g_autoptr(GString) name = g_string_new(NULL);
    c_append_string(name, step->kernel);
    listing->kernels[step->index] = declare(listing, "cl_kernel ", "kernel", step->kernel);
    c_append_statement(code, "%s = create_kernel(program, %s);", listing->kernels[step->index],
                       name->str);
}

static void write_sampler(Listing *listing, const Step *step, StepArg *arg, GString *code)
{
    const SamplerMode *mode = arg->value;
    g_autofree char *addressing =
        constant_name(mode->addressing, CL_ADDRESS_NONE, addressing_modes);
    g_autofree char *filter = constant_name(mode->filter, CL_FILTER_NEAREST, filters);
    const char *variable = declare(listing, "cl_sampler ", "sampler", step->kernel);
    g_hash_table_insert(listing->samplers, arg, (char *)variable);
    listing_need(listing, "SAMPLERS");
    c_append_statement(code, "%s = create_sampler(%s, %s, %s);", variable,
                       mode->normalized ? "CL_TRUE" : "CL_FALSE", addressing, filter);
}

static char *creation(Listing *listing, const JobBuffer *buffer)
{
    static const char *const roles[] = {"INPUT", "OUTPUT", "SCRATCH"};
    if (buffer->storage == STORAGE_SUB_BUFFER) {
        listing_need(listing, "SUB_BUFFERS");
        return g_strdup_printf("create_sub_buffer(%s, %zu, %zu)", listing->buffers[buffer->parent],
                               buffer->origin, buffer->size);
    }
    g_autoptr(GString) common = g_string_new(NULL);
    c_append_string(common, buffer->name);
    g_string_append_printf(common, ", %s, %zu", roles[buffer->role], buffer->size);
    if (buffer->storage == STORAGE_HOST)
        return g_strdup_printf("create_host_memory(%s, %zu)", common->str, buffer->guard);
    if (buffer->storage == STORAGE_BUFFER) {
        listing_need(listing, "BUFFERS");
        return g_strdup_printf("create_buffer(%s, %zu)", common->str, buffer->guard);
    }
    listing_need(listing, "IMAGES");
    listing_need(listing, device_opencl_version(listing->job->device) < 12 ? "IMAGES_OF_1_1"
                                                                           : "IMAGES_OF_1_2");
    static const char *const access[] = {"CL_MEM_READ_ONLY", "CL_MEM_WRITE_ONLY",
                                         "CL_MEM_READ_WRITE"};
    const ImageShape *shape = &buffer->image;
    g_autofree char *order = constant_name(shape->channel_order, CL_R, orders);
    g_autofree char *type = constant_name(shape->channel_type, CL_SNORM_INT8, types);
    return g_strdup_printf("create_image(%s, %s, (cl_image_format){%s, %s}, %zu, %zu)", common->str,
                           access[image_access(buffer)], order, type, shape->width, shape->height);
}

static void write_buffer(Listing *listing, int index, GString *code)
{
    const JobBuffer *buffer = job_buffer(listing->job, index);
    g_autofree char *call = creation(listing, buffer);
    const char *variable = listing->buffers[index] = declare(
        listing, "Buffer *", buffer->storage == STORAGE_SUB_BUFFER ? "sub" : "buf", buffer->name);
    c_append_statement(code, "%s = %s;", variable, call);
    const Blob *contents = buffer->contents;
    if (!contents)
        return;
    listing_need(listing, "CONTENTS");
    c_append_statement(code, "set_contents(%s, %s, %zu);", variable,
                       listing_data(listing, buffer->name, contents->data, contents->size),
                       contents->size);
    if (buffer->repeats)
        c_append_statement(code, "%s->repeats = 1;", variable);
}

void objects_write(Listing *listing, GString *code)
{
    const Job *job = listing->job;
    listing_need(listing, job->memory == MEMORY_COPY ? "COPYING" : "MAPPING");
    for (int i = 0; i < (int)job->steps->len; i++) {
        const Step *step = job_step(job, i);
        if (step->kind == STEP_LAUNCH)
            write_kernel(listing, step, code);
        for (guint j = 0; j < step->args->len; j++)
            if (g_array_index(step->args, StepArg, j).kind == ARG_SAMPLER)
                write_sampler(listing, step, &g_array_index(step->args, StepArg, j), code);
    }
    for (int i = 0; i < (int)job->buffers->len; i++)
        write_buffer(listing, i, code);
}
