#include "cli/gate.h"

#include <math.h>

#include "render/comparison_view.h"
#include "render/export.h"

#define DEFAULT_BUDGET_S 90
#define MAX_BUDGET_S 1e6

void gate_clear(Gate *gate)
{
    g_strfreev(gate->compare.pairs);
}

GOptionEntry *gate_options(Gate *gate, GateOptions which, const GOptionEntry *own)
{
    gate->compare.threshold_percent = INFINITY;
    gate->budget_s = DEFAULT_BUDGET_S;
    const GOptionEntry shared[] = {
        {"threshold", 0, 0, G_OPTION_ARG_DOUBLE, &gate->compare.threshold_percent,
         "The least change of speed that counts (default " G_STRINGIFY(
             DEFAULT_THRESHOLD_PERCENT) ")",
         "PERCENT"},
        {"pair", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &gate->compare.pairs,
         "Say that two devices are the same one; repeatable", "OLD-ID=NEW-ID"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &gate->json, "Print the comparison as JSON", NULL},
        {"budget", 0, 0, G_OPTION_ARG_DOUBLE, &gate->budget_s,
         "Time for measuring suspects again (default " G_STRINGIFY(DEFAULT_BUDGET_S) ")",
         "SECONDS"},
    };
    GArray *options = g_array_new(TRUE, FALSE, sizeof(GOptionEntry));
    for (; own && own->long_name; own++)
        g_array_append_vals(options, own, 1);
    g_array_append_vals(options, shared, 2 + which);
    return (GOptionEntry *)(void *)g_array_free(options, FALSE);
}

bool gate_has_options(const Gate *gate)
{
    return !isinf(gate->compare.threshold_percent) || gate->compare.pairs || gate->json ||
           gate->budget_s != DEFAULT_BUDGET_S;
}

bool gate_check_threshold(double percent, GError **error)
{
    return percent > 0 || fail(error, ERROR_INPUT, "--threshold: expected a positive percentage");
}

bool gate_check_options(const Gate *gate, GError **error)
{
    if (!gate_check_threshold(gate->compare.threshold_percent, error))
        return false;
    return (gate->budget_s >= 0 && gate->budget_s <= MAX_BUDGET_S) ||
           fail(error, ERROR_INPUT, "--budget: expected 0 to %.0f seconds", MAX_BUDGET_S);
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
        cli_print_json(json);
    } else {
        g_autoptr(Document) document = document_new();
        view_comparison(document, comparison, new_path);
        document_add(document, SECTION_HEADING, TONE_PLAIN, "New report: %s", new_path);
        cli_print(document);
    }
    return codes[comparison->verdict];
}
