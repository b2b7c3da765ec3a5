#include "user/buffer_file.h"

#include <string.h>

#include "base/file.h"

static bool shapes_conflict(const Shape *left, const Shape *right)
{
    /* One may be a flatter form of the other, but not its transpose. */
    return shape_count(left) != shape_count(right) ||
           (left->axes == right->axes &&
            memcmp(left->size, right->size, (size_t)left->axes * sizeof(size_t)) != 0);
}

/* Gives the buffer the array's shape if it has none, and checks that the two agree. */
static bool match_shape(UserBuffer *buffer, const Array *array, GError **error)
{
    Shape *own = &buffer->shape;
    size_t lanes = (size_t)data_type_stored_lanes(buffer->type);
    if (own->axes == 0) {
        *own = array->shape;
        if (own->axes == 0 || own->axes == MAX_AXES)
            *own = (Shape){1, {shape_count(own)}};
        size_t *last = &own->size[own->axes - 1];
        if (lanes > 1 && *last == lanes && own->axes > 1)
            own->axes--;
        else
            *last = divide_up(*last, lanes);
    }
    Shape needed = user_buffer_scalar_shape(buffer);
    if (!shapes_conflict(&needed, &array->shape))
        return true;
    g_autofree char *held_text = shape_text(&array->shape);
    g_autofree char *needed_text = shape_text(&needed);
    return fail(error, ERROR_INPUT, "it has the shape %s, but the buffer needs %s", held_text,
                needed_text);
}

static void narrow_to_float(Array *array)
{
    g_autoptr(Blob) doubles = array->data;
    array->type = ELEMENT_F32;
    array->data = blob_new(doubles->size / 2);
    for (size_t i = 0; i < doubles->size / sizeof(double); i++)
        ((float *)array->data->data)[i] = (float)((const double *)doubles->data)[i];
}

/* Likewise for the type. A right answer may have been computed in double precision. */
static bool match_type(UserBuffer *buffer, Array *array, bool is_answer, GError **error)
{
    if (buffer->type.lanes == 0)
        buffer->type = (DataType){array->type, 1};
    if (is_answer && array->type == ELEMENT_F64 && buffer->type.element == ELEMENT_F32)
        narrow_to_float(array);
    if (array->type == buffer->type.element)
        return true;
    g_autofree char *held = npy_type_name(array->type);
    g_autofree char *needed = npy_type_name(buffer->type.element);
    return fail(error, ERROR_INPUT,
                "it holds %s, but the buffer holds %s; save it with astype(numpy.%s)", held,
                element_type_names[buffer->type.element], needed);
}

static bool parse_raw(const UserBuffer *buffer, GBytes *file, Array *array, GError **error)
{
    size_t size = g_bytes_get_size(file);
    if (buffer->type.lanes == 0)
        return fail(error, ERROR_INPUT, "it is not a .npy file, so the buffer needs a \"type\"");
    if (size % data_type_size(buffer->type) != 0)
        return fail(error, ERROR_INPUT, "its %zu bytes are no whole number of %zu-byte values",
                    size, data_type_size(buffer->type));
    array->type = buffer->type.element;
    array->shape = (Shape){1, {size / element_size(array->type)}};
    array->data = blob_copy(g_bytes_get_data(file, NULL), size);
    return true;
}

Blob *user_buffer_read_file(UserBuffer *buffer, const char *key, const char *directory,
                            const char *name, GError **error)
{
    g_autofree char *path = file_resolve(directory, name);
    g_autoptr(GBytes) file = file_read(path, MAX_CASE_BYTES, error);
    if (file) {
        g_auto(Array) array = {0};
        bool is_numpy =
            npy_has_magic(file) || g_str_has_suffix(path, ".npy") || g_str_has_suffix(path, ".npz");
        if ((is_numpy ? npy_parse(file, &array, error) : parse_raw(buffer, file, &array, error)) &&
            match_type(buffer, &array, strcmp(key, "expected") == 0, error) &&
            match_shape(buffer, &array, error))
            return blob_ref(array.data);
        g_prefix_error(error, "%s: ", path);
    }
    g_prefix_error(error, "%s.%s: ", buffer->where, key);
    return NULL;
}
