#include "runner/attempt.h"

#include "job/staging.h"
#include "runner/fit.h"

static bool call(Attempt *attempt, MessageKind kind)
{
    g_autoptr(GVariant) reply = worker_call(attempt->worker, kind, NULL, &attempt->error);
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

static bool build_to_fit(Attempt *attempt)
{
    Config *config = &attempt->trial->config;
    if (config->work_group.at_limit && config->work_group.dimensions == 0) {
        g_autoptr(GVariant) limits = build(attempt);
        if (!limits)
            return false;
        const GArray *variants = attempt->trial->loaded->spec->outline.variants;
        config->work_group =
            job_largest_work_group(attempt->job, g_variant_get_data(limits),
                                   variant_find(variants, config->variant)->dimensions);
    }
    g_autoptr(GVariant) limits = build(attempt);
    return limits && job_fits_kernels(attempt->job, g_variant_get_data(limits), &attempt->error);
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
    if (!build_to_fit(attempt))
        return attempt;
    uint8_t *mailbox = worker_mailbox(worker, mailbox_size(attempt->job), &attempt->error);
    if (!mailbox)
        return attempt;
    attempt->launch = (Launch){
        .job = attempt->job,
        .expectations = trial_expectations(trial),
        .mailbox = mailbox,
        .lifted = config_lifts_accuracy(&trial->config, trial->target->device),
    };
    mailbox_stage(attempt->job, FIRST_POISON, true, mailbox);
    call(attempt, REQUEST_LOAD);
    return attempt;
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
}

static void judge_launch(Attempt *attempt, uint8_t poison, bool with_inputs)
{
    Launch *launch = &attempt->launch;
    if (attempt->error)
        return;
    /* Beginning the attempt staged the first launch. */
    if (poison != FIRST_POISON)
        mailbox_stage(attempt->job, poison, false, (uint8_t *)launch->mailbox);
    launch->poison = poison;
    launch->inputs_returned = with_inputs;
    g_autoptr(GVariant) reply = worker_call(attempt->worker, REQUEST_CHECK,
                                            g_variant_new_boolean(with_inputs), &attempt->error);
    if (!reply)
        return;
    g_variant_get(reply, "(dd)", &attempt->times.upload_ns, &attempt->times.download_ns);
    judge_outputs(attempt);
}

void attempt_check(Attempt *attempt)
{
    judge_launch(attempt, FIRST_POISON, false);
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

void attempt_end(Attempt *attempt)
{
    bool probed = attempt->launch.poison && attempt->job->host_probe;
    if (attempt->round && !attempt->error && call(attempt, REQUEST_READ))
        judge_outputs(attempt);
    /* Outputs that were right already would hide a driver that stops working once it is warm. */
    if (!probed && (!attempt->round || attempt_passed(attempt)))
        judge_launch(attempt, LAST_POISON, true);
    if (!attempt->error)
        call(attempt, REQUEST_UNLOAD);
}

bool attempt_passed(const Attempt *attempt)
{
    for (int i = 0; i < attempt->part_count; i++)
        if (attempt->findings[i].message)
            return false;
    return !attempt->error;
}

static void record_bound(const Attempt *attempt, int part, Check *check)
{
    const GPtrArray *expectations = attempt->launch.expectations;
    for (guint i = 0; expectations && i < expectations->len; i++) {
        const Expectation *expectation = expectations->pdata[i];
        if (expectation->part != part)
            continue;
        Bound bound = expectation->policy                 ? BOUND_POLICY
                      : expectation->kind == EXPECT_EXACT ? BOUND_EXACT
                                                          : BOUND_SPECIFICATION;
        check->bound = MAX(check->bound, bound);
        if (attempt->launch.lifted && expectation_is_liftable(expectation))
            check->bound = BOUND_LIFTED;
        check->undecided = MAX(check->undecided, expectation->undecided);
    }
}

static void record_part(Attempt *attempt, int part, const Finding *finding)
{
    Check *check = &attempt->trial->results[part]->check;
    record_bound(attempt, part, check);
    check->elements = MAX(check->elements, finding->elements);
    check->bad = check->bad ? check->bad : finding->bad;
    check->worst_ulp = MAX(check->worst_ulp, finding->worst_ulp);
    check->worst_error = MAX(check->worst_error, finding->worst_error);

    g_autoptr(GError) wrong =
        finding->message ? g_error_new_literal(CLVET_ERROR, ERROR_WRONG, finding->message) : NULL;
    if (!wrong && attempt->trial->unjudged)
        fail(&wrong, ERROR_DRIVER, "it ran, but there is no right answer to judge it by: %s",
             attempt->trial->unjudged);
    trial_record(attempt->trial, part, attempt->error ? attempt->error : wrong);
}

static void record_work(Attempt *attempt, Result *result)
{
    const Trial *trial = attempt->trial;
    if (!result->fingerprint) {
        result->fingerprint = loaded_case_job_fingerprint(trial->loaded, attempt->job);
        result->work = attempt->job->work;
        result->bytes = attempt->job->bytes;
        result->flops = attempt->job->flops;
        result->commands = job_phase_steps(attempt->job, PHASE_WORK);
        result->time.build_ns = attempt->times.build_ns;
        loaded_case_times(trial->loaded, &trial->config, trial->target->device, &result->time);
    }
    if (attempt->round && attempt_passed(attempt)) {
        g_ptr_array_add(result->rounds, g_steal_pointer(&attempt->round));
        result->time.upload_ns = attempt->times.upload_ns;
        result->time.download_ns = attempt->times.download_ns;
    }
}

/* For a reproducer, which has the probe alone in its job. */
static void record_failed_probe(const Trial *trial, int part)
{
    Result *result = trial->results[part];
    if (!status_is_failure(result->status) || result->fingerprint)
        return;
    g_autoptr(Job) job = loaded_case_job(trial->loaded, &(JobRequest){&trial->config, &part, 1},
                                         trial->target->device, NULL);
    result->fingerprint = job ? loaded_case_job_fingerprint(trial->loaded, job) : NULL;
}

void attempt_record(Attempt *attempt)
{
    Trial *trial = attempt->trial;
    for (int i = 0; i < attempt->part_count; i++) {
        record_part(attempt, attempt->parts[i], &attempt->findings[i]);
        trial->results[attempt->parts[i]]->work_group = trial->config.work_group;
        if (trial->loaded->spec->workload->untimed)
            record_failed_probe(trial, attempt->parts[i]);
    }
    if (attempt->job && !trial->loaded->spec->workload->untimed)
        record_work(attempt, trial_result(trial));
}
