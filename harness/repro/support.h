/* Not part of clvet's own code: this text is copied into each reproducer, from the first mark on. A
 * block under "#ifdef WITH_..." is copied only where the job needs it. Each "////" line ends a
 * piece, after which harness/repro/program.c writes what belongs to the job. */
////
#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl.h>
#include <math.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef WITH_THREADS
#include <pthread.h>
#endif
////
/* ---- Helpers: the same in every reproducer ---- */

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
            int likeness =
                1 + 2 * !strcmp(platform, original_platform) + !strcmp(name, original_device);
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
    printf("%s%s\n", chosen, best < 4 ? " (not the device that this file was made for)" : "");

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
/* An input must come back unchanged; an output too, wherever nothing else is expected of it. */
typedef enum { INPUT, OUTPUT, SCRATCH } Role;

typedef struct {
    const char *name;
    Role role;
    size_t size;
    size_t guard;         /* Bytes after `size`, which nothing may change. */
    const void *contents; /* The rest starts as poison. */
    size_t contents_size;
    int repeats; /* Or else with the contents again. */
    cl_mem memory;    /* NULL for host memory. */
    size_t region[3]; /* An image's. */
    int is_sub_buffer;
    unsigned char *before, *after; /* Its bytes on either side of a launch. */
} Buffer;

static Buffer buffers[BUFFERS];
static int buffer_count;

static Buffer *create_host_memory(const char *name, Role role, size_t size, size_t guard)
{
    Buffer *buffer = &buffers[buffer_count++];
    *buffer = (Buffer){.name = name, .role = role, .size = size, .guard = guard};
    buffer->before = allocate(size + guard);
    buffer->after = allocate(size + guard);
    return buffer;
}

#ifdef WITH_BUFFERS
static Buffer *create_buffer(const char *name, Role role, size_t size, size_t guard)
{
    Buffer *buffer = create_host_memory(name, role, size, guard);
    void *host = MEMORY_FLAGS & CL_MEM_USE_HOST_PTR ? allocate(size + guard + 4096) : NULL;
    cl_int code;
    buffer->memory = clCreateBuffer(context, MEMORY_FLAGS, size + guard, host, &code);
    check(code, "clCreateBuffer", __LINE__);
    return buffer;
}

#endif
#ifdef WITH_SUB_BUFFERS
static Buffer *create_sub_buffer(const Buffer *parent, size_t origin, size_t size)
{
    Buffer *buffer = &buffers[buffer_count++];
    *buffer = (Buffer){.name = parent->name,
                       .role = parent->role,
                       .size = size,
                       .is_sub_buffer = 1,
                       .before = parent->before + origin,
                       .after = parent->after + origin};
    cl_int code;
    buffer->memory =
        clCreateSubBuffer(parent->memory, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
                          &(cl_buffer_region){origin, size}, &code);
    check(code, "clCreateSubBuffer", __LINE__);
    return buffer;
}

#endif
#ifdef WITH_IMAGES
static Buffer *create_image(const char *name, Role role, size_t size, cl_mem_flags flags,
                            cl_image_format format, size_t width, size_t height)
{
    Buffer *image = create_host_memory(name, role, size, 0);
    memcpy(image->region, (size_t[]){width, height, 1}, sizeof image->region);
    cl_int code;
#endif
#ifdef WITH_IMAGES_OF_1_1
    image->memory = clCreateImage2D(context, flags, &format, width, height, 0, NULL, &code);
    check(code, "clCreateImage2D", __LINE__);
#endif
#ifdef WITH_IMAGES_OF_1_2
    cl_image_desc description = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height};
    image->memory = clCreateImage(context, flags, &format, &description, NULL, &code);
    check(code, "clCreateImage", __LINE__);
#endif
#ifdef WITH_IMAGES
    return image;
}

#endif
#ifdef WITH_CONTENTS
static void set_contents(Buffer *buffer, const void *contents, size_t size)
{
    buffer->contents = contents;
    buffer->contents_size = size;
}

#endif
static void wait_for(cl_event *event)
{
    cl_int status = CL_QUEUED;
    CHECK(clWaitForEvents(1, event));
    CHECK(clGetEventInfo(*event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    check(status, "a command's status after clWaitForEvents", __LINE__);
    clReleaseEvent(*event);
    *event = NULL;
}

/* Moves a buffer's `after` bytes to the device, or back from it. */
static void transfer(const Buffer *buffer, int upload)
{
    cl_command_queue queue = queues[0];
    size_t size = buffer->size + buffer->guard;
    cl_event event = NULL;
    if (!buffer->memory || buffer->is_sub_buffer)
        return;
    if (buffer->region[0] == 0) {
#ifdef WITH_COPYING
        if (upload)
            CHECK(clEnqueueWriteBuffer(queue, buffer->memory, CL_TRUE, 0, size, buffer->after, 0,
                                       NULL, &event));
        else
            CHECK(clEnqueueReadBuffer(queue, buffer->memory, CL_TRUE, 0, size, buffer->after, 0,
                                      NULL, &event));
#endif
#ifdef WITH_MAPPING
        cl_int code;
        void *mapped =
            clEnqueueMapBuffer(queue, buffer->memory, CL_TRUE, upload ? CL_MAP_WRITE : CL_MAP_READ,
                               0, size, 0, NULL, &event, &code);
        check(code, "clEnqueueMapBuffer", __LINE__);
        wait_for(&event);
        memcpy(upload ? mapped : buffer->after, upload ? buffer->after : mapped, size);
        CHECK(clEnqueueUnmapMemObject(queue, buffer->memory, mapped, 0, NULL, &event));
#endif
#ifdef WITH_IMAGES
    } else if (upload) {
        CHECK(clEnqueueWriteImage(queue, buffer->memory, CL_TRUE, (size_t[3]){0}, buffer->region, 0,
                                  0, buffer->after, 0, NULL, &event));
    } else {
        CHECK(clEnqueueReadImage(queue, buffer->memory, CL_TRUE, (size_t[3]){0}, buffer->region, 0,
                                 0, buffer->after, 0, NULL, &event));
#endif
    }
    CHECK(clFlush(queue));
    wait_for(&event);
}

/* Alternates between launches, so that an element that is never written cannot stay right. */
static unsigned char poison;

/* Inputs go to the device once, and the other buffers before each launch. */
static void upload_buffers(int launch)
{
    poison = launch % 2 ? 0xe5 : 0x7a;
    for (Buffer *buffer = buffers; buffer < buffers + BUFFERS; buffer++) {
        if (buffer->role == INPUT && launch > 1)
            continue;
        if (!buffer->is_sub_buffer)
            memset(buffer->before, poison, buffer->size + buffer->guard);
        if (buffer->contents)
            memcpy(buffer->before, buffer->contents, buffer->contents_size);
        for (size_t at = buffer->contents_size; buffer->repeats && at < buffer->size; at++)
            buffer->before[at] = buffer->before[at - buffer->contents_size];
    }
    for (Buffer *buffer = buffers; buffer < buffers + BUFFERS; buffer++) {
        if (buffer->role == INPUT && launch > 1)
            continue;
        memcpy(buffer->after, buffer->before, buffer->size + buffer->guard);
        transfer(buffer, 1);
    }
}

static void download_buffers(void)
{
    for (Buffer *buffer = buffers; buffer < buffers + BUFFERS; buffer++)
        transfer(buffer, 0);
}

static void wait_for_steps(void)
{
    for (int i = 0; i < QUEUES; i++)
        CHECK(clFlush(queues[i]));
    for (int i = 0; i < STEPS; i++)
        if (events[i])
            wait_for(&events[i]);
}

#ifdef WITH_THREADS
typedef void Feeder(void);

static void *feed(void *feeder)
{
    (*(Feeder **)feeder)();
    return NULL;
}

/* Runs each function of a list in a thread of its own. */
static void run_threads(Feeder **feeders)
{
    pthread_t threads[QUEUES];
    int count = 0;
    for (; feeders[count]; count++)
        if (pthread_create(&threads[count], NULL, feed, &feeders[count]) != 0)
            finish(CANNOT_RUN);
    while (count > 0)
        pthread_join(threads[--count], NULL);
}

#endif
#ifdef WITH_DRIVER_LOCK
static pthread_mutex_t driver_lock = PTHREAD_MUTEX_INITIALIZER;

#endif
#ifdef WITH_HANDOVER
static pthread_mutex_t handover_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t handed_over = PTHREAD_COND_INITIALIZER;
static int is_enqueued[STEPS];

static void announce_event(int step)
{
    pthread_mutex_lock(&handover_lock);
    is_enqueued[step] = 1;
    pthread_cond_broadcast(&handed_over);
    pthread_mutex_unlock(&handover_lock);
}

/* Blocks until another thread has enqueued the step. */
static void await_event(int step)
{
    pthread_mutex_lock(&handover_lock);
    while (!is_enqueued[step])
        pthread_cond_wait(&handed_over, &handover_lock);
    pthread_mutex_unlock(&handover_lock);
}

#endif
enum { MOST_SHOWN = 12 };
static size_t wrong_count;

typedef enum { UCHAR, CHAR, USHORT, SHORT, UINT, INT, ULONG, LONG, FLOAT, DOUBLE } Type;
static const size_t type_sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};

typedef enum {
    EXACT, /* The bits of `low`. */
    /* From `low` to `high`. A NaN in `low` demands NaN, and one in `high` allows anything. */
    INTERVAL,
    BITS, /* Every bit of `low`, and no bit outside `high`. */
} Kind;

typedef struct {
    const char *name;
    Type type;
    Kind kind;
    const void *low, *high;
    int signed_zeros; /* -0 is below +0. */
    int lifted;       /* The build options lift the bounds: only an unwritten element is wrong. */
} Expectation;

static uint64_t bits_at(Type type, const void *array, size_t i)
{
    size_t size = type_sizes[type];
    uint64_t bits = 0;
    memcpy(&bits, (const char *)array + i * size, size);
    return bits;
}

static long double value_at(Type type, const void *array, size_t i)
{
    union {
        uint64_t bits;
        float as_float;
        double as_double;
    } element = {bits_at(type, array, i)};
    int unused_bits = 64 - 8 * (int)type_sizes[type];
    if (type >= FLOAT)
        return type == FLOAT ? element.as_float : element.as_double;
    if (type == CHAR || type == SHORT || type == INT || type == LONG)
        return (int64_t)(element.bits << unused_bits) >> unused_bits;
    return element.bits;
}

static int at_most(const Expectation *e, long double left, long double right)
{
    if (e->signed_zeros && left == 0 && right == 0)
        return signbit(left) || !signbit(right);
    return left <= right;
}

static int allows(const Expectation *e, size_t i, const void *actual)
{
    if (e->kind != INTERVAL) {
        uint64_t bits = bits_at(e->type, actual, 0);
        return !(bits_at(e->type, e->low, i) & ~bits) && !(bits & ~bits_at(e->type, e->high, i));
    }
    long double value = value_at(e->type, actual, 0);
    long double low = value_at(e->type, e->low, i), high = value_at(e->type, e->high, i);
    if (isnan(low))
        return isnan(value);
    return isnan(high) || (at_most(e, low, value) && at_most(e, value, high));
}

static void print_element(const char *label, const Expectation *e, const void *array, size_t i)
{
    int digits = e->type == FLOAT ? 9 : e->type == DOUBLE ? 17 : 20;
    if (e->kind == BITS)
        printf("%s0x%llx", label, (unsigned long long)bits_at(e->type, array, i));
    else
        printf("%s%.*Lg", label, digits, value_at(e->type, array, i));
}

/* Looks at four bytes or more, since one may equal the poison by chance. */
static int is_unwritten(const unsigned char *bytes, size_t total, size_t at, size_t size)
{
    size_t window = size > 4 ? size : 4, start = at / window * window;
    for (at = start; at < start + window && at < total; at++)
        if (bytes[at] != poison)
            return 0;
    return 1;
}

/* Exempts these bytes from expect_the_rest_unchanged(). */
static void allow_anything(Buffer *buffer, size_t offset, size_t size)
{
    memcpy(buffer->before + offset, buffer->after + offset, size);
}

/* The buffer, from byte `offset` on, must hold `count` of the elements, from number `first` on. */
static void expect(Buffer *buffer, size_t offset, const Expectation *e, size_t first, size_t count)
{
    size_t size = type_sizes[e->type];
    const unsigned char *bytes = buffer->after + offset;
    allow_anything(buffer, offset, count * size);
    for (size_t i = first; i < first + count; i++) {
        const unsigned char *actual = bytes + (i - first) * size;
        if (allows(e, i, actual))
            continue;
        int unwritten = is_unwritten(bytes, count * size, (i - first) * size, size);
        if ((e->lifted && !unwritten) || ++wrong_count > MOST_SHOWN)
            continue;
        printf("%s[%zu]: expected ", e->name, i);
        print_element(e->kind == BITS ? "all the bits of " : "", e, e->low, i);
        if (e->kind == BITS || bits_at(e->type, e->low, i) != bits_at(e->type, e->high, i))
            print_element(e->kind == BITS ? " and none outside " : " to ", e, e->high, i);
        print_element(", got ", e, actual, 0);
        puts(unwritten ? " (never written)" : "");
    }
}

static void expect_the_rest_unchanged(void)
{
    for (const Buffer *buffer = buffers; buffer < buffers + BUFFERS; buffer++) {
        size_t end = buffer->size + buffer->guard;
        size_t start = buffer->role == SCRATCH ? buffer->size : 0;
        if (buffer->is_sub_buffer ||
            memcmp(buffer->before + start, buffer->after + start, end - start) == 0)
            continue;
        for (size_t at = start; at < end; at++)
            if (buffer->before[at] != buffer->after[at] && ++wrong_count <= MOST_SHOWN)
                printf("%s \"%s\" (%zu bytes), byte %zu: expected 0x%02x, got 0x%02x\n",
                       at < buffer->size ? "stray write in" : "overrun of", buffer->name,
                       buffer->size, at, buffer->before[at], buffer->after[at]);
    }
}
////
int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    atexit(on_early_exit);
    signal(SIGALRM, on_timeout);
    alarm(TIMEOUT_SECONDS);
    open_device(argc > 1 ? argv[1] : NULL);
    create_objects();
    for (int launch = 1; launch <= LAUNCHES; launch++) {
        alarm(TIMEOUT_SECONDS);
        upload_buffers(launch);
        run_steps();
        download_buffers();
        alarm(0);
        check_outputs();
        expect_the_rest_unchanged();
        if (wrong_count > 0) {
            printf("%zu wrong in launch %d\n", wrong_count, launch);
            finish(FAILED);
        }
    }
    finish(PASSED);
}
