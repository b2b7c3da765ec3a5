#include "user/arguments.h"

#include <CL/cl.h>
#include <string.h>

#include "base/text.h"
#include "user/typed_value.h"

/* What an argument turned out to be. */
typedef struct {
    ParameterKind kind;
    DataType type;            /* Of a scalar or a vector; no lanes otherwise. */
    const UserBuffer *buffer; /* If it names one. */
} Given;

static bool add_value(Step *step, const cJSON *member, Scope *scope, Given *given,
                      const char *where, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    if (typed_value_append(bytes, member, scope, where, error) == 0)
        return false;
    if (data_type_find(member->string, &given->type) && bytes->len != data_type_size(given->type))
        return fail(error, ERROR_INPUT, "%s: expected one %s; an array belongs in a buffer", where,
                    member->string);
    step_arg_value(step, bytes->data, bytes->len);
    return true;
}

static bool add_sampler(Step *step, const cJSON *object, const char *where, GError **error)
{
    typedef struct {
        bool normalized;
        int addressing;
        int filter;
    } SamplerText;
    /* In the order of OpenCL's constants. */
    static const char *const modes[] = {"none",   "clamp_to_edge",   "clamp",
                                        "repeat", "mirrored_repeat", NULL};
    static const char *const filters[] = {"nearest", "linear", NULL};
    static const Field fields[] = {
        {FIELD(SamplerText, normalized, BOOL)},
        {FIELD(SamplerText, addressing, CHOICE), .choices = modes, .fallback = 1},
        {FIELD(SamplerText, filter, CHOICE), .choices = filters},
        {0},
    };
    SamplerText text = {0};
    if (!fields_read(fields, object, &text, UNKNOWN_KEYS_FAIL, where, error))
        return false;
    SamplerMode mode = {text.normalized, CL_ADDRESS_NONE + (uint32_t)text.addressing,
                        CL_FILTER_NEAREST + (uint32_t)text.filter};
    step_arg_sampler(step, mode);
    return mode.normalized || mode.addressing < CL_ADDRESS_REPEAT ||
           fail(error, ERROR_INPUT, "%s: repeating needs \"normalized\": true", where);
}

static bool add_buffer(Step *step, const char *name, const GPtrArray *buffers, Given *given,
                       const char *where, GError **error)
{
    g_autofree const char **names = g_new0(const char *, buffers->len + 1);
    for (guint i = 0; i < buffers->len; i++) {
        const UserBuffer *buffer = buffers->pdata[i];
        names[i] = buffer->name;
        if (strcmp(buffer->name, name) == 0) {
            *given = (Given){buffer->image ? PARAMETER_IMAGE : PARAMETER_BUFFER, .buffer = buffer};
            step_arg_buffer(step, (int)i);
            return true;
        }
    }
    g_autofree char *suggestion = text_suggest(name, names);
    return fail(error, ERROR_INPUT,
                "%s: no buffer is named \"%s\"; %s. A number is passed as {\"int\": \"%s\"}", where,
                name, suggestion, name);
}

static bool add_argument(Step *step, const cJSON *item, const GPtrArray *buffers, Scope *scope,
                         Given *given, const char *where, GError **error)
{
    if (cJSON_IsString(item))
        return add_buffer(step, item->valuestring, buffers, given, where, error);
    if (cJSON_IsNull(item)) {
        given->kind = PARAMETER_BUFFER;
        step_arg_value(step, &(cl_mem){NULL}, sizeof(cl_mem));
        return true;
    }
    const cJSON *member = typed_value_member(item, where, error);
    if (!member)
        return false;
    g_autofree char *place = g_strjoin(".", where, member->string, NULL);
    if (strcmp(member->string, "sampler") == 0) {
        given->kind = PARAMETER_SAMPLER;
        return add_sampler(step, member, place, error);
    }
    if (strcmp(member->string, "local") == 0) {
        size_t bytes = 0;
        if (!evaluate_sizes(member, scope, (SizeRules){1, 1, false}, &bytes, place, error))
            return false;
        given->kind = PARAMETER_LOCAL;
        step_arg_local(step, bytes);
        return true;
    }
    given->kind = PARAMETER_VALUE;
    return add_value(step, member, scope, given, where, error);
}

/* A driver would crash on such a mistake or compute nonsense, and seem to be at fault. */
static bool check_argument(const Parameter *parameter, const Given *given, const char *where,
                           GError **error)
{
    static const char *const forms[] = {
        [PARAMETER_BUFFER] = "the name of a buffer that is not an image",
        [PARAMETER_LOCAL] = "local memory: {\"local\": BYTES}",
        [PARAMETER_IMAGE] = "the name of a buffer with \"image\": true",
        [PARAMETER_SAMPLER] = "a sampler: {\"sampler\": {}}"};
    DataType type = {0};
    if (parameter->kind == PARAMETER_VALUE && data_type_find(parameter->type_name, &type))
        return (given->type.lanes > 0 && data_type_size(given->type) == data_type_size(type) &&
                element_size(given->type.element) == element_size(type.element) &&
                element_is_float(given->type.element) == element_is_float(type.element)) ||
               fail(error, ERROR_INPUT, "%s: the parameter \"%s\" takes {\"%s\": VALUE}", where,
                    parameter->name, parameter->type_name);
    if (parameter->kind != PARAMETER_UNKNOWN && parameter->kind != given->kind)
        return fail(error, ERROR_INPUT, "%s: the parameter \"%s\" takes %s", where, parameter->name,
                    forms[parameter->kind]);
    if (parameter->kind == PARAMETER_IMAGE && !parameter->read_only &&
        given->buffer->role == BUFFER_INPUT)
        return fail(error, ERROR_INPUT,
                    "%s: the kernel writes the image \"%s\", so its role is output or scratch",
                    where, given->buffer->name);
    return true;
}

static bool check_count(const Signature *signature, int count, const char *where, GError **error)
{
    const GArray *parameters = signature->parameters;
    if (count == (int)parameters->len)
        return true;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < parameters->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               g_array_index(parameters, Parameter, i).name);
    return fail(error, ERROR_INPUT, "%s: found %d arguments, but the kernel is %s(%s)", where,
                count, signature->name, names->str);
}

bool arguments_add(Step *step, const cJSON *list, const GPtrArray *buffers,
                   const Signature *signature, Scope *scope, const char *where, GError **error)
{
    bool sure = signature && signature->sure;
    if (sure && !check_count(signature, list_length(list), where, error))
        return false;
    LIST_FOR_EACH(item, list) {
        guint index = step->args->len;
        g_autofree char *place = g_strdup_printf("%s[%u]", where, index);
        Given given = {0};
        if (!add_argument(step, item, buffers, scope, &given, place, error))
            return false;
        const Parameter *parameter =
            sure ? &g_array_index(signature->parameters, Parameter, index) : NULL;
        if (parameter && !check_argument(parameter, &given, place, error))
            return false;
        if (given.buffer && (!parameter || parameter->constant))
            g_array_index(step->args, StepArg, index).space =
                parameter ? SPACE_CONSTANT : SPACE_UNKNOWN;
    }
    return true;
}
