#include "layer.h"

#include <cJSON.h>
#include <string.h>

const cl_icd_dispatch *driver;
static cJSON *fault;

size_t buffer_size(cl_mem buffer)
{
    size_t size = 0;
    driver->clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    return size;
}

const char *fault_text(const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItem(fault, key));
}

bool fault_is(const char *kind)
{
    return g_strcmp0(fault_text("kind"), kind) == 0;
}

double fault_number(const char *key, double fallback)
{
    const cJSON *value = cJSON_GetObjectItem(fault, key);
    return cJSON_IsNumber(value) ? value->valuedouble : fallback;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret)
        *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    static cl_icd_dispatch table;
    driver = target_dispatch;
    fault = cJSON_Parse(g_getenv("CLVET_FAULT"));
    install_launch_faults(&table);
    install_host_faults(&table);
    install_memory_faults(&table);
    install_order_faults(&table);
    /* The loader passes over the entries that are left NULL. */
    *layer_dispatch_ret = &table;
    *num_entries_ret = MIN(num_entries, sizeof table / sizeof(void *));
    return CL_SUCCESS;
}
