#include "runner/driver.h"

#include <errno.h>
#include <string.h>
#include <sys/statvfs.h>

#include "base/file.h"

enum { MAX_ICD_BYTES = 1 << 16, COMPILER_ROOM_MIB = 16 };

static void driver_free(void *pointer)
{
    Driver *driver = pointer;
    if (driver->directory)
        file_remove_tree(driver->directory);
    g_free(driver->name);
    g_free(driver->library);
    g_free(driver->problem);
    g_free(driver->named);
    g_free(driver->directory);
    g_strfreev(driver->environment);
    g_free(driver);
}

static const char *setting(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

static const char *vendors_directory(void)
{
    const char *path = setting("OPENCL_VENDOR_PATH");
    return path ? path : "/etc/OpenCL/vendors";
}

static void read_icd(Driver *driver, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = file_read(path, MAX_ICD_BYTES, &error);
    const char *text = bytes ? g_bytes_get_data(bytes, NULL) : "";
    g_autofree char *library = g_strstrip(g_strndup(text, strcspn(text, "\n")));
    if (*library)
        driver->library = g_steal_pointer(&library);
    else
        driver->problem = g_strdup(error ? error->message : "its first line names no library");
}

/* A bare name means a file here, or else one in the vendors directory or on the library path. */
static char *locate(const char *path)
{
    if (strchr(path, '/') || g_file_test(path, G_FILE_TEST_EXISTS))
        return g_canonicalize_filename(path, NULL);
    if (g_str_has_suffix(path, ".icd"))
        return g_build_filename(vendors_directory(), path, NULL);
    return g_strdup(path);
}

static Driver *add_driver(GPtrArray *drivers, const char *path)
{
    Driver *driver = g_new0(Driver, 1);
    driver->name = g_path_get_basename(path);
    if (g_str_has_suffix(path, ".icd"))
        read_icd(driver, path);
    else
        driver->library = g_strdup(path);
    g_ptr_array_add(drivers, driver);
    return driver;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void add_directory(GPtrArray *drivers, const char *path)
{
    g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; directory && (name = g_dir_read_name(directory));)
        if (g_str_has_suffix(name, ".icd"))
            g_ptr_array_add(files, g_build_filename(path, name, NULL));
    g_ptr_array_sort(files, compare_names);
    for (guint i = 0; i < files->len; i++)
        add_driver(drivers, files->pdata[i]);
}

static void add_installed(GPtrArray *drivers)
{
    const char *filenames = setting("OCL_ICD_FILENAMES");
    g_auto(GStrv) libraries = g_strsplit(filenames ? filenames : "", ":", -1);
    for (char **library = libraries; *library; library++)
        if (**library)
            add_driver(drivers, *library);

    const char *vendors = setting("OCL_ICD_VENDORS");
    if (!vendors || g_file_test(vendors, G_FILE_TEST_IS_DIR)) {
        add_directory(drivers, vendors ? vendors : vendors_directory());
    } else {
        /* As in ocl-icd, an installed .icd file goes before one of the same name here. */
        g_autofree char *installed = g_build_filename(vendors_directory(), vendors, NULL);
        bool is_installed = !strchr(vendors, '/') && g_file_test(installed, G_FILE_TEST_EXISTS);
        add_driver(drivers, is_installed ? installed : vendors);
    }
}

GPtrArray *drivers_find(char **paths, GError **error)
{
    g_autoptr(GPtrArray) drivers = g_ptr_array_new_with_free_func(driver_free);
    if (!paths)
        add_installed(drivers);
    for (; paths && *paths; paths++) {
        g_autofree char *path = locate(*paths);
        bool on_library_path = !strchr(path, '/') && strstr(path, ".so");
        if (!on_library_path && !file_check(path, G_MAXSIZE, error)) {
            g_prefix_error(error, "a driver is an .icd file or a library: ");
            return NULL;
        }
        add_driver(drivers, path)->named = g_strdup(path);
    }
    return g_steal_pointer(&drivers);
}

/* PoCL loads the kernels that it has compiled from its cache, as libraries. */
static const char *executable_scratch_directory(void)
{
    struct statvfs status;
    if (statvfs(g_get_tmp_dir(), &status) != 0 || !(status.f_flag & ST_NOEXEC))
        return g_get_tmp_dir();
    g_mkdir_with_parents(g_get_user_cache_dir(), 0700);
    return g_get_user_cache_dir();
}

bool driver_check_room(const Driver *driver, GError **error)
{
    if (file_prepare_directory(driver->directory, (size_t)COMPILER_ROOM_MIB << 20, error))
        return true;
    g_prefix_error(error, "the driver's compiler needs %d MiB free; make room, or set TMPDIR: ",
                   COMPILER_ROOM_MIB);
    return false;
}

bool driver_isolate(Driver *driver, char **settings, GError **error)
{
    static const char *const cache_variables[] = {
        "XDG_CACHE_HOME",        "TMPDIR",        "POCL_CACHE_DIR", "CUDA_CACHE_PATH",
        "MESA_SHADER_CACHE_DIR", "NEO_CACHE_DIR", "cl_cache_dir",   "AMD_COMGR_CACHE_DIR"};

    g_autofree char *scratch = g_canonicalize_filename(executable_scratch_directory(), NULL);
    g_autofree char *directory = g_build_filename(scratch, "clvet-XXXXXX", NULL);
    if (!g_mkdtemp(directory))
        return fail(error, ERROR_INPUT, "cannot make a temporary directory in %s: %s", scratch,
                    g_strerror(errno));
    driver->directory = g_steal_pointer(&directory);

    /* Some loaders need the final slash. */
    g_autofree char *vendors = g_strconcat(driver->directory, "/vendors/", NULL);
    g_autofree char *icd = g_strconcat(vendors, "driver.icd", NULL);
    g_autofree char *line = g_strconcat(driver->library, "\n", NULL);
    if (!driver_check_room(driver, error) || !file_write(icd, line, strlen(line), error))
        return false;

    char **environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(cache_variables); i++)
        environment = g_environ_setenv(environment, cache_variables[i], driver->directory, TRUE);
    for (; settings && *settings; settings++) {
        g_auto(GStrv) pair = g_strsplit(*settings, "=", 2);
        environment = g_environ_setenv(environment, pair[0], pair[1], TRUE);
    }
    environment = g_environ_unsetenv(environment, "OCL_ICD_FILENAMES");
    driver->environment = g_environ_setenv(environment, "OCL_ICD_VENDORS", vendors, TRUE);
    return true;
}
