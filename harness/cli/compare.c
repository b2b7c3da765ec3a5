/* clvet compare */
#include "cli/gate.h"

static ExitCode compare(char **argv, GError **error)
{
    g_auto(Gate) gate = {0};
    GOptionContext *options = cli_options(NULL);
    gate_add_options(&gate, options);
    gate_add_json_option(&gate, options);
    g_auto(GStrv) paths = cli_parse(&compare_command, options, argv, error);
    if (!paths || !gate_read_options(&gate, error))
        return EXIT_BAD_INPUT;
    g_autoptr(GPtrArray) reports = cli_read_reports(paths, error);
    if (!reports)
        return EXIT_BAD_INPUT;
    return gate_conclude(&gate, reports->pdata[0], reports->pdata[1], paths[1], error);
}

const Command compare_command = {
    .name = "compare",
    .operands = "OLD.json NEW.json",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Tell whether anything broke or slowed between two reports",
    .examples = "  clvet compare baseline.json today.json\n"
                "  clvet compare ab/old.json ab/new.json --threshold 5 --json\n",
    .run = compare,
};
