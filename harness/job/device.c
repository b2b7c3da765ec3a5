#include "job/device.h"

#include <string.h>

const char *const device_type_names[] = {"cpu", "gpu", "accelerator", "other", NULL};

const Field device_fields[] = {
    {FIELD(Device, id, TEXT), .required = true},
    {FIELD(Device, name, TEXT), .required = true},
    {FIELD(Device, vendor, TEXT)},
    {FIELD(Device, type, CHOICE), .choices = device_type_names, .fallback = DEVICE_OTHER},
    {FIELD(Device, platform, TEXT), .required = true},
    {FIELD(Device, platform_version, TEXT)},
    {FIELD(Device, driver, TEXT)},
    {FIELD(Device, driver_path, TEXT)},
    {FIELD(Device, driver_version, TEXT), .required = true},
    {FIELD(Device, version, TEXT)},
    {FIELD(Device, c_version, TEXT)},
    {FIELD(Device, profile, TEXT)},
    {FIELD(Device, pci_address, TEXT)},
    {FIELD(Device, extensions, TEXT)},
    {FIELD(Device, c_versions, TEXT)},
    {FIELD(Device, c_features, TEXT)},
    {FIELD(Device, readable_image_formats, TEXT)},
    {FIELD(Device, writable_image_formats, TEXT)},
    {FIELD(Device, compute_units, SIZE)},
    {FIELD(Device, clock_mhz, SIZE)},
    {FIELD(Device, address_bits, SIZE)},
    {FIELD(Device, float_vector_width, SIZE)},
    {FIELD(Device, max_work_group, SIZE)},
    {.key = "max_work_items_x", .type = FIELD_SIZE, .offset = offsetof(Device, max_work_items[0])},
    {.key = "max_work_items_y", .type = FIELD_SIZE, .offset = offsetof(Device, max_work_items[1])},
    {.key = "max_work_items_z", .type = FIELD_SIZE, .offset = offsetof(Device, max_work_items[2])},
    {FIELD(Device, global_memory, SIZE)},
    {FIELD(Device, max_allocation, SIZE)},
    {FIELD(Device, local_memory, SIZE)},
    {FIELD(Device, constant_memory, SIZE)},
    {FIELD(Device, max_parameter_size, SIZE)},
    {FIELD(Device, alignment_bits, SIZE)},
    {FIELD(Device, max_image_width, SIZE)},
    {FIELD(Device, max_image_height, SIZE)},
    {FIELD(Device, float_config, SIZE)},
    {FIELD(Device, double_config, SIZE)},
    {FIELD(Device, queue_properties, SIZE)},
    {FIELD(Device, timer_resolution_ns, SIZE)},
    {FIELD(Device, big_endian, BOOL), .sparse = true},
    {FIELD(Device, clock_fault, TEXT)},
    {FIELD(Device, partner, TEXT)},
    {FIELD(Device, given_up, BOOL), .sparse = true},
    {0},
};

Device *device_from_json(const cJSON *object, const char *where, GError **error)
{
    g_autoptr(Device) device = g_new0(Device, 1);
    if (!fields_read(device_fields, object, device, UNKNOWN_KEYS_IGNORE, where, error))
        return NULL;
    return g_steal_pointer(&device);
}

void device_free(Device *device)
{
    if (device)
        fields_clear(device_fields, device);
    g_free(device);
}

int device_opencl_version(const Device *device)
{
    static const char prefix[] = "OpenCL ";
    if (!device->version || !g_str_has_prefix(device->version, prefix))
        return 0;
    double version = g_ascii_strtod(device->version + strlen(prefix), NULL);
    return version > 0 && version < 100 ? (int)(version * 10 + 0.5) : 0;
}

bool device_is_embedded(const Device *device)
{
    return g_strcmp0(device->profile, "EMBEDDED_PROFILE") == 0;
}

bool device_has_int64(const Device *device)
{
    return !device_is_embedded(device) || device_lists(device->extensions, "cles_khr_int64");
}

bool device_lists(const char *list, const char *word)
{
    g_auto(GStrv) words = g_strsplit(list ? list : "", " ", -1);
    return g_strv_contains((const char *const *)words, word);
}
