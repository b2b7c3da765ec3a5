#include "user/starter.h"

#include <string.h>

#include "base/fields.h"
#include "user/indexing.h"

/* Every integer is guessed to be the side, and a buffer has the launch's shape. Where a 1-D kernel
 * seems to reach further, a square keeps the usual ways of indexing within bounds. */
enum { SIDE = 256, CUBE_SIDE = 32 };
enum { MOST_STRUCT_DEPTH = 4, MOST_ARRAY_LENGTH = 1024, MOST_SPELT_BYTES = 1 << 16 };

typedef struct {
    const Program *program;
    const Signature *signature;
    int dimensions;
    GString *buffers;
    GString *args;
    bool has_output;
    GPtrArray *notes;
    bool has_square_output;
} Draft;

static void note(const Draft *draft, const Parameter *parameter, const char *what)
{
    g_ptr_array_add(draft->notes, g_strdup_printf("%s: \"%s\" (%s) %s", draft->signature->name,
                                                  parameter->name, parameter->type_name, what));
}

static int guess_dimensions(const Signature *signature)
{
    int dimensions = 1;
    for (int axis = 1; axis < 3; axis++) {
        g_autofree char *call = g_strdup_printf("_id(%d)", axis);
        if (strstr(signature->body, call) ||
            (signature->group && strcmp(signature->group[axis], "1") != 0))
            dimensions = axis + 1;
    }
    return dimensions;
}

static bool is_named_like(const char *name, const char *pattern)
{
    return g_regex_match_simple(pattern, name, G_REGEX_CASELESS, 0);
}

static const char *guess_value(const Parameter *parameter, DataType type)
{
    if (element_is_float(type.element))
        return "0.5";
    if (is_named_like(parameter->name, "off|start|first|begin|base|origin|^[xyz]$"))
        return "0";
    if (element_size(type.element) == 1 || is_named_like(parameter->name, "inc|step|rad|mode|flag"))
        return "1";
    return "\"n\"";
}

static void append_value(const Draft *draft, GString *text, const Parameter *parameter, int depth)
{
    DataType type = {ELEMENT_I32, 1};
    g_autoptr(GArray) members = depth < MOST_STRUCT_DEPTH && text->len < MOST_SPELT_BYTES
                                    ? program_struct_members(draft->program, parameter->type_name)
                                    : NULL;
    if (!members && !program_guess_type(draft->program, parameter->type_name, &type))
        note(draft, parameter, "has an unknown type, and is passed as an int");
    for (int copy = 0; copy < CLAMP(parameter->length, 1, MOST_ARRAY_LENGTH); copy++) {
        g_autofree char *name = data_type_name(type);
        g_string_append(text, copy ? ", " : "");
        if (!members) {
            g_string_append_printf(text, "{\"%s\": %s}", name, guess_value(parameter, type));
            continue;
        }
        g_string_append(text, "{\"struct\": [");
        for (guint i = 0; i < members->len; i++)
            append_value(draft, g_string_append(text, i ? ", " : ""),
                         &g_array_index(members, Parameter, i), depth + 1);
        g_string_append(text, "]}");
    }
}

/* The type that the kernel reads or writes the image as; floats if that cannot be seen. */
static const char *guess_pixel(const Draft *draft, const Parameter *parameter)
{
    static const char *const suffixes[][2] = {{"ui", "uint4"}, {"i", "int4"}};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *call = g_strdup_printf("_image%s(%s,", suffixes[i][0], parameter->name);
        if (strstr(draft->signature->body, call))
            return suffixes[i][1];
    }
    return "float4";
}

static bool needs_square(const Draft *draft, const Parameter *parameter)
{
    return draft->dimensions == 1 && parameter->kind == PARAMETER_BUFFER && !parameter->constant &&
           indexing_passes_launch(draft->signature, parameter);
}

/* Constant memory is small. */
static const char *guess_shape(const Draft *draft, const Parameter *parameter)
{
    static const char *const shapes[] = {"\"n\"", "[\"n\", \"n\"]", "[\"n\", \"n\", \"n\"]"};
    if (needs_square(draft, parameter))
        return "\"n * n\"";
    return parameter->constant
               ? "\"n\""
               : shapes[parameter->kind == PARAMETER_IMAGE ? 1 : draft->dimensions - 1];
}

static void append_random(const Draft *draft, GString *text, const Parameter *parameter)
{
    bool image = parameter->kind == PARAMETER_IMAGE;
    DataType type = {ELEMENT_F32, 16};
    if (!program_guess_type(draft->program,
                            image ? guess_pixel(draft, parameter) : parameter->type_name, &type))
        note(draft, parameter, "points to an unknown type, and is given as float16");
    g_autofree char *name = data_type_name(type);
    /* Small integers are safe as indices too. */
    g_string_append_printf(text, "\"type\": \"%s\", \"shape\": %s, %s\"random\": %s", name,
                           guess_shape(draft, parameter), image ? "\"image\": true, " : "",
                           element_is_float(type.element) ? "[0, 1]" : "[0, 31]");
}

static void append_structs(const Draft *draft, GString *text, const Parameter *parameter)
{
    g_autoptr(GString) value = g_string_new(NULL);
    append_value(draft, value, &(Parameter){parameter->name, parameter->type_name, .length = 1}, 0);
    g_string_append_printf(text, "\"shape\": %s, \"fill\": %s",
                           parameter->constant ? "1" : guess_shape(draft, parameter), value->str);
    if (!parameter->read_only)
        note(draft, parameter,
             "is judged byte by byte; if the kernel writes floats there, give it a type");
}

static void add_buffer(Draft *draft, const Parameter *parameter)
{
    GString *text = draft->buffers;
    g_string_append_printf(text, "%s\n        \"%s\": {", text->len ? "," : "", parameter->name);
    g_autoptr(GArray) members = program_struct_members(draft->program, parameter->type_name);
    (members ? append_structs : append_random)(draft, text, parameter);
    g_string_append(text, parameter->read_only ? "}" : ", \"role\": \"output\"}");
    g_string_append_printf(draft->args, "\"%s\"", parameter->name);
    draft->has_output |= !parameter->read_only;
    if (needs_square(draft, parameter)) {
        note(draft, parameter,
             "may be indexed past the launch, so it has n * n values; "
             "an overrun shows only at its true size");
        draft->has_square_output |= !parameter->read_only;
    }
}

static void add_parameter(Draft *draft, const Parameter *parameter)
{
    g_string_append(draft->args, draft->args->len ? ", " : "");
    DataType type = {ELEMENT_F32, 16};
    if (parameter->kind == PARAMETER_BUFFER || parameter->kind == PARAMETER_IMAGE) {
        add_buffer(draft, parameter);
    } else if (parameter->kind == PARAMETER_SAMPLER) {
        g_string_append(draft->args, "{\"sampler\": {}}");
    } else if (parameter->kind == PARAMETER_LOCAL) {
        program_guess_type(draft->program, parameter->type_name, &type);
        g_string_append_printf(draft->args, "{\"local\": \"local_x * local_y * local_z * %zu\"}",
                               data_type_size(type));
        note(draft, parameter, "is given one value for each work-item");
    } else {
        append_value(draft, draft->args, parameter, 0);
    }
}

static void append_sizes(GString *text, const Draft *draft)
{
    static const char *const globals[] = {"\"n\"", "[\"n\", \"n\"]", "[\"n\", \"n\", \"n\"]"};
    g_string_append_printf(text, "      \"global\": %s", globals[draft->dimensions - 1]);
    char **group = draft->signature->group;
    for (int axis = 0; group && axis < draft->dimensions; axis++) {
        guint64 size = program_guess_number(draft->program, group[axis]);
        g_string_append_printf(text, "%s%" G_GUINT64_FORMAT "%s",
                               axis ? ", " : ",\n      \"local\": [", MAX(size, 1),
                               axis + 1 == draft->dimensions ? "]" : "");
        if (size == 0)
            g_ptr_array_add(draft->notes, g_strdup_printf("%s: put the value of %s into \"local\"",
                                                          draft->signature->name, group[axis]));
    }
    g_string_append(text, "\n    }");
    if (!group)
        g_string_append_printf(text, ",\n    \"sweeps\": [{\"work_groups\": %s}]",
                               draft->dimensions == 1 ? "[32, 64, 256]" : "[\"8x4\", \"16x16\"]");
}

static void append_case(GString *text, const Program *program, const Signature *signature,
                        const char *file_keys, GPtrArray *notes)
{
    g_autoptr(GString) buffers = g_string_new(NULL);
    g_autoptr(GString) args = g_string_new(NULL);
    Draft draft = {program, signature, guess_dimensions(signature), buffers, args, false,
                   notes,   false};
    for (guint i = 0; i < signature->parameters->len; i++)
        add_parameter(&draft, &g_array_index(signature->parameters, Parameter, i));
    if (!draft.has_output) {
        g_ptr_array_add(notes, g_strdup_printf("%s is left out: it has no buffer or 2-D image to "
                                               "write, so nothing could be judged",
                                               signature->name));
        return;
    }
    if (!signature->sure)
        g_ptr_array_add(notes,
                        g_strdup_printf("%s: macros may change its parameters; check \"args\"",
                                        signature->name));
    g_string_append_printf(text,
                           "%s{\n    \"workload\": \"kernel\", \"name\": \"%s\",\n"
                           "    \"params\": {\n      %s, \"kernel\": \"%s\",\n"
                           "      \"constants\": {\"n\": %d},\n      \"buffers\": {%s\n      },\n"
                           "      \"args\": [%s],\n",
                           text->len ? ", " : "", signature->name, file_keys, signature->name,
                           draft.dimensions == 3 ? CUBE_SIDE : SIDE, buffers->str, args->str);
    if (draft.has_square_output)
        g_string_append(text, "      \"items\": \"n\",\n");
    append_sizes(text, &draft);
    g_string_append(text, "\n  }");
}

static char *paths_text(char **paths)
{
    g_autoptr(cJSON) json =
        paths[1] ? cJSON_CreateStringArray((const char *const *)paths, (int)g_strv_length(paths))
                 : cJSON_CreateString(paths[0]);
    return json_print(json);
}

static char *file_keys_text(char **sources, char **directories)
{
    g_autofree char *source = paths_text(sources);
    g_autofree char *included = directories ? paths_text(directories) : NULL;
    return g_strconcat("\"source\": ", source, included ? ", \"include_directories\": " : NULL,
                       included, NULL);
}

char *starter_suite(const Program *program, char **sources, char **directories, const char *only,
                    GPtrArray *notes, GError **error)
{
    g_auto(GStrv) names = program_kernel_names(program);
    if (only && choice_parse(only, (const char *const *)names, "--kernel", error) < 0)
        return NULL;
    g_autofree char *file_keys = file_keys_text(sources, directories);
    g_autoptr(GString) cases = g_string_new(NULL);
    for (char **name = names; *name; name++)
        if (!only || strcmp(only, *name) == 0)
            append_case(cases, program, program_kernel(program, *name), file_keys, notes);
    if (cases->len > 0)
        return g_strdup_printf("{\n  \"cases\": [%s]\n}\n", cases->str);
    fail(error, ERROR_INPUT,
         "%s: found no kernel that writes a buffer or a 2-D image; one that a macro declares "
         "needs a suite written by hand",
         sources[0]);
    return NULL;
}
