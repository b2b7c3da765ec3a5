/* What a driver says of one device. Workloads shape jobs by it, and reports record it. */
#pragma once

#include "base/fields.h"

typedef enum { DEVICE_CPU, DEVICE_GPU, DEVICE_ACCELERATOR, DEVICE_OTHER } DeviceType;

extern const char *const device_type_names[];

typedef struct {
    char *id; /* Unique in a run, and made of what survives a driver update. */
    char *name;
    char *vendor;
    DeviceType type;
    char *platform;
    char *platform_version;
    char *driver;      /* The file name of the driver's library. */
    char *driver_path; /* Its .icd file or library, if the user named it; otherwise NULL. */
    char *driver_version;
    char *version;     /* "OpenCL 3.0 ..." */
    char *c_version;   /* "OpenCL C 1.2 ..." */
    char *profile;     /* "FULL_PROFILE" or "EMBEDDED_PROFILE" */
    char *pci_address; /* "0000:3b:00.0", or NULL. Tells identical cards apart. */

    /* Lists of words with spaces between. Search them with device_lists(). */
    char *extensions;
    char *c_versions; /* Each valid -cl-std value: "CL1.1 CL1.2 CL3.0". */
    char *c_features; /* OpenCL 3.0: "__opencl_c_fp64 ...". */
    /* 2-D formats as hexadecimal order:type, "10b5:10de ...". */
    char *readable_image_formats;
    char *writable_image_formats;

    uint64_t compute_units;
    uint64_t clock_mhz;
    uint64_t address_bits;
    uint64_t float_vector_width; /* The native one. */
    uint64_t max_work_group;
    uint64_t max_work_items[3];
    uint64_t global_memory; /* This and the next four are in bytes. */
    uint64_t max_allocation;
    uint64_t local_memory;
    uint64_t constant_memory;
    uint64_t max_parameter_size;
    uint64_t alignment_bits;  /* Of a sub-buffer's origin. */
    uint64_t max_image_width; /* 2-D. Zero without image support. */
    uint64_t max_image_height;
    uint64_t float_config; /* The CL_FP_* bits. */
    uint64_t double_config;
    uint64_t queue_properties; /* The CL_QUEUE_* bits. */
    uint64_t timer_resolution_ns;
    bool big_endian;

    /* Why the device's clock was not used for this device's times, or NULL if it was. */
    char *clock_fault;
    /* In paired reports, the id of the device that it alternated with, or NULL. */
    char *partner;
    bool given_up; /* It hung so often that the rest of its run was not attempted. */
} Device;

extern const Field device_fields[];

Device *device_from_json(const cJSON *object, const char *where, GError **error);
void device_free(Device *device);

/* 12 for OpenCL 1.2, 30 for 3.0. */
int device_opencl_version(const Device *device);
bool device_is_embedded(const Device *device);
bool device_has_int64(const Device *device);
/* Whether one of the device's lists holds `word`. */
bool device_lists(const char *list, const char *word);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Device, device_free)
