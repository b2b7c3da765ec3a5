#include "user/kernel_case.h"

#include <string.h>
#include <xxhash.h>

#include "base/file.h"
#include "user/source.h"

enum { MAX_LAUNCHES = 256 };

typedef struct {
    cJSON *source;
    cJSON *include_directories;
    char *options;
    cJSON *extensions;
    cJSON *defines;
    cJSON *conditions;
    cJSON *constants;
    cJSON *buffers;
    cJSON *launches;
    cJSON *items;
    char *unit;
    cJSON *bytes;
    cJSON *flops;
    cJSON *launch; /* The keys of a lone launch. */
} KernelText;

static const Field kernel_fields[] = {
    {FIELD(KernelText, source, JSON), .required = true},
    {FIELD(KernelText, include_directories, JSON)},
    {FIELD(KernelText, options, TEXT)},
    {FIELD(KernelText, extensions, JSON)},
    {FIELD(KernelText, defines, JSON)},
    {FIELD(KernelText, conditions, JSON)},
    {FIELD(KernelText, constants, JSON)},
    {FIELD(KernelText, buffers, JSON), .required = true},
    {FIELD(KernelText, launches, JSON)},
    {FIELD(KernelText, items, JSON)},
    {FIELD(KernelText, unit, TEXT)},
    {FIELD(KernelText, bytes, JSON)},
    {FIELD(KernelText, flops, JSON)},
    {0},
};

static void kernel_text_clear(KernelText *text)
{
    fields_clear(kernel_fields, text);
    cJSON_Delete(text->launch);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KernelText, kernel_text_clear)

/* The keys of a lone launch stand among the case's own. This moves them into text->launch. */
static bool read_text(const cJSON *object, KernelText *text, const char *where, GError **error)
{
    g_autoptr(GArray) all = g_array_new(TRUE, FALSE, sizeof(Field));
    g_array_append_vals(all, kernel_fields, G_N_ELEMENTS(kernel_fields) - 1);
    text->launch = cJSON_CreateObject();
    for (const Field *field = launch_fields; field->key; field++) {
        g_array_append_vals(all, field, 1);
        const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, field->key);
        cJSON_AddItemToObject(text->launch, field->key, cJSON_Duplicate(value, true));
    }
    if (!fields_check_keys(&g_array_index(all, Field, 0), object, where, error) ||
        !fields_read(kernel_fields, object, text, UNKNOWN_KEYS_IGNORE, where, error))
        return false;
    const cJSON *const tables[] = {text->defines, text->constants, text->buffers};
    const char *const keys[] = {"defines", "constants", "buffers"};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        if (tables[i] && !cJSON_IsObject(tables[i]))
            return fail(error, ERROR_INPUT, "%s.%s: expected an object with names as its keys",
                        where, keys[i]);
    return true;
}

void kernel_case_free(KernelCase *kernel)
{
    if (!kernel)
        return;
    g_string_free(kernel->source, TRUE);
    program_free(kernel->program);
    g_free(kernel->options);
    g_strfreev(kernel->extensions);
    scope_clear(&kernel->scope);
    g_clear_pointer(&kernel->combinations, g_ptr_array_unref);
    g_ptr_array_unref(kernel->buffers);
    g_ptr_array_unref(kernel->launches);
    g_free(kernel->unit);
    g_free(kernel);
}

GPtrArray *kernel_case_outputs(const KernelCase *kernel)
{
    GPtrArray *outputs = g_ptr_array_new();
    for (guint i = 0; i < kernel->buffers->len; i++)
        if (((const UserBuffer *)kernel->buffers->pdata[i])->role == BUFFER_OUTPUT)
            g_ptr_array_add(outputs, kernel->buffers->pdata[i]);
    return outputs;
}

/* With a `directory`, the strings are paths that start from it. */
static char **read_strings(const cJSON *list, const char *directory, const char *where,
                           const char *key, GError **error)
{
    g_autoptr(GStrvBuilder) strings = g_strv_builder_new();
    LIST_FOR_EACH(item, list) {
        if (!cJSON_IsString(item)) {
            fail(error, ERROR_INPUT, "%s.%s: expected a string or an array of them", where, key);
            return NULL;
        }
        g_autofree char *string = file_resolve(directory, item->valuestring);
        g_strv_builder_add(strings, string);
    }
    return g_strv_builder_end(strings);
}

static bool read_program(KernelCase *kernel, KernelText *text, const char *directory,
                         const char *where, GError **error)
{
    kernel->options = text->options ? g_utf8_make_valid(text->options, -1) : g_strdup("");
    if (g_str_has_prefix(kernel->options, "-I") || strstr(kernel->options, " -I"))
        return fail(error, ERROR_INPUT, "%s.options: in place of -I, use \"include_directories\"",
                    where);
    kernel->extensions = read_strings(text->extensions, NULL, where, "extensions", error);
    if (!kernel->extensions)
        return false;
    g_auto(GStrv) directories =
        read_strings(text->include_directories, directory, where, "include_directories", error);
    g_auto(GStrv) paths =
        directories ? read_strings(text->source, directory, where, "source", error) : NULL;
    if (!paths)
        return false;
    for (char **path = paths; *path; path++) {
        if (!source_append(kernel->source, *path, directories, error)) {
            g_prefix_error(error, "%s.source: ", where);
            return false;
        }
    }
    kernel->program = program_scan(kernel->source->str);
    return true;
}

static bool read_names(KernelCase *kernel, const KernelText *text, const char *where,
                       GError **error)
{
    g_autofree char *defines = g_strconcat(where, ".defines", NULL);
    g_autofree char *constants = g_strconcat(where, ".constants", NULL);
    g_autofree char *conditions = g_strconcat(where, ".conditions", NULL);
    if (!defines_read(text->defines, &kernel->scope, defines, error))
        return false;
    const cJSON *constant = NULL;
    cJSON_ArrayForEach(constant, text->constants) {
        g_autofree char *place = g_strjoin(".", constants, constant->string, NULL);
        long double value = 0;
        if (!check_member_name(text->constants, constant, constants, error) ||
            !evaluate(constant, &kernel->scope, &value, place, error))
            return false;
        if (cJSON_GetObjectItemCaseSensitive(text->defines, constant->string))
            return fail(error, ERROR_INPUT, "%s: a define has this name too", place);
        scope_set(&kernel->scope, constant->string, value);
    }
    kernel->combinations =
        defines_combine(text->defines, text->conditions, &kernel->scope, conditions, error);
    return kernel->combinations != NULL;
}

static bool read_buffers(KernelCase *kernel, const cJSON *buffers, const char *directory,
                         const char *where, GError **error)
{
    g_autofree char *place = g_strconcat(where, ".buffers", NULL);
    size_t total = 0;
    const cJSON *member = NULL;
    cJSON_ArrayForEach(member, buffers) {
        if (!check_member_name(buffers, member, place, error))
            return false;
        UserBuffer *buffer = user_buffer_read(member, directory, &kernel->scope, place, error);
        if (!buffer)
            return false;
        g_ptr_array_add(kernel->buffers, buffer);
        total += user_buffer_bytes(buffer);
        if (total > MAX_CASE_BYTES)
            return fail(error, ERROR_INPUT, "%s: together they are over the limit of %zu GiB",
                        place, MAX_CASE_BYTES >> 30);
    }
    g_autoptr(GPtrArray) outputs = kernel_case_outputs(kernel);
    return outputs->len > 0 ||
           fail(error, ERROR_INPUT,
                "%s: nothing would be judged; give the buffer that the kernel writes "
                "\"role\": \"output\"",
                place);
}

static bool read_launches(KernelCase *kernel, const KernelText *text, const char *where,
                          GError **error)
{
    const cJSON *chain = text->launches;
    if (chain && text->launch->child)
        return fail(error, ERROR_INPUT, "%s.%s: with \"launches\", this belongs in each launch",
                    where, text->launch->child->string);
    if (chain && (!cJSON_IsArray(chain) || !chain->child || list_length(chain) > MAX_LAUNCHES))
        return fail(error, ERROR_INPUT, "%s.launches: expected an array of 1 to %d launches", where,
                    MAX_LAUNCHES);
    LIST_FOR_EACH(object, chain ? chain : text->launch) {
        g_autofree char *place =
            chain ? g_strdup_printf("%s.launches[%u]", where, kernel->launches->len)
                  : g_strdup(where);
        UserLaunch *launch = user_launch_read(object, kernel->program, place, error);
        if (!launch)
            return false;
        g_ptr_array_add(kernel->launches, launch);
    }
    return true;
}

/* It may not depend on what is swept, or the variants' throughputs could not be compared. */
static bool read_amount(KernelCase *kernel, const cJSON *text, double *amount, const char *where,
                        GError **error)
{
    if (!text)
        return true;
    g_autofree char *place = g_strjoin(".", where, text->string, NULL);
    long double value = 0;
    if (!evaluate(text, &kernel->scope, &value, place, error))
        return false;
    if (value < 1 || value > 1e30)
        return fail(error, ERROR_INPUT, "%s: expected a number from 1 to 1e30", place);
    *amount = (double)value;
    return true;
}

static bool read_work(KernelCase *kernel, const KernelText *text, const char *where, GError **error)
{
    if (!read_amount(kernel, text->items, &kernel->work, where, error) ||
        !read_amount(kernel, text->bytes, &kernel->bytes, where, error) ||
        !read_amount(kernel, text->flops, &kernel->flops, where, error))
        return false;
    const char *unit = "items";
    if (!text->items && (text->flops || text->bytes)) {
        kernel->work = text->flops ? kernel->flops : kernel->bytes;
        unit = text->flops ? "FLOP" : "bytes";
    } else if (!text->items) {
        g_autoptr(GPtrArray) outputs = kernel_case_outputs(kernel);
        kernel->work = (double)shape_count(&((const UserBuffer *)outputs->pdata[0])->shape);
    }
    kernel->unit = g_strdup(text->unit ? text->unit : unit);
    return true;
}

/* Makes the variant's launches without any data, to check them and to learn their form. */
static bool outline_variant(const KernelCase *kernel, Combination *combination, Variant *variant,
                            GError **error)
{
    static const WorkGroup stand_ins[] = {
        {1, {64}, false}, {2, {8, 8}, false}, {3, {4, 4, 4}, false}};
    *variant = (Variant){.name = combination->name, .dimensions = 1, .only_own_group = true};
    for (guint i = 0; i < kernel->launches->len; i++) {
        const UserLaunch *launch = kernel->launches->pdata[i];
        variant->only_own_group &= launch->local != NULL;
        if (!launch->local)
            variant->dimensions = CLAMP(list_length(launch->global), variant->dimensions, 3);
    }
    WorkGroup group = stand_ins[variant->dimensions - 1];
    g_autoptr(Job) job = job_new(NULL);
    bool needs_size = false;
    for (guint i = 0; i < kernel->launches->len; i++)
        if (!user_launch_add(kernel->launches->pdata[i], job, kernel->buffers, &combination->scope,
                             &group, &needs_size, error))
            return false;
    if (variant->only_own_group) {
        group.dimensions = variant->dimensions = job_step(job, 0)->dimensions;
        memcpy(group.size, job_step(job, 0)->local, sizeof group.size);
    }

    g_auto(Scope) scope = {.outer = &combination->scope};
    scope_set_work_group(&scope, &group);
    for (guint i = 0; i < kernel->buffers->len; i++)
        if (!user_buffer_size(kernel->buffers->pdata[i], &scope, &(size_t){0}, error))
            return false;
    if (variant->only_own_group || needs_size || scope.used)
        variant->own_group = group;
    return true;
}

static bool outline_variants(const KernelCase *kernel, Outline *outline, GError **error)
{
    for (guint i = 0; i < kernel->combinations->len; i++) {
        Combination *combination = kernel->combinations->pdata[i];
        Variant variant = {0};
        g_autoptr(GError) cause = NULL;
        if (!outline_variant(kernel, combination, &variant, &cause))
            return i == 0 ? fail(error, ERROR_INPUT, "%s", cause->message)
                          : fail(error, ERROR_INPUT, "%s (with %s)", cause->message,
                                 combination->name);
        g_array_append_val(outline->variants, variant);
    }
    return true;
}

/* Without the source, which the job's fingerprint has: a history follows a kernel through edits. */
static uint64_t hash_case(const KernelCase *kernel, const cJSON *object)
{
    g_autofree char *text = json_print_lines(object);
    uint64_t hash = XXH3_64bits(text, strlen(text));
    for (guint i = 0; i < kernel->buffers->len; i++) {
        const UserBuffer *buffer = kernel->buffers->pdata[i];
        const uint64_t files[] = {buffer->given ? blob_hash(buffer->given) : 0,
                                  buffer->expected ? blob_hash(buffer->expected) : 0};
        hash = XXH3_64bits_withSeed(files, sizeof files, hash);
    }
    return hash;
}

KernelCase *kernel_case_read(const cJSON *object, const char *directory, Outline *outline,
                             const char *where, GError **error)
{
    g_autoptr(KernelCase) kernel = g_new0(KernelCase, 1);
    kernel->source = g_string_new(NULL);
    kernel->buffers = g_ptr_array_new_with_free_func((GDestroyNotify)user_buffer_free);
    kernel->launches = g_ptr_array_new_with_free_func((GDestroyNotify)user_launch_free);
    g_auto(KernelText) text = {0};
    if (!read_text(object, &text, where, error) ||
        !read_program(kernel, &text, directory, where, error) ||
        !read_names(kernel, &text, where, error) ||
        !read_buffers(kernel, text.buffers, directory, where, error) ||
        !read_launches(kernel, &text, where, error) || !read_work(kernel, &text, where, error) ||
        !outline_variants(kernel, outline, error))
        return NULL;
    outline->unit = kernel->unit;
    outline->params_hash = hash_case(kernel, object);
    g_autoptr(GPtrArray) outputs = kernel_case_outputs(kernel);
    for (guint i = 0; i < outputs->len; i++)
        outline->needs_reference |= !((const UserBuffer *)outputs->pdata[i])->expected;
    return g_steal_pointer(&kernel);
}
