#include "runner/host.h"

#include <math.h>
#include <omp.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/clock.h"
#include "report/timing.h"

static const char *const driver_settings[] = {
    "POCL_AFFINITY",
    "POCL_DEVICES",
    "POCL_MAX_PTHREAD_COUNT",
    "POCL_CPU_MAX_CU_COUNT",
    "POCL_WORK_GROUP_METHOD",
    "POCL_EXTRA_BUILD_FLAGS",
    "RUSTICL_ENABLE",
    "RUSTICL_FEATURES",
    "LP_CL",
    "LP_NUM_THREADS",
    "CL_CONFIG_CPU_TARGET_ARCH",
    "CL_CONFIG_USE_VECTORIZER",
    "CUDA_VISIBLE_DEVICES",
    "GPU_DEVICE_ORDINAL",
    "ROCR_VISIBLE_DEVICES",
    "OCLGRIND_DATA_RACES",
};

static char *cpu_model(void)
{
    g_autofree char *info = NULL;
    if (!g_file_get_contents("/proc/cpuinfo", &info, NULL, NULL))
        return NULL;
    const char *line = strstr(info, "model name");
    const char *colon = line ? strchr(line, ':') : NULL;
    return colon ? g_strstrip(g_strndup(colon + 1, strcspn(colon + 1, "\n"))) : NULL;
}

size_t host_memory_bytes(void)
{
    static gsize bytes;
    if (g_once_init_enter(&bytes)) {
        size_t physical = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
        /* A container's limit, or "max". */
        g_autofree char *text = NULL;
        g_file_get_contents("/sys/fs/cgroup/memory.max", &text, NULL, NULL);
        size_t limit = text ? g_ascii_strtoull(text, NULL, 10) : 0;
        g_once_init_leave(&bytes, limit > 0 ? MIN(limit, physical) : physical);
    }
    return bytes;
}

void host_describe(Host *host, char **environment)
{
    struct utsname system;
    uname(&system);
    host->name = g_strdup(g_get_host_name());
    host->system = g_strjoin(" ", system.sysname, system.release, system.machine, NULL);
    host->cpu = cpu_model();
    host->cores = omp_get_num_procs();
    host->memory = host_memory_bytes();
    host->yardstick_ns = cJSON_CreateArray();
    host->environment = cJSON_CreateObject();
    for (size_t i = 0; i < G_N_ELEMENTS(driver_settings); i++) {
        const char *value = g_environ_getenv(environment, driver_settings[i]);
        if (value)
            json_add_text(host->environment, driver_settings[i], value);
    }
}

double host_yardstick_ns(void)
{
    /* Each thread's floats outgrow a core's own cache. */
    enum { FLOATS = 1 << 20, PASSES = 16, REPEATS = 7 };
    double times[REPEATS] = {0};
#pragma omp parallel num_threads(omp_get_num_procs())
    {
        g_autofree float *values = g_new0(float, FLOATS);
        for (int repeat = 0; repeat < REPEATS; repeat++) {
#pragma omp barrier
            int64_t start = clock_now_ns();
            for (int pass = 0; pass < PASSES; pass++) {
#pragma omp simd
                for (int i = 0; i < FLOATS; i++)
                    values[i] = (values[i] * values[i] * 0.25F + 0.5F) * values[i] + 0.125F;
            }
            /* Keeps the compiler from dropping the work. */
            *(volatile float *)values = values[repeat];
#pragma omp barrier
#pragma omp master
            times[repeat] = clock_since_ns(start);
        }
    }
    return round(median_of(times, REPEATS));
}

void host_quieten(void)
{
    omp_pause_resource_all(omp_pause_soft);
}
