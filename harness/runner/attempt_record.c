/* The half of an attempt that writes to the report. */
#include "runner/attempt.h"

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
    if (finding->bad > 0) {
        check->bad = check->bad ? check->bad : finding->bad;
        check->fewest_bad = check->most_bad ? MIN(check->fewest_bad, finding->bad) : finding->bad;
        check->most_bad = MAX(check->most_bad, finding->bad);
    }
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
        result->time.build_ns = MAX(attempt->times.build_ns, trial->build_ns);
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
    if (attempt->job && !trial->loaded->spec->workload->untimed) {
        record_work(attempt, trial_result(trial));
        trial->inputs_seen |= attempt_passed(attempt);
    }
}
