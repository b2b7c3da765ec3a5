/* Faults outside launches:
 *   enumeration-crash  when the devices of a platform whose name holds "platform" are listed
 *   no-device          the platform has none
 *   device-info        each query named by a key such as "0x1004" gets that text or number instead;
 *                      a negative number refuses it
 *   read-only-3d       no fault: 3-D images that kernels may write are refused
 *   no-formats         the image formats cannot be listed
 *   exclusive          only one process at a time gets a context; "lock" names a file for that
 *   edit               programs are built with each "from" replaced by "to", and after a "prelude"
 *                      ("pattern" in place of "from" is a regular expression)
 *   options            programs are built with the same change to their options, and with "add"
 *   build-crash        when a program that holds "from" is made */
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

#include "layer.h"

static cl_int get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint room,
                             cl_device_id *devices, cl_uint *count)
{
    char name[256] = "";
    driver->clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    if (fault_is("enumeration-crash") && strstr(name, fault_text("platform")))
        abort();
    if (fault_is("no-device"))
        return CL_DEVICE_NOT_FOUND;
    return driver->clGetDeviceIDs(platform, type, room, devices, count);
}

static cl_int get_device_info(cl_device_id device, cl_device_info query, size_t room, void *value,
                              size_t *size)
{
    g_autofree char *key = g_strdup_printf("%#x", query);
    double number = fault_number(key, INFINITY);
    if (number < 0)
        return CL_INVALID_VALUE;
    const char *text = fault_text(key);
    if (text && size)
        *size = strlen(text) + 1;
    if (text && value)
        g_strlcpy(value, text, room);
    cl_int code = text ? CL_SUCCESS : driver->clGetDeviceInfo(device, query, room, value, size);
    if (isfinite(number) && value)
        memcpy(value, &(cl_ulong){(cl_ulong)number}, MIN(room, sizeof(cl_ulong)));
    return code;
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *description, void *host, cl_int *code)
{
    if (description->image_type != CL_MEM_OBJECT_IMAGE3D || flags & CL_MEM_READ_ONLY)
        return driver->clCreateImage(context, flags, format, description, host, code);
    *code = CL_IMAGE_FORMAT_NOT_SUPPORTED;
    return NULL;
}

static cl_context
create_context(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
               void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *user,
               cl_int *code)
{
    if (flock(open(fault_text("lock"), O_CREAT | O_RDWR | O_CLOEXEC, 0600), LOCK_EX | LOCK_NB) == 0)
        return driver->clCreateContext(properties, count, devices, notify, user, code);
    if (code)
        *code = CL_INVALID_DEVICE;
    return NULL;
}

static void edit(GString *text)
{
    if (fault_text("pattern")) {
        g_autoptr(GRegex) pattern = g_regex_new(fault_text("pattern"), 0, 0, NULL);
        g_autofree char *edited =
            g_regex_replace(pattern, text->str, -1, 0, fault_text("to"), 0, NULL);
        g_string_assign(text, edited);
    } else if (fault_text("to")) {
        g_string_replace(text, fault_text("from"), fault_text("to"), 0);
    }
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                            void *user)
{
    g_autoptr(GString) edited = g_string_new(options);
    edit(edited);
    if (fault_text("add"))
        g_string_append_printf(edited, " %s", fault_text("add"));
    return driver->clBuildProgram(program, count, devices, edited->str, notify, user);
}

static cl_program create_program(cl_context context, cl_uint count, const char **strings,
                                 const size_t *lengths, cl_int *code)
{
    g_autoptr(GString) source = g_string_new(NULL);
    for (cl_uint i = 0; i < count; i++)
        g_string_append_len(source, strings[i], lengths && lengths[i] ? (gssize)lengths[i] : -1);
    if (fault_is("build-crash") && strstr(source->str, fault_text("from")))
        abort();
    edit(source);
    if (fault_text("prelude"))
        g_string_prepend(g_string_prepend_c(source, '\n'), fault_text("prelude"));
    return driver->clCreateProgramWithSource(context, 1, (const char **)&source->str, NULL, code);
}

static cl_int refuse_formats(cl_context context G_GNUC_UNUSED, cl_mem_flags flags G_GNUC_UNUSED,
                             cl_mem_object_type type G_GNUC_UNUSED, cl_uint room G_GNUC_UNUSED,
                             cl_image_format *formats G_GNUC_UNUSED, cl_uint *count G_GNUC_UNUSED)
{
    return CL_OUT_OF_RESOURCES;
}

void install_host_faults(cl_icd_dispatch *table)
{
    table->clGetDeviceIDs = get_device_ids;
    if (fault_is("device-info"))
        table->clGetDeviceInfo = get_device_info;
    if (fault_is("read-only-3d"))
        table->clCreateImage = create_image;
    if (fault_is("no-formats"))
        table->clGetSupportedImageFormats = refuse_formats;
    if (fault_is("exclusive"))
        table->clCreateContext = create_context;
    if (fault_is("options"))
        table->clBuildProgram = build_program;
    if (fault_is("edit") || fault_is("build-crash"))
        table->clCreateProgramWithSource = create_program;
}
