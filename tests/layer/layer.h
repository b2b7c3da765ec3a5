/* An OpenCL layer that makes a good driver faulty, to show that clvet notices.
 *
 * Name it in OPENCL_LAYERS, and describe one fault in CLVET_FAULT as a JSON object. All but
 * the first of these keys are for faults of launches:
 *   "kind"    what goes wrong; each file beside this one lists its kinds
 *   "kernel"  a glob for the kernels affected (default: all)
 *   "local"   only launches with this many work-items in a group
 *   "after"   only once this many such launches have gone well, in each process
 *   "once"    a file to create when the fault strikes; while it exists, the fault does not */
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_layer.h>
#include <glib.h>
#include <stdbool.h>

/* The driver's functions. */
extern const cl_icd_dispatch *driver;

/* The last parameters of a command. */
#define WAITS_AND_EVENT cl_uint wait_count, const cl_event *waits, cl_event *event

size_t buffer_size(cl_mem buffer);

bool fault_is(const char *kind);
double fault_number(const char *key, double fallback);
/* NULL if it is not given. */
const char *fault_text(const char *key);

/* Each replaces, in `table`, the functions that its faults need. */
void install_launch_faults(cl_icd_dispatch *table);
void install_host_faults(cl_icd_dispatch *table);
void install_memory_faults(cl_icd_dispatch *table);
void install_order_faults(cl_icd_dispatch *table);
