#include "user/launch.h"

#include <string.h>

#include "base/text.h"

const Field launch_fields[] = {
    {FIELD(UserLaunch, kernel, TEXT)},
    {FIELD(UserLaunch, args, JSON), .required = true},
    {FIELD(UserLaunch, global, JSON), .required = true},
    {FIELD(UserLaunch, offset, JSON)},
    {FIELD(UserLaunch, local, JSON)},
    {FIELD(UserLaunch, round_up, BOOL)},
    {0},
};

void user_launch_free(UserLaunch *launch)
{
    fields_clear(launch_fields, launch);
    g_free(launch->where);
    g_free(launch);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(UserLaunch, user_launch_free)

static bool find_kernel(UserLaunch *launch, const Program *program, GError **error)
{
    g_auto(GStrv) names = program_kernel_names(program);
    if (!launch->kernel && g_strv_length(names) == 1)
        launch->kernel = g_strdup(names[0]);
    g_autofree char *suggestion =
        text_suggest(launch->kernel ? launch->kernel : "", (const char *const *)names);
    if (!launch->kernel)
        return fail(error, ERROR_INPUT, "%s: the key \"kernel\" is missing; %s", launch->where,
                    suggestion);
    launch->signature = program_kernel(program, launch->kernel);
    /* A macro may declare the kernel, or even make up its name. */
    return (is_identifier(launch->kernel) &&
            (program_mentions(program, launch->kernel) || program_mentions(program, "##"))) ||
           fail(error, ERROR_INPUT, "%s.kernel: the source has no kernel \"%s\"; %s", launch->where,
                launch->kernel, suggestion);
}

UserLaunch *user_launch_read(const cJSON *object, const Program *program, const char *where,
                             GError **error)
{
    g_autoptr(UserLaunch) launch = g_new0(UserLaunch, 1);
    launch->where = g_strdup(where);
    if (!fields_read(launch_fields, object, launch, UNKNOWN_KEYS_FAIL, where, error) ||
        !find_kernel(launch, program, error))
        return NULL;
    const Signature *signature = launch->signature;
    if (signature && signature->sure && signature->group && !launch->local) {
        g_autofree char *sizes = g_strjoinv(", ", signature->group);
        fail(error, ERROR_INPUT, "%s: the kernel requires work-groups of (%s), so give \"local\"",
             where, sizes);
        return NULL;
    }
    return g_steal_pointer(&launch);
}

/* `sizes` must be as many as the launch's dimensions. */
static bool read_sizes(const UserLaunch *launch, const char *key, const cJSON *text, Scope *scope,
                       SizeRules rules, size_t *sizes, GError **error)
{
    g_autofree char *where = g_strjoin(".", launch->where, key, NULL);
    int count = evaluate_sizes(text, scope, rules, sizes, where, error);
    return count > 0 && (count == list_length(launch->global) ||
                         fail(error, ERROR_INPUT, "%s: found %d sizes, but \"global\" has %d",
                              where, count, list_length(launch->global)));
}

/* The swept size in as many dimensions as a launch has. */
static WorkGroup fit_group(const WorkGroup *swept, int dimensions)
{
    WorkGroup group = {.dimensions = swept->dimensions > 0 ? dimensions : 0, .size = {1, 1, 1}};
    if (swept->dimensions > dimensions)
        group.size[0] = work_group_items(swept);
    else
        memcpy(group.size, swept->size, (size_t)swept->dimensions * sizeof(size_t));
    return group;
}

bool user_launch_add(const UserLaunch *launch, Job *job, const GPtrArray *buffers, Scope *scope,
                     const WorkGroup *swept, bool *needs_size, GError **error)
{
    Step *step = job_add_launch(job, PHASE_WORK, 0, launch->kernel);
    step->dimensions = MIN(list_length(launch->global), 3);
    step->swept = !launch->local;
    WorkGroup group = fit_group(swept, step->dimensions);
    if (launch->local) {
        group.dimensions = step->dimensions;
        if (!read_sizes(launch, "local", launch->local, scope, (SizeRules){1, 3, false}, group.size,
                        error))
            return false;
    }
    g_auto(Scope) inner = {.outer = scope};
    scope_set_work_group(&inner, &group);
    g_autofree char *place = g_strconcat(launch->where, ".args", NULL);
    if (!read_sizes(launch, "global", launch->global, &inner, (SizeRules){1, 3, true}, step->global,
                    error) ||
        (launch->offset && !read_sizes(launch, "offset", launch->offset, &inner,
                                       (SizeRules){0, 3, false}, step->offset, error)) ||
        !arguments_add(step, launch->args, buffers, launch->signature, &inner, place, error))
        return false;
    for (int i = 0; i < MIN(group.dimensions, 3); i++) {
        step->local[i] = group.size[i];
        if (launch->round_up)
            step->global[i] = round_up(step->global[i], step->local[i]);
    }
    *needs_size |= step->swept && inner.used;
    return true;
}

bool step_check_division(const Step *step, GError **error)
{
    for (int i = 0; i < step->dimensions; i++)
        if (step->local[i] > 0 && step->global[i] % step->local[i] != 0)
            return fail(error, ERROR_UNSUPPORTED,
                        "needs work-groups that divide the global size, and %zu does not divide "
                        "%zu; if %s checks its bounds, set \"round_up\": true",
                        step->local[i], step->global[i], step->kernel);
    return true;
}
