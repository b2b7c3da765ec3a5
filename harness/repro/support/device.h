/* ---- Helpers: the device and the program ---- */

enum { PASSED, FAILED, CANNOT_RUN };

static cl_device_id device;
static cl_context context;
static cl_command_queue queues[QUEUES];
static cl_event events[STEPS];

/* Skips the driver's exit handlers, which may hang or crash. */
static void finish(int status)
{
    puts(status == PASSED ? "PASS" : status == FAILED ? "FAIL" : "NOT RUN");
    _exit(status);
}

static void check(cl_int code, const char *call, int line)
{
    if (code == CL_SUCCESS)
        return;
    printf("line %d: %s: expected CL_SUCCESS, got %d\n", line, call, code);
    finish(FAILED);
}

#define CHECK(call) check(call, #call, __LINE__)

static void on_timeout(int number)
{
    static const char text[] = "the driver did not answer in time\nFAIL\n";
    (void)number;
    (void)!write(STDOUT_FILENO, text, sizeof text - 1);
    _exit(FAILED);
}

static void on_early_exit(void)
{
    puts("the driver called exit()");
    finish(FAILED);
}

static void *allocate(size_t size)
{
    void *memory = NULL;
    if (posix_memalign(&memory, 4096, size + 1) != 0) {
        printf("cannot allocate %zu bytes\n", size);
        finish(CANNOT_RUN);
    }
    return memset(memory, 0, size + 1);
}

/* Some drivers pad a name with spaces. */
static int is_named(const char *text, const char *name)
{
    size_t length = strlen(name);
    text += strspn(text, " ");
    return strncmp(text, name, length) == 0 && !text[length + strspn(text + length, " ")];
}

/* The first device with `wanted` in its title; without that, the one most like the original. */
static void open_device(const char *wanted)
{
    enum { MOST = 64 };
    cl_platform_id platforms[MOST];
    cl_uint platform_count = 0;
    char chosen[1024] = "";
    int best = 0;
    clGetPlatformIDs(MOST, platforms, &platform_count);
    for (cl_uint p = 0; p < platform_count && p < MOST; p++) {
        cl_device_id devices[MOST];
        cl_uint count = 0;
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST, devices, &count);
        for (cl_uint d = 0; d < count && d < MOST; d++) {
            char platform[256] = "", name[256] = "", version[256] = "", title[sizeof chosen];
            clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof platform, platform, NULL);
            clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
            clGetDeviceInfo(devices[d], CL_DRIVER_VERSION, sizeof version, version, NULL);
            snprintf(title, sizeof title, "%s: %s, driver %s", platform, name, version);
            int likeness = 1 + 4 * is_named(platform, original_platform) +
                           2 * is_named(name, original_device) +
                           is_named(version, original_version);
            if (likeness > best && (!wanted || strstr(title, wanted))) {
                best = likeness;
                device = devices[d];
                strcpy(chosen, title);
            }
        }
    }
    if (!device) {
        puts(wanted ? "no OpenCL device matches the argument" : "no OpenCL device");
        finish(CANNOT_RUN);
    }
    printf("%s%s\n", chosen,
           best < 7   ? " (not the device that this file was made for)"
           : best < 8 ? " (not the driver version that this file was made for)"
                      : "");

    cl_int code;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    check(code, "clCreateContext", __LINE__);
    for (int i = 0; i < QUEUES; i++) {
        queues[i] = clCreateCommandQueue(context, device, QUEUE_PROPERTIES, &code);
        check(code, "clCreateCommandQueue", __LINE__);
    }
}

#ifdef WITH_KERNELS
static cl_program build_program(void)
{
    const char *text = source;
    cl_int code;
    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, &code);
    check(code, "clCreateProgramWithSource", __LINE__);
    code = clBuildProgram(program, 1, &device, options, NULL, NULL);
    if (code != CL_SUCCESS) {
        size_t size = 0;
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
        char *log = allocate(size);
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
        puts(log);
    }
    check(code, "clBuildProgram", __LINE__);
    return program;
}

static cl_kernel create_kernel(cl_program program, const char *name)
{
    cl_int code;
    cl_kernel kernel = clCreateKernel(program, name, &code);
    check(code, "clCreateKernel", __LINE__);
    return kernel;
}

#endif
#ifdef WITH_SAMPLERS
static cl_sampler create_sampler(cl_bool normalized, cl_addressing_mode addressing,
                                 cl_filter_mode filter)
{
    cl_int code;
    cl_sampler sampler = clCreateSampler(context, normalized, addressing, filter, &code);
    check(code, "clCreateSampler", __LINE__);
    return sampler;
}

#endif
#ifdef WITH_FILES
/* Reads a file from the working directory, or from beside this one. */
static const void *load(const char *name, size_t size)
{
    const char *slash = strrchr(__FILE__, '/');
    char beside[4096];
    snprintf(beside, sizeof beside, "%.*s%s", slash ? (int)(slash + 1 - __FILE__) : 0, __FILE__,
             name);
    FILE *file = fopen(access(beside, R_OK) == 0 ? beside : name, "rb");
    void *data = allocate(size);
    if (!file || fread(data, 1, size + 1, file) != size) {
        printf("needs the file %s, of %zu bytes: run it in that file's directory\n", name, size);
        finish(CANNOT_RUN);
    }
    fclose(file);
    return data;
}

#endif
