#include "worker/buffers.h"

#include <stdlib.h>
#include <string.h>

#include "job/digest.h"
#include "job/mailbox.h"

/* Lets a driver use host memory in place. */
enum { HOST_PTR_ALIGNMENT = 4096 };

static void CL_CALLBACK free_host_memory(cl_mem memory G_GNUC_UNUSED, void *host)
{
    free(host);
}

static bool create_buffer(const Session *session, MemoryMode mode, size_t size, cl_mem *memory,
                          GError **error)
{
    static const cl_mem_flags flags[] = {[MEMORY_COPY] = 0,
                                         [MEMORY_HOST_PTR] = CL_MEM_USE_HOST_PTR,
                                         [MEMORY_MAPPED] = CL_MEM_ALLOC_HOST_PTR};
    void *host = mode == MEMORY_HOST_PTR
                     ? aligned_alloc(HOST_PTR_ALIGNMENT, round_up(size, HOST_PTR_ALIGNMENT))
                     : NULL;
    cl_int code = CL_SUCCESS;
    *memory = clCreateBuffer(session->context, CL_MEM_READ_WRITE | flags[mode], size, host, &code);
    if (!cl_ok(code, "clCreateBuffer", error)) {
        free(host);
        return false;
    }
    return !host || cl_ok(clSetMemObjectDestructorCallback(*memory, free_host_memory, host),
                          "clSetMemObjectDestructorCallback", error);
}

static bool create_image(const Session *session, const JobBuffer *buffer, cl_mem *memory,
                         GError **error)
{
    static const cl_mem_flags access[] = {[BUFFER_INPUT] = CL_MEM_READ_ONLY,
                                          [BUFFER_OUTPUT] = CL_MEM_WRITE_ONLY,
                                          [BUFFER_SCRATCH] = CL_MEM_READ_WRITE};
    const ImageShape *shape = &buffer->image;
    cl_image_format format = {shape->channel_order, shape->channel_type};
    cl_int code = CL_SUCCESS;
    if (device_opencl_version(session->description) < 12) {
        *memory = clCreateImage2D(session->context, access[image_access(buffer)], &format,
                                  shape->width, shape->height, 0, NULL, &code);
        return cl_ok(code, "clCreateImage2D", error);
    }
    cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                 .image_width = shape->width,
                                 .image_height = shape->height};
    *memory = clCreateImage(session->context, access[image_access(buffer)], &format, &description,
                            NULL, &code);
    return cl_ok(code, "clCreateImage", error);
}

static bool create_sub_buffer(const JobBuffer *buffer, cl_mem parent, cl_mem *memory,
                              GError **error)
{
    cl_buffer_region region = {buffer->origin, buffer->size};
    cl_int code = CL_SUCCESS;
    *memory =
        clCreateSubBuffer(parent, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    return cl_ok(code, "clCreateSubBuffer", error);
}

bool buffers_create(const Session *session, const Job *job, uint8_t *mailbox, DeviceBuffer *buffers,
                    GError **error)
{
    g_autofree size_t *offsets = mailbox_layout(job);
    bool ok = true;
    for (int i = 0; ok && i < (int)job->buffers->len; i++) {
        const JobBuffer *buffer = job_buffer(job, i);
        cl_mem *memory = &buffers[i].memory;
        buffers[i].mailbox = mailbox + offsets[i];
        if (buffer->storage == STORAGE_BUFFER)
            ok = create_buffer(session, job->memory, buffer->size + buffer->guard, memory, error);
        else if (buffer->storage == STORAGE_SUB_BUFFER)
            ok = create_sub_buffer(buffer, buffers[buffer->parent].memory, memory, error);
        else if (buffer->storage == STORAGE_IMAGE)
            ok = create_image(session, buffer, memory, error);
    }
    return ok;
}

void buffers_release(const Job *job, DeviceBuffer *buffers)
{
    for (guint i = job->buffers->len; i-- > 0;)
        if (buffers[i].memory)
            clReleaseMemObject(g_steal_pointer(&buffers[i].memory));
}

/* One move between the mailbox and the device. */
typedef struct {
    cl_command_queue queue;
    Direction direction;
    cl_mem memory;
    uint8_t *host;
    size_t offset;
    size_t size;
} Transfer;

static bool finish(const Transfer *transfer, cl_int code, const char *call, cl_event *event,
                   GError **error)
{
    if (!cl_ok(code, call, error))
        return false;
    bool ok = cl_ok(clFlush(transfer->queue), "clFlush", error) && cl_wait(1, event, error);
    clReleaseEvent(*event);
    return ok;
}

static bool transfer_by_copy(const Transfer *t, GError **error)
{
    cl_event event = NULL;
    if (t->direction == TO_DEVICE)
        return finish(t,
                      clEnqueueWriteBuffer(t->queue, t->memory, CL_TRUE, t->offset, t->size,
                                           t->host, 0, NULL, &event),
                      "clEnqueueWriteBuffer", &event, error);
    return finish(t,
                  clEnqueueReadBuffer(t->queue, t->memory, CL_TRUE, t->offset, t->size, t->host, 0,
                                      NULL, &event),
                  "clEnqueueReadBuffer", &event, error);
}

static void *map(const Transfer *t, GError **error)
{
    cl_event event = NULL;
    cl_int code = CL_SUCCESS;
    void *mapped = clEnqueueMapBuffer(t->queue, t->memory, CL_TRUE,
                                      t->direction == TO_DEVICE ? CL_MAP_WRITE : CL_MAP_READ,
                                      t->offset, t->size, 0, NULL, &event, &code);
    if (!finish(t, code, "clEnqueueMapBuffer", &event, error))
        return NULL;
    if (!mapped)
        fail(error, ERROR_DRIVER, "clEnqueueMapBuffer succeeded, but returned NULL");
    return mapped;
}

static bool unmap(const Transfer *t, void *mapped, GError **error)
{
    cl_event event = NULL;
    return finish(t, clEnqueueUnmapMemObject(t->queue, t->memory, mapped, 0, NULL, &event),
                  "clEnqueueUnmapMemObject", &event, error);
}

static bool transfer_by_map(const Transfer *t, GError **error)
{
    bool upload = t->direction == TO_DEVICE;
    void *mapped = map(t, error);
    if (!mapped)
        return false;
    memcpy(upload ? mapped : t->host, upload ? t->host : mapped, t->size);
    return unmap(t, mapped, error);
}

static bool transfer_image(const Transfer *t, const ImageShape *shape, GError **error)
{
    const size_t origin[3] = {0};
    const size_t region[3] = {shape->width, shape->height, 1};
    cl_event event = NULL;
    if (t->direction == TO_DEVICE)
        return finish(t,
                      clEnqueueWriteImage(t->queue, t->memory, CL_TRUE, origin, region, 0, 0,
                                          t->host, 0, NULL, &event),
                      "clEnqueueWriteImage", &event, error);
    return finish(t,
                  clEnqueueReadImage(t->queue, t->memory, CL_TRUE, origin, region, 0, 0, t->host, 0,
                                     NULL, &event),
                  "clEnqueueReadImage", &event, error);
}

bool buffers_transfer(cl_command_queue queue, const Job *job, const DeviceBuffer *buffers,
                      Direction direction, bool inputs, GError **error)
{
    bool ok = true;
    for (int i = 0; ok && i < (int)job->buffers->len; i++) {
        const JobBuffer *buffer = job_buffer(job, i);
        Extent extent = direction == FROM_DEVICE ? buffer_judged_extent(buffer, true)
                                                 : (Extent){0, buffer->size + buffer->guard};
        Transfer transfer = {
            queue,         direction,  buffers[i].memory, buffers[i].mailbox + extent.offset,
            extent.offset, extent.size};
        if ((buffer->role == BUFFER_INPUT) != inputs || transfer.size == 0)
            continue;
        if (buffer->storage == STORAGE_IMAGE)
            ok = transfer_image(&transfer, &buffer->image, error);
        else if (buffer->storage == STORAGE_BUFFER && job->memory == MEMORY_COPY)
            ok = transfer_by_copy(&transfer, error);
        else if (buffer->storage == STORAGE_BUFFER)
            ok = transfer_by_map(&transfer, error);
    }
    return ok;
}

static bool fill(cl_command_queue queue, cl_mem memory, size_t size, uint8_t poison)
{
    uint8_t last = 0;
    Transfer last_byte = {queue, FROM_DEVICE, memory, &last, size - 1, 1};
    cl_event event = NULL;
    cl_int code = clEnqueueFillBuffer(queue, memory, &poison, 1, 0, size, 0, NULL, &event);
    return finish(&last_byte, code, "clEnqueueFillBuffer", &event, NULL) &&
           transfer_by_copy(&last_byte, NULL) && last == poison;
}

bool buffers_poison(cl_command_queue queue, const Job *job, const DeviceBuffer *buffers,
                    uint8_t poison)
{
    for (int i = 0; i < (int)job->buffers->len; i++) {
        const JobBuffer *buffer = job_buffer(job, i);
        if (buffer->storage == STORAGE_BUFFER && buffer->role != BUFFER_INPUT &&
            !fill(queue, buffers[i].memory, buffer->size + buffer->guard, poison))
            return false;
    }
    return true;
}

uint64_t buffers_digest(cl_command_queue queue, const Job *job, const DeviceBuffer *buffers,
                        bool with_inputs)
{
    uint64_t digest = 0;
    for (int i = 0; i < (int)job->buffers->len; i++) {
        Extent extent = buffer_judged_extent(job_buffer(job, i), with_inputs);
        if (extent.size == 0)
            continue;
        Transfer transfer = {queue, FROM_DEVICE, buffers[i].memory, .offset = extent.offset,
                             .size = extent.size};
        void *mapped = map(&transfer, NULL);
        if (!mapped)
            return 0;
        digest = digest_add(digest, mapped, extent.size);
        if (!unmap(&transfer, mapped, NULL))
            return 0;
    }
    return digest;
}
