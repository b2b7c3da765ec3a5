#include "worker/library.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

#include "worker/opencl.h"

/* Both loaders reach a driver through this function. */
#define ENTRY_POINT "clGetExtensionFunctionAddress"
typedef void *EntryPoint(const char *name);

/* Such as those without cl_khr_icd, or with a kind of dispatch table that the loader is too old
 * for. A driver that lacks its hardware offers no platform, with whatever code. */
static bool loader_refuses_platforms(EntryPoint *entry_point)
{
    cl_uint accepted = 0;
    if (clGetPlatformIDs(0, NULL, &accepted) != CL_PLATFORM_NOT_FOUND_KHR)
        return false;
    clIcdGetPlatformIDsKHR_fn get_platforms = entry_point("clIcdGetPlatformIDsKHR");
    cl_uint offered = 0;
    return !get_platforms || (get_platforms(0, NULL, &offered) == CL_SUCCESS && offered > 0);
}

/* NULL if there is none. */
static const char *find_problem(void *handle)
{
    if (!handle)
        return dlerror();
    void *entry_point = dlsym(handle, ENTRY_POINT);
    /* A library that is the loader, or links it, yields the loader's own. */
    if (!entry_point || entry_point == dlsym(RTLD_DEFAULT, ENTRY_POINT))
        return "it is a library, but no OpenCL driver";
    return loader_refuses_platforms(entry_point) ? "the ICD loader refuses its platform" : NULL;
}

char *driver_load(const char *library, GError **error)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    const char *problem = find_problem(handle);
    if (problem) {
        fail(error, ERROR_DRIVER, "cannot be loaded: %s", problem);
        return NULL;
    }
    struct link_map *map = NULL;
    char *path = dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 ? realpath(map->l_name, NULL) : NULL;
    return path ? path : g_strdup(library);
}
