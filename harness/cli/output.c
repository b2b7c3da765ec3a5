#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

#define RESULTS_DIRECTORY "clvet-results"

bool output_spares(const char *output, const char *input, GError **error)
{
    struct stat written;
    struct stat read;
    bool same = output && input && stat(output, &written) == 0 && stat(input, &read) == 0 &&
                written.st_dev == read.st_dev && written.st_ino == read.st_ino;
    return !same || fail(error, ERROR_INPUT,
                         "%s: the output would replace this input; give -o another file", input);
}

char *output_new(bool directory, GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *stamp = g_date_time_format(now, "%Y%m%dT%H%M%SZ");
    bool usable = g_mkdir_with_parents(RESULTS_DIRECTORY, 0777) == 0;
    /* Creating it reserves the name against another run in the same second. */
    for (int number = 1; usable; number++) {
        g_autofree char *serial = number > 1 ? g_strdup_printf("-%d", number) : g_strdup("");
        g_autofree char *path =
            g_strconcat(RESULTS_DIRECTORY "/", stamp, serial, directory ? "" : ".json", NULL);
        if (directory ? mkdir(path, 0777) == 0 : mknod(path, S_IFREG | 0666, 0) == 0)
            return g_steal_pointer(&path);
        usable = errno == EEXIST;
    }
    fail(error, ERROR_INPUT, "cannot write in %s/: %s; choose a place with -o", RESULTS_DIRECTORY,
         g_strerror(errno));
    return NULL;
}

void output_discard(const char *path)
{
    file_remove_tree(path);
    rmdir(RESULTS_DIRECTORY);
}
