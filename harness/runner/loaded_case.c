#include "runner/loaded_case.h"

#include <CL/cl.h>
#include <inttypes.h>
#include <xxhash.h>

#include "base/clock.h"
#include "runner/fit.h"

static char *fingerprint_of(const GString *text)
{
    return g_strdup_printf("%016" PRIx64, (uint64_t)XXH3_64bits(text->str, text->len));
}

LoadedCase *loaded_case_new(const SuiteCase *spec, const Inputs *inputs, uint64_t mesh_hash,
                            uint64_t image_hash)
{
    const Workload *workload = spec->workload;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s %" PRIu64 " %" PRIx64 " %" PRIx64, workload->name, inputs->seed,
                    workload->takes_mesh ? mesh_hash : 0, workload->takes_image ? image_hash : 0);
    if (spec->outline.revision > 0)
        g_string_append_printf(text, " revision %d", spec->outline.revision);
    if (workload->read_params)
        g_string_append_printf(text, " %" PRIx64, spec->outline.params_hash);
    if (workload->params) {
        g_autoptr(cJSON) params = fields_write(workload->params, spec->params);
        g_autofree char *printed = json_print_lines(params);
        g_string_append(text, printed);
    }
    LoadedCase *loaded = g_new0(LoadedCase, 1);
    loaded->spec = spec;
    loaded->inputs = inputs;
    loaded->fingerprint = fingerprint_of(text);
    return loaded;
}

void loaded_case_unload(LoadedCase *loaded)
{
    for (int i = 0; i < RULE_SETS; i++)
        g_clear_pointer(&loaded->expectations[i], g_ptr_array_unref);
    if (loaded->state && loaded->spec->workload->free_state)
        loaded->spec->workload->free_state(loaded->state);
    loaded->state = NULL;
    loaded->has_reference = loaded->has_layout[0] = loaded->has_layout[1] = false;
}

void loaded_case_free(LoadedCase *loaded)
{
    loaded_case_unload(loaded);
    g_free(loaded->fingerprint);
    g_free(loaded);
}

static bool is_laid_out(const LoadedCase *loaded, const Config *config)
{
    return variant_find(loaded->spec->outline.variants, config->variant)->laid_out;
}

static bool prepare(LoadedCase *loaded, const Config *config, bool for_cpu, GError **error)
{
    const SuiteCase *spec = loaded->spec;
    if (!loaded->state)
        loaded->state = spec->workload->prepare(spec->params, loaded->inputs, error);
    if (!loaded->state) {
        const char *file = spec->workload->takes_mesh    ? loaded->inputs->mesh_path
                           : spec->workload->takes_image ? loaded->inputs->image_path
                                                         : NULL;
        if (file)
            g_prefix_error(error, "%s: ", file);
        g_prefix_error(error, "%s/%s: ", spec->workload->name, spec->name);
        return false;
    }
    if (is_laid_out(loaded, config) && !loaded->has_layout[for_cpu]) {
        int64_t start = clock_now_ns();
        spec->workload->lay_out(loaded->state, for_cpu);
        loaded->layout_ns[for_cpu] = clock_since_ns(start);
        loaded->has_layout[for_cpu] = true;
    }
    return true;
}

Job *loaded_case_job(LoadedCase *loaded, const JobRequest *request, const Device *device,
                     GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&loaded->lock);
    const Config *config = request->config;
    g_autoptr(Job) job = job_new(device);
    if (!prepare(loaded, config, device->type == DEVICE_CPU, error) ||
        !loaded->spec->workload->make_job(loaded->state, request, job, error))
        return NULL;
    job->submission = MAX(job->submission, config->submission);
    /* A driver prepares each launch shape at its first use. Whether two such uses meet is luck, on
     * which no workload's verdict should rest: the probes of queues make them meet every time. */
    job->first_in_turn = !loaded->spec->workload->untimed && job_queue_count(job) > 1;
    if (config->memory != MEMORY_COPY)
        job->memory = config->memory;
    if (*config->build_options)
        job_add_option(job, "%s", config->build_options);
    job_trim_constant_guards(job);
    return job_fits_device(job, error) ? g_steal_pointer(&job) : NULL;
}

const GPtrArray *loaded_case_expectations(LoadedCase *loaded, const Device *device)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&loaded->lock);
    const Workload *workload = loaded->spec->workload;
    if (workload->reference && !loaded->has_reference) {
        int64_t start = clock_now_ns();
        workload->reference(loaded->state);
        loaded->reference_ns = clock_since_ns(start);
        loaded->has_reference = true;
    }
    FloatRules rules = {.embedded = device_is_embedded(device),
                        .denormals = device->float_config & CL_FP_DENORM,
                        .round_to_zero = !(device->float_config & CL_FP_ROUND_TO_NEAREST),
                        .inf_nan = device->float_config & CL_FP_INF_NAN};
    GPtrArray **expectations = &loaded->expectations[rules.embedded | rules.denormals << 1 |
                                                     rules.round_to_zero << 2 | rules.inf_nan << 3];
    if (!*expectations) {
        *expectations = g_ptr_array_new_with_free_func((GDestroyNotify)expectation_free);
        workload->expect(loaded->state, rules, *expectations);
    }
    return *expectations;
}

void loaded_case_times(LoadedCase *loaded, const Config *config, const Device *device, Times *times)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&loaded->lock);
    times->reference_ns = loaded->reference_ns;
    times->layout_ns =
        is_laid_out(loaded, config) ? loaded->layout_ns[device->type == DEVICE_CPU] : 0;
}

char *loaded_case_job_fingerprint(LoadedCase *loaded, const Job *job)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&loaded->lock);
    g_autoptr(GString) text = g_string_new(loaded->fingerprint);
    g_string_append_printf(text, "%s\n%s", job->options->str, job->source->str);
    for (int i = 0; i < (int)job->buffers->len; i++)
        if (job_buffer(job, i)->contents)
            g_string_append_printf(text, " %" PRIx64, blob_hash(job_buffer(job, i)->contents));
    return fingerprint_of(text);
}

Picture *loaded_case_draw(LoadedCase *loaded, const void *output)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&loaded->lock);
    const Workload *workload = loaded->spec->workload;
    return workload->draw ? workload->draw(loaded->state, output) : NULL;
}
