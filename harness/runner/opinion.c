#include "runner/opinion.h"

#include "runner/attempt.h"

static GPtrArray *expect_like(const LoadedCase *loaded, const GPtrArray *outputs)
{
    GPtrArray *expectations = g_ptr_array_new_with_free_func((GDestroyNotify)expectation_free);
    loaded->spec->workload->expect_like(loaded->spec->params, outputs, expectations);
    return expectations;
}

GPtrArray *expect_anything(const LoadedCase *loaded)
{
    return expect_like(loaded, NULL);
}

void opinion_free(Opinion *opinion)
{
    if (!opinion)
        return;
    g_ptr_array_unref(opinion->outputs);
    g_clear_pointer(&opinion->expectations, g_ptr_array_unref);
    g_free(opinion);
}

Opinion *opinion_ask(LoadedCase *loaded, const Target *target, const Config *config,
                     double timeout_s, GError **error)
{
    const SuiteCase *spec = loaded->spec;
    g_autofree char *lack = spec->workload->lacks(spec->params, 0, target->device);
    if (lack) {
        fail(error, ERROR_UNSUPPORTED, "%s", lack);
        return NULL;
    }
    g_autoptr(GPtrArray) anything = expect_anything(loaded);
    Trial trial = {.loaded = loaded,
                   .config = *config,
                   .target = (Target *)target,
                   .parts = spec->parts,
                   .expectations = anything};
    g_autoptr(Opinion) opinion = g_new(Opinion, 1);
    *opinion = (Opinion){target, *config, g_ptr_array_new_with_free_func(g_free), NULL};

    g_autoptr(Worker) worker = worker_new(target->driver, target->index);
    g_autoptr(Attempt) attempt = attempt_begin(&trial, worker, NULL, 0, timeout_s);
    attempt_load(attempt, NULL);
    attempt_check(attempt);
    if (attempt_passed(attempt)) {
        for (guint i = 0; i < anything->len; i++)
            g_ptr_array_add(opinion->outputs, launch_gather(&attempt->launch, (int)i));
        /* The second launch starts from other poison, which shows what the first left unwritten. */
        attempt->launch.expectations = opinion->expectations =
            expect_like(loaded, opinion->outputs);
        attempt_end(attempt, false);
    }
    if (attempt_passed(attempt))
        return g_steal_pointer(&opinion);
    if (attempt->error)
        g_propagate_error(error, g_steal_pointer(&attempt->error));
    else if (opinion->expectations)
        fail(error, ERROR_WRONG,
             "two launches differ, so the kernel has a race or leaves elements unwritten (if it is "
             "meant to, give the output a \"fill\"): %s",
             attempt->findings[0].message);
    else
        fail(error, ERROR_WRONG, "%s", attempt->findings[0].message);
    return NULL;
}

bool opinion_accepts(const Opinion *opinion, const Opinion *other)
{
    for (guint i = 0; i < other->outputs->len; i++)
        if (!expectation_allows(opinion->expectations->pdata[i], other->outputs->pdata[i]))
            return false;
    return true;
}
