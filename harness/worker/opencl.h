/* The OpenCL API, and its errors by name. */
#pragma once

/* Calls that later versions deprecate are the only ones that every driver has. */
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "base/error.h"

/* "CL_INVALID_VALUE" */
const char *cl_error_name(cl_int code);

/* True for CL_SUCCESS. Otherwise fails with the call's and the code's names. */
bool cl_ok(cl_int code, const char *call, GError **error);

/* Waits for events, whose queues must have been flushed, and fails unless each is complete. */
bool cl_wait(cl_uint count, const cl_event *events, GError **error);
