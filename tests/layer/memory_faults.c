/* Faults of buffers, images and the commands that move their bytes. "command" is fill, copy, read,
 * write or map, and "over" limits a fault to commands of more bytes than that.
 *
 *   short-command   leaves out its last byte, or a fill its last pattern
 *   long-fill       writes one pattern too many, where the buffer has room
 *   narrow-pattern  a fill repeats only the first "bytes" of its pattern
 *   aligned-offset  a command's offset is rounded down to a multiple of "bytes"
 *   not-blocking    a blocking read or write returns at once
 *   flat-rectangle  a rectangle's copy has only its first slice
 *   no-origin       a sub-buffer starts where its parent does
 *   buffer-flags    a buffer's flag "from" becomes "to" (both numbers)
 *   channel-order   likewise an image's channel order
 *   addressing      likewise a sampler's addressing mode
 *   packed-rows     an image is read with no regard for the host's row pitch */
#include "layer.h"

static bool strikes(const char *kind, const char *command, size_t size)
{
    return fault_is(kind) && g_strcmp0(fault_text("command"), command) == 0 &&
           (double)size > fault_number("over", 0);
}

static size_t faulty_size(const char *command, size_t size, size_t unit)
{
    return strikes("short-command", command, size) && size > unit ? size - unit : size;
}

static size_t faulty_offset(const char *command, size_t offset, size_t size)
{
    return strikes("aligned-offset", command, size)
               ? offset - offset % (size_t)fault_number("bytes", 4)
               : offset;
}

static cl_uint replaced(const char *kind, cl_uint value)
{
    return fault_is(kind) && value == fault_number("from", -1) ? (cl_uint)fault_number("to", 0)
                                                               : value;
}

static cl_int fill(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                   size_t offset, size_t size, WAITS_AND_EVENT)
{
    if (fault_is("long-fill") && offset + size + pattern_size <= buffer_size(buffer))
        size += pattern_size;
    if (fault_is("narrow-pattern"))
        pattern_size = MIN(pattern_size, (size_t)fault_number("bytes", 4));
    return driver->clEnqueueFillBuffer(
        queue, buffer, pattern, pattern_size, faulty_offset("fill", offset, size),
        faulty_size("fill", size, pattern_size), wait_count, waits, event);
}

static cl_int copy(cl_command_queue queue, cl_mem source, cl_mem target, size_t from, size_t to,
                   size_t size, WAITS_AND_EVENT)
{
    return driver->clEnqueueCopyBuffer(queue, source, target, faulty_offset("copy", from, size), to,
                                       faulty_size("copy", size, 1), wait_count, waits, event);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t size, void *host, WAITS_AND_EVENT)
{
    return driver->clEnqueueReadBuffer(
        queue, buffer, blocking && !strikes("not-blocking", "read", size),
        faulty_offset("read", offset, size), faulty_size("read", size, 1), host, wait_count, waits,
        event);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, const void *host, WAITS_AND_EVENT)
{
    return driver->clEnqueueWriteBuffer(
        queue, buffer, blocking && !strikes("not-blocking", "write", size),
        faulty_offset("write", offset, size), faulty_size("write", size, 1), host, wait_count,
        waits, event);
}

static void *map(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                 size_t offset, size_t size, WAITS_AND_EVENT, cl_int *code)
{
    return driver->clEnqueueMapBuffer(queue, buffer, blocking, flags,
                                      faulty_offset("map", offset, size), size, wait_count, waits,
                                      event, code);
}

static cl_int copy_flat_rectangle(cl_command_queue queue, cl_mem source, cl_mem target,
                                  const size_t *from, const size_t *to, const size_t *region,
                                  size_t source_row, size_t source_slice, size_t target_row,
                                  size_t target_slice, WAITS_AND_EVENT)
{
    return driver->clEnqueueCopyBufferRect(
        queue, source, target, from, to, (size_t[]){region[0], region[1], 1}, source_row,
        source_slice, target_row, target_slice, wait_count, waits, event);
}

static cl_mem create_without_origin(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                    const void *info, cl_int *code)
{
    const cl_buffer_region *region = info;
    return driver->clCreateSubBuffer(parent, flags, type,
                                     region ? &(cl_buffer_region){0, region->size} : NULL, code);
}

static cl_mem create_with_other_flags(cl_context context, cl_mem_flags flags, size_t size,
                                      void *host, cl_int *code)
{
    cl_mem_flags from = (cl_mem_flags)fault_number("from", 0);
    if (flags & from)
        flags = (flags & ~from) | (cl_mem_flags)fault_number("to", 0);
    return driver->clCreateBuffer(context, flags, size, host, code);
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *description, void *host, cl_int *code)
{
    cl_image_format other = format ? *format : (cl_image_format){0};
    other.image_channel_order = replaced("channel-order", other.image_channel_order);
    return driver->clCreateImage(context, flags, format ? &other : NULL, description, host, code);
}

static cl_sampler create_sampler(cl_context context, cl_bool normalized,
                                 cl_addressing_mode addressing, cl_filter_mode filter, cl_int *code)
{
    return driver->clCreateSampler(context, normalized, replaced("addressing", addressing), filter,
                                   code);
}

static cl_int read_packed_rows(cl_command_queue queue, cl_mem image, cl_bool blocking,
                               const size_t *origin, const size_t *region,
                               size_t row_pitch G_GNUC_UNUSED, size_t slice_pitch, void *host,
                               WAITS_AND_EVENT)
{
    return driver->clEnqueueReadImage(queue, image, blocking, origin, region, 0, slice_pitch, host,
                                      wait_count, waits, event);
}

void install_memory_faults(cl_icd_dispatch *table)
{
    table->clEnqueueFillBuffer = fill;
    table->clEnqueueCopyBuffer = copy;
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueMapBuffer = map;
    table->clCreateImage = create_image;
    table->clCreateSampler = create_sampler;
    if (fault_is("flat-rectangle"))
        table->clEnqueueCopyBufferRect = copy_flat_rectangle;
    if (fault_is("no-origin"))
        table->clCreateSubBuffer = create_without_origin;
    if (fault_is("buffer-flags"))
        table->clCreateBuffer = create_with_other_flags;
    if (fault_is("packed-rows"))
        table->clEnqueueReadImage = read_packed_rows;
}
