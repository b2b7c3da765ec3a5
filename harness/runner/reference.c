#include "runner/reference.h"

#include <string.h>

#include "runner/outcome.h"

#define POCL_PLATFORM "Portable Computing Language"
enum { MOST_RUNS = 5, MOST_HANGS = 2 };

struct References {
    Survey *installed;
    Survey *named;
    GHashTable *answers; /* Answer, by case, target and optimization. */
};

static void answer_free(void *pointer)
{
    Answer *answer = pointer;
    opinion_free(answer->opinion);
    g_free(answer->title);
    g_ptr_array_unref(answer->expectations);
    g_free(answer);
}

static References *references_of(Run *run)
{
    if (!run->references) {
        run->references = g_new0(References, 1);
        run->references->answers =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, answer_free);
    }
    return run->references;
}

void references_free(References *references)
{
    if (!references)
        return;
    g_hash_table_unref(references->answers);
    survey_free(references->installed);
    survey_free(references->named);
    g_free(references);
}

void references_forget(Run *run)
{
    if (run->references)
        g_hash_table_remove_all(run->references->answers);
}

/* A layer is part of what is tested, so a reference runs without any. */
static Survey *survey_bare(Run *run, char **drivers)
{
    SurveyRequest request = {.drivers = drivers,
                             .settings = (char *[]){"OPENCL_LAYERS=", NULL},
                             .timeout_s = run->options.timeout_s};
    g_autoptr(GError) error = NULL;
    Survey *survey = survey_new(&request, &error);
    if (survey && drivers && survey->targets->len == 0)
        fail(&error, ERROR_INPUT, "--reference: %s offers no device", drivers[0]);
    if (error)
        run_stop(run, error);
    return survey;
}

GPtrArray *reference_candidates(Run *run)
{
    References *references = references_of(run);
    if (!references->installed)
        references->installed = survey_bare(run, NULL);
    GPtrArray *targets = g_ptr_array_new();
    if (references->installed)
        g_ptr_array_extend(targets, references->installed->targets, NULL, NULL);
    for (int side = 0; side < run->side_count; side++)
        g_ptr_array_extend(targets, run->surveys[side]->targets, NULL, NULL);
    return targets;
}

static const Target *named_target(Run *run)
{
    References *references = references_of(run);
    if (run->options.reference && !references->named)
        references->named = survey_bare(run, (char *[]){(char *)run->options.reference, NULL});
    const Survey *survey = references->named;
    return survey && survey->targets->len > 0 ? survey->targets->pdata[0] : NULL;
}

static const Target *pocl_target(Run *run)
{
    g_autoptr(GPtrArray) targets = reference_candidates(run);
    for (guint i = 0; i < targets->len; i++) {
        const Target *target = targets->pdata[i];
        if (target->device->type == DEVICE_CPU &&
            strcmp(target->device->platform, POCL_PLATFORM) == 0)
            return target;
    }
    return NULL;
}

char *target_title(const Target *target)
{
    return g_strdup_printf("%s (driver %s)", target->device->name, target->device->driver_version);
}

/* Two cards of one kind under one driver would make the same mistakes. */
static bool is_same_device(const Target *left, const Target *right)
{
    g_autofree char *left_title = target_title(left);
    g_autofree char *right_title = target_title(right);
    return strcmp(left_title, right_title) == 0;
}

Config answer_config(const Answer *answer, Config config)
{
    if (answer->unoptimized) {
        g_autofree char *options = g_strconcat(config.build_options, " -cl-opt-disable", NULL);
        config.build_options = g_intern_string(g_strchug(options));
    }
    return config;
}

/* What may make one configuration's answer wrong: each of its variant's parameter values, or where
 * there is only one variant, its work-group size. */
static char **traits_of(const SuiteCase *spec, const Config *config)
{
    g_autofree char *group = work_group_name(&config->work_group);
    return g_strsplit(spec->outline.variants->len > 1 ? config->variant : group, "+", -1);
}

/* The configuration that shares the fewest traits with those `asked`; NULL once each is like one.
 */
static const Config *next_voter(const SuiteCase *spec, const GPtrArray *asked, const bool *skipped)
{
    const Config *voter = NULL;
    guint fewest = G_MAXUINT;
    for (guint i = 0; i < spec->configs->len && fewest > 0; i++) {
        if (skipped[i])
            continue;
        const Config *config = &g_array_index(spec->configs, Config, i);
        g_auto(GStrv) traits = traits_of(spec, config);
        guint shared = 0;
        bool fresh = true;
        for (guint j = 0; j < asked->len; j++) {
            fresh &= !g_strv_equal((const char *const *)traits, asked->pdata[j]);
            for (char **trait = traits; *trait; trait++)
                shared += g_strv_contains(asked->pdata[j], *trait);
        }
        if (fresh && shared < fewest) {
            voter = config;
            fewest = shared;
        }
    }
    return voter;
}

/* The kernel may be wrong, hang or not build at any one parameter value. So the answer is the first
 * opinion that an unlike configuration confirms, and failing that the first of all. */
static Opinion *vote(Run *run, LoadedCase *loaded, const Target *target, const Answer *answer,
                     GError **error)
{
    g_autoptr(GPtrArray) asked = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autoptr(GPtrArray) opinions = g_ptr_array_new_with_free_func((GDestroyNotify)opinion_free);
    const GArray *configs = loaded->spec->configs;
    g_autofree bool *skipped = g_new0(bool, configs->len);
    int hangs = 0;
    for (const Config *own; asked->len < MOST_RUNS && hangs < MOST_HANGS &&
                            (own = next_voter(loaded->spec, asked, skipped));) {
        Config config = answer_config(answer, (Config){.variant = own->variant,
                                                       .work_group = own->work_group,
                                                       .queues = 1,
                                                       .build_options = ""});
        g_autoptr(GError) cause = NULL;
        g_autoptr(Opinion) opinion =
            opinion_ask(loaded, target, &config, run->options.timeout_s, &cause);
        for (guint j = 0; opinion && j < opinions->len; j++)
            if (opinion_accepts(opinions->pdata[j], opinion))
                return g_ptr_array_steal_index(opinions, j);
        if (opinion)
            g_ptr_array_add(opinions, g_steal_pointer(&opinion));
        /* A variant that does not fit may still run at another work-group size. */
        if (g_error_matches(cause, CLVET_ERROR, ERROR_UNSUPPORTED))
            skipped[own - &g_array_index(configs, Config, 0)] = true;
        else
            g_ptr_array_add(asked, traits_of(loaded->spec, own));
        hangs += g_error_matches(cause, CLVET_ERROR, ERROR_TIMEOUT);
        if (cause && !error_is_outcome(cause))
            run_stop(run, cause);
        if (cause && (!*error || (*error)->code == ERROR_UNSUPPORTED)) {
            g_clear_error(error);
            *error = g_steal_pointer(&cause);
        }
        if (run_stopped(run))
            break;
    }
    return opinions->len > 0 ? g_ptr_array_steal_index(opinions, 0) : NULL;
}

static Answer *answer_of(Run *run, LoadedCase *loaded, const Target *target, bool unoptimized)
{
    GHashTable *answers = references_of(run)->answers;
    g_autofree char *key = g_strdup_printf("%p %p %d", (void *)loaded, (void *)target, unoptimized);
    Answer *answer = g_hash_table_lookup(answers, key);
    if (answer)
        return answer;
    answer = g_new0(Answer, 1);
    answer->unoptimized = unoptimized;
    g_hash_table_insert(answers, g_steal_pointer(&key), answer);

    g_autoptr(GError) error = NULL;
    g_autofree char *device = target_title(target);
    answer->opinion = vote(run, loaded, target, answer, &error);
    if (!answer->opinion) {
        g_assert(error);
        answer->title = g_strdup_printf("on %s, %s", device, error->message);
        answer->expectations = expect_anything(loaded);
        return answer;
    }
    g_autofree char *config = config_name(&answer->opinion->config);
    answer->title = g_strdup_printf("%s, running %s", device, config);
    answer->expectations = g_ptr_array_ref(answer->opinion->expectations);
    for (guint i = 0; i < answer->expectations->len; i++) {
        Expectation *expectation = answer->expectations->pdata[i];
        if (!expectation->rule)
            expectation->rule = answer->title;
    }
    return answer;
}

/* If no device can run the case, the first one's failure explains it. */
static Answer *find_answer(Run *run, const Trial *trial, const Target *old)
{
    enum { NAMED, OLD, POCL, ITSELF, SOURCES };
    const Target *tried[SOURCES] = {0};
    Answer *first = NULL;
    for (int source = NAMED; source < SOURCES && !run_stopped(run); source++) {
        const Target *target = source == NAMED  ? named_target(run)
                               : source == OLD  ? old
                               : source == POCL ? pocl_target(run)
                                                : trial->target;
        for (int earlier = 0; target && earlier < source; earlier++)
            if (earlier != OLD && tried[earlier] && is_same_device(tried[earlier], target))
                target = NULL;
        /* A device that is known only from a report has no driver. */
        if (!target || !target->driver)
            continue;
        tried[source] = target;
        Answer *answer = answer_of(run, trial->loaded, target, source != OLD);
        /* What the user named is never replaced in silence. */
        if (answer->opinion || source == NAMED)
            return answer;
        first = first ? first : answer;
    }
    return first;
}

void reference_lend(Run *run, Trial *trial, const Target *old)
{
    if (!trial->loaded->spec->outline.needs_reference)
        return;
    Answer *answer = trial->answer = find_answer(run, trial, old);
    if (!answer)
        return;
    trial->expectations = answer->expectations;
    trial->unjudged = answer->opinion ? NULL : answer->title;

    Result *result = trial_result(trial);
    g_free(result->reference);
    result->reference = answer->opinion ? g_strdup(answer->title) : NULL;
    result->self_judged = answer->opinion && is_same_device(answer->opinion->target, trial->target);
}
