/* A context on one device, and the programs built in it. It lasts as long as the worker. */
#pragma once

#include "job/device.h"
#include "worker/opencl.h"

typedef struct {
    cl_device_id device;
    cl_context context;
    Device *description;
    GHashTable *programs;
} Session;

bool session_open(Session *session, unsigned device_index, GError **error);

/* Builds a program once for each source and options, and keeps the outcome. A failure is
 * ERROR_BUILD, with the log. `build_ns`, if not NULL, gets the time that the first build took. */
cl_program session_build(Session *session, const char *source, const char *options,
                         double *build_ns, GError **error);

/* Builds a program of the caller's, and fails in the same way. */
bool session_build_program(const Session *session, cl_program program, const char *options,
                           GError **error);

/* With profiling where the device offers it. */
cl_command_queue session_new_queue(const Session *session, bool out_of_order, GError **error);
