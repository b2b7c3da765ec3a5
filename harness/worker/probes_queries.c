/* Host probes of the queries whose answers the specification fixes. */
#include <string.h>

#include "base/embedded.h"
#include "worker/probes.h"

/* A query's answer, in room to spare. */
typedef struct {
    cl_int code;
    size_t size;
    union {
        char text[2048];
        cl_ulong wide;
    };
} Answer;

/* `query` is a call's arguments as text, and ends with the name of what was asked. */
static void judge_answer(Lab *lab, const char *query, const Answer *got, const void *right,
                         size_t size, bool is_text)
{
    const char *name = strrchr(query, ' ') + 1;
    Answer wanted = {0};
    memcpy(wanted.text, right, MIN(size, sizeof wanted.text - 1));
    bool same = memcmp(got->text, wanted.text, MIN(size, sizeof wanted.text - 1)) == 0;
    if (got->code != CL_SUCCESS)
        lab_check(lab, false, "%s gave %s", name, cl_error_name(got->code));
    else if (is_text && !same)
        lab_check(lab, false, "%s is \"%.100s\", not \"%.100s\"", name, got->text, wanted.text);
    else if (got->size != size)
        lab_check(lab, false, "%s has %zu bytes, not %zu", name, got->size, size);
    else
        lab_check(lab, same, "%s is %#llx, not %#llx", name, (unsigned long long)got->wide,
                  (unsigned long long)wanted.wide);
}

#define ASK(lab, query, right, size_right, is_text, function, ...) \
    do { \
        Answer answer = {0}; \
        size_t room = (is_text) ? sizeof answer.text - 1 : (size_right); \
        if (!(lab)->error) \
            answer.code = function(__VA_ARGS__, room, answer.text, &answer.size); \
        judge_answer(lab, query, &answer, right, size_right, is_text); \
    } while (0)

/* Each takes a clGet...Info function, and its arguments up to the query's name. */
#define ANSWERS(lab, type, right, ...) \
    ASK(lab, #__VA_ARGS__, &(type){right}, sizeof(type), false, __VA_ARGS__)
#define ANSWERS_LIKE(lab, right, ...) \
    ASK(lab, #__VA_ARGS__, &(right), sizeof(right), false, __VA_ARGS__)
#define ANSWERS_TEXT(lab, right, ...) \
    ASK(lab, #__VA_ARGS__, right, strlen(right) + 1, true, __VA_ARGS__)

static void buffer_queries(Lab *lab)
{
    size_t origin = lab_alignment(lab);
    cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR;
    char *host = lasting_memory(origin + 100);
    cl_mem buffer = CREATE(lab, clCreateBuffer, lab->context, flags, origin + 100, host);
    ANSWERS(lab, cl_mem_object_type, CL_MEM_OBJECT_BUFFER, clGetMemObjectInfo, buffer, CL_MEM_TYPE);
    ANSWERS(lab, cl_mem_flags, flags, clGetMemObjectInfo, buffer, CL_MEM_FLAGS);
    ANSWERS(lab, size_t, origin + 100, clGetMemObjectInfo, buffer, CL_MEM_SIZE);
    ANSWERS(lab, void *, host, clGetMemObjectInfo, buffer, CL_MEM_HOST_PTR);
    ANSWERS(lab, cl_context, lab->context, clGetMemObjectInfo, buffer, CL_MEM_CONTEXT);
    ANSWERS(lab, cl_mem, NULL, clGetMemObjectInfo, buffer, CL_MEM_ASSOCIATED_MEMOBJECT);
    cl_mem child = lab_sub_buffer(lab, buffer, origin, 60);
    ANSWERS(lab, size_t, 60, clGetMemObjectInfo, child, CL_MEM_SIZE);
    ANSWERS(lab, size_t, origin, clGetMemObjectInfo, child, CL_MEM_OFFSET);
    ANSWERS(lab, void *, host + origin, clGetMemObjectInfo, child, CL_MEM_HOST_PTR);
    ANSWERS(lab, cl_mem, buffer, clGetMemObjectInfo, child, CL_MEM_ASSOCIATED_MEMOBJECT);
    REFUSES(lab, CL_INVALID_VALUE, "too little room", clGetMemObjectInfo, buffer, CL_MEM_SIZE, 1,
            &(size_t){0}, NULL);
    REFUSES(lab, CL_INVALID_VALUE, "an unknown name", clGetMemObjectInfo, buffer, 1, 0, NULL,
            &(size_t){0});
}

static void image_queries(Lab *lab)
{
    cl_mem image =
        lab_image(lab, CL_MEM_OBJECT_IMAGE2D, (size_t[]){7, 5, 1}, 0, (size_t[2]){0}, NULL);
    ANSWERS(lab, cl_mem_object_type, CL_MEM_OBJECT_IMAGE2D, clGetMemObjectInfo, image, CL_MEM_TYPE);
    ANSWERS_LIKE(lab, word_format, clGetImageInfo, image, CL_IMAGE_FORMAT);
    ANSWERS(lab, size_t, 4, clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
    ANSWERS(lab, size_t, 7, clGetImageInfo, image, CL_IMAGE_WIDTH);
    ANSWERS(lab, size_t, 5, clGetImageInfo, image, CL_IMAGE_HEIGHT);
    ANSWERS(lab, size_t, 0, clGetImageInfo, image, CL_IMAGE_DEPTH);
    ANSWERS(lab, size_t, 0, clGetImageInfo, image, CL_IMAGE_SLICE_PITCH);
    if (lab_has_version(lab, 12))
        ANSWERS(lab, size_t, 0, clGetImageInfo, image, CL_IMAGE_ARRAY_SIZE);
    cl_sampler sampler =
        CREATE(lab, clCreateSampler, lab->context, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR);
    ANSWERS(lab, cl_bool, CL_TRUE, clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS);
    ANSWERS(lab, cl_addressing_mode, CL_ADDRESS_REPEAT, clGetSamplerInfo, sampler,
            CL_SAMPLER_ADDRESSING_MODE);
    ANSWERS(lab, cl_filter_mode, CL_FILTER_LINEAR, clGetSamplerInfo, sampler,
            CL_SAMPLER_FILTER_MODE);
}

static void queue_queries(Lab *lab)
{
    ANSWERS(lab, cl_uint, 1, clGetContextInfo, lab->context, CL_CONTEXT_NUM_DEVICES);
    ANSWERS(lab, cl_device_id, lab->device, clGetContextInfo, lab->context, CL_CONTEXT_DEVICES);
    ANSWERS(lab, cl_context, lab->context, clGetCommandQueueInfo, lab->queue, CL_QUEUE_CONTEXT);
    ANSWERS(lab, cl_device_id, lab->device, clGetCommandQueueInfo, lab->queue, CL_QUEUE_DEVICE);
    ANSWERS(lab, cl_command_queue_properties, CL_QUEUE_PROFILING_ENABLE, clGetCommandQueueInfo,
            lab->queue, CL_QUEUE_PROPERTIES);
}

static void event_queries(Lab *lab)
{
    uint32_t *model = lasting_words(1);
    cl_mem buffer = lab_buffer(lab, model);
    cl_event launch = lab_advance(lab, lab->queue, buffer, model, NULL);
    cl_event *read = lab_event(lab);
    CALL(lab, clEnqueueReadBuffer, lab->queue, buffer, CL_TRUE, 0, LAB_BYTES, model, 0, NULL, read);
    ANSWERS(lab, cl_command_type, CL_COMMAND_NDRANGE_KERNEL, clGetEventInfo, launch,
            CL_EVENT_COMMAND_TYPE);
    ANSWERS(lab, cl_command_type, CL_COMMAND_READ_BUFFER, clGetEventInfo, *read,
            CL_EVENT_COMMAND_TYPE);
    ANSWERS(lab, cl_command_queue, lab->queue, clGetEventInfo, launch, CL_EVENT_COMMAND_QUEUE);
    ANSWERS(lab, cl_context, lab->context, clGetEventInfo, launch, CL_EVENT_CONTEXT);
    cl_event user = CREATE(lab, clCreateUserEvent, lab->context);
    ANSWERS(lab, cl_command_type, CL_COMMAND_USER, clGetEventInfo, user, CL_EVENT_COMMAND_TYPE);
    ANSWERS(lab, cl_command_queue, NULL, clGetEventInfo, user, CL_EVENT_COMMAND_QUEUE);
    ANSWERS(lab, cl_int, CL_SUBMITTED, clGetEventInfo, user, CL_EVENT_COMMAND_EXECUTION_STATUS);
    CALL(lab, clSetUserEventStatus, user, CL_COMPLETE);
    ANSWERS(lab, cl_int, CL_COMPLETE, clGetEventInfo, user, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

static void program_queries(Lab *lab)
{
    const char *source = embedded_text(HOST_KERNELS);
    cl_program program = lab_program(lab, source);
    ANSWERS(lab, cl_context, lab->context, clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
    ANSWERS(lab, cl_uint, 1, clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES);
    ANSWERS(lab, cl_device_id, lab->device, clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    ANSWERS_TEXT(lab, source, clGetProgramInfo, program, CL_PROGRAM_SOURCE);
    lab_build(lab, program, "");
    ANSWERS_TEXT(lab, "", clGetProgramBuildInfo, program, lab->device, CL_PROGRAM_BUILD_OPTIONS);
    cl_uint kernels = 0;
    CALL(lab, clCreateKernelsInProgram, program, 0, NULL, &kernels);
    lab_check(lab, kernels == 3, "clCreateKernelsInProgram counts %u kernels, not 3", kernels);
    if (lab_has_version(lab, 12))
        ANSWERS(lab, size_t, 3, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS);
}

static void kernel_queries(Lab *lab)
{
    static const size_t required[3] = {2, 1, 1};
    static const size_t none[3] = {0};
    cl_kernel plain = lab_kernel(lab, "advance", NULL);
    cl_kernel paired = lab_kernel(lab, "paired", NULL);
    ANSWERS_TEXT(lab, "advance", clGetKernelInfo, plain, CL_KERNEL_FUNCTION_NAME);
    ANSWERS(lab, cl_uint, 2, clGetKernelInfo, plain, CL_KERNEL_NUM_ARGS);
    ANSWERS(lab, cl_context, lab->context, clGetKernelInfo, plain, CL_KERNEL_CONTEXT);
    ANSWERS_LIKE(lab, none, clGetKernelWorkGroupInfo, plain, lab->device,
                 CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    ANSWERS_LIKE(lab, required, clGetKernelWorkGroupInfo, paired, lab->device,
                 CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    size_t limit = 0;
    QUERY(lab, limit, clGetKernelWorkGroupInfo, plain, lab->device, CL_KERNEL_WORK_GROUP_SIZE);
    lab_check(lab, limit >= 1 && limit <= lab->session->description->max_work_group,
              "CL_KERNEL_WORK_GROUP_SIZE is %zu, which the device cannot run", limit);
}

/* Attributes come back as declared. Spaces within one are forgiven, and so are others beside. */
static void kernel_attributes(Lab *lab)
{
    static const char *const declared[] = {"reqd_work_group_size(2,1,1)", "vec_type_hint(uint)"};
    char text[256] = "";
    cl_kernel kernel = lab_kernel(lab, "paired", NULL);
    CALL(lab, clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES, sizeof text - 1, text, NULL);
    g_autoptr(GString) bare = g_string_new(text);
    g_string_replace(bare, " ", "", 0);
    for (size_t i = 0; i < G_N_ELEMENTS(declared); i++)
        lab_check(lab, strstr(bare->str, declared[i]), "CL_KERNEL_ATTRIBUTES is \"%s\", without %s",
                  text, declared[i]);
    lab_check(lab, !strstr(text, "__attribute__"),
              "CL_KERNEL_ATTRIBUTES is \"%s\", not what was inside __attribute__((...))", text);
}

static void argument_queries(Lab *lab)
{
    cl_program program =
        lab_program(lab, "kernel void k(global const float4 *restrict a, local volatile int *b, "
                         "constant char *c, unsigned int d) {}\n");
    lab_build(lab, program, "-cl-kernel-arg-info");
    cl_kernel k = CREATE(lab, clCreateKernel, program, "k");
    static const struct {
        const char *name, *type;
        cl_kernel_arg_address_qualifier space;
        cl_kernel_arg_type_qualifier qualifiers;
    } right[] = {
        {"a", "float4*", CL_KERNEL_ARG_ADDRESS_GLOBAL,
         CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT},
        {"b", "int*", CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_TYPE_VOLATILE},
        {"c", "char*", CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_TYPE_CONST},
        {"d", "uint", CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_TYPE_NONE},
    };
    for (cl_uint i = 0; i < G_N_ELEMENTS(right); i++) {
        ANSWERS_TEXT(lab, right[i].name, clGetKernelArgInfo, k, i, CL_KERNEL_ARG_NAME);
        ANSWERS_TEXT(lab, right[i].type, clGetKernelArgInfo, k, i, CL_KERNEL_ARG_TYPE_NAME);
        ANSWERS(lab, cl_uint, right[i].space, clGetKernelArgInfo, k, i,
                CL_KERNEL_ARG_ADDRESS_QUALIFIER);
        ANSWERS(lab, cl_bitfield, right[i].qualifiers, clGetKernelArgInfo, k, i,
                CL_KERNEL_ARG_TYPE_QUALIFIER);
        ANSWERS(lab, cl_uint, CL_KERNEL_ARG_ACCESS_NONE, clGetKernelArgInfo, k, i,
                CL_KERNEL_ARG_ACCESS_QUALIFIER);
    }
}

/* What every version demands of the full profile. */
static void device_minimums(Lab *lab)
{
    const Device *device = lab->session->description;
    const struct {
        const char *name;
        uint64_t value, least;
    } limits[] = {
        {"CL_DEVICE_MAX_PARAMETER_SIZE", device->max_parameter_size, 1024},
        {"CL_DEVICE_LOCAL_MEM_SIZE", device->local_memory, 32768},
        {"CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", device->constant_memory, 65536},
        {"CL_DEVICE_MEM_BASE_ADDR_ALIGN", device->alignment_bits, 1024},
        {"CL_DEVICE_MAX_MEM_ALLOC_SIZE", device->max_allocation, 32 << 20},
    };
    if (!lab_needs(lab, !device_is_embedded(device), "the full profile"))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
        lab_check(lab, limits[i].value >= limits[i].least,
                  "%s is %" G_GUINT64_FORMAT ", below %" G_GUINT64_FORMAT, limits[i].name,
                  limits[i].value, limits[i].least);
    /* The probes of a language that is not listed are skipped, so only this would notice. */
    static const struct {
        int since;
        const char *name;
    } languages[] = {{11, "CL1.1"}, {12, "CL1.2"}, {30, "CL3.0"}, {31, "CL3.1"}};
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++)
        lab_check(lab,
                  !lab_has_version(lab, languages[i].since) ||
                      device_lists(device->c_versions, languages[i].name),
                  "the device does not offer %s, which its version demands", languages[i].name);
    cl_device_fp_config floats = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
    lab_check(lab, (device->float_config & floats) == floats,
              "CL_DEVICE_SINGLE_FP_CONFIG lacks rounding to nearest, or infinity and NaN");
    lab_check(lab, device_lists(device->extensions, "cl_khr_fp64") == (device->double_config != 0),
              "cl_khr_fp64 and CL_DEVICE_DOUBLE_FP_CONFIG disagree");
}

const HostProbe query_host_probes[] = {
    {"buffer-queries", buffer_queries, .rule = "Memory Object Queries"},
    {"image-queries", image_queries, "Image Object Queries; Sampler Object Queries",
     .needs_images = true},
    {"queue-queries", queue_queries, .rule = "Contexts; Command-Queues"},
    {"event-queries", event_queries, .rule = "Event Objects"},
    {"program-queries", program_queries, .rule = "Program Object Queries"},
    {"kernel-queries", kernel_queries, .rule = "Kernel Object Queries"},
    {"kernel-attributes", kernel_attributes, "Kernel Object Queries", .version = 12},
    {"argument-queries", argument_queries, "Kernel Object Queries", .version = 12},
    {"device-minimums", device_minimums, .rule = "Querying Devices"},
    {0},
};
