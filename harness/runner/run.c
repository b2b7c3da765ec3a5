#include "runner/run.h"

#include <math.h>
#include <xxhash.h>

#include "base/clock.h"
#include "config.h"
#include "report/report_json.h"
#include "report/timing.h"
#include "runner/host.h"
#include "runner/interrupt.h"
#include "runner/outcome.h"
#include "runner/reference.h"

#define SAVE_INTERVAL_NS 3e9
enum { MOST_HANGS_IN_A_ROW = 3, MOST_HANGS = 12 };

static uint64_t hash_array(const GArray *array, uint64_t seed)
{
    return XXH3_64bits_withSeed(
        array->data, (size_t)array->len * g_array_get_element_size((GArray *)array), seed);
}

static uint64_t hash_mesh(const Mesh *mesh)
{
    return hash_array(
        mesh->positions,
        hash_array(mesh->corners, hash_array(mesh->face_sizes, hash_array(mesh->creases, 0))));
}

static uint64_t hash_image(const Image *image)
{
    return XXH3_64bits_withSeed(
        image->pixels, (size_t)image->width * image->height * 4 * sizeof(float), image->width);
}

Run *run_new(const Suite *suite, const RunOptions *options, GError **error)
{
    g_autoptr(Run) run = g_new0(Run, 1);
    run->suite = suite;
    run->options = *options;
    run->started_ns = clock_now_ns();
    run->cases = g_ptr_array_new_with_free_func((GDestroyNotify)loaded_case_free);
    run->trials = g_ptr_array_new_with_free_func((GDestroyNotify)trial_free);

    Inputs *inputs = &run->inputs;
    *inputs = (Inputs){options->seed, .mesh_path = options->mesh, .image_path = options->image};
    if (options->mesh && !(inputs->mesh = mesh_read(options->mesh, error)))
        return NULL;
    if (options->image && !(inputs->image = image_read(options->image, error)))
        return NULL;
    uint64_t mesh_hash = inputs->mesh ? hash_mesh(inputs->mesh) : 0;
    uint64_t image_hash = inputs->image ? hash_image(inputs->image) : 0;
    for (guint i = 0; i < suite->cases->len; i++)
        g_ptr_array_add(run->cases,
                        loaded_case_new(suite->cases->pdata[i], inputs, mesh_hash, image_hash));
    return g_steal_pointer(&run);
}

void run_free(Run *run)
{
    if (!run)
        return;
    g_ptr_array_unref(run->trials);
    g_ptr_array_unref(run->cases);
    references_free(run->references);
    mesh_free((Mesh *)run->inputs.mesh);
    image_free((Image *)run->inputs.image);
    for (int side = 0; side < run->side_count; side++) {
        survey_free(run->surveys[side]);
        g_free(run->paths[side]);
    }
    g_clear_error(&run->error);
    g_free(run);
}

void run_add_side(Run *run, Survey *survey)
{
    run->surveys[run->side_count++] = survey;

    Report *report = survey->report;
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    report->started = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    report->tool_version = g_strdup(PACKAGE_VERSION);
    report->suite = (SuiteEntry){.name = g_strdup(run->suite->name),
                                 .file = g_strdup(run->suite->file),
                                 .mesh = g_strdup(run->options.mesh),
                                 .image = g_strdup(run->options.image),
                                 .seed = run->options.seed,
                                 .timeout_s = run->options.timeout_s,
                                 .options = cJSON_Duplicate(run->options.given, true)};
    const Target *first = survey->targets->len > 0 ? survey->targets->pdata[0] : NULL;
    host_describe(&report->host, first ? first->driver->environment : NULL);
}

static bool is_first_of_its_variant(const GArray *configs, guint index)
{
    for (guint i = 0; i < index; i++)
        if (g_array_index(configs, Config, i).variant ==
            g_array_index(configs, Config, index).variant)
            return false;
    return true;
}

static char *picture_path(const char *directory, const Result *result)
{
    g_autofree char *name =
        g_strjoin("_", result->device, result->workload, result->case_name, result->variant, NULL);
    return g_strdup_printf("%s/%s.png", directory,
                           g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.", '-'));
}

static void plan_case(Run *run, LoadedCase *loaded, Target *target)
{
    const GArray *configs = loaded->spec->configs;
    for (guint i = 0; i < configs->len; i++) {
        const Config *config = &g_array_index(configs, Config, i);
        Trial *trial = trial_new(loaded, config, target);
        if (target->partner)
            trial->partner = trial_new(loaded, config, target->partner);
        if (run->options.picture_directory && loaded->spec->workload->draw &&
            is_first_of_its_variant(configs, i))
            trial->picture_path = picture_path(run->options.picture_directory, trial_result(trial));
        g_ptr_array_add(run->trials, trial);
    }
}

void run_plan(Run *run)
{
    g_autoptr(GPtrArray) leaders = g_ptr_array_new();
    for (int side = 0; side < run->side_count; side++)
        g_ptr_array_extend(leaders, run->surveys[side]->targets, NULL, NULL);
    for (guint i = 0; i < leaders->len; i++)
        g_ptr_array_remove(leaders, ((Target *)leaders->pdata[i])->partner);

    for (guint i = 0; i < run->cases->len; i++)
        for (guint j = 0; j < leaders->len; j++)
            plan_case(run, run->cases->pdata[i], leaders->pdata[j]);
}

bool run_save(Run *run, GError **error)
{
    for (int side = 0; side < run->side_count; side++) {
        Report *report = run->surveys[side]->report;
        report->duration_s = round(clock_since_ns(run->started_ns) / 1e6) / 1e3;
        report_settle_times(report);
        if (!report_write(report, run->paths[side], error))
            return false;
    }
    run->saved_ns = clock_now_ns();
    return true;
}

bool run_finish(Run *run, GError **error)
{
    bool stopped = run_stopped(run);
    for (int side = 0; side < run->side_count; side++) {
        Report *report = run->surveys[side]->report;
        /* An untried result is not written, so nothing else would show it. */
        report->complete = !stopped;
        for (guint i = 0; i < report->results->len; i++)
            report->complete &= result_is_tried(report->results->pdata[i]);
    }
    if (!run_save(run, error))
        return false;
    if (stopped)
        g_propagate_error(error, g_error_copy(run->error));
    return !stopped;
}

bool run_out_of_time(const Run *run)
{
    return run->deadline_ns > 0 && clock_now_ns() >= run->deadline_ns;
}

void run_stop(Run *run, const GError *error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&run->lock);
    if (!run->error)
        run->error = g_error_copy(error);
}

bool run_stopped(Run *run)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&run->lock);
    if (!run->error && interrupt_pending())
        fail(&run->error, ERROR_INTERRUPTED, "interrupted");
    return run->error != NULL;
}

void run_record(Run *run, Attempt *attempt)
{
    const GError *error = attempt->error;
    if (error && !error_is_outcome(error)) {
        run_stop(run, error);
        return;
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&run->lock);
    attempt_record(attempt);

    Trial *trial = attempt->trial;
    bool hung = error && error->code == ERROR_TIMEOUT;
    bool skipped = error && error->code == ERROR_UNSUPPORTED;
    trial->target->hangs += hung;
    if (!skipped && !(hung && trial->loaded->spec->workload->may_hang))
        trial->target->hangs_in_a_row = hung ? trial->target->hangs_in_a_row + 1 : 0;
    if (attempt->part_count == (int)trial->parts->len)
        trial->settled |= hung || skipped || (error && error->code == ERROR_BUILD);
}

void run_advance(Run *run, const Trial *trial)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&run->lock);
    run->progress.done++;
    run->progress.item = trial_result(trial)->id;
    if (run->options.show_progress)
        run->options.show_progress(&run->progress);
    if (!run->error && clock_since_ns(run->saved_ns) > SAVE_INTERVAL_NS)
        run_save(run, &run->error);
}

bool run_should_attempt(Run *run, Trial *trial)
{
    if (run_stopped(run) || trial->settled)
        return false;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&run->lock);
    Target *target = trial->target;
    if (target->hangs_in_a_row < MOST_HANGS_IN_A_ROW && target->hangs < MOST_HANGS)
        return true;
    report_find_device(target->report, target->device->id)->given_up = true;
    g_autoptr(GError) error = NULL;
    fail(&error, ERROR_DRIVER, "not run: the device was given up after it hung %d times",
         target->hangs);
    if (trial->results[g_array_index(trial->parts, int, 0)]->check.attempts == 0)
        trial_record_all(trial, error);
    trial->settled = true;
    return false;
}
