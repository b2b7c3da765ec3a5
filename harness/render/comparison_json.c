#include "analysis/causes.h"
#include "analysis/set_up.h"
#include "render/comparison_view.h"
#include "render/export.h"

void json_add_set_up(cJSON *object, const GPtrArray *changes)
{
    cJSON *set_up = cJSON_AddArrayToObject(object, "set_up");
    for (guint i = 0; i < changes->len; i++) {
        const SetUpChange *change = changes->pdata[i];
        cJSON *element = json_add_element(set_up);
        json_add_text(element, "what", change->what);
        json_add_text(element, "old", change->old);
        json_add_text(element, "new", change->new);
    }
}

static void add_side(cJSON *object, const char *key, const Result *result)
{
    if (!result) {
        cJSON_AddNullToObject(object, key);
        return;
    }
    cJSON *side = cJSON_AddObjectToObject(object, key);
    json_add_text(side, "status", status_names[result->status]);
    json_add_text(side, "message", result->message);
    cJSON_AddNumberToObject(side, "attempts", result->check.attempts);
    cJSON_AddNumberToObject(side, "failures", result->check.failures);
    if (result->check.bad > 0)
        cJSON_AddNumberToObject(side, "bad", (double)result->check.bad);
    if (result->self_judged)
        cJSON_AddTrueToObject(side, "self_judged");
}

static cJSON *row_to_json(const Comparison *comparison, const Row *row)
{
    cJSON *object = cJSON_CreateObject();
    json_add_text(object, "device", row_device(row)->id);
    json_add_text(object, "id", row_result(row)->id);
    json_add_text(object, "change", change_names[row->change]);
    json_add_text(object, "speed", speed_verdict_names[row->speed.verdict]);
    cJSON_AddBoolToObject(object, "fails", row_fails_gate(row));
    cJSON_AddBoolToObject(object, "blocks", row_blocks_gate(row));
    add_side(object, "old", row->old);
    add_side(object, "new", row->new);
    if (row->speed.rounds > 0) {
        cJSON_AddNumberToObject(object, "ratio", row->speed.ratio);
        cJSON_AddNumberToObject(object, "low", row->speed.low);
        cJSON_AddNumberToObject(object, "high", row->speed.high);
        cJSON_AddNumberToObject(object, "threshold_percent", 100 * row->speed.threshold);
        cJSON_AddNumberToObject(object, "rounds", row->speed.rounds);
    }
    g_autofree char *story = row_is_notable(row) ? row_story(comparison, row) : NULL;
    if (story)
        json_add_text(object, "detail", story);
    return object;
}

static void add_findings(cJSON *findings, const Comparison *comparison)
{
    g_autoptr(GPtrArray) causes = find_causes(comparison);
    for (guint i = 0; i < causes->len; i++) {
        const Cause *cause = causes->pdata[i];
        cJSON *object = json_add_element(findings);
        json_add_text(object, "what", cause->what);
        json_add_text(object, "subject", cause->subject);
        json_add_text(object, "device", row_device(cause->rows->pdata[0])->id);
        cJSON_AddBoolToObject(object, "fails", cause->fails);
        cJSON_AddBoolToObject(object, "blocks", cause->blocks);
        cJSON_AddNumberToObject(object, "results", cause->rows->len);
    }
}

cJSON *comparison_to_json(const Comparison *comparison)
{
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "verdict", gate_verdict_names[comparison->verdict]);
    cJSON_AddBoolToObject(json, "paired", comparison->paired);
    cJSON_AddNumberToObject(json, "threshold_percent", comparison->threshold_percent);

    cJSON *counts = cJSON_AddObjectToObject(json, "counts");
    for (int change = 0; change < CHANGE_COUNT; change++)
        cJSON_AddNumberToObject(counts, change_names[change], comparison->changes[change]);
    for (int verdict = 0; verdict < SPEED_COUNT; verdict++)
        cJSON_AddNumberToObject(counts, speed_verdict_names[verdict], comparison->speeds[verdict]);
    cJSON_AddNumberToObject(counts, "broken drivers", comparison->broken_drivers->len);

    g_autoptr(GPtrArray) changes = find_set_up_changes(comparison);
    json_add_set_up(json, changes);
    add_findings(cJSON_AddArrayToObject(json, "findings"), comparison);
    cJSON *rows = cJSON_AddArrayToObject(json, "results");
    for (guint i = 0; i < comparison->rows->len; i++)
        json_add_printed(rows, row_to_json(comparison, &g_array_index(comparison->rows, Row, i)));
    return json;
}
