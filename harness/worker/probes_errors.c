/* Host probes of the errors that the specification demands. Each call makes just one mistake, and
 * stays near valid memory in case a driver lets it through. */
#include "base/embedded.h"
#include "worker/probes.h"

#define NO_EVENTS 0, NULL, NULL

static void create_buffer_errors(Lab *lab)
{
    cl_context context = lab->context;
    void *host = lasting_words(1);
    REFUSES_TO_CREATE(lab, CL_INVALID_BUFFER_SIZE, "size 0", clCreateBuffer, context, 0, 0, NULL);
    REFUSES_TO_CREATE(lab, CL_INVALID_VALUE, "READ_ONLY and WRITE_ONLY", clCreateBuffer, context,
                      CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 16, NULL);
    REFUSES_TO_CREATE(lab, CL_INVALID_VALUE, "USE_HOST_PTR and ALLOC_HOST_PTR", clCreateBuffer,
                      context, CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, 16, host);
    REFUSES_TO_CREATE(lab, CL_INVALID_HOST_PTR, "a pointer but no flag", clCreateBuffer, context, 0,
                      16, host);
    REFUSES_TO_CREATE(lab, CL_INVALID_HOST_PTR, "a flag but no pointer", clCreateBuffer, context,
                      CL_MEM_USE_HOST_PTR, 16, NULL);
}

static void refuse_sub_buffer(Lab *lab, cl_int right, const char *mistake, cl_mem parent,
                              cl_mem_flags flags, cl_buffer_region region)
{
    /* An empty or misaligned region has a code of its own, but is also not a valid value. */
    cl_int other = region.size == 0 || region.origin > 0 ? CL_INVALID_VALUE : right;
    REFUSES_TO_CREATE_OR(lab, right, other, mistake, clCreateSubBuffer, parent, flags,
                         CL_BUFFER_CREATE_TYPE_REGION, &region);
}

static void sub_buffer_errors(Lab *lab)
{
    cl_mem parent = CREATE(lab, clCreateBuffer, lab->context, CL_MEM_READ_ONLY, LAB_BYTES, NULL);
    cl_mem child = lab_sub_buffer(lab, parent, 0, 64);
    refuse_sub_buffer(lab, CL_INVALID_BUFFER_SIZE, "size 0", parent, 0, (cl_buffer_region){0, 0});
    refuse_sub_buffer(lab, CL_INVALID_VALUE, "a region past the end", parent, 0,
                      (cl_buffer_region){0, LAB_BYTES + 1});
    refuse_sub_buffer(lab, CL_INVALID_VALUE, "more access than its parent", parent,
                      CL_MEM_READ_WRITE, (cl_buffer_region){0, 16});
    refuse_sub_buffer(lab, CL_MISALIGNED_SUB_BUFFER_OFFSET, "origin 1", parent, 0,
                      (cl_buffer_region){1, 16});
    refuse_sub_buffer(lab, CL_INVALID_MEM_OBJECT, "a sub-buffer as parent", child, 0,
                      (cl_buffer_region){0, 16});
}

static cl_mem buffer_new(Lab *lab, cl_mem_flags flags)
{
    return CREATE(lab, clCreateBuffer, lab->context, flags, LAB_BYTES, NULL);
}

static void read_write_errors(Lab *lab)
{
    cl_command_queue queue = lab->queue;
    cl_mem buffer = buffer_new(lab, 0);
    void *host = lasting_words(1);
    REFUSES(lab, CL_INVALID_VALUE, "a range past the end", clEnqueueReadBuffer, queue, buffer,
            CL_TRUE, 1, LAB_BYTES, host, NO_EVENTS);
    REFUSES(lab, CL_INVALID_VALUE, "a range past the end", clEnqueueWriteBuffer, queue, buffer,
            CL_TRUE, 1, LAB_BYTES, host, NO_EVENTS);
    REFUSES(lab, CL_INVALID_VALUE, "no pointer", clEnqueueReadBuffer, queue, buffer, CL_TRUE, 0, 16,
            NULL, NO_EVENTS);
    REFUSES(lab, CL_INVALID_EVENT_WAIT_LIST, "a count but no list", clEnqueueReadBuffer, queue,
            buffer, CL_TRUE, 0, 16, host, 1, NULL, NULL);
    if (!lab_has_version(lab, 12))
        return;
    buffer = buffer_new(lab, CL_MEM_HOST_NO_ACCESS);
    REFUSES(lab, CL_INVALID_OPERATION, "HOST_NO_ACCESS", clEnqueueReadBuffer, queue, buffer,
            CL_TRUE, 0, 16, host, NO_EVENTS);
    REFUSES(lab, CL_INVALID_OPERATION, "HOST_NO_ACCESS", clEnqueueWriteBuffer, queue, buffer,
            CL_TRUE, 0, 16, host, NO_EVENTS);
}

static void copy_errors(Lab *lab)
{
    static const size_t corner[3] = {0};
    static const size_t region[3] = {16, 4, 1};
    cl_command_queue queue = lab->queue;
    cl_mem from = buffer_new(lab, 0);
    cl_mem to = buffer_new(lab, 0);
    REFUSES(lab, CL_INVALID_VALUE, "a source past the end", clEnqueueCopyBuffer, queue, from, to, 1,
            0, LAB_BYTES, NO_EVENTS);
    REFUSES(lab, CL_INVALID_VALUE, "a target past the end", clEnqueueCopyBuffer, queue, from, to, 0,
            1, LAB_BYTES, NO_EVENTS);
    REFUSES(lab, CL_MEM_COPY_OVERLAP, "overlap", clEnqueueCopyBuffer, queue, from, from, 0, 15, 16,
            NO_EVENTS);
    REFUSES(lab, CL_INVALID_VALUE, "a pitch below the width", clEnqueueCopyBufferRect, queue, from,
            to, corner, corner, region, 15, 0, 0, 0, NO_EVENTS);
    REFUSES(lab, CL_MEM_COPY_OVERLAP, "overlap", clEnqueueCopyBufferRect, queue, from, from, corner,
            ((size_t[]){15, 3, 0}), region, 64, 1024, 64, 1024, NO_EVENTS);
}

static void fill_errors(Lab *lab)
{
    cl_command_queue queue = lab->queue;
    cl_mem buffer = buffer_new(lab, 0);
    void *pattern = lasting_words(1);
    REFUSES(lab, CL_INVALID_VALUE, "a range past the end", clEnqueueFillBuffer, queue, buffer,
            pattern, 4, 4, LAB_BYTES, NO_EVENTS);
    REFUSES(lab, CL_INVALID_VALUE, "a pattern of 3 bytes", clEnqueueFillBuffer, queue, buffer,
            pattern, 3, 0, 12, NO_EVENTS);
    REFUSES(lab, CL_INVALID_VALUE, "a pattern of 256 bytes", clEnqueueFillBuffer, queue, buffer,
            pattern, 256, 0, 256, NO_EVENTS);
    REFUSES(lab, CL_INVALID_VALUE, "an offset within a pattern", clEnqueueFillBuffer, queue, buffer,
            pattern, 4, 2, 16, NO_EVENTS);
    REFUSES(lab, CL_INVALID_VALUE, "a size of half a pattern", clEnqueueFillBuffer, queue, buffer,
            pattern, 4, 0, 2, NO_EVENTS);
}

static void map_errors(Lab *lab)
{
    cl_command_queue queue = lab->queue;
    cl_mem buffer = buffer_new(lab, 0);
    REFUSES_TO_CREATE(lab, CL_INVALID_VALUE, "a range past the end", clEnqueueMapBuffer, queue,
                      buffer, CL_TRUE, CL_MAP_READ, 1, LAB_BYTES, NO_EVENTS);
    REFUSES_TO_CREATE(lab, CL_INVALID_VALUE, "size 0", clEnqueueMapBuffer, queue, buffer, CL_TRUE,
                      CL_MAP_READ, 0, 0, NO_EVENTS);
    REFUSES(lab, CL_INVALID_VALUE, "a pointer that is no map", clEnqueueUnmapMemObject, queue,
            buffer, lasting_words(1), NO_EVENTS);
    if (!lab_has_version(lab, 12))
        return;
    buffer = buffer_new(lab, CL_MEM_HOST_READ_ONLY);
    REFUSES_TO_CREATE(lab, CL_INVALID_OPERATION, "HOST_READ_ONLY", clEnqueueMapBuffer, queue,
                      buffer, CL_TRUE, CL_MAP_WRITE, 0, 16, NO_EVENTS);
}

static void image_errors(Lab *lab)
{
    static const size_t size[3] = {8, 8, 1};
    static const size_t corner[3] = {0};
    cl_image_desc good = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 8};
    cl_image_desc wide = good;
    wide.image_width = lab->session->description->max_image_width + 1;
    cl_context context = lab->context;
    REFUSES_TO_CREATE_OR(lab, CL_INVALID_IMAGE_SIZE, CL_INVALID_IMAGE_DESCRIPTOR,
                         "a width past the limit", clCreateImage, context, 0, &word_format, &wide,
                         NULL);
    REFUSES_TO_CREATE(lab, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "no format", clCreateImage, context,
                      0, NULL, &good, NULL);
    REFUSES_TO_CREATE(lab, CL_INVALID_HOST_PTR, "a pointer but no flag", clCreateImage, context, 0,
                      &word_format, &good, lasting_words(1));
    REFUSES_TO_CREATE(lab, CL_INVALID_VALUE, "an unknown filter", clCreateSampler, context, CL_TRUE,
                      CL_ADDRESS_CLAMP, 1);

    cl_mem image = lab_image(lab, CL_MEM_OBJECT_IMAGE2D, size, 0, corner, NULL);
    cl_mem floats = CREATE(lab, clCreateImage, context, 0, (&(cl_image_format){CL_RGBA, CL_FLOAT}),
                           &good, NULL);
    REFUSES(lab, CL_INVALID_VALUE, "a region past the edge", clEnqueueReadImage, lab->queue, image,
            CL_TRUE, ((size_t[]){1, 0, 0}), size, 0, 0, lasting_words(1), NO_EVENTS);
    REFUSES(lab, CL_IMAGE_FORMAT_MISMATCH, "two formats", clEnqueueCopyImage, lab->queue, image,
            floats, corner, corner, size, NO_EVENTS);
}

static void create_queue_errors(Lab *lab)
{
    REFUSES_TO_CREATE(lab, CL_INVALID_VALUE, "an unknown property", clCreateCommandQueue,
                      lab->context, lab->device, 1U << 20);
    if (!(lab->session->description->queue_properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        REFUSES_TO_CREATE(lab, CL_INVALID_QUEUE_PROPERTIES, "an order that is not offered",
                          clCreateCommandQueue, lab->context, lab->device,
                          CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

/* A device without queues of its own may call the request invalid or unsupported, but must survive.
 */
static void device_queue_refused(Lab *lab)
{
    static const cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_uint queues = 0;
    QUERY(lab, queues, clGetDeviceInfo, lab->device, CL_DEVICE_MAX_ON_DEVICE_QUEUES);
    if (queues > 0) {
        fail(&lab->error, ERROR_UNSUPPORTED, "the device has queues of its own");
        return;
    }
    REFUSES_TO_CREATE_OR(lab, CL_INVALID_QUEUE_PROPERTIES, CL_INVALID_VALUE, "CL_QUEUE_ON_DEVICE",
                         clCreateCommandQueueWithProperties, lab->context, lab->device, properties);
}

static void event_errors(Lab *lab)
{
    cl_ulong time = 0;
    cl_event user = CREATE(lab, clCreateUserEvent, lab->context);
    REFUSES(lab, CL_INVALID_VALUE, "CL_RUNNING", clSetUserEventStatus, user, CL_RUNNING);
    CALL(lab, clSetUserEventStatus, user, CL_COMPLETE);
    REFUSES(lab, CL_INVALID_OPERATION, "an event that is set", clSetUserEventStatus, user,
            CL_COMPLETE);
    REFUSES(lab, CL_INVALID_VALUE, "no function", clSetEventCallback, user, CL_COMPLETE, NULL,
            NULL);
    REFUSES(lab, CL_PROFILING_INFO_NOT_AVAILABLE, "a user event", clGetEventProfilingInfo, user,
            CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);

    cl_command_queue queue = lab_queue(lab, 0);
    cl_mem buffer = buffer_new(lab, 0);
    cl_event *write = lab_event(lab);
    CALL(lab, clEnqueueWriteBuffer, queue, buffer, CL_FALSE, 0, 16, lasting_words(1), 0, NULL,
         write);
    lab_wait(lab, queue, *write);
    REFUSES(lab, CL_INVALID_EVENT, "a command's event", clSetUserEventStatus, *write, CL_COMPLETE);
    REFUSES(lab, CL_PROFILING_INFO_NOT_AVAILABLE, "a queue without profiling",
            clGetEventProfilingInfo, *write, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
}

static void refuse_launch(Lab *lab, cl_int right, const char *mistake, cl_kernel kernel,
                          cl_uint dimensions, size_t global, size_t local)
{
    const size_t globals[4] = {global, 1, 1, 1};
    const size_t locals[4] = {local, 1, 1, 1};
    REFUSES(lab, right, mistake, clEnqueueNDRangeKernel, lab->queue, kernel, dimensions, NULL,
            globals, locals, NO_EVENTS);
}

static void launch_errors(Lab *lab)
{
    cl_mem buffer = buffer_new(lab, 0);
    cl_kernel advance = lab_kernel(lab, "advance", buffer);
    cl_kernel paired = lab_kernel(lab, "paired", buffer);
    cl_uint most_dimensions = 0;
    QUERY(lab, most_dimensions, clGetDeviceInfo, lab->device, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS);
    refuse_launch(lab, CL_INVALID_KERNEL_ARGS, "an argument not set", advance, 1, 1, 1);
    CALL(lab, clSetKernelArg, advance, 1, sizeof(cl_uint), &(cl_uint){0});
    if (most_dimensions == 3)
        refuse_launch(lab, CL_INVALID_WORK_DIMENSION, "4 dimensions", advance, 4, 1, 1);
    if (lab->session->description->max_work_items[0] >= 2)
        refuse_launch(lab, CL_INVALID_WORK_GROUP_SIZE, "3 work-items in groups of 2", advance, 1, 3,
                      2);
    refuse_launch(lab, CL_INVALID_WORK_GROUP_SIZE, "another size than the required one", paired, 1,
                  2, 1);
}

static void program_errors(Lab *lab)
{
    const char *none = NULL;
    REFUSES_TO_CREATE(lab, CL_INVALID_VALUE, "a null string", clCreateProgramWithSource,
                      lab->context, 1, &none, NULL);
    cl_program unbuilt = lab_program(lab, "kernel void k(global int *a) {}\n");
    REFUSES_TO_CREATE_OR(lab, CL_INVALID_PROGRAM_EXECUTABLE, CL_INVALID_KERNEL_NAME,
                         "an unbuilt program", clCreateKernel, unbuilt, "k");
    REFUSES(lab, CL_INVALID_VALUE, "a count but no devices", clBuildProgram, unbuilt, 1, NULL, "",
            NULL, NULL);
    REFUSES(lab, CL_INVALID_VALUE, "data but no callback", clBuildProgram, unbuilt, 0, NULL, "",
            NULL, lab);

    cl_program built = lab_program(lab, embedded_text(HOST_KERNELS));
    lab_build(lab, built, "");
    REFUSES_TO_CREATE(lab, CL_INVALID_KERNEL_NAME, "an unknown name", clCreateKernel, built,
                      "absent");
    CREATE(lab, clCreateKernel, built, "advance");
    REFUSES(lab, CL_INVALID_OPERATION, "a kernel attached", clBuildProgram, built, 0, NULL, "",
            NULL, NULL);
}

static void argument_errors(Lab *lab)
{
    cl_mem buffers[2] = {buffer_new(lab, 0)};
    cl_ulong value = 0;
    cl_kernel kernel = lab_kernel(lab, "advance", buffers[0]);
    REFUSES(lab, CL_INVALID_ARG_INDEX, "an index past the last", clSetKernelArg, kernel, 2,
            sizeof(cl_uint), &value);
    REFUSES(lab, CL_INVALID_ARG_SIZE, "8 bytes for a uint", clSetKernelArg, kernel, 1, sizeof value,
            &value);
    REFUSES(lab, CL_INVALID_ARG_SIZE, "the wrong size for a buffer", clSetKernelArg, kernel, 0,
            sizeof buffers, buffers);
}

static const char create_rule[] = "Creating Buffer Objects";
static const char move_rule[] = "Reading, Writing and Copying Buffer Objects";

const HostProbe error_host_probes[] = {
    {"create-buffer-errors", create_buffer_errors, .rule = create_rule},
    {"sub-buffer-errors", sub_buffer_errors, .rule = create_rule},
    {"read-write-errors", read_write_errors, .rule = move_rule},
    {"copy-errors", copy_errors, .rule = move_rule},
    {"fill-errors", fill_errors, "Filling Buffer Objects", .version = 12},
    {"map-errors", map_errors, .rule = "Mapping Buffer Objects; Unmapping Mapped Memory Objects"},
    {"image-errors", image_errors, "Image Objects; Sampler Objects", 12, true},
    {"create-queue-errors", create_queue_errors, .rule = "Command-Queues"},
    {"device-queue-refused", device_queue_refused, "Command-Queues", .version = 30},
    {"event-errors", event_errors, .rule = "Event Objects"},
    {"launch-errors", launch_errors, .rule = "Executing Kernels"},
    {"program-errors", program_errors, .rule = "Program Objects"},
    {"argument-errors", argument_errors, .rule = "Setting Kernel Arguments"},
    {0},
};
