#include "runner/trial.h"

#include "runner/outcome.h"

static Result *add_result(const Trial *trial, int part)
{
    const SuiteCase *spec = trial->loaded->spec;
    const Config *config = &trial->config;
    g_autofree char *config_text = config_name(config);
    Result *result = report_add_result(trial->target->report);
    result->device = g_strdup(trial->target->device->id);
    result->workload = g_strdup(spec->workload->name);
    result->case_name = g_strdup(suite_case_part_name(spec, part));
    result->id = g_strjoin("/", result->workload, result->case_name, config_text, NULL);
    result->variant = g_strdup(config->variant);
    result->work_group = config->work_group;
    result->queues = config->queues;
    result->submission = config->submission;
    result->memory = config->memory;
    result->build_options = *config->build_options ? g_strdup(config->build_options) : NULL;
    result->message = g_strdup("");
    if (!spec->workload->untimed) {
        result->case_fingerprint = g_strdup(trial->loaded->fingerprint);
        result->unit = g_strdup(spec->outline.unit);
    }
    return result;
}

Trial *trial_new(LoadedCase *loaded, const Config *config, Target *target)
{
    const SuiteCase *spec = loaded->spec;
    Trial *trial = g_new(Trial, 1);
    *trial = (Trial){.loaded = loaded,
                     .config = *config,
                     .target = target,
                     .parts = g_array_new(FALSE, FALSE, sizeof(int)),
                     .results = g_new0(Result *, suite_case_part_count(spec))};
    for (guint i = 0; i < spec->parts->len; i++) {
        int part = g_array_index(spec->parts, int, i);
        trial->results[part] = add_result(trial, part);
        g_autofree char *lack = spec->workload->lacks
                                    ? spec->workload->lacks(spec->params, part, target->device)
                                    : NULL;
        if (lack) {
            g_autoptr(GError) skip = g_error_new_literal(CLVET_ERROR, ERROR_UNSUPPORTED, lack);
            trial_record(trial, part, skip);
        } else {
            g_array_append_val(trial->parts, part);
        }
    }
    trial->settled = trial->parts->len == 0;
    return trial;
}

void trial_free(Trial *trial)
{
    if (!trial)
        return;
    trial_free(trial->partner);
    g_array_unref(trial->parts);
    g_free(trial->results);
    g_free(trial->picture_path);
    g_free(trial);
}

Result *trial_result(const Trial *trial)
{
    return trial->results[g_array_index(trial->loaded->spec->parts, int, 0)];
}

const GPtrArray *trial_expectations(const Trial *trial)
{
    return trial->expectations ? trial->expectations
                               : loaded_case_expectations(trial->loaded, trial->target->device);
}

bool trial_is_timed(const Trial *trial)
{
    return !trial->loaded->spec->workload->untimed && trial_result(trial)->status == STATUS_PASS;
}

bool trials_share_case(const GPtrArray *trials, guint index)
{
    return index + 1 < trials->len &&
           ((Trial *)trials->pdata[index])->loaded == ((Trial *)trials->pdata[index + 1])->loaded;
}

void trial_record(Trial *trial, int part, const GError *error)
{
    Result *result = trial->results[part];
    Status status = error ? error_status(error) : STATUS_PASS;
    result->check.attempts++;
    result->check.failures += status_is_failure(status);
    if (error && status > result->status) {
        result->status = status;
        error_split(error, &result->message, &result->log);
    }
}

void trial_record_all(Trial *trial, const GError *error)
{
    for (guint i = 0; i < trial->parts->len; i++)
        trial_record(trial, g_array_index(trial->parts, int, i), error);
}
