/* NumPy's .npy files: one array of integers or floats. */
#pragma once

#include "base/blob.h"
#include "base/error.h"
#include "job/expectation.h"

enum { MAX_AXES = 64 };

/* Slowest axis first, as in NumPy. A scalar has no axes. */
typedef struct {
    int axes;
    size_t size[MAX_AXES];
} Shape;

typedef struct {
    ElementType type;
    Shape shape;
    Blob *data; /* In C order and the host's byte order. */
} Array;

void array_clear(Array *array);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Array, array_clear)

size_t shape_count(const Shape *shape);
/* "(2, 3)" */
char *shape_text(const Shape *shape);
/* "float32" */
char *npy_type_name(ElementType type);

/* Whether the bytes start as a .npy file does. */
bool npy_has_magic(GBytes *file);
/* Reads format versions 1 to 3, in either order of bytes and of axes. Booleans become uchar. */
bool npy_parse(GBytes *file, Array *array, GError **error);
GBytes *npy_format(const Array *array);
