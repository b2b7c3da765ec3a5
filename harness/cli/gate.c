#include "cli/gate.h"

#include <math.h>

#include "cli/print.h"
#include "render/comparison_view.h"
#include "render/export.h"

#define DEFAULT_BUDGET_S 90
#define MAX_BUDGET_S 1e6

void gate_clear(Gate *gate)
{
    g_free(gate->threshold);
    g_free(gate->budget);
    g_strfreev(gate->compare.pairs);
}

void gate_add_options(Gate *gate, GOptionContext *options)
{
    const GOptionEntry entries[] = {
        {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &gate->threshold, THRESHOLD_HELP, "PERCENT"},
        {"pair", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &gate->compare.pairs,
         "Say that two devices are the same one; repeatable", "OLD-ID=NEW-ID"},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
}

void gate_add_json_option(Gate *gate, GOptionContext *options)
{
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &gate->json, "Print the comparison as JSON", NULL},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
}

void gate_add_budget_option(Gate *gate, GOptionContext *options)
{
    const GOptionEntry entries[] = {
        {"budget", 0, 0, G_OPTION_ARG_FILENAME, &gate->budget,
         "Time for measuring suspects again (default " G_STRINGIFY(DEFAULT_BUDGET_S) ")",
         "SECONDS"},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
}

bool gate_has_options(const Gate *gate)
{
    return gate->threshold || gate->compare.pairs || gate->json || gate->budget;
}

bool gate_read_options(Gate *gate, GError **error)
{
    gate->compare.threshold_percent = INFINITY;
    gate->budget_s = DEFAULT_BUDGET_S;
    return cli_read_positive("--threshold", gate->threshold, &gate->compare.threshold_percent,
                             error) &&
           cli_read_up_to("--budget", gate->budget, MAX_BUDGET_S, &gate->budget_s, error);
}

ExitCode gate_conclude(const Gate *gate, const Report *old, const Report *new, const char *new_path,
                       GError **error)
{
    static const ExitCode codes[] = {[GATE_PASS] = EXIT_PASSED,
                                     [GATE_FAIL] = EXIT_FAILED,
                                     [GATE_UNTESTED] = EXIT_UNTESTED,
                                     [GATE_UNDECIDED] = EXIT_UNDECIDED};
    g_autoptr(Comparison) comparison = comparison_new(old, new, &gate->compare, error);
    if (!comparison)
        return EXIT_BAD_INPUT;
    if (gate->json) {
        g_autoptr(cJSON) json = comparison_to_json(comparison);
        print_json(json);
    } else {
        g_autoptr(Document) document = document_new();
        view_comparison(document, comparison, new_path);
        if (new_path)
            document_add(document, SECTION_HEADING, TONE_PLAIN, "New report: %s", new_path);
        print_document(document);
    }
    return codes[comparison->verdict];
}
