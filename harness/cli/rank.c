/* clvet rank */
#include "cli/cli.h"
#include "render/ranking_view.h"

static ExitCode rank(char **argv, GError **error)
{
    g_auto(GStrv) paths = cli_parse(&rank_command, argv, NULL, NULL, error);
    g_autoptr(GPtrArray) reports = paths ? cli_read_reports(paths, error) : NULL;
    if (!reports)
        return EXIT_BAD_INPUT;
    g_autoptr(Ranking) ranking = ranking_new(reports, paths);
    g_autoptr(Document) document = document_new();
    view_ranking(document, ranking);
    cli_print(document);
    return ranking->common_cases > 0 ? EXIT_PASSED : EXIT_UNTESTED;
}

const Command rank_command = {
    .name = "rank",
    .operands = "REPORT.json...",
    .least_operands = 1,
    .most_operands = G_MAXINT,
    .summary = "Put devices side by side, each at its best configuration",
    .examples = "  clvet rank cpu.json gpu.json\n",
    .run = rank,
};
