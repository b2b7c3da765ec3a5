#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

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
        g_autofree char *limit = text_bytes((double)max_bytes);
        return fail(error, ERROR_INPUT, "%s: the file has %zu bytes, over the limit of %s", path,
                    (size_t)status.st_size, limit);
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

GBytes *file_read_text(const char *path, size_t max_bytes, GError **error)
{
    g_autoptr(GBytes) file = file_read(path, max_bytes, error);
    return file ? text_decode(file) : NULL;
}

bool file_prepare_directory(const char *path, size_t room_bytes, GError **error)
{
    if (!*path)
        return fail(error, ERROR_INPUT, "cannot write in a directory whose name is empty");
    /* Only trying it heeds every permission and quota. */
    g_autofree char *trial = g_build_filename(path, ".clvet-XXXXXX", NULL);
    int file = g_mkdir_with_parents(path, 0777) == 0
                   ? g_mkstemp_full(trial, O_RDWR | O_CLOEXEC, 0600)
                   : -1;
    int problem = errno;
    if (file >= 0) {
        unlink(trial);
        problem = posix_fallocate(file, 0, (off_t)MAX(room_bytes, 1));
        close(file);
    }
    return problem == 0 ||
           fail(error, ERROR_INPUT, "cannot write in %s: %s", path, g_strerror(problem));
}

/* A file is written through a link, rather than in its place. */
static char *follow_links(const char *path)
{
    char *target = realpath(path, NULL);
    return target ? target : g_strdup(path);
}

static bool check_replaceable(const char *path, GError **error)
{
    if (!*path)
        return fail(error, ERROR_INPUT, "cannot write a file whose name is empty");
    if (g_str_has_suffix(path, "/") ||
        (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)))
        return fail(error, ERROR_INPUT, "cannot write %s: not a regular file", path);
    return access(path, W_OK) == 0 || errno == ENOENT ||
           fail(error, ERROR_INPUT, "cannot write %s: %s", path, g_strerror(errno));
}

/* Each write replaces the file, and a lock file would outlast a kill. So the lock is on a byte of
 * the directory, which the name picks. A directory takes only shared locks, so this takes one and
 * then looks for another. */
static bool is_claimed_by_another(const char *directory, const char *name)
{
    int file = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct flock lock = {
        .l_type = F_RDLCK, .l_start = (off_t)(XXH3_64bits(name, strlen(name)) >> 2), .l_len = 1};
    fcntl(file, F_OFD_SETLK, &lock);
    lock.l_type = F_WRLCK;
    return fcntl(file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

bool file_claim(const char *path, GError **error)
{
    g_autofree char *target = follow_links(path);
    g_autofree char *directory = g_path_get_dirname(target);
    g_autofree char *name = g_path_get_basename(target);
    if (!check_replaceable(path, error))
        return false;
    if (!file_prepare_directory(directory, 0, error)) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    return !is_claimed_by_another(directory, name) ||
           fail(error, ERROR_INPUT, "another clvet is writing %s; wait, or choose another with -o",
                path);
}

bool file_write(const char *path, const void *data, size_t size, GError **error)
{
    g_autofree char *target = follow_links(path);
    g_autofree char *directory = g_path_get_dirname(path);
    if (!check_replaceable(path, error))
        return false;
    if (g_mkdir_with_parents(directory, 0777) != 0)
        return fail(error, ERROR_INPUT, "cannot write %s: %s", path, g_strerror(errno));
    struct stat earlier;
    int mode = stat(target, &earlier) == 0 ? (int)(earlier.st_mode & 0777) : 0666;
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(
               target, data, (gssize)size,
               G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, mode, &cause) ||
           fail(error, ERROR_INPUT, "cannot write %s: %s", path, cause->message);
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
