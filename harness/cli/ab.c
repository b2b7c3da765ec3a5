/* clvet ab */
#include <string.h>

#include "analysis/pairing.h"
#include "cli/gate.h"
#include "cli/output.h"
#include "cli/testing.h"
#include "runner/confirm.h"

static const char *const side_names[MAX_SIDES] = {"old", "new"};

typedef struct {
    char **variables[MAX_SIDES];
    char *directory;
} AbOptions;

static void ab_options_clear(AbOptions *options)
{
    g_strfreev(options->variables[SIDE_OLD]);
    g_strfreev(options->variables[SIDE_NEW]);
    g_free(options->directory);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AbOptions, ab_options_clear)

static bool check_variables(const AbOptions *options, GError **error)
{
    for (int side = 0; side < MAX_SIDES; side++)
        for (char **variable = options->variables[side]; variable && *variable; variable++)
            if (**variable == '=' || !strchr(*variable, '='))
                return fail(error, ERROR_INPUT, "--%s-env: expected NAME=VALUE, not \"%s\"",
                            side_names[side], *variable);
    return true;
}

static bool add_side(Testing *testing, const AbOptions *options, const Gate *gate, int side,
                     char *driver, GError **error)
{
    if (!testing_survey(testing, (char *[]){driver, NULL}, options->variables[side], error))
        return false;
    Report *report = testing->run->surveys[side]->report;
    if (gate->threshold)
        cJSON_AddNumberToObject(report->suite.options, "threshold",
                                gate->compare.threshold_percent);
    /* Only their names: a value may be a secret. */
    cJSON *names = cJSON_AddArrayToObject(report->suite.options, "variables");
    for (char **variable = options->variables[side]; variable && *variable; variable++) {
        g_autofree char *name = g_utf8_make_valid(*variable, (gssize)strcspn(*variable, "="));
        cJSON_AddItemToArray(names, cJSON_CreateString(name));
    }
    return true;
}

/* Gives each old device its partner, and records the pairing in both reports. */
static bool pair_sides(Run *run, char **pairs, GError **error)
{
    const Survey *old = run->surveys[SIDE_OLD];
    const Survey *new = run->surveys[SIDE_NEW];
    g_autoptr(GPtrArray) partners =
        pair_devices(old->report, new->report, (PairingHints){pairs, true}, error);
    if (!partners)
        return false;
    for (guint i = 0; i < partners->len; i++) {
        Device *before = old->report->devices->pdata[i];
        Device *after = partners->pdata[i];
        guint index = 0;
        if (!g_ptr_array_find(new->report->devices, after, &index))
            continue;
        ((Target *)old->targets->pdata[i])->partner = new->targets->pdata[index];
        before->partner = g_strdup(after->id);
        after->partner = g_strdup(before->id);
    }
    g_autofree char *pairing = g_uuid_string_random();
    for (int side = 0; side < MAX_SIDES; side++) {
        run->surveys[side]->report->pairing = g_strdup(pairing);
        run->surveys[side]->report->side = g_strdup(side_names[side]);
    }
    return true;
}

static ExitCode alternate(char **argv, GError **error)
{
    g_auto(Testing) testing = {0};
    g_auto(Gate) gate = {0};
    g_auto(AbOptions) own = {0};
    const GOptionEntry own_options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &own.directory,
         "Write old.json and new.json here (default: a new directory in clvet-results/)", "DIR"},
        {"old-env", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &own.variables[SIDE_OLD],
         "Set a variable for the old driver only; repeatable", "NAME=VALUE"},
        {"new-env", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &own.variables[SIDE_NEW],
         "Set a variable for the new driver only; repeatable", "NAME=VALUE"},
        {0},
    };
    GOptionContext *options = testing_options(own_options, &testing, &gate);
    g_auto(GStrv) operands = cli_parse(&ab_command, options, argv, error);
    if (!operands || !gate_read_options(&gate, error) || !check_variables(&own, error) ||
        !testing_start(&testing, operands[2] ? operands[2] : "ci", NULL, error) ||
        !add_side(&testing, &own, &gate, SIDE_OLD, operands[0], error) ||
        !add_side(&testing, &own, &gate, SIDE_NEW, operands[1], error))
        return EXIT_BAD_INPUT;
    bool matched = testing_choose(&testing, NULL, gate.compare.pairs);
    if (!pair_sides(testing.run, gate.compare.pairs, error) ||
        !testing_open_reports(&testing, own.directory, error))
        return EXIT_BAD_INPUT;

    Run *run = testing.run;
    const Report *old = run->surveys[SIDE_OLD]->report;
    run_plan(run);
    Schedule schedule = schedule_for_pairs(testing.suite, testing.round_count);
    schedule_run(run, run->trials, &schedule);
    confirm_suspects(run, old, &gate.compare, &schedule.timing, gate.budget_s);
    if (!testing_finish(&testing, error))
        return EXIT_BAD_INPUT;
    /* Reports of no device are kept only where a script may look for them. */
    bool kept = matched || own.directory;
    if (!kept) {
        g_autofree char *directory = g_path_get_dirname(run->paths[SIDE_NEW]);
        output_discard(directory);
    }
    return gate_conclude(&gate, old, run->surveys[SIDE_NEW]->report,
                         kept ? run->paths[SIDE_NEW] : NULL, error);
}

const Command ab_command = {
    .name = "ab",
    .operands = "OLD NEW [SUITE]",
    .least_operands = 2,
    .most_operands = 3,
    .summary = "Gate an update: run a suite (default: ci) on two drivers in alternation",
    .examples = "  clvet ab /etc/OpenCL/vendors/pocl.icd /opt/new/vendors/pocl.icd --device cpu\n"
                "  clvet ab pocl.icd pocl.icd quick --new-env POCL_AFFINITY=1 -o gate\n"
                "  clvet render gate --format junit -o junit.xml\n",
    .run = alternate,
};
