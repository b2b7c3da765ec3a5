/* ---- Helpers: buffers ---- */

/* An input must come back unchanged; an output too, wherever nothing else is expected of it. */
typedef enum { INPUT, OUTPUT, SCRATCH } Role;

typedef struct {
    const char *name;
    Role role;
    size_t size;
    size_t guard;         /* Bytes after `size`, which nothing may change. */
    const void *contents; /* The rest starts as poison. */
    size_t contents_size;
    int repeats;      /* Or else with the contents again. */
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
