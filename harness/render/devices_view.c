/* The page of `clvet devices`. */
#include <inttypes.h>

#include "base/text.h"
#include "render/failure_view.h"
#include "render/report_view.h"

static void add_row(Section *table, const char *label, char *value)
{
    table_add(table, TONE_PLAIN, "%s", label);
    table_take(table, value);
}

static char *describe_memory(const Device *device)
{
    g_autofree char *global = text_bytes((double)device->global_memory);
    g_autofree char *allocation = text_bytes((double)device->max_allocation);
    g_autofree char *local = text_bytes((double)device->local_memory);
    g_autofree char *constant = text_bytes((double)device->constant_memory);
    return g_strdup_printf("%s, %s in one buffer, %s local, %s constant", global, allocation, local,
                           constant);
}

static void add_device(Document *document, const Device *device)
{
    document_add(document, SECTION_HEADING, TONE_PLAIN, "%s", device->name);
    Section *table = document_add_table(document, "Property|Value");
    add_row(table, "id", g_strdup(device->id));
    add_row(table, "type", g_strdup(device_type_names[device->type]));
    if (device->pci_address)
        add_row(table, "PCI address", g_strdup(device->pci_address));
    add_row(table, "platform", g_strdup(device->platform));
    add_row(table, "driver", g_strdup_printf("%s (%s)", device->driver_version, device->driver));
    add_row(table, "version", g_strdup(device->version));
    add_row(table, "profile", g_strdup(device->profile));
    add_row(table, "languages", g_strdup(device->c_versions));
    add_row(table, "compute units",
            g_strdup_printf("%" PRIu64 " at %" PRIu64 " MHz", device->compute_units,
                            device->clock_mhz));
    add_row(table, "work-group limit",
            g_strdup_printf("%" PRIu64 " (%" PRIu64 "x%" PRIu64 "x%" PRIu64 ")",
                            device->max_work_group, device->max_work_items[0],
                            device->max_work_items[1], device->max_work_items[2]));
    add_row(table, "memory", describe_memory(device));
    add_row(table, "2-D images",
            device->max_image_width
                ? g_strdup_printf("up to %" PRIu64 "x%" PRIu64, device->max_image_width,
                                  device->max_image_height)
                : g_strdup("no"));
    add_row(table, "double",
            g_strdup(device_lists(device->extensions, "cl_khr_fp64") ? "yes" : "no"));
}

void view_devices(Document *document, const Report *report)
{
    for (guint i = 0; i < report->devices->len; i++)
        add_device(document, report->devices->pdata[i]);
    for (guint i = 0; i < report->drivers->len; i++) {
        const DriverEntry *driver = report->drivers->pdata[i];
        if (driver->status == STATUS_PASS && driver->devices == 0)
            document_add(document, SECTION_HEADING, TONE_PLAIN, "Driver %s: %s", driver->name,
                         driver->message);
    }
    view_failed_drivers(document, report);
    if (report->drivers->len == 0)
        document_add(document, SECTION_HEADING, TONE_UNSURE, "No OpenCL driver is installed.");
}
