#include "inputs/npy.h"

#include <string.h>

#define MAGIC "\x93NUMPY"
#define HOST_ORDER (G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>')
enum { MAGIC_BYTES = 6, VERSION_BYTES = 2, HEADER_ALIGNMENT = 64 };

/* By ElementType. */
static const char *const type_codes[] = {"u1", "i1", "u2", "i2", "u4",
                                         "i4", "u8", "i8", "f4", "f8"};

typedef struct {
    bool swapped;
    bool fortran_order;
} Layout;

void array_clear(Array *array)
{
    g_clear_pointer(&array->data, blob_unref);
}

size_t shape_count(const Shape *shape)
{
    size_t count = 1;
    for (int axis = 0; axis < shape->axes; axis++)
        if (!g_size_checked_mul(&count, count, shape->size[axis]))
            return SIZE_MAX;
    return count;
}

char *shape_text(const Shape *shape)
{
    GString *text = g_string_new("(");
    for (int axis = 0; axis < shape->axes; axis++)
        g_string_append_printf(text, "%s%zu", axis ? ", " : "", shape->size[axis]);
    return g_string_free(g_string_append(text, shape->axes == 1 ? ",)" : ")"), FALSE);
}

char *npy_type_name(ElementType type)
{
    char kind = type_codes[type][0];
    return g_strdup_printf("%s%zu",
                           kind == 'f'   ? "float"
                           : kind == 'u' ? "uint"
                                         : "int",
                           8 * element_size(type));
}

bool npy_has_magic(GBytes *file)
{
    return g_bytes_get_size(file) >= MAGIC_BYTES &&
           memcmp(g_bytes_get_data(file, NULL), MAGIC, MAGIC_BYTES) == 0;
}

/* The header is a Python dictionary. Returns where the value of one of its keys starts, or "". */
static const char *header_value(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static const char *describe_type(const char *code)
{
    static const char *const kinds[][2] = {
        {"f2", "float16"}, {"f", "long double"}, {"c", "complex"}, {"O", "Python objects"},
        {"U", "text"},     {"S", "text"},        {"M", "dates"},   {"m", "durations"}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_has_prefix(code, kinds[i][0]))
            return kinds[i][1];
    return "unknown";
}

static bool parse_type(const char *value, Array *array, Layout *layout, GError **error)
{
    if (*value == '[')
        return fail(error, ERROR_INPUT,
                    "a structured array is not supported; save its view(numpy.uint8)");
    if (!*value || !strchr("<>|=", *value))
        return fail(error, ERROR_INPUT, "the header has no valid 'descr'");
    g_autofree char *code = g_strndup(value + 1, MIN(strcspn(value + 1, "'\""), 16));
    layout->swapped = strchr("<>", *value) && *value != HOST_ORDER;
    for (size_t type = 0; type < G_N_ELEMENTS(type_codes); type++) {
        if (strcmp(strcmp(code, "b1") == 0 ? "u1" : code, type_codes[type]) == 0) {
            array->type = (ElementType)type;
            return true;
        }
    }
    return fail(error, ERROR_INPUT,
                "the type '%c%s' (%s) is not supported; allowed: bool, integers, float32, float64",
                *value, code, describe_type(code));
}

static bool parse_shape(const char *value, Shape *shape, GError **error)
{
    const char *at = *value == '(' ? value + 1 + strspn(value + 1, " ") : "";
    for (shape->axes = 0; g_ascii_isdigit(*at) && shape->axes < MAX_AXES; shape->axes++) {
        char *end = NULL;
        shape->size[shape->axes] = g_ascii_strtoull(at, &end, 10);
        if (shape->size[shape->axes] == 0)
            return fail(error, ERROR_INPUT, "the array is empty");
        /* Python 2 wrote 3L. */
        at = end + strspn(end, "L, ");
    }
    return *at == ')' || fail(error, ERROR_INPUT, "the header has no valid 'shape'");
}

static bool parse_header(const char *header, Array *array, Layout *layout, GError **error)
{
    if (!parse_type(header_value(header, "descr"), array, layout, error))
        return false;
    const char *order = header_value(header, "fortran_order");
    layout->fortran_order = g_str_has_prefix(order, "True");
    if (!layout->fortran_order && !g_str_has_prefix(order, "False"))
        return fail(error, ERROR_INPUT, "the header has no valid 'fortran_order'");
    return parse_shape(header_value(header, "shape"), &array->shape, error);
}

/* Where the element that is `stored`th in Fortran order stands in C order. */
static size_t c_position(const Shape *shape, size_t stored)
{
    size_t position = 0;
    for (int axis = 0; axis < shape->axes; axis++) {
        position = position * shape->size[axis] + stored % shape->size[axis];
        stored /= shape->size[axis];
    }
    return position;
}

static Blob *rearrange(const Array *array, Layout layout, const uint8_t *stored, size_t bytes)
{
    if (!layout.swapped && !layout.fortran_order)
        return blob_copy(stored, bytes);
    Blob *blob = blob_new(bytes);
    size_t size = element_size(array->type);
    for (size_t i = 0; i < bytes / size; i++) {
        size_t position = layout.fortran_order ? c_position(&array->shape, i) : i;
        uint8_t *element = (uint8_t *)blob->data + position * size;
        for (size_t byte = 0; byte < size; byte++)
            element[byte] = stored[i * size + (layout.swapped ? size - 1 - byte : byte)];
    }
    return blob;
}

/* Finds the header's text, which the data follows. */
static bool find_header(const uint8_t *bytes, size_t size, size_t *start, size_t *end,
                        GError **error)
{
    size_t length_at = MAGIC_BYTES + VERSION_BYTES;
    int version = size > MAGIC_BYTES ? bytes[MAGIC_BYTES] : 1;
    if (version < 1 || version > 3)
        return fail(error, ERROR_INPUT, "format version %d is not supported; allowed: 1 to 3",
                    version);
    *start = *end = length_at + (version == 1 ? 2 : 4);
    for (size_t at = length_at; at < MIN(*start, size); at++)
        *end += (size_t)bytes[at] << 8 * (at - length_at);
    return *end <= size || fail(error, ERROR_INPUT, "the file ends within its header (truncated?)");
}

bool npy_parse(GBytes *file, Array *array, GError **error)
{
    size_t size = 0;
    const uint8_t *bytes = g_bytes_get_data(file, &size);
    if (!npy_has_magic(file))
        return fail(error, ERROR_INPUT, "%s; write it with numpy.save()",
                    size >= 2 && memcmp(bytes, "PK", 2) == 0 ? "a .npz archive is not supported"
                                                             : "not a .npy file");
    size_t start = 0;
    size_t end = 0;
    if (!find_header(bytes, size, &start, &end, error))
        return false;
    g_autofree char *header = g_strndup((const char *)bytes + start, end - start);
    Layout layout = {0};
    if (!parse_header(header, array, &layout, error))
        return false;

    size_t held = size - end;
    size_t element = element_size(array->type);
    if (held % element != 0 || held / element != shape_count(&array->shape)) {
        g_autofree char *shape = shape_text(&array->shape);
        g_autofree char *type = npy_type_name(array->type);
        return fail(error, ERROR_INPUT, "%zu bytes of data do not make a %s array of shape %s%s",
                    held, type, shape,
                    held / element < shape_count(&array->shape) ? " (truncated?)" : "");
    }
    array->data = rearrange(array, layout, bytes + end, held);
    return true;
}

GBytes *npy_format(const Array *array)
{
    enum { PREFIX_BYTES = MAGIC_BYTES + VERSION_BYTES + 2 };
    g_autofree char *shape = shape_text(&array->shape);
    GString *file = g_string_new_len(MAGIC "\1\0\0\0", PREFIX_BYTES);
    g_string_append_printf(file, "{'descr': '%c%s', 'fortran_order': False, 'shape': %s, }",
                           HOST_ORDER, type_codes[array->type], shape);
    while ((file->len + 1) % HEADER_ALIGNMENT != 0)
        g_string_append_c(file, ' ');
    g_string_append_c(file, '\n');
    guint16 length = GUINT16_TO_LE(file->len - PREFIX_BYTES);
    memcpy(file->str + MAGIC_BYTES + VERSION_BYTES, &length, sizeof length);
    g_string_append_len(file, array->data->data, (gssize)array->data->size);
    return g_string_free_to_bytes(file);
}
