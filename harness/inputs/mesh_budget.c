#include "inputs/mesh_budget.h"

#include <glib.h>
#include <sys/stat.h>

enum { MIB = 1 << 20 };

static rlim_t size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (rlim_t)status.st_size : 0;
}

/* A .gltf file is small, and keeps its geometry in .bin files beside it. */
static rlim_t size_of_buffers(const char *path)
{
    g_autofree char *name = g_ascii_strdown(path, -1);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autoptr(GDir) directory =
        g_str_has_suffix(name, ".gltf") ? g_dir_open(parent, 0, NULL) : NULL;
    rlim_t bytes = 0;
    for (const char *entry = NULL; directory && (entry = g_dir_read_name(directory));) {
        g_autofree char *beside = g_build_filename(parent, entry, NULL);
        bytes += g_str_has_suffix(entry, ".bin") ? size_of(beside) : 0;
    }
    return bytes;
}

MeshBudget mesh_budget_impose(const char *path)
{
    MeshBudget old = {0};
    getrlimit(RLIMIT_CPU, &old.seconds);
    getrlimit(RLIMIT_AS, &old.bytes);
    rlim_t file_bytes = size_of(path) + size_of_buffers(path);
    MeshBudget budget = old;
    budget.seconds.rlim_cur = MIN(old.seconds.rlim_cur, 10 + 2 * file_bytes / MIB);
    g_autofree char *pages_in_use = NULL;
    if (g_file_get_contents("/proc/self/statm", &pages_in_use, NULL, NULL)) {
        rlim_t in_use = g_ascii_strtoull(pages_in_use, NULL, 10) * (rlim_t)getpagesize();
        budget.bytes.rlim_cur =
            MIN(old.bytes.rlim_cur, in_use + (rlim_t)2048 * MIB + 64 * file_bytes);
    }
    mesh_budget_set(&budget);
    return old;
}

void mesh_budget_set(const MeshBudget *budget)
{
    setrlimit(RLIMIT_CPU, &budget->seconds);
    setrlimit(RLIMIT_AS, &budget->bytes);
}
