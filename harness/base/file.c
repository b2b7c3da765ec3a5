#include "base/file.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

char *file_resolve(const char *directory, const char *name)
{
    bool as_it_is = !directory || g_str_equal(directory, ".") || g_path_is_absolute(name);
    return as_it_is ? g_strdup(name) : g_build_filename(directory, name, NULL);
}

bool file_check(const char *path, size_t max_bytes, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return fail(error, ERROR_INPUT, "%s: %s", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(error, ERROR_INPUT, "%s: %s", path,
                    S_ISDIR(status.st_mode) ? "is a directory" : "not a regular file");
    if (status.st_size == 0)
        return fail(error, ERROR_INPUT, "%s: the file is empty", path);
    if ((size_t)status.st_size > max_bytes) {
        g_autofree char *size = text_bytes((double)status.st_size);
        g_autofree char *limit = text_bytes((double)max_bytes);
        return fail(error, ERROR_INPUT, "%s: the file is %s, over the limit of %s", path, size,
                    limit);
    }
    return true;
}

GBytes *file_read(const char *path, size_t max_bytes, GError **error)
{
    char *contents = NULL;
    size_t size = 0;
    if (!file_check(path, max_bytes, error) || !g_file_get_contents(path, &contents, &size, error))
        return NULL;
    return g_bytes_new_take(contents, size);
}

bool file_write(const char *path, const void *data, size_t size, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail(error, ERROR_INPUT, "cannot write %s: not a regular file", path);
    /* Write through a link, rather than replace it. */
    g_autofree char *target = realpath(path, NULL);
    g_autofree char *directory = g_path_get_dirname(path);
    g_autoptr(GError) cause = NULL;
    if (g_mkdir_with_parents(directory, 0777) != 0)
        return fail(error, ERROR_INPUT, "cannot write %s: %s", path, g_strerror(errno));
    if (!g_file_set_contents(target ? target : path, data, (gssize)size, &cause))
        return fail(error, ERROR_INPUT, "cannot write %s: %s", path, cause->message);
    return true;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    (void)remove(path);
    return 0;
}

void file_remove_tree(const char *path)
{
    enum { MOST_OPEN_DIRECTORIES = 16 };
    nftw(path, remove_entry, MOST_OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
