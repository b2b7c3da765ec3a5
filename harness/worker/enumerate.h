/* The platforms and devices of the one driver that this worker sees. */
#pragma once

#include "job/device.h"
#include "worker/opencl.h"

/* Loads the library by itself, since the loaders skip one that does not load without a word.
 * Returns the real path of its file. */
char *driver_load(const char *library, GError **error);

/* Every device (cl_device_id) of every platform. Adds the platforms' names to `platforms`, if it
 * is not NULL. */
GPtrArray *enumerate_devices(cJSON *platforms, GError **error);

/* Without the image formats, which need a context. A query that the driver refuses leaves its
 * member empty. */
Device *describe_device(cl_device_id id);
void describe_image_formats(cl_device_id id, Device *device);

/* A limit that is refused reads as zero, which would turn a broken device's jobs into skips. */
bool check_limits_answer(cl_device_id id, GError **error);
