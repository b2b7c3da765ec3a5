/* Host probes of the ways to make a program. Each ends in a kernel like advance() in host.cl. */
#include <string.h>

#include "base/embedded.h"
#include "base/file.h"
#include "worker/probes.h"

/* Right only where FACTOR is 5. */
#define ADVANCE_SOURCE \
    "kernel void advance(global uint *words, uint amount)\n" \
    "{\n" \
    "    words[get_global_id(0)] = words[get_global_id(0)] * FACTOR + (amount >> 8);\n" \
    "}\n"

cl_program lab_program(Lab *lab, const char *source)
{
    return CREATE(lab, clCreateProgramWithSource, lab->context, 1, &source, NULL);
}

void lab_build(Lab *lab, cl_program program, const char *options)
{
    if (!lab->error)
        session_build_program(lab->session, program, options, &lab->error);
}

void lab_check_advance(Lab *lab, cl_program program, const char *what)
{
    uint32_t *model = lasting_words(1);
    cl_mem buffer = lab_buffer(lab, model);
    cl_kernel kernel = CREATE(lab, clCreateKernel, program, "advance");
    CALL(lab, clSetKernelArg, kernel, 0, sizeof(cl_mem), &buffer);
    lab_launch_advance(lab, lab->queue, kernel, model, NULL);
    g_autofree char *output = g_strdup_printf("the output of %s", what);
    lab_compare_buffer(lab, output, buffer, model);
}

static void binary_round_trip(Lab *lab)
{
    cl_program original = lab_program(lab, embedded_text(HOST_KERNELS));
    lab_build(lab, original, "");
    size_t size = 0;
    QUERY(lab, size, clGetProgramInfo, original, CL_PROGRAM_BINARY_SIZES);
    if (!lab_needs(lab, size > 0, "binaries"))
        return;
    const unsigned char *binary = lasting_memory(size);
    QUERY(lab, binary, clGetProgramInfo, original, CL_PROGRAM_BINARIES);
    cl_int status = CL_INVALID_BINARY;
    cl_program loaded = CREATE(lab, clCreateProgramWithBinary, lab->context, 1, &lab->device, &size,
                               &binary, &status);
    lab_check(lab, status == CL_SUCCESS, "the binary's status is %s", cl_error_name(status));
    /* The driver must have taken a copy. */
    memset((void *)binary, 0, size);
    lab_build(lab, loaded, NULL);
    lab_check_advance(lab, loaded, "the program made from a binary");
}

/* A string ends at its length, or with a length of zero at its NUL. A token may span two. */
static void source_strings(Lab *lab)
{
    const char *strings[] = {"#define FAC#error", "TOR 5\n", ADVANCE_SOURCE};
    const size_t lengths[] = {strlen("#define FAC"), 0, strlen(ADVANCE_SOURCE)};
    cl_program program = CREATE(lab, clCreateProgramWithSource, lab->context, 3, strings, lengths);
    lab_build(lab, program, "");
    lab_check_advance(lab, program, "the program");
}

/* Neither the program nor a cache may keep the first build. */
static void rebuild(Lab *lab)
{
    cl_program program = lab_program(lab, ADVANCE_SOURCE);
    lab_build(lab, program, "-D FACTOR=4");
    lab_build(lab, program, "-D FACTOR=5");
    lab_check_advance(lab, program, "the second build");
}

/* The source and the options stay the same, and only the header changes. */
static void include_directory(Lab *lab)
{
    static const char *const headers[] = {"#define FACTOR 04\n", "#define FACTOR 5\n"};
    g_autofree char *directory = g_dir_make_tmp("clvet-XXXXXX", NULL);
    if (!directory || strchr(directory, ' ')) {
        fail(&lab->error, ERROR_UNSUPPORTED,
             "needs a temporary directory with no space in its path");
    } else {
        g_autofree char *path = g_build_filename(directory, "factor.h", NULL);
        g_autofree char *options = g_strdup_printf("-I %s", directory);
        cl_program program = NULL;
        for (size_t i = 0; i < G_N_ELEMENTS(headers) && !lab->error; i++) {
            file_write(path, headers[i], strlen(headers[i]), &lab->error);
            program = lab_program(lab, "#include \"factor.h\"\n" ADVANCE_SOURCE);
            lab_build(lab, program, options);
        }
        lab_check_advance(lab, program, "a build after its header changed");
    }
    if (directory)
        file_remove_tree(directory);
}

static void check_binary_type(Lab *lab, cl_program program, cl_program_binary_type right)
{
    cl_program_binary_type type = 0;
    QUERY(lab, type, clGetProgramBuildInfo, program, lab->device, CL_PROGRAM_BINARY_TYPE);
    lab_check(lab, type == right, "CL_PROGRAM_BINARY_TYPE is %u, not %u", type, right);
}

/* A function reaches the kernel through an embedded header and a library. */
static void compile_and_link(Lab *lab)
{
    cl_bool linker = CL_FALSE;
    QUERY(lab, linker, clGetDeviceInfo, lab->device, CL_DEVICE_LINKER_AVAILABLE);
    lab_check(lab, linker, "CL_DEVICE_LINKER_AVAILABLE is false, though the device has a compiler");
    if (!linker)
        return;
    const char *header_name = "factor.h";
    cl_program header = lab_program(lab, "uint factor(uint x);\n#define FACTOR factor(2)\n");
    cl_program callee = lab_program(lab, "uint factor(uint x) { return x + 3; }\n");
    cl_program caller = lab_program(lab, "#include \"factor.h\"\n" ADVANCE_SOURCE);
    CALL(lab, clCompileProgram, callee, 1, &lab->device, "", 0, NULL, NULL, NULL, NULL);
    CALL(lab, clCompileProgram, caller, 1, &lab->device, "", 1, &header, &header_name, NULL, NULL);
    check_binary_type(lab, caller, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    cl_program library = CREATE(lab, clLinkProgram, lab->context, 1, &lab->device,
                                "-create-library", 1, &callee, NULL, NULL);
    check_binary_type(lab, library, CL_PROGRAM_BINARY_TYPE_LIBRARY);
    const cl_program inputs[] = {caller, library};
    cl_program program =
        CREATE(lab, clLinkProgram, lab->context, 1, &lab->device, "", 2, inputs, NULL, NULL);
    check_binary_type(lab, program, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    lab_check_advance(lab, program, "the linked program");
}

static void check_build_status(Lab *lab, cl_program program, cl_build_status right)
{
    cl_build_status status = CL_BUILD_IN_PROGRESS;
    QUERY(lab, status, clGetProgramBuildInfo, program, lab->device, CL_PROGRAM_BUILD_STATUS);
    lab_check(lab, status == right, "CL_PROGRAM_BUILD_STATUS is %d, not %d", status, right);
}

static void failed_build(Lab *lab)
{
    cl_program program = lab_program(lab, ADVANCE_SOURCE);
    check_build_status(lab, program, CL_BUILD_NONE);
    REFUSES(lab, CL_BUILD_PROGRAM_FAILURE, "an undeclared name", clBuildProgram, program, 1,
            &lab->device, "", NULL, NULL);
    check_build_status(lab, program, CL_BUILD_ERROR);
    REFUSES_TO_CREATE_OR(lab, CL_INVALID_PROGRAM_EXECUTABLE, CL_INVALID_KERNEL_NAME,
                         "a failed build", clCreateKernel, program, "advance");
}

static void rebuild_after_failure(Lab *lab)
{
    cl_program program = lab_program(lab, ADVANCE_SOURCE);
    if (program)
        clBuildProgram(program, 1, &lab->device, "", NULL, NULL);
    lab_build(lab, program, "-D FACTOR=5");
    check_build_status(lab, program, CL_BUILD_SUCCESS);
    lab_check_advance(lab, program, "a build after a failed one");
}

static void CL_CALLBACK count_call(G_GNUC_UNUSED cl_program program, void *count)
{
    g_atomic_int_inc((int *)count);
}

static void build_callback(Lab *lab)
{
    int *calls = lasting_memory(sizeof *calls);
    cl_program program = lab_program(lab, ADVANCE_SOURCE);
    CALL(lab, clBuildProgram, program, 1, &lab->device, "-D FACTOR=5", count_call, calls);
    cl_build_status status = CL_BUILD_IN_PROGRESS;
    while (
        g_atomic_int_get(calls) == 0 &&
        QUERY(lab, status, clGetProgramBuildInfo, program, lab->device, CL_PROGRAM_BUILD_STATUS) &&
        status == CL_BUILD_IN_PROGRESS)
        g_usleep(1000);
    lab_await(lab, calls, 1, "the build's callback");
    lab_check_advance(lab, program, "the program");
}

static const char create_rule[] = "Creating Program Objects";
static const char build_rule[] = "Building Program Executables";

const HostProbe program_host_probes[] = {
    {"binary-round-trip", binary_round_trip, .rule = create_rule},
    {"source-strings", source_strings, .rule = create_rule},
    {"rebuild", rebuild, .rule = build_rule},
    {"include-directory", include_directory, .rule = "Preprocessor Options"},
    {"compile-and-link", compile_and_link, "Separate Compilation and Linking of Programs",
     .version = 12},
    {"failed-build", failed_build, .rule = build_rule},
    {"rebuild-after-failure", rebuild_after_failure, .rule = build_rule},
    {"build-callback", build_callback, .rule = build_rule},
    {0},
};
