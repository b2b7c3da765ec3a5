#include "worker/enumerate.h"

#include <string.h>

/* The largest that JSON keeps exact. Some drivers give all ones for no limit. */
#define LARGEST_LIMIT ((uint64_t)1 << 53)

typedef struct {
    cl_device_info query;
    size_t offset;
    size_t size; /* Of an unsigned integer; 0 for text. */
} Property;

#define TEXT(query, member) \
    { \
        query, offsetof(Device, member), 0 \
    }
#define NUMBER(query, member, type) \
    { \
        query, offsetof(Device, member), sizeof(type) \
    }

static const Property properties[] = {
    TEXT(CL_DEVICE_NAME, name),
    TEXT(CL_DEVICE_VENDOR, vendor),
    TEXT(CL_DRIVER_VERSION, driver_version),
    TEXT(CL_DEVICE_VERSION, version),
    TEXT(CL_DEVICE_OPENCL_C_VERSION, c_version),
    TEXT(CL_DEVICE_PROFILE, profile),
    TEXT(CL_DEVICE_EXTENSIONS, extensions),
    NUMBER(CL_DEVICE_MAX_COMPUTE_UNITS, compute_units, cl_uint),
    NUMBER(CL_DEVICE_MAX_CLOCK_FREQUENCY, clock_mhz, cl_uint),
    NUMBER(CL_DEVICE_ADDRESS_BITS, address_bits, cl_uint),
    NUMBER(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, float_vector_width, cl_uint),
    NUMBER(CL_DEVICE_MAX_WORK_GROUP_SIZE, max_work_group, size_t),
    NUMBER(CL_DEVICE_GLOBAL_MEM_SIZE, global_memory, cl_ulong),
    NUMBER(CL_DEVICE_MAX_MEM_ALLOC_SIZE, max_allocation, cl_ulong),
    NUMBER(CL_DEVICE_LOCAL_MEM_SIZE, local_memory, cl_ulong),
    NUMBER(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, constant_memory, cl_ulong),
    NUMBER(CL_DEVICE_MAX_PARAMETER_SIZE, max_parameter_size, size_t),
    NUMBER(CL_DEVICE_MEM_BASE_ADDR_ALIGN, alignment_bits, cl_uint),
    NUMBER(CL_DEVICE_IMAGE2D_MAX_WIDTH, max_image_width, size_t),
    NUMBER(CL_DEVICE_IMAGE2D_MAX_HEIGHT, max_image_height, size_t),
    NUMBER(CL_DEVICE_SINGLE_FP_CONFIG, float_config, cl_ulong),
    NUMBER(CL_DEVICE_DOUBLE_FP_CONFIG, double_config, cl_ulong),
    NUMBER(CL_DEVICE_QUEUE_PROPERTIES, queue_properties, cl_ulong),
    NUMBER(CL_DEVICE_PROFILING_TIMER_RESOLUTION, timer_resolution_ns, size_t),
};

static char *platform_text(cl_platform_id platform, cl_platform_info query)
{
    size_t size = 0;
    clGetPlatformInfo(platform, query, 0, NULL, &size);
    char *text = g_malloc0(size + 1);
    clGetPlatformInfo(platform, query, size, text, NULL);
    return g_strstrip(text);
}

static bool add_devices(cl_platform_id platform, GPtrArray *devices, GError **error)
{
    cl_uint count = 0;
    cl_int code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count);
    if (code == CL_DEVICE_NOT_FOUND || (code == CL_SUCCESS && count == 0))
        return true;
    if (!cl_ok(code, "clGetDeviceIDs", error))
        return false;
    guint first = devices->len;
    g_ptr_array_set_size(devices, (int)(first + count));
    return cl_ok(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count,
                                (cl_device_id *)devices->pdata + first, NULL),
                 "clGetDeviceIDs", error);
}

GPtrArray *enumerate_devices(cJSON *platforms, GError **error)
{
    enum { MOST_PLATFORMS = 64 };
    cl_platform_id ids[MOST_PLATFORMS];
    cl_uint count = 0;
    cl_int code = clGetPlatformIDs(MOST_PLATFORMS, ids, &count);
    if (code == CL_PLATFORM_NOT_FOUND_KHR)
        count = 0;
    else if (!cl_ok(code, "clGetPlatformIDs", error))
        return NULL;

    g_autoptr(GPtrArray) devices = g_ptr_array_new();
    for (cl_uint i = 0; i < MIN(count, MOST_PLATFORMS); i++) {
        g_autofree char *name = platform_text(ids[i], CL_PLATFORM_NAME);
        if (platforms)
            cJSON_AddItemToArray(platforms, cJSON_CreateString(name));
        if (!add_devices(ids[i], devices, error))
            return NULL;
    }
    return g_steal_pointer(&devices);
}

/* At least `least` bytes and a NUL; all zeros if the driver refuses. */
static void *query_device(cl_device_id id, cl_device_info query, size_t least, size_t *size_out)
{
    size_t size = 0;
    if (clGetDeviceInfo(id, query, 0, NULL, &size) != CL_SUCCESS)
        size = 0;
    void *value = g_malloc0(MAX(size, least) + 1);
    if (size > 0)
        clGetDeviceInfo(id, query, size, value, NULL);
    if (size_out)
        *size_out = size;
    return value;
}

static uint64_t query_number(cl_device_id id, cl_device_info query, size_t size)
{
    g_autofree void *value = query_device(id, query, size, NULL);
    return size == sizeof(uint32_t) ? *(uint32_t *)value : MIN(*(uint64_t *)value, LARGEST_LIMIT);
}

static char *finish_list(GString *list)
{
    return g_strchomp(g_string_free(list, FALSE));
}

static char *list_names(cl_device_id id, cl_device_info query)
{
    size_t size = 0;
    g_autofree cl_name_version *entries = query_device(id, query, 0, &size);
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < size / sizeof *entries; i++) {
        if (query == CL_DEVICE_OPENCL_C_FEATURES)
            g_string_append_printf(list, "%.*s ", (int)sizeof entries[i].name, entries[i].name);
        else if (entries[i].version >= CL_MAKE_VERSION(1, 1, 0)) /* There is no -cl-std=CL1.0. */
            g_string_append_printf(list, "CL%u.%u ", CL_VERSION_MAJOR(entries[i].version),
                                   CL_VERSION_MINOR(entries[i].version));
    }
    return finish_list(list);
}

/* Before OpenCL 3.0 a device names its newest language, and takes each older one. */
static char *list_versions_up_to(const char *c_version)
{
    static const char prefix[] = "OpenCL C ";
    static const char *const versions[] = {"1.1", "1.2", "2.0"};
    const char *newest = g_str_has_prefix(c_version, prefix) ? c_version + strlen(prefix) : "";
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(versions) && strcmp(versions[i], newest) <= 0; i++)
        g_string_append_printf(list, "CL%s ", versions[i]);
    return finish_list(list);
}

static char *query_pci_address(cl_device_id id, const Device *device)
{
    if (!device_lists(device->extensions, "cl_khr_pci_bus_info"))
        return NULL;
    g_autofree cl_device_pci_bus_info_khr *pci =
        query_device(id, CL_DEVICE_PCI_BUS_INFO_KHR, sizeof *pci, NULL);
    return g_strdup_printf("%04x:%02x:%02x.%x", pci->pci_domain, pci->pci_bus, pci->pci_device,
                           pci->pci_function);
}

static DeviceType query_type(cl_device_id id)
{
    cl_device_type bits = query_number(id, CL_DEVICE_TYPE, sizeof bits) & ~CL_DEVICE_TYPE_DEFAULT;
    if (bits == CL_DEVICE_TYPE_CPU)
        return DEVICE_CPU;
    if (bits == CL_DEVICE_TYPE_GPU)
        return DEVICE_GPU;
    /* A simulator may claim every type. */
    return bits == CL_DEVICE_TYPE_ACCELERATOR ? DEVICE_ACCELERATOR : DEVICE_OTHER;
}

static char *list_languages(cl_device_id id, const Device *device)
{
    if (!query_number(id, CL_DEVICE_COMPILER_AVAILABLE, sizeof(cl_bool)))
        return g_strdup("");
    return device_opencl_version(device) >= 30 ? list_names(id, CL_DEVICE_OPENCL_C_ALL_VERSIONS)
                                               : list_versions_up_to(device->c_version);
}

Device *describe_device(cl_device_id id)
{
    Device *device = g_new0(Device, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++) {
        const Property *property = &properties[i];
        void *member = (char *)device + property->offset;
        if (property->size > 0)
            *(uint64_t *)member = query_number(id, property->query, property->size);
        else
            *(char **)member = g_strstrip(query_device(id, property->query, 0, NULL));
    }
    g_autofree size_t *items =
        query_device(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, 3 * sizeof *items, NULL);
    for (int i = 0; i < 3; i++)
        device->max_work_items[i] = MIN(items[i], LARGEST_LIMIT);
    if (!query_number(id, CL_DEVICE_IMAGE_SUPPORT, sizeof(cl_bool)))
        device->max_image_width = device->max_image_height = 0;
    cl_bool little_endian = CL_TRUE;
    clGetDeviceInfo(id, CL_DEVICE_ENDIAN_LITTLE, sizeof little_endian, &little_endian, NULL);
    device->big_endian = !little_endian;

    cl_platform_id platform = NULL;
    clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    device->platform = platform_text(platform, CL_PLATFORM_NAME);
    device->platform_version = platform_text(platform, CL_PLATFORM_VERSION);
    device->id = g_strdup("");
    device->type = query_type(id);
    device->pci_address = query_pci_address(id, device);
    device->c_features = device_opencl_version(device) >= 30
                             ? list_names(id, CL_DEVICE_OPENCL_C_FEATURES)
                             : g_strdup("");
    device->c_versions = list_languages(id, device);
    return device;
}

static bool answers(cl_device_id id, cl_device_info query)
{
    size_t size = 0;
    return clGetDeviceInfo(id, query, 0, NULL, &size) == CL_SUCCESS;
}

bool check_description(cl_device_id id, const Device *device, GError **error)
{
    const uint64_t *items = device->max_work_items;
    int version = device_opencl_version(device);
    bool images = query_number(id, CL_DEVICE_IMAGE_SUPPORT, sizeof(cl_bool));
    const struct {
        const char *query;
        bool usable;
    } checks[] = {
        {"VERSION", version > 0},
        {"MAX_WORK_GROUP_SIZE", device->max_work_group > 0},
        {"MAX_WORK_ITEM_SIZES", items[0] > 0 && items[1] > 0 && items[2] > 0},
        {"GLOBAL_MEM_SIZE", device->global_memory > 0},
        {"MAX_MEM_ALLOC_SIZE", device->max_allocation > 0},
        {"LOCAL_MEM_SIZE", device->local_memory > 0},
        {"MAX_CONSTANT_BUFFER_SIZE", device->constant_memory > 0},
        {"MAX_PARAMETER_SIZE", device->max_parameter_size > 0},
        {"IMAGE_SUPPORT", answers(id, CL_DEVICE_IMAGE_SUPPORT)},
        {"IMAGE2D_MAX_WIDTH", !images || device->max_image_width > 0},
        {"IMAGE2D_MAX_HEIGHT", !images || device->max_image_height > 0},
        {"EXTENSIONS", answers(id, CL_DEVICE_EXTENSIONS)},
        {"QUEUE_PROPERTIES", answers(id, CL_DEVICE_QUEUE_PROPERTIES)},
        {"OPENCL_C_FEATURES", version < 30 || answers(id, CL_DEVICE_OPENCL_C_FEATURES)},
        /* Only the embedded profile may go without a compiler. */
        {"COMPILER_AVAILABLE or its versions of OpenCL C",
         *device->c_versions || version < 11 || device_is_embedded(device)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
        if (!checks[i].usable)
            return fail(error, ERROR_DRIVER, "%s gives no usable answer for CL_DEVICE_%s",
                        device->name, checks[i].query);
    return true;
}

static char *list_image_formats(cl_context context, cl_mem_flags access)
{
    cl_uint count = 0;
    if (context)
        clGetSupportedImageFormats(context, access, CL_MEM_OBJECT_IMAGE2D, 0, NULL, &count);
    g_autofree cl_image_format *formats = g_new0(cl_image_format, count);
    if (count > 0)
        clGetSupportedImageFormats(context, access, CL_MEM_OBJECT_IMAGE2D, count, formats, NULL);
    GString *list = g_string_new(NULL);
    for (cl_uint i = 0; i < count; i++)
        g_string_append_printf(list, "%x:%x ", formats[i].image_channel_order,
                               formats[i].image_channel_data_type);
    return finish_list(list);
}

void describe_image_formats(cl_device_id id, Device *device)
{
    cl_context context =
        device->max_image_width > 0 ? clCreateContext(NULL, 1, &id, NULL, NULL, NULL) : NULL;
    device->readable_image_formats = list_image_formats(context, CL_MEM_READ_ONLY);
    device->writable_image_formats = list_image_formats(context, CL_MEM_WRITE_ONLY);
    if (context)
        clReleaseContext(context);
}
