/* The platforms and devices of the one driver that this worker sees. */
#pragma once

#include "job/device.h"
#include "worker/opencl.h"

/* Every device (cl_device_id) of every platform. Adds the platforms' names to `platforms`, if it
 * is not NULL. */
GPtrArray *enumerate_devices(cJSON *platforms, GError **error);

/* Without the image formats, which need a context. A query that the driver refuses leaves its
 * member empty. */
Device *describe_device(cl_device_id id);
void describe_image_formats(cl_device_id id, Device *device);

/* Fails for a refused query or a limit of zero, which would turn a broken device's jobs into skips.
 */
bool check_description(cl_device_id id, const Device *device, GError **error);
