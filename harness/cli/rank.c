/* clvet rank */
#include "cli/many.h"
#include "cli/print.h"
#include "render/export.h"
#include "render/fleet_view.h"

static ExitCode rank(char **argv, GError **error)
{
    g_autofree char *threshold = NULL;
    gboolean json = FALSE;
    const GOptionEntry options[] = {
        {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &threshold,
         "How much slower than its model a device must be to be odd (default " G_STRINGIFY(
             DEFAULT_ODD_PERCENT) ")",
         "PERCENT"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the odd ones and the scores as JSON", NULL},
        {0},
    };
    g_auto(GStrv) paths = parse_many(&rank_command, argv, options, error);
    g_autoptr(Fleet) fleet = paths ? read_fleet(paths, threshold, error) : NULL;
    if (!fleet)
        return EXIT_BAD_INPUT;
    if (json) {
        g_autoptr(cJSON) object = fleet_to_json(fleet);
        print_json(object);
    } else {
        g_autoptr(Document) document = document_new();
        view_fleet(document, fleet);
        print_document(document);
    }
    return conclude_many(fleet->verdict, fleet->problems);
}

const Command rank_command = {
    .name = "rank",
    .operands = "REPORT.json|DIR...",
    .least_operands = 1,
    .most_operands = G_MAXINT,
    .summary = "Put devices side by side, and name those unlike the rest of their model",
    .examples = "  clvet rank cpu.json gpu.json\n"
                "  clvet rank nodes/ --json\n"
                "  clvet render nodes/ --view ranking --format html -o ranking.html\n",
    .run = rank,
};
