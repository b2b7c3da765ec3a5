/* clvet run */
#include "base/file.h"
#include "cli/baseline.h"
#include "cli/gate.h"
#include "cli/output.h"
#include "cli/print.h"
#include "render/ranking_view.h"
#include "render/report_view.h"
#include "report/report_json.h"
#include "runner/confirm.h"
#include "runner/save_expected.h"

enum { MOST_FAILURES_SHOWN = 12 };

typedef struct {
    char **drivers;
    char *output;
    char *baseline;
    char *picture_directory;
    char *expected_directory;
} OwnOptions;

static void own_options_clear(OwnOptions *options)
{
    g_strfreev(options->drivers);
    g_free(options->output);
    g_free(options->baseline);
    g_free(options->picture_directory);
    g_free(options->expected_directory);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwnOptions, own_options_clear)

static ExitCode show_report(Report *report, char *path)
{
    static const ExitCode codes[] = {[VERDICT_PASS] = EXIT_PASSED,
                                     [VERDICT_FAIL] = EXIT_FAILED,
                                     [VERDICT_UNTESTED] = EXIT_UNTESTED,
                                     [VERDICT_INCOMPLETE] = EXIT_UNTESTED};
    g_autoptr(Document) document = document_new();
    view_report(document, report, path, MOST_FAILURES_SHOWN);
    g_autoptr(Ranking) ranking = report->devices->len > 1 ? ranking_of_report(report, path) : NULL;
    if (ranking && ranking->any_timed)
        view_ranking(document, ranking);
    document_add(document, SECTION_HEADING, TONE_PLAIN, "Report: %s (%.1f s)", path,
                 report->duration_s);
    print_document(document);
    return codes[report_summarize(report).verdict];
}

static bool read_baseline(const OwnOptions *own, Gate *gate, Report **baseline, GError **error)
{
    if (!own->baseline)
        return !gate_has_options(gate) ||
               fail(error, ERROR_INPUT, "--threshold, --pair, --json and --budget need --baseline");
    return gate_read_options(gate, error) && output_spares(own->output, own->baseline, error) &&
           (*baseline = report_read(own->baseline, error));
}

static bool prepare_directories(const OwnOptions *own, GError **error)
{
    return (!own->picture_directory || file_prepare_directory(own->picture_directory, 0, error)) &&
           (!own->expected_directory || file_prepare_directory(own->expected_directory, 0, error));
}

static bool record_outputs(Run *run, const char *directory, GError **error)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    bool saved = !directory || save_expected(run, directory, notes, error);
    for (guint i = 0; i < notes->len; i++)
        complain("%s", (const char *)notes->pdata[i]);
    return saved;
}

static ExitCode run_suite(char **argv, GError **error)
{
    g_auto(Testing) testing = {0};
    g_auto(Gate) gate = {0};
    g_auto(OwnOptions) own = {0};
    const GOptionEntry own_options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &own.output,
         "Write the report here (default: a new file in clvet-results/)", "REPORT.json"},
        {"driver", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &own.drivers, DRIVER_HELP, "PATH"},
        {"save-images", 0, 0, G_OPTION_ARG_FILENAME, &own.picture_directory,
         "Write what each device produced as PNG files", "DIR"},
        {"save-expected", 0, 0, G_OPTION_ARG_FILENAME, &own.expected_directory,
         "Write your own kernels' outputs as .npy files", "DIR"},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &own.baseline,
         "Compare with this report, and fail only for what got worse", "REPORT.json"},
        {0},
    };
    GOptionContext *options = testing_options(own_options, &testing, &gate);
    g_auto(GStrv) operands = cli_parse(&run_command, options, argv, error);
    g_autoptr(Report) baseline = NULL;
    if (!operands || !read_baseline(&own, &gate, &baseline, error))
        return EXIT_BAD_INPUT;
    if (baseline && report_flaw(baseline)) {
        fail(error, ERROR_INPUT,
             "%s: the baseline is incomplete, as %s, so nothing can pass against it", own.baseline,
             report_flaw(baseline));
        return EXIT_UNTESTED;
    }
    const char *suite = operands[0] ? operands[0]
                        : baseline  ? baseline_suite(baseline, error)
                                    : "quick";
    if (!suite || (baseline && !baseline_lend_options(baseline, suite, &testing, error)) ||
        !testing_start(&testing, suite, own.picture_directory, error) ||
        !testing_survey(&testing, own.drivers, NULL, error))
        return EXIT_BAD_INPUT;

    Run *run = testing.run;
    Report *report = run->surveys[0]->report;
    testing_choose(&testing, baseline, gate.compare.pairs);
    run_plan(run);
    if ((baseline &&
         !baseline_narrow(baseline, &testing, own.drivers != NULL, gate.compare.pairs, error)) ||
        !prepare_directories(&own, error) || !testing_open_reports(&testing, own.output, error))
        return EXIT_BAD_INPUT;
    Schedule schedule = schedule_for_suite(testing.suite, testing.round_count);
    schedule_run(run, run->trials, &schedule);
    if (baseline)
        confirm_suspects(run, baseline, &gate.compare, &schedule.timing, gate.budget_s);
    if (!testing_finish(&testing, error) || !record_outputs(run, own.expected_directory, error))
        return EXIT_BAD_INPUT;
    return baseline ? gate_conclude(&gate, baseline, report, run->paths[0], error)
                    : show_report(report, run->paths[0]);
}

const Command run_command = {
    .name = "run",
    .operands = "[SUITE]",
    .most_operands = 1,
    .summary = "Run a suite (default: quick) on every device, and write a report",
    .examples = "  clvet run\n"
                "  clvet run full --device gpu -o gpu.json\n"
                "  clvet run ci --device gpu --baseline before-update.json\n"
                "  clvet run --only voxelize --mesh part.stl --work-groups 64,256 --queues 1,4\n",
    .run = run_suite,
};
