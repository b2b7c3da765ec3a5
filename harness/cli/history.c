/* clvet history */
#include "cli/gate.h"
#include "cli/many.h"
#include "cli/print.h"
#include "render/export.h"
#include "render/timeline_view.h"

static ExitCode history(char **argv, GError **error)
{
    g_autofree char *threshold = NULL;
    g_autofree char *since = NULL;
    gboolean json = FALSE;
    const GOptionEntry options[] = {
        {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &threshold, THRESHOLD_HELP, "PERCENT"},
        {"since", 0, 0, G_OPTION_ARG_FILENAME, &since, SINCE_HELP, "DATE"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print every change as JSON", NULL},
        {0},
    };
    g_auto(GStrv) paths = parse_many(&history_command, argv, options, error);
    g_autoptr(Timeline) timeline = paths ? read_timeline(paths, threshold, since, error) : NULL;
    if (!timeline)
        return EXIT_BAD_INPUT;
    if (json) {
        g_autoptr(cJSON) object = timeline_to_json(timeline);
        print_json(object);
    } else {
        g_autoptr(Document) document = document_new();
        view_timeline(document, timeline);
        print_document(document);
    }
    return conclude_many(timeline->verdict, timeline->history->problems);
}

const Command history_command = {
    .name = "history",
    .operands = "REPORT.json|DIR...",
    .least_operands = 1,
    .most_operands = G_MAXINT,
    .summary = "Find when status or speed changed over many reports, and what else changed then",
    .examples = "  clvet history clvet-results\n"
                "  clvet history nightly/*.json --since 2027-03-01 --json\n"
                "  clvet render clvet-results --view history --format html -o history.html\n",
    .run = history,
};
