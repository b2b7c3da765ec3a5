#include "user/buffer.h"

#include <string.h>

#include "user/buffer_file.h"
#include "user/typed_value.h"

enum { ROLE_NOT_GIVEN = -1 };

static const char *const role_names[] = {"input", "output", "scratch", NULL};

typedef struct {
    char *type;
    cJSON *shape;
    int role;
    bool image;
    bool normalized;
    char *file;
    cJSON *fill;
    cJSON *ramp;
    cJSON *random;
    char *expected;
    cJSON *tolerance;
} BufferText;

static const Field buffer_fields[] = {
    {FIELD(BufferText, type, TEXT)},
    {FIELD(BufferText, shape, JSON)},
    {FIELD(BufferText, role, CHOICE), .choices = role_names, .fallback = ROLE_NOT_GIVEN},
    {FIELD(BufferText, image, BOOL)},
    {FIELD(BufferText, normalized, BOOL)},
    {FIELD(BufferText, file, TEXT)},
    {FIELD(BufferText, fill, JSON)},
    {FIELD(BufferText, ramp, JSON)},
    {FIELD(BufferText, random, JSON)},
    {FIELD(BufferText, expected, TEXT)},
    {FIELD(BufferText, tolerance, JSON)},
    {0},
};

static void buffer_text_clear(BufferText *text)
{
    fields_clear(buffer_fields, text);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BufferText, buffer_text_clear)

void user_buffer_free(UserBuffer *buffer)
{
    if (!buffer)
        return;
    g_free(buffer->name);
    g_free(buffer->where);
    cJSON_Delete(buffer->varying_shape);
    blob_unref(buffer->given);
    blob_unref(buffer->expected);
    g_free(buffer->expected_rule);
    g_free(buffer);
}

static bool check_size(const UserBuffer *buffer, const Shape *shape, const char *where,
                       GError **error)
{
    return shape_count(shape) <= MAX_CASE_BYTES / MAX(data_type_size(buffer->type), 1) ||
           fail(error, ERROR_INPUT, "%s: the buffer is over the limit of %zu GiB", where,
                MAX_CASE_BYTES >> 30);
}

static bool read_shape(const UserBuffer *buffer, const cJSON *text, Scope *scope, Shape *shape,
                       GError **error)
{
    g_autofree char *where = g_strconcat(buffer->where, ".shape", NULL);
    SizeRules rules = {.least = 1, .most_count = MAX_AXES - 1};
    shape->axes = evaluate_sizes(text, scope, rules, shape->size, where, error);
    return shape->axes > 0 && check_size(buffer, shape, where, error);
}

bool user_buffer_size(const UserBuffer *buffer, Scope *scope, size_t *bytes, GError **error)
{
    Shape shape = buffer->shape;
    if (buffer->varying_shape && !read_shape(buffer, buffer->varying_shape, scope, &shape, error))
        return false;
    *bytes = shape_count(&shape) * data_type_size(buffer->type);
    return true;
}

size_t user_buffer_bytes(const UserBuffer *buffer)
{
    return shape_count(&buffer->shape) * data_type_size(buffer->type);
}

Shape user_buffer_scalar_shape(const UserBuffer *buffer)
{
    Shape shape = buffer->shape;
    if (buffer->type.lanes > 1)
        shape.size[shape.axes++] = (size_t)data_type_stored_lanes(buffer->type);
    return shape;
}

static bool read_fill(UserBuffer *buffer, const cJSON *values, Scope *scope, GError **error)
{
    g_autofree char *where = g_strconcat(buffer->where, ".fill", NULL);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    if (!data_append(bytes, buffer->type, values, scope, where, error))
        return false;
    buffer->given = blob_copy(bytes->data, bytes->len);
    return user_buffer_bytes(buffer) % bytes->len == 0 ||
           fail(error, ERROR_INPUT, "%s: %zu values cannot be repeated to make the buffer's %zu",
                where, bytes->len / data_type_size(buffer->type), shape_count(&buffer->shape));
}

/* The shape so far counts structs. Each is seen as a row of the buffer's type. */
static bool read_struct_fill(UserBuffer *buffer, const cJSON *fill, Scope *scope, GError **error)
{
    g_autofree char *where = g_strconcat(buffer->where, ".fill", NULL);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    if (!fill->child || fill->child->next || strcmp(fill->child->string, "struct") != 0)
        return fail(error, ERROR_INPUT, "%s: expected numbers, or {\"struct\": [...]}", where);
    if (typed_value_append(bytes, fill->child, scope, where, error) == 0)
        return false;
    buffer->given = blob_copy(bytes->data, bytes->len);
    if (buffer->type.lanes == 0)
        buffer->type = (DataType){ELEMENT_U8, 1};
    if (buffer->type.lanes > 1 || bytes->len % data_type_size(buffer->type) != 0)
        return fail(error, ERROR_INPUT,
                    "%s.type: expected a scalar type that divides the struct's %u bytes",
                    buffer->where, bytes->len);
    buffer->shape.size[buffer->shape.axes++] = bytes->len / data_type_size(buffer->type);
    return check_size(buffer, &buffer->shape, where, error);
}

static bool read_pair(UserBuffer *buffer, const cJSON *pair, Scope *scope, GError **error)
{
    bool ramp = buffer->contents == CONTENTS_RAMP;
    g_autofree char *where = g_strconcat(buffer->where, ramp ? ".ramp" : ".random", NULL);
    ElementType type = buffer->type.element;
    long double *values = buffer->pair;
    if (list_length(pair) != 2)
        return fail(error, ERROR_INPUT, "%s: expected %s, such as [0, 1]", where,
                    ramp ? "[start, step]" : "[least, greatest]");
    if (!element_evaluate(type, pair->child, scope, &values[0], where, error))
        return false;
    if (!ramp)
        return element_evaluate(type, pair->child->next, scope, &values[1], where, error) &&
               (values[0] <= values[1] ||
                fail(error, ERROR_INPUT, "%s: the least value must come first", where));
    size_t steps = user_buffer_bytes(buffer) / element_size(type) - 1;
    return evaluate(pair->child->next, scope, &values[1], where, error) &&
           element_check(type, values[0] + values[1] * MIN(steps, 1), where, error) &&
           element_check(type, values[0] + values[1] * steps, where, error);
}

static bool read_role(UserBuffer *buffer, const BufferText *text, GError **error)
{
    if (!!text->file + !!text->fill + !!text->ramp + !!text->random > 1)
        return fail(error, ERROR_INPUT, "%s: give only one of file, fill, ramp and random",
                    buffer->where);
    buffer->contents = text->file || text->fill ? CONTENTS_GIVEN
                       : text->ramp             ? CONTENTS_RAMP
                       : text->random           ? CONTENTS_RANDOM
                                                : CONTENTS_NONE;
    bool judged = text->expected || text->tolerance;
    buffer->role = text->role != ROLE_NOT_GIVEN                  ? (BufferRole)text->role
                   : judged || buffer->contents == CONTENTS_NONE ? BUFFER_OUTPUT
                                                                 : BUFFER_INPUT;
    if (judged && buffer->role != BUFFER_OUTPUT)
        return fail(error, ERROR_INPUT, "%s: only an output takes \"expected\" or \"tolerance\"",
                    buffer->where);
    return buffer->role != BUFFER_INPUT || buffer->contents != CONTENTS_NONE ||
           fail(error, ERROR_INPUT, "%s: an input needs one of file, fill, ramp and random",
                buffer->where);
}

/* The type and the shape, from the text or else from the contents. */
static bool read_form(UserBuffer *buffer, BufferText *text, const char *directory, Scope *scope,
                      GError **error)
{
    g_autofree char *place = g_strconcat(buffer->where, ".type", NULL);
    if (text->type && !data_type_parse(text->type, NULL, &buffer->type, place, error))
        return false;
    if (buffer->role == BUFFER_SCRATCH && buffer->contents == CONTENTS_NONE && !text->image)
        buffer->varying_shape = g_steal_pointer(&text->shape);
    if (text->shape && !read_shape(buffer, text->shape, scope, &buffer->shape, error))
        return false;
    if (cJSON_IsObject(text->fill) && !read_struct_fill(buffer, text->fill, scope, error))
        return false;
    if (text->file &&
        !(buffer->given = user_buffer_read_file(buffer, "file", directory, text->file, error)))
        return false;
    if (text->expected) {
        buffer->expected =
            user_buffer_read_file(buffer, "expected", directory, text->expected, error);
        buffer->expected_rule = g_strconcat("expected file ", text->expected, NULL);
        if (!buffer->expected)
            return false;
    }
    if (buffer->shape.axes == 0 && buffer->type.lanes > 0 && cJSON_IsArray(text->fill))
        buffer->shape = (Shape){
            1, {divide_up((size_t)MAX(list_length(text->fill), 1), (size_t)buffer->type.lanes)}};
    return (buffer->type.lanes > 0 && (buffer->shape.axes > 0 || buffer->varying_shape)) ||
           fail(error, ERROR_INPUT, "%s: the key \"%s\" is missing", buffer->where,
                buffer->type.lanes > 0 ? "shape" : "type");
}

static bool check_image(const UserBuffer *buffer, GError **error)
{
    size_t size = element_size(buffer->type.element);
    if (buffer->normalized && (!buffer->image || size > 2))
        return fail(error, ERROR_INPUT,
                    "%s.normalized: only an image of 8-bit or 16-bit integers can be normalized",
                    buffer->where);
    if (buffer->image && buffer->shape.axes != 2)
        return fail(error, ERROR_INPUT,
                    "%s: an image's shape is [height, width]; its type, such as float4, gives the "
                    "channels",
                    buffer->where);
    return !buffer->image || (size <= 4 && buffer->type.lanes <= 4 && buffer->type.lanes != 3) ||
           fail(error, ERROR_INPUT, "%s: an image has 1, 2 or 4 channels of at most 32 bits",
                buffer->where);
}

UserBuffer *user_buffer_read(const cJSON *member, const char *directory, Scope *scope,
                             const char *where, GError **error)
{
    g_autoptr(UserBuffer) buffer = g_new0(UserBuffer, 1);
    buffer->name = g_strdup(member->string);
    buffer->where = g_strjoin(".", where, member->string, NULL);
    g_auto(BufferText) text = {0};
    if (!fields_read(buffer_fields, member, &text, UNKNOWN_KEYS_FAIL, buffer->where, error))
        return NULL;
    buffer->image = text.image;
    buffer->normalized = text.normalized;
    const cJSON *pair = text.ramp ? text.ramp : text.random;
    g_autofree char *place = g_strconcat(buffer->where, ".tolerance", NULL);
    if (!read_role(buffer, &text, error) || !read_form(buffer, &text, directory, scope, error) ||
        !check_image(buffer, error) ||
        (text.fill && !buffer->given && !read_fill(buffer, text.fill, scope, error)) ||
        (pair && !read_pair(buffer, pair, scope, error)) ||
        !tolerance_read(text.tolerance, buffer->type.element, &buffer->tolerance, place, error))
        return NULL;
    /* Writing a float to such a channel may round either way. */
    if (buffer->normalized && !text.tolerance)
        buffer->tolerance.absolute = 1;
    return g_steal_pointer(&buffer);
}
