#include "suite/suite.h"

#include <fnmatch.h>
#include <string.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/text.h"
#include "suite/locate.h"

enum { SUITE_FORMAT = 1, MAX_INCLUDES = 200 };

typedef struct {
    Suite settings;
    char *schema;
    int format;
    cJSON *include;
    cJSON *cases;
} SuiteText;

#define SETTING(member, kind) \
    .key = #member, .type = FIELD_##kind, .offset = offsetof(SuiteText, settings.member)

static const Field suite_fields[] = {
    {.key = "$schema", .type = FIELD_TEXT, .offset = offsetof(SuiteText, schema)},
    {FIELD(SuiteText, format, INT), .fallback = 1, .min = 1, .max = SUITE_FORMAT},
    {SETTING(name, TEXT)},
    {SETTING(description, TEXT)},
    {SETTING(rounds, INT), .fallback = 3, .max = MAX_ROUNDS},
    {SETTING(time_ms, NUMBER), .fallback = 10, .min = 0.1, .max = 10000},
    {SETTING(timeout_s, NUMBER), .fallback = 60, .min = 0.1, .max = 86400},
    {FIELD(SuiteText, include, JSON)},
    {FIELD(SuiteText, cases, JSON)},
    {0},
};

static void suite_text_clear(SuiteText *text)
{
    fields_clear(suite_fields, text);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SuiteText, suite_text_clear)

typedef struct {
    Suite *suite;
    const Selection *selection;
    GHashTable *names; /* "workload/case" */
    int files;
    size_t configurations;
} Reader;

/* The EmbeddedFiles that a built-in name stands for. It may be a glob, to name several parts. */
static GPtrArray *built_in_files(const char *name)
{
    GPtrArray *files = g_ptr_array_new();
    g_autofree char *glob = g_strdup_printf("suites/%s.json", name);
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (fnmatch(glob, file->path, FNM_PATHNAME) == 0)
            g_ptr_array_add(files, (void *)file);
    return files;
}

char **suite_built_in_names(void)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(GPtrArray) files = built_in_files("*");
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *name = g_path_get_basename(((const EmbeddedFile *)files->pdata[i])->path);
        *strrchr(name, '.') = '\0';
        g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

static bool add_case(Reader *reader, const cJSON *object, const char *directory, const char *where,
                     GError **error)
{
    SuiteCase *spec = suite_case_read(object, reader->selection, directory, where, error);
    if (!spec)
        return false;
    g_ptr_array_add(reader->suite->cases, spec);
    for (int part = 0; part < suite_case_part_count(spec); part++) {
        const char *name = suite_case_part_name(spec, part);
        if (!g_hash_table_add(reader->names, g_strjoin("/", spec->workload->name, name, NULL)))
            return fail(error, ERROR_INPUT, "%s: the suite already has a case %s/%s", where,
                        spec->workload->name, name);
    }
    reader->configurations += spec->configs->len;
    return reader->configurations <= MAX_CONFIGURATIONS ||
           fail(error, ERROR_INPUT,
                "%s: the suite has at least %zu configurations, over the limit of %d", where,
                reader->configurations, MAX_CONFIGURATIONS);
}

static bool read_named(Reader *reader, const char *name, const char *directory, const char *place,
                       GError **error);

static bool read_includes(Reader *reader, const cJSON *names, const char *path, GError **error)
{
    g_autofree char *directory = g_path_get_dirname(path);
    if (names && !cJSON_IsArray(names))
        return fail(error, ERROR_INPUT,
                    "%s: $.include: expected an array of suites' names or files", path);
    int index = 0;
    const cJSON *name = NULL;
    cJSON_ArrayForEach(name, names) {
        g_autofree char *place = g_strdup_printf("%s: $.include[%d]: ", path, index++);
        if (!cJSON_IsString(name))
            return fail(error, ERROR_INPUT, "%sexpected a suite's name or file", place);
        if (!read_named(reader, name->valuestring, directory, place, error))
            return false;
    }
    return true;
}

static bool read_json(Reader *reader, const cJSON *json, const char *path, GError **error)
{
    if (++reader->files > MAX_INCLUDES)
        return fail(error, ERROR_INPUT, "%s: over %d suites are included; does one include itself?",
                    path, MAX_INCLUDES);
    g_auto(SuiteText) text = {0};
    g_autofree char *root = g_strconcat(path, ": $", NULL);
    if (!fields_read(suite_fields, json, &text, UNKNOWN_KEYS_FAIL, root, error))
        return false;
    if (reader->files == 1) {
        /* Only the outermost suite's settings count. */
        text.settings.cases = reader->suite->cases;
        *reader->suite = text.settings;
        text.settings = (Suite){0};
    }
    if (!read_includes(reader, text.include, path, error))
        return false;
    if (text.cases && !cJSON_IsArray(text.cases))
        return fail(error, ERROR_INPUT, "%s.cases: expected an array of cases", root);
    g_autofree char *directory = g_path_get_dirname(path);
    int index = 0;
    const cJSON *object = NULL;
    cJSON_ArrayForEach(object, text.cases) {
        g_autofree char *where = g_strdup_printf("%s.cases[%d]", root, index++);
        if (!add_case(reader, object, directory, where, error))
            return false;
    }
    return true;
}

static bool read_text(Reader *reader, const char *text, size_t length, const char *path,
                      GError **error)
{
    g_autoptr(cJSON) json = json_parse(text, length, path, error);
    if (!json && g_str_has_suffix(path, ".cl")) {
        g_autofree char *word = text_shell_path(path);
        g_clear_error(error);
        return fail(error, ERROR_INPUT,
                    "%s is a kernel's source, not a suite; `clvet init %s` writes one for it", path,
                    word);
    }
    if (json && read_json(reader, json, path, error))
        return true;
    if (json && error)
        locate_error(*error, path, text, json);
    return false;
}

/* An error in finding the suite starts with `place`. */
static bool read_named(Reader *reader, const char *name, const char *directory, const char *place,
                       GError **error)
{
    g_autoptr(GPtrArray) files = built_in_files(name);
    for (guint i = 0; i < files->len; i++) {
        const EmbeddedFile *file = files->pdata[i];
        if (!read_text(reader, file->text, strlen(file->text), file->path, error))
            return false;
    }
    if (files->len > 0)
        return true;
    g_autofree char *path = file_resolve(directory, name);
    if (!strpbrk(name, "./") && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_auto(GStrv) names = suite_built_in_names();
        g_autofree char *suggestion = text_suggest(name, (const char *const *)names);
        return fail(error, ERROR_INPUT, "%s\"%s\" is neither a file nor a built-in suite; %s",
                    place, name, suggestion);
    }
    g_autoptr(GBytes) bytes = file_read_text(path, MAX_SUITE_BYTES, error);
    if (!bytes)
        g_prefix_error(error, "%s", place);
    return bytes &&
           read_text(reader, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), path, error);
}

/* For a glob that matches nothing: the cases that it may mean, or else the workloads. */
static char *suggest_selection(const Suite *suite, const char *glob)
{
    g_autofree char *head = g_strndup(glob, strcspn(glob, "/"));
    g_autoptr(GPtrArray) workloads = g_ptr_array_new();
    g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < suite->cases->len; i++) {
        const SuiteCase *spec = suite->cases->pdata[i];
        const char *workload = spec->workload->name;
        if (!g_ptr_array_find_with_equal_func(workloads, workload, g_str_equal, NULL))
            g_ptr_array_add(workloads, (void *)workload);
        for (int part = 0; part < suite_case_part_count(spec); part++) {
            const char *name = suite_case_part_name(spec, part);
            if (fnmatch(glob, name, 0) == 0)
                return g_strdup_printf("did you mean \"%s/%s\"?", workload, glob);
            if (fnmatch(head, workload, 0) == 0)
                g_ptr_array_add(cases, g_strjoin("/", workload, name, NULL));
        }
    }
    GPtrArray *names = cases->len > 0 ? cases : workloads;
    g_ptr_array_add(names, NULL);
    return text_suggest(names == cases ? glob : head, (const char *const *)names->pdata);
}

/* A misspelt glob must not narrow a gate in silence. */
static bool check_glob(const Suite *suite, const char *glob, GError **error)
{
    for (guint i = 0; i < suite->cases->len; i++) {
        const SuiteCase *spec = suite->cases->pdata[i];
        const char *workload = spec->workload->name;
        for (int part = 0; part < suite_case_part_count(spec); part++)
            if (selection_glob_matches(glob, workload, suite_case_part_name(spec, part)) ||
                selection_glob_matches(glob, workload, spec->name))
                return true;
    }
    g_autofree char *suggestion = suggest_selection(suite, glob);
    return fail(error, ERROR_INPUT, "--only: \"%s\" matches nothing in the suite %s; %s", glob,
                suite->name, suggestion);
}

static bool check_variant(const Suite *suite, const char *name, GError **error)
{
    for (guint i = 0; i < suite->cases->len; i++)
        if (variant_find(((const SuiteCase *)suite->cases->pdata[i])->outline.variants, name))
            return true;
    return fail(error, ERROR_INPUT, "--variants: no selected case has a variant \"%s\"", name);
}

static bool apply_selection(Suite *suite, const Selection *selection, GError **error)
{
    for (char **glob = selection->only; glob && *glob; glob++)
        if (!check_glob(suite, *glob, error))
            return false;
    for (guint i = suite->cases->len; i-- > 0;) {
        const SuiteCase *spec = suite->cases->pdata[i];
        if (spec->parts->len == 0 || spec->configs->len == 0)
            g_ptr_array_remove_index(suite->cases, i);
    }
    for (char **name = selection->sweep.values[AXIS_VARIANTS]; name && *name; name++)
        if (!check_variant(suite, *name, error))
            return false;
    return suite->cases->len > 0 || fail(error, ERROR_INPUT, "%s: the suite has no cases",
                                         suite->file ? suite->file : suite->name);
}

Suite *suite_load(const char *name, const Selection *selection, GError **error)
{
    g_autoptr(Suite) suite = g_new0(Suite, 1);
    suite->cases = g_ptr_array_new_with_free_func((GDestroyNotify)suite_case_free);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {.suite = suite, .selection = selection, .names = names};
    if (!read_named(&reader, name, NULL, "", error))
        return NULL;
    g_autoptr(GPtrArray) built_in = built_in_files(name);
    suite->file = built_in->len == 0 ? g_strdup(name) : NULL;
    if (!suite->name)
        suite->name = g_path_get_basename(name);
    return apply_selection(suite, selection, error) ? g_steal_pointer(&suite) : NULL;
}

void suite_free(Suite *suite)
{
    if (!suite)
        return;
    g_free(suite->name);
    g_free(suite->description);
    g_free(suite->file);
    g_ptr_array_unref(suite->cases);
    g_free(suite);
}
