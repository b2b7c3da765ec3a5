/* clvet compare */
#include "cli/gate.h"
#include "cli/sides.h"

static ExitCode compare(char **argv, GError **error)
{
    g_auto(Gate) gate = {0};
    GOptionContext *options = cli_options(NULL);
    gate_add_options(&gate, options);
    gate_add_json_option(&gate, options);
    g_auto(GStrv) operands = cli_parse(&compare_command, options, argv, error);
    if (!operands || !gate_read_options(&gate, error))
        return EXIT_BAD_INPUT;
    g_auto(GStrv) paths = operands[1] ? g_strdupv(operands) : sides_in_directory(operands);
    if (!paths) {
        fail(error, ERROR_INPUT,
             "too few arguments: give two reports, or a directory with old.json and new.json, "
             "which %s is not",
             operands[0]);
        return EXIT_BAD_INPUT;
    }
    g_autoptr(GPtrArray) reports = sides_read(paths, error);
    if (!reports)
        return EXIT_BAD_INPUT;
    return gate_conclude(&gate, reports->pdata[0], reports->pdata[1], paths[1], error);
}

const Command compare_command = {
    .name = "compare",
    .operands = "OLD.json NEW.json | DIR",
    .least_operands = 1,
    .most_operands = 2,
    .summary = "Tell whether anything broke or slowed between two reports",
    .examples = "  clvet compare baseline.json today.json\n"
                "  clvet compare gate --threshold 5 --json\n",
    .run = compare,
};
