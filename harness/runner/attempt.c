#include "runner/attempt.h"

#include <string.h>

#include "job/digest.h"
#include "job/staging.h"
#include "runner/fit.h"

static bool call(Attempt *attempt, MessageKind kind, GVariant *request)
{
    g_autoptr(GVariant) reply = worker_call(attempt->worker, kind, request, &attempt->error);
    return reply != NULL;
}

/* Returns a KernelLimits for each step. */
static GVariant *build(Attempt *attempt)
{
    Trial *trial = attempt->trial;
    JobRequest request = {&trial->config, attempt->parts, attempt->part_count};
    job_free(attempt->job);
    attempt->job = loaded_case_job(trial->loaded, &request, trial->target->device, &attempt->error);
    if (!attempt->job)
        return NULL;
    g_autoptr(GVariant) reply =
        worker_call(attempt->worker, REQUEST_BUILD, job_to_variant(attempt->job), &attempt->error);
    GVariant *limits = NULL;
    if (reply)
        g_variant_get(reply, "(d@a(tt))", &attempt->times.build_ns, &limits);
    return limits;
}

static void build_to_fit(Attempt *attempt)
{
    Config *config = &attempt->trial->config;
    if (config->work_group.at_limit && config->work_group.dimensions == 0) {
        g_autoptr(GVariant) limits = build(attempt);
        if (!limits)
            return;
        const GArray *variants = attempt->trial->loaded->spec->outline.variants;
        config->work_group =
            job_largest_work_group(attempt->job, g_variant_get_data(limits),
                                   variant_find(variants, config->variant)->dimensions);
    }
    g_autoptr(GVariant) limits = build(attempt);
    if (limits)
        job_fits_kernels(attempt->job, g_variant_get_data(limits), &attempt->error);
}

Attempt *attempt_begin(Trial *trial, Worker *worker, const int *parts, int part_count,
                       double timeout_s)
{
    Attempt *attempt = g_new0(Attempt, 1);
    attempt->trial = trial;
    attempt->worker = worker;
    attempt->parts = parts ? parts : &g_array_index(trial->parts, int, 0);
    attempt->part_count = parts ? part_count : (int)trial->parts->len;
    attempt->findings = g_new0(Finding, attempt->part_count);
    for (int i = 0; i < attempt->part_count; i++)
        attempt->findings[i].worst_ulp = -1;

    worker_set_timeout(worker, timeout_s * trial->loaded->spec->timeout_share);
    build_to_fit(attempt);
    return attempt;
}

static bool can_inherit(const Attempt *attempt, const Attempt *previous)
{
    return previous && previous->kept && attempt->repeatable && !attempt->trial->picture_path &&
           previous->launch.expectations == attempt->launch.expectations &&
           previous->launch.lifted == attempt->launch.lifted &&
           job_same_buffers(previous->job, attempt->job);
}

void attempt_load(Attempt *attempt, const Attempt *previous)
{
    if (attempt->error)
        return;
    Trial *trial = attempt->trial;
    uint8_t *mailbox = worker_mailbox(attempt->worker, mailbox_size(attempt->job), &attempt->error);
    if (!mailbox)
        return;
    attempt->launch = (Launch){
        .job = attempt->job,
        .expectations = trial_expectations(trial),
        .mailbox = mailbox,
        .lifted = config_lifts_accuracy(&trial->config, trial->target->device),
    };
    attempt->repeatable =
        !trial->loaded->spec->workload->untimed && job_is_repeatable(attempt->job);
    bool inherits = can_inherit(attempt, previous);
    if (inherits) {
        memcpy(attempt->passed, previous->passed, sizeof attempt->passed);
        attempt->findings[0] = previous->findings[0];
        attempt->times.upload_ns = previous->times.upload_ns;
        attempt->times.download_ns = previous->times.download_ns;
    } else {
        mailbox_stage(attempt->job, FIRST_POISON, true, mailbox);
        attempt->staged = FIRST_POISON;
    }
    call(attempt, REQUEST_LOAD, g_variant_new_boolean(inherits));
}

void attempt_free(Attempt *attempt)
{
    if (!attempt)
        return;
    for (int i = 0; i < attempt->part_count; i++)
        g_free(attempt->findings[i].message);
    g_free(attempt->findings);
    g_clear_error(&attempt->error);
    round_free(attempt->round);
    job_free(attempt->job);
    g_free(attempt);
}

static void save_picture(Attempt *attempt)
{
    g_autofree char *path = g_steal_pointer(&attempt->trial->picture_path);
    g_autofree void *output = launch_gather(&attempt->launch, 0);
    g_autoptr(Picture) picture = loaded_case_draw(attempt->trial->loaded, output);
    picture_write_png(picture, path, &attempt->error);
}

/* Of a launch like the present one that passed on these buffers, or 0. */
static uint64_t *passed_digest(Attempt *attempt)
{
    return &attempt->passed[attempt->launch.poison == LAST_POISON][attempt->launch.inputs_returned];
}

static void judge_outputs(Attempt *attempt)
{
    const Launch *launch = &attempt->launch;
    for (int i = 0; i < attempt->part_count; i++)
        if (!attempt->findings[i].message)
            attempt->findings[i] = judge_part(launch, attempt->parts[i]);
    if (attempt->trial->picture_path)
        save_picture(attempt);
    /* A stray write may have damaged the driver's own memory, and the next job must not pay. */
    if (!attempt->error && !judge_untouched(launch, &attempt->error))
        worker_stop(attempt->worker);
    if (attempt->repeatable && attempt_passed(attempt))
        *passed_digest(attempt) =
            mailbox_digest(attempt->job, launch->mailbox, launch->inputs_returned);
}

static void stage(Attempt *attempt)
{
    const Launch *launch = &attempt->launch;
    if (attempt->staged != launch->poison)
        mailbox_stage(attempt->job, launch->poison, false, (uint8_t *)launch->mailbox);
    attempt->staged = 0;
}

/* Judges the device's buffers as they are. They stay there if their very bytes have passed. */
static void judge_device(Attempt *attempt)
{
    bool with_inputs = attempt->launch.inputs_returned;
    if (*passed_digest(attempt)) {
        g_autoptr(GVariant) digest = worker_call(
            attempt->worker, REQUEST_DIGEST, g_variant_new_boolean(with_inputs), &attempt->error);
        if (!digest || g_variant_get_uint64(digest) == *passed_digest(attempt))
            return;
        /* Or a read that fails would leave right answers in the mailbox. */
        stage(attempt);
    }
    if (call(attempt, REQUEST_READ, g_variant_new_boolean(with_inputs)))
        judge_outputs(attempt);
}

/* Launches and judges without the mailbox. False if the device could not poison its own buffers. */
static bool repeat_launch(Attempt *attempt)
{
    g_autoptr(GVariant) ran =
        worker_call(attempt->worker, REQUEST_REPEAT, g_variant_new_byte(attempt->launch.poison),
                    &attempt->error);
    if (!ran)
        return true;
    bool poisoned = g_variant_get_boolean(ran);
    if (poisoned)
        judge_device(attempt);
    return poisoned;
}

static void judge_launch(Attempt *attempt, uint8_t poison, bool with_inputs)
{
    Launch *launch = &attempt->launch;
    if (attempt->error)
        return;
    launch->poison = poison;
    launch->inputs_returned = with_inputs;
    if (*passed_digest(attempt) && repeat_launch(attempt))
        return;
    stage(attempt);
    g_autoptr(GVariant) reply = worker_call(attempt->worker, REQUEST_CHECK,
                                            g_variant_new_boolean(with_inputs), &attempt->error);
    if (!reply)
        return;
    g_variant_get(reply, "(dd)", &attempt->times.upload_ns, &attempt->times.download_ns);
    judge_outputs(attempt);
}

void attempt_check(Attempt *attempt)
{
    /* Later launches could undo a write to an input, so a trial's very first is looked at alone. */
    judge_launch(attempt, FIRST_POISON, !attempt->trial->inputs_seen);
}

static guint append_doubles(GArray *samples, GVariant *reply, size_t child)
{
    g_autoptr(GVariant) array = g_variant_get_child_value(reply, child);
    size_t count = 0;
    const double *values = g_variant_get_fixed_array(array, &count, sizeof *values);
    g_array_append_vals(samples, values, (guint)count);
    return (guint)count;
}

void attempt_time(Attempt *attempt, const Block *block, int round_number)
{
    if (!attempt_passed(attempt))
        return;
    worker_extend_timeout(attempt->worker, block->duration_ns);
    g_autoptr(GVariant) reply =
        worker_call(attempt->worker, REQUEST_TIME,
                    g_variant_new("(dduu)", block->warm_up_ns, block->duration_ns,
                                  block->least_launches, block->most_launches),
                    &attempt->error);
    if (!reply)
        return;
    if (!attempt->round)
        attempt->round = round_new(round_number);
    append_doubles(attempt->round->host_ns, reply, 0);
    double launches = append_doubles(attempt->round->device_ns, reply, 1);
    g_array_append_val(attempt->round->blocks, launches);
}

void attempt_end(Attempt *attempt, bool case_goes_on)
{
    bool probed = attempt->launch.poison && attempt->job->host_probe;
    attempt->launch.inputs_returned = false;
    if (attempt->round && !attempt->error)
        judge_device(attempt);
    /* Outputs that were right already would hide a driver that stops working once it is warm. */
    if (!probed && (!attempt->round || attempt_passed(attempt)))
        judge_launch(attempt, LAST_POISON, true);
    bool keep = case_goes_on && attempt->repeatable && attempt_passed(attempt);
    if (!attempt->error)
        attempt->kept = call(attempt, REQUEST_UNLOAD, g_variant_new_boolean(keep)) && keep;
}

bool attempt_passed(const Attempt *attempt)
{
    for (int i = 0; i < attempt->part_count; i++)
        if (attempt->findings[i].message)
            return false;
    return !attempt->error;
}
