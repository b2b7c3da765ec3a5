#include "runner/blame.h"

#include <string.h>

#include "runner/reference.h"

/* For each answer. Each costs up to three builds. */
enum { MOST_DISPUTES = 8 };

#define UNSETTLED "an expected file or a third driver would settle which is wrong"

static Opinion *ask(Run *run, const Trial *trial, const Target *target, Config config)
{
    return run_stopped(run)
               ? NULL
               : opinion_ask(trial->loaded, target, &config, run->options.timeout_s, NULL);
}

/* Versions of one driver share most of their faults, so a third must be another platform. */
static bool is_third(const Target *target, const Trial *trial)
{
    const char *platform = target->device->platform;
    return strcmp(platform, trial->target->device->platform) != 0 &&
           strcmp(platform, trial->answer->opinion->target->device->platform) != 0;
}

static char *ask_third(Run *run, const Trial *trial)
{
    const Opinion *reference = trial->answer->opinion;
    g_autoptr(GPtrArray) targets = reference_candidates(run);
    for (guint i = 0; i < targets->len; i++) {
        const Target *target = targets->pdata[i];
        g_autoptr(Opinion) third =
            is_third(target, trial) ? ask(run, trial, target, trial->config) : NULL;
        if (!third)
            continue;
        g_autofree char *title = target_title(target);
        if (opinion_accepts(reference, third))
            return g_strdup_printf("%s agrees with the reference, so the tested device is wrong",
                                   title);
        g_autoptr(Opinion) tested = ask(run, trial, trial->target, trial->config);
        if (tested && opinion_accepts(third, tested))
            return g_strdup_printf("%s agrees with the tested device, so the reference is wrong",
                                   title);
        return g_strdup_printf("%s agrees with neither, so suspect the kernel or its tolerance",
                               title);
    }
    return g_strdup(UNSETTLED);
}

static char *look_into(Run *run, const Trial *trial)
{
    Answer *answer = trial->answer;
    if (answer->disputes++ >= MOST_DISPUTES)
        return g_strdup_printf("only a case's first %d disagreements are looked into",
                               MOST_DISPUTES);
    const Opinion *reference = answer->opinion;
    Config config = answer_config(answer, trial->config);
    g_autofree char *name = config_name(&config);
    g_autofree char *reference_name = config_name(&reference->config);
    if (strcmp(name, reference_name) != 0) {
        g_autoptr(Opinion) again = ask(run, trial, reference->target, config);
        if (!again)
            return g_strdup("the reference device cannot run this configuration, so suspect the "
                            "kernel; an expected file would settle it");
        if (!opinion_accepts(reference, again))
            return g_strdup("the reference device too gives another answer in this configuration, "
                            "so suspect the kernel or its tolerance");
    }
    return ask_third(run, trial);
}

static void blame(Run *run, Trial *trial)
{
    Result *result = trial_result(trial);
    /* Only an element that the reference decided cites it. */
    if (trial->blamed || result->status != STATUS_WRONG || !result->reference ||
        !strstr(result->message, result->reference))
        return;
    trial->blamed = true;
    g_autofree char *finding = result->message;
    g_autofree char *tested = target_title(trial->target);
    g_autofree char *verdict = look_into(run, trial);
    result->message =
        g_strdup_printf("%s disagrees with the reference: %s; %s", tested, finding, verdict);
}

void blame_disagreements(Run *run, const GPtrArray *trials)
{
    for (guint i = 0; i < trials->len; i++)
        for (Trial *trial = trials->pdata[i]; trial && !run_stopped(run); trial = trial->partner)
            if (trial->answer && !trial->settled)
                blame(run, trial);
}
