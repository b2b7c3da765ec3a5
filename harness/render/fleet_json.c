#include <math.h>

#include "render/export.h"

static cJSON *add_device(cJSON *array, const Report *report, const char *path, const Device *device)
{
    cJSON *object = json_add_element(array);
    json_add_text(object, "file", path);
    if (report->host.name)
        json_add_text(object, "host", report->host.name);
    if (device) {
        json_add_text(object, "device", device->id);
        json_add_text(object, "driver_version", device->driver_version);
    }
    return object;
}

static void add_model(cJSON *models, const Model *model)
{
    cJSON *object = json_add_element(models);
    json_add_text(object, "name", model_device(model)->name);
    cJSON_AddNumberToObject(object, "shared_failures", model->shared_failures);
    cJSON *devices = cJSON_AddArrayToObject(object, "devices");
    for (guint i = 0; i < model->members->len; i++) {
        const Member *member = model_member(model, i);
        cJSON *device = add_device(devices, member->report, member->path, member->device);
        if (!isnan(member->slowness))
            cJSON_AddNumberToObject(device, "ratio", exp(member->slowness));
    }
}

static void add_contender(cJSON *ranking, const Contender *contender)
{
    static const char *const reasons[] = {[LEFT_OUT_OTHER_WORK] = "other_work",
                                          [LEFT_OUT_NOT_PASSED] = "not_passed",
                                          [LEFT_OUT_NOT_RUN] = "not_run"};
    cJSON *object = add_device(ranking, contender->report, contender->path, contender->device);
    cJSON_AddNumberToObject(object, "score", contender->score);
    cJSON *left_out = cJSON_AddObjectToObject(object, "left_out");
    for (int reason = 0; reason < LEFT_OUT_REASONS; reason++)
        cJSON_AddNumberToObject(left_out, reasons[reason], contender->left_out[reason]);
}

cJSON *fleet_to_json(const Fleet *fleet)
{
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "verdict", verdict_names[fleet->verdict]);
    json_add_texts(json, "unreadable", fleet->problems);
    cJSON *odd = cJSON_AddArrayToObject(json, "odd");
    for (guint i = 0; i < fleet->oddities->len; i++) {
        const Oddity *oddity = &g_array_index(fleet->oddities, Oddity, i);
        cJSON *object = add_device(odd, oddity->report, oddity->path, oddity->device);
        json_add_text(object, "kind", odd_names[oddity->kind]);
        json_add_text(object, "detail", oddity->detail);
    }
    cJSON_AddNumberToObject(json, "scored_cases", fleet->ranking->common_cases);
    cJSON_AddNumberToObject(json, "left_out_cases", fleet->ranking->left_out_cases);
    cJSON *ranking = cJSON_AddArrayToObject(json, "ranking");
    for (guint i = 0; i < fleet->ranking->contenders->len; i++)
        add_contender(ranking, &g_array_index(fleet->ranking->contenders, Contender, i));
    cJSON *models = cJSON_AddArrayToObject(json, "models");
    for (guint i = 0; i < fleet->models->len; i++)
        add_model(models, fleet->models->pdata[i]);
    return json;
}
