/* The host probes, a table for each file. */
#pragma once

#include "worker/lab.h"

/* A table ends with a row of zeros. */
typedef struct {
    const char *name;
    void (*run)(Lab *lab);
    const char *rule; /* A section of the OpenCL API specification. */
    int version;      /* The OpenCL version that it needs, if above 1.1: 12 for 1.2. */
    bool needs_images;
} HostProbe;

extern const HostProbe buffer_host_probes[];
extern const HostProbe image_host_probes[];
extern const HostProbe event_host_probes[];
extern const HostProbe thread_host_probes[];
extern const HostProbe profiling_host_probes[];
extern const HostProbe program_host_probes[];
extern const HostProbe query_host_probes[];
extern const HostProbe error_host_probes[];

/* Shared by those files. */

/* Every device with images has this format, whose pixel is one word. */
extern const cl_image_format word_format;
/* Of that format. `pitches`, of rows and of slices, are those of `host`. */
cl_mem lab_image(Lab *lab, cl_mem_object_type type, const size_t size[3], cl_mem_flags flags,
                 const size_t pitches[2], void *host);
cl_mem lab_sub_buffer(Lab *lab, cl_mem parent, size_t origin, size_t size);
/* Of a sub-buffer's origin, in bytes. */
size_t lab_alignment(const Lab *lab);
/* Not yet built. */
cl_program lab_program(Lab *lab, const char *source);
/* Fails the probe with the build log. */
void lab_build(Lab *lab, cl_program program, const char *options);
/* Checks that a built program's kernel `advance` does what the one in host.cl does. */
void lab_check_advance(Lab *lab, cl_program program, const char *what);
