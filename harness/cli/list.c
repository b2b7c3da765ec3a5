/* clvet list */
#include "cli/cli.h"
#include "cli/print.h"
#include "suite/suite.h"

static bool list_suites(Document *document, GError **error)
{
    Section *table = document_add_table(document, "Suite|>Cases|>Results|Holds");
    g_auto(GStrv) names = suite_built_in_names();
    for (char **name = names; *name; name++) {
        g_autoptr(Suite) suite = suite_load(*name, &(Selection){0}, error);
        if (!suite)
            return false;
        guint cases = 0;
        guint results = 0;
        for (guint i = 0; i < suite->cases->len; i++) {
            const SuiteCase *spec = suite->cases->pdata[i];
            cases += spec->parts->len;
            results += spec->parts->len * spec->configs->len;
        }
        table_add(table, TONE_PLAIN, "%s", *name);
        table_add(table, TONE_PLAIN, "%u", cases);
        table_add(table, TONE_PLAIN, "%u", results);
        table_take(table, g_strdup(suite->description));
    }
    return true;
}

static bool list_cases(Document *document, const char *name, GError **error)
{
    g_autoptr(Suite) suite = suite_load(name, &(Selection){0}, error);
    if (!suite)
        return false;
    Section *table = NULL;
    const Workload *workload = NULL;
    for (guint i = 0; i < suite->cases->len; i++) {
        const SuiteCase *spec = suite->cases->pdata[i];
        if (!workload || spec->workload != workload) {
            workload = spec->workload;
            document_add(document, SECTION_HEADING, TONE_PLAIN, "%s: %s", workload->name,
                         workload->summary);
            table = document_add_table(document, "Case|>Configurations");
        }
        for (int part = 0; part < suite_case_part_count(spec); part++) {
            table_add(table, TONE_PLAIN, "%s/%s", workload->name, suite_case_part_name(spec, part));
            table_add(table, TONE_PLAIN, "%u", spec->configs->len);
        }
    }
    return true;
}

static ExitCode list(char **argv, GError **error)
{
    g_auto(GStrv) operands = cli_parse(&list_command, cli_options(NULL), argv, error);
    g_autoptr(Document) document = document_new();
    if (!operands ||
        !(operands[0] ? list_cases(document, operands[0], error) : list_suites(document, error)))
        return EXIT_BAD_INPUT;
    print_document(document);
    return EXIT_PASSED;
}

const Command list_command = {
    .name = "list",
    .operands = "[SUITE]",
    .most_operands = 1,
    .summary = "List the built-in suites, or a suite's cases",
    .examples = "  clvet list\n"
                "  clvet list quick\n"
                "  clvet list my-suite.json\n",
    .run = list,
};
