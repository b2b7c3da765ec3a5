#include "worker/session.h"

#include <stdio.h>

#include "base/clock.h"
#include "worker/enumerate.h"

typedef struct {
    cl_program program;
    double build_ns;
    GError *failure; /* Instead of a program. */
} Built;

/* Goes to the worker's output, whose tail is kept with a failure. */
static void CL_CALLBACK print_notice(const char *text, const void *details G_GNUC_UNUSED,
                                     size_t size G_GNUC_UNUSED, void *user G_GNUC_UNUSED)
{
    g_printerr("%s\n", text);
}

bool session_open(Session *session, unsigned device_index, GError **error)
{
    g_autoptr(GPtrArray) devices = enumerate_devices(NULL, error);
    if (!devices)
        return false;
    if (device_index >= devices->len)
        return fail(error, ERROR_RESOURCES, "the driver no longer lists the device");
    session->device = devices->pdata[device_index];
    session->description = describe_device(session->device);
    session->programs = g_hash_table_new(g_str_hash, g_str_equal);

    cl_int code = CL_SUCCESS;
    session->context = clCreateContext(NULL, 1, &session->device, print_notice, NULL, &code);
    if (cl_ok(code, "clCreateContext", error))
        return true;
    /* A device in exclusive mode refuses a second process, with whatever code. */
    (*error)->code = ERROR_RESOURCES;
    return false;
}

static char *build_log(const Session *session, cl_program program)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, session->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = g_malloc0(size + 1);
    clGetProgramBuildInfo(program, session->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return g_strstrip(log);
}

bool session_build_program(const Session *session, cl_program program, const char *options,
                           GError **error)
{
    cl_int code = clBuildProgram(program, 1, &session->device, options, NULL, NULL);
    if (code == CL_SUCCESS)
        return true;
    g_autofree char *log = build_log(session, program);
    g_autofree char *valid = g_utf8_make_valid(log, -1);
    return fail(error, ERROR_BUILD, "clBuildProgram failed with %s (%d)\n%s", cl_error_name(code),
                code, valid);
}

static cl_program build(const Session *session, const char *source, const char *options,
                        GError **error)
{
    cl_int code = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(session->context, 1, &source, NULL, &code);
    if (!cl_ok(code, "clCreateProgramWithSource", error))
        return NULL;
    if (session_build_program(session, program, options, error))
        return program;
    clReleaseProgram(program);
    return NULL;
}

cl_program session_build(Session *session, const char *source, const char *options,
                         double *build_ns, GError **error)
{
    g_autofree char *key = g_strjoin("\n", options, source, NULL);
    Built *built = g_hash_table_lookup(session->programs, key);
    if (!built) {
        int64_t start = clock_now_ns();
        GError *failure = NULL;
        cl_program program = build(session, source, options, &failure);
        built = g_new(Built, 1);
        *built = (Built){program, clock_since_ns(start), failure};
        g_hash_table_insert(session->programs, g_steal_pointer(&key), built);
    }
    if (built->failure)
        g_propagate_error(error, g_error_copy(built->failure));
    if (build_ns)
        *build_ns = built->build_ns;
    return built->program;
}

cl_command_queue session_new_queue(const Session *session, bool out_of_order, GError **error)
{
    cl_command_queue_properties properties =
        (session->description->queue_properties & CL_QUEUE_PROFILING_ENABLE) |
        (out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
    cl_int code = CL_SUCCESS;
    cl_command_queue queue =
        clCreateCommandQueue(session->context, session->device, properties, &code);
    return cl_ok(code, "clCreateCommandQueue", error) ? queue : NULL;
}
