#include "report/report_set.h"

#include <fnmatch.h>
#include <string.h>

#include "report/report_json.h"

static int compare_names(const void *left, const void *right)
{
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

static bool add_directory(GPtrArray *paths, const char *path, GError **error)
{
    g_autoptr(GDir) directory = g_dir_open(path, 0, error);
    if (!directory)
        return false;
    GPtrArray *found = g_ptr_array_new();
    for (const char *name; (name = g_dir_read_name(directory));)
        if (fnmatch("*.json", name, FNM_PERIOD | FNM_CASEFOLD) == 0 &&
            !g_str_has_suffix(name, ".schema.json"))
            g_ptr_array_add(found, g_build_filename(path, name, NULL));
    bool any = found->len > 0;
    g_ptr_array_sort(found, compare_names);
    g_ptr_array_extend_and_steal(paths, found);
    return any ||
           fail(error, ERROR_INPUT,
                "%s: the directory holds no .json file; those in its subdirectories are not read",
                path);
}

char **report_set_expand(char **operands, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (; *operands; operands++) {
        if (!g_file_test(*operands, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(paths, g_strdup(*operands));
        else if (!add_directory(paths, *operands, error))
            return NULL;
    }
    g_ptr_array_add(paths, NULL);
    return (char **)g_ptr_array_free(g_steal_pointer(&paths), FALSE);
}

GPtrArray *report_set_read(char **paths, ReportDigest *digest, GPtrArray *problems, GError **error)
{
    guint count = g_strv_length(paths);
    g_autofree void **digests = g_new0(void *, count);
    g_autofree GError **errors = g_new0(GError *, count);
#pragma omp parallel for schedule(dynamic)
    for (guint i = 0; i < count; i++) {
        Report *report = report_read(paths[i], &errors[i]);
        digests[i] = report && digest ? digest(report, paths[i], &errors[i]) : report;
    }
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (guint i = 0; i < count; i++) {
        g_autofree char *path = g_steal_pointer(&paths[i]);
        if (digests[i]) {
            paths[kept->len] = g_steal_pointer(&path);
            g_ptr_array_add(kept, digests[i]);
        } else {
            g_ptr_array_add(problems, g_strdup(errors[i]->message));
            g_error_free(errors[i]);
        }
    }
    if (kept->len > 0)
        return g_steal_pointer(&kept);
    fail(error, ERROR_INPUT, "%s%s", count > 1 ? "none of the files is a report; the first: " : "",
         (const char *)problems->pdata[0]);
    return NULL;
}
