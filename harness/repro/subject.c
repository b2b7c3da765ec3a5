#include "repro/subject.h"

#include <string.h>

#include "config.h"
#include "repro/pictures.h"
#include "runner/check_pass.h"
#include "runner/outcome.h"
#include "runner/reference.h"

/* Far past any real value, so only a damaged report exceeds them. */
enum { MOST_ALIGNMENT_BITS = 1 << 23, MOST_GROUP_SIDE = 1 << 16, LONGEST_TIMEOUT_S = 1 << 20 };

static bool read_selection(const cJSON *options, Selection *selection, GError **error)
{
    g_autoptr(GStrvBuilder) only = g_strv_builder_new();
    const cJSON *globs = cJSON_GetObjectItem(options, "only");
    const cJSON *glob = NULL;
    cJSON_ArrayForEach(glob, globs)
        if (cJSON_IsString(glob))
            g_strv_builder_add(only, glob->valuestring);
    selection->only = globs ? g_strv_builder_end(only) : NULL;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const cJSON *values = cJSON_GetObjectItem(options, axes[axis].key);
        if (values && !sweep_read_axis(&selection->sweep, axis, values, "$.suite.options", error))
            return false;
    }
    return true;
}

static const char *either(const char *given, const char *recorded)
{
    return given ? given : recorded;
}

static bool load_run(Subject *subject, GError **error)
{
    const SuiteEntry *entry = &subject->report->suite;
    const Sources *sources = subject->sources;
    const char *name = either(sources->suite, either(entry->file, entry->name));
    Selection selection = {0};
    if (!name) {
        fail(error, ERROR_INPUT, "the report names no suite; give it with --suite");
        return false;
    }
    if (read_selection(entry->options, &selection, error))
        subject->suite = suite_load(name, &selection, error);
    selection_clear(&selection);
    if (!subject->suite) {
        g_prefix_error(error, "cannot load the run's suite (if it has moved, give --suite): ");
        return false;
    }
    RunOptions options = {.mesh = either(sources->mesh, entry->mesh),
                          .image = either(sources->image, entry->image),
                          .seed = entry->seed,
                          .timeout_s = entry->timeout_s > 0
                                           ? MIN(entry->timeout_s, LONGEST_TIMEOUT_S)
                                           : subject->suite->timeout_s,
                          .reference = sources->reference};
    subject->run = run_new(subject->suite, &options, error);
    if (!subject->run)
        g_prefix_error(error, "cannot read the run's input (if it has moved, give --%s): ",
                       !options.image  ? "mesh"
                       : !options.mesh ? "image"
                                       : "mesh or --image");
    return subject->run != NULL;
}

static const Config *find_config(const SuiteCase *spec, int part, const char *id)
{
    for (guint i = 0; i < spec->configs->len; i++) {
        const Config *config = &g_array_index(spec->configs, Config, i);
        g_autofree char *name = config_name(config);
        g_autofree char *own_id =
            g_strjoin("/", spec->workload->name, suite_case_part_name(spec, part), name, NULL);
        if (strcmp(own_id, id) == 0)
            return config;
    }
    return NULL;
}

static bool find_trial(Subject *subject, GError **error)
{
    const GPtrArray *cases = subject->run->cases;
    for (guint i = 0; i < cases->len; i++) {
        LoadedCase *loaded = cases->pdata[i];
        for (guint j = 0; j < loaded->spec->parts->len; j++) {
            subject->part = g_array_index(loaded->spec->parts, int, j);
            const Config *config = find_config(loaded->spec, subject->part, subject->result->id);
            if (config) {
                subject->trial = trial_new(loaded, config, &subject->target);
                return true;
            }
        }
    }
    fail(error, ERROR_INPUT, "the suite %s no longer has %s", subject->suite->name,
         subject->result->id);
    return false;
}

/* The size "max" is whatever the driver allowed at the time. */
static bool restore_work_group(Subject *subject, GError **error)
{
    WorkGroup *group = &subject->trial->config.work_group;
    if (!group->at_limit)
        return true;
    *group = subject->result->work_group;
    group->at_limit = true;
    return (group->dimensions < 3 && MAX(group->size[0], group->size[1]) <= MOST_GROUP_SIDE) ||
           fail(error, ERROR_INPUT, "the result's work_group is no kernel's limit");
}

static bool make_job(Subject *subject, const int *parts, int count, GError **error)
{
    const Trial *trial = subject->trial;
    const Result *planned = trial->results[subject->part];
    if (planned->status == STATUS_SKIP)
        return fail(error, ERROR_INPUT, "the device cannot run it: %s", planned->message);
    job_free(subject->job);
    subject->job = loaded_case_job(trial->loaded, &(JobRequest){&trial->config, parts, count},
                                   subject->device, error);
    return subject->job != NULL;
}

Subject *subject_new(const Report *report, const Result *result, const Sources *sources,
                     GError **error)
{
    g_autoptr(Subject) subject = g_new0(Subject, 1);
    subject->report = report;
    subject->result = result;
    subject->sources = sources;
    subject->device = report_find_device(report, result->device);
    subject->notes = g_ptr_array_new_with_free_func(g_free);
    /* The trial's results go to a report that nobody reads. */
    subject->target = (Target){.report = report_new(), .device = subject->device};
    uint64_t alignment = subject->device->alignment_bits;
    if (alignment > MOST_ALIGNMENT_BITS || (alignment & (alignment - 1)) != 0) {
        fail(error, ERROR_INPUT, "the device's alignment_bits is not an alignment");
        return NULL;
    }
    bool made = load_run(subject, error) && find_trial(subject, error) &&
                restore_work_group(subject, error) && make_job(subject, &subject->part, 1, error);
    return made ? g_steal_pointer(&subject) : NULL;
}

void subject_free(Subject *subject)
{
    if (!subject)
        return;
    attempt_free(subject->failure);
    worker_free(subject->worker);
    job_free(subject->job);
    trial_free(subject->trial);
    run_free(subject->run);
    suite_free(subject->suite);
    survey_free(subject->survey);
    report_free(subject->target.report);
    g_ptr_array_unref(subject->notes);
    g_free(subject);
}

static void note(Subject *subject, const char *text)
{
    g_ptr_array_add(subject->notes, g_strdup(text));
}

/* Leaves the target without a driver if the same version of the device's is not here. */
static bool find_device(Subject *subject, GError **error)
{
    SurveyRequest request = {.drivers = subject->sources->drivers,
                             .timeout_s = subject->run->options.timeout_s};
    subject->survey = survey_new(&request, error);
    for (guint i = 0; subject->survey && i < subject->survey->targets->len; i++) {
        const Target *target = subject->survey->targets->pdata[i];
        const Device *device = target->device;
        if (strcmp(device->name, subject->device->name) == 0 &&
            strcmp(device->driver_version, subject->device->driver_version) == 0 &&
            (!subject->target.driver || strcmp(device->id, subject->device->id) == 0)) {
            subject->target.driver = target->driver;
            subject->target.index = target->index;
        }
    }
    return subject->survey != NULL;
}

static bool find_expectations(Subject *subject, GError **error)
{
    Trial *trial = subject->trial;
    reference_lend(subject->run, trial, NULL);
    if (run_stopped(subject->run)) {
        g_propagate_error(error, g_error_copy(subject->run->error));
        return false;
    }
    if (trial->loaded->spec->outline.needs_reference && !trial->answer)
        return fail(error, ERROR_INPUT,
                    "no device here can give the kernel's right answer; name one with --reference");
    if (trial->unjudged)
        g_ptr_array_add(subject->notes,
                        g_strdup_printf("Any output passes, as no device gave a right answer: %s",
                                        trial->unjudged));
    subject->expectations = trial_expectations(trial);
    return true;
}

/* A report is not trusted to give a compiler on this machine any but the specification's options.
 */
static bool has_plain_options(const Config *config)
{
    return g_regex_match_simple("^( *-(cl-[\\w.=-]+|D[\\w.=+-]+|w|Werror))*$",
                                config->build_options, G_REGEX_DOLLAR_ENDONLY, 0);
}

static bool failed_only_in_company(const Subject *subject)
{
    return g_str_has_prefix(subject->result->message, ONLY_IN_COMPANY);
}

/* Keeps the attempt, and with it the outputs of the launch that failed, if the subject's part did.
 */
static bool fails_here(Subject *subject, const int *parts, int count)
{
    static const Block warm_launches = {.least_launches = 20};
    Trial *trial = subject->trial;
    g_autoptr(Attempt) attempt =
        attempt_begin(trial, subject->worker, parts, count, subject->run->options.timeout_s);
    attempt_load(attempt, NULL);
    attempt_check(attempt);
    if (!trial->loaded->spec->workload->untimed)
        attempt_time(attempt, &warm_launches, 0);
    if (count > 1 || attempt_passed(attempt))
        attempt_end(attempt, false);
    /* Another part may have a crash of its own. */
    bool failed = attempt->error && (count == 1 || failed_only_in_company(subject) ||
                                     !error_is_outcome(attempt->error));
    for (int i = 0; i < count; i++)
        failed |= parts[i] == subject->part && attempt->findings[i].message;
    if (failed)
        subject->failure = g_steal_pointer(&attempt);
    return failed;
}

static bool take_whole_program(Subject *subject, GError **error)
{
    const GArray *parts = subject->trial->parts;
    note(subject, "It fails only among the other probes of its program, so they are here too.");
    return make_job(subject, (const int *)parts->data, (int)parts->len, error);
}

static bool try_here(Subject *subject, GError **error)
{
    const GArray *parts = subject->trial->parts;
    subject->worker = worker_new(subject->target.driver, subject->target.index);
    bool alone = fails_here(subject, &subject->part, 1);
    bool in_company =
        !alone && parts->len > 1 && fails_here(subject, (const int *)parts->data, (int)parts->len);
    const GError *cause = subject->failure ? subject->failure->error : NULL;
    if (cause && !error_is_outcome(cause)) {
        g_propagate_error(error, g_error_copy(cause));
        return false;
    }
    if (!alone && !in_company)
        note(subject, "It did not fail again when this reproducer was made.");
    return !in_company || take_whole_program(subject, error);
}

static bool is_worth_trying(const Subject *subject)
{
    Status status = subject->result->status;
    const Trial *trial = subject->trial;
    if (!has_plain_options(&trial->config))
        return false;
    if (trial->parts->len > 1 && status_is_failure(status) && status != STATUS_TIMEOUT)
        return true;
    return status == STATUS_WRONG && pictures_can_be_drawn(subject);
}

bool subject_complete(Subject *subject, GError **error)
{
    bool needs_reference = subject->trial->loaded->spec->outline.needs_reference;
    if (((needs_reference || subject->sources->drivers) && !find_device(subject, error)) ||
        !find_expectations(subject, error))
        return false;
    if (!is_worth_trying(subject))
        return true;
    if (!subject->survey && !find_device(subject, error))
        return false;
    if (subject->target.driver)
        return try_here(subject, error);
    subject->untried = true;
    return !failed_only_in_company(subject) || take_whole_program(subject, error);
}

const char *subject_named_driver(const Subject *subject)
{
    if (!subject->sources->drivers)
        return NULL;
    const Driver *driver = subject->target.driver;
    return (driver ? driver : (const Driver *)subject->survey->drivers->pdata[0])->named;
}

/* The title's part that names the device. */
static char *reference_device(const char *title)
{
    const char *end = strstr(title, ", running ");
    return end ? g_strndup(title, (size_t)(end - title)) : g_strdup(title);
}

char *subject_job_mismatch(const Subject *subject)
{
    const Result *result = subject->result;
    g_autofree char *fingerprint =
        loaded_case_job_fingerprint(subject->trial->loaded, subject->job);
    if (!result->fingerprint || strcmp(result->fingerprint, fingerprint) == 0)
        return NULL;
    return g_strdup_printf("the job's fingerprint is now %s, and the report's is %s: the "
                           "kernel, its parameters or its input have changed since that run "
                           "(by clvet %s; this is " PACKAGE_VERSION ")",
                           fingerprint, result->fingerprint,
                           either(subject->report->tool_version, "of unknown version"));
}

char *subject_answer_mismatch(const Subject *subject)
{
    const Result *result = subject->result;
    const Trial *trial = subject->trial;
    if (!result->reference || !trial->answer || subject->sources->reference)
        return NULL;
    g_autofree char *then = reference_device(result->reference);
    g_autofree char *now = reference_device(trial->unjudged ? "no device" : trial->answer->title);
    if (strcmp(then, now) == 0)
        return NULL;
    return g_strdup_printf("the right answer came from %s, and now comes from %s; --reference can "
                           "name a driver",
                           then, now);
}
