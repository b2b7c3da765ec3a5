#include "render/export.h"

static void add_place(cJSON *object, const char *key, const History *history, guint index)
{
    const Entry *entry = history_entry(history, index);
    cJSON *place = cJSON_AddObjectToObject(object, key);
    cJSON_AddNumberToObject(place, "index", index);
    json_add_text(place, "file", entry->path);
    json_add_text(place, "started", entry->report->started);
}

static void add_finding(cJSON *results, const SeriesFinding *finding)
{
    cJSON *object = json_add_element(results);
    json_add_text(object, "id", finding->series->id);
    cJSON_AddBoolToObject(object, "regression", finding->regression);
    json_add_text(object, "old_status", point_status_name(finding->old_status));
    json_add_text(object, "new_status", point_status_name(finding->new_status));
    if (!finding_is_of_status(finding->kind))
        cJSON_AddNumberToObject(object, "ratio", finding->ratio);
}

static void add_event(cJSON *changes, const History *history, const Event *event)
{
    cJSON *object = json_add_element(changes);
    json_add_text(object, "device", event->track->id);
    json_add_text(object, "change", finding_names[event->kind]);
    cJSON_AddBoolToObject(object, "regression", event->regression);
    add_place(object, "before", history, event->before);
    add_place(object, "at", history, event->entry);
    json_add_set_up(object, event->set_up);
    cJSON *results = cJSON_AddArrayToObject(object, "results");
    for (guint i = 0; i < event->findings->len; i++)
        add_finding(results, &g_array_index(event->findings, SeriesFinding, i));
}

cJSON *timeline_to_json(const Timeline *timeline)
{
    const History *history = timeline->history;
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "verdict", verdict_names[timeline->verdict]);
    cJSON_AddNumberToObject(json, "threshold_percent", timeline->threshold_percent);
    cJSON_AddNumberToObject(json, "reports", history->entries->len);
    json_add_texts(json, "unreadable", history->problems);
    cJSON *changes = cJSON_AddArrayToObject(json, "changes");
    for (guint i = 0; i < timeline->events->len; i++)
        add_event(changes, history, timeline->events->pdata[i]);
    cJSON *updates = cJSON_AddArrayToObject(json, "updates");
    for (guint i = 0; i < timeline->updates->len; i++) {
        const Update *update = &g_array_index(timeline->updates, Update, i);
        cJSON *object = json_add_element(updates);
        json_add_text(object, "device", update->track->id);
        add_place(object, "at", history, update->entry);
        json_add_set_up(object, update->set_up);
    }
    return json;
}
