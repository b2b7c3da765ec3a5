/* A named buffer or image in a kernel's case: its form, first contents and right answer. */
#pragma once

#include "inputs/npy.h"
#include "job/job.h"
#include "user/tolerance.h"

/* For a case's buffers together, and so for each file. */
#define MAX_CASE_BYTES ((size_t)4 << 30)

typedef enum { CONTENTS_NONE, CONTENTS_GIVEN, CONTENTS_RAMP, CONTENTS_RANDOM } ContentsKind;

typedef struct {
    char *name;
    char *where;
    BufferRole role;
    DataType type;
    Shape shape;          /* Counts whole vectors. */
    cJSON *varying_shape; /* In its place, for scratch memory that is sized for each job. */
    bool image;
    bool normalized;

    ContentsKind contents;
    Blob *given;         /* Repeated to fill the buffer. */
    long double pair[2]; /* A ramp's start and step; the least and greatest random value. */

    Blob *expected;      /* NULL unless a file gives the right answer. */
    char *expected_rule; /* Names that file. */
    Tolerance tolerance;
} UserBuffer;

/* Reads a member of "buffers", and the files that it names from `directory`. */
UserBuffer *user_buffer_read(const cJSON *member, const char *directory, Scope *scope,
                             const char *where, GError **error);
void user_buffer_free(UserBuffer *buffer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(UserBuffer, user_buffer_free)

/* Fails if a varying shape has no valid value in the scope. */
bool user_buffer_size(const UserBuffer *buffer, Scope *scope, size_t *bytes, GError **error);
/* Of a shape that does not vary. */
size_t user_buffer_bytes(const UserBuffer *buffer);
/* The shape with a last axis for the lanes of a vector. */
Shape user_buffer_scalar_shape(const UserBuffer *buffer);
ImageShape user_buffer_image(const UserBuffer *buffer);

/* NULL for a buffer that starts as poison. */
Blob *user_buffer_contents(const UserBuffer *buffer, uint64_t seed);
