/* clvet run */
#include "cli/testing.h"
#include "render/report_view.h"

enum { MOST_FAILURES_SHOWN = 12 };

static ExitCode show_report(const Report *report, const char *path)
{
    static const ExitCode codes[] = {[VERDICT_PASS] = EXIT_PASSED,
                                     [VERDICT_FAIL] = EXIT_FAILED,
                                     [VERDICT_UNTESTED] = EXIT_UNTESTED,
                                     [VERDICT_INCOMPLETE] = EXIT_UNTESTED};
    g_autoptr(Document) document = document_new();
    view_report(document, report, path, MOST_FAILURES_SHOWN);
    document_add(document, SECTION_HEADING, TONE_PLAIN, "Report: %s (%.1f s)", path,
                 report->duration_s);
    cli_print(document);
    return codes[report_summarize(report).verdict];
}

static ExitCode run_suite(char **argv, GError **error)
{
    g_auto(Testing) testing = {0};
    g_auto(GStrv) drivers = NULL;
    g_autofree char *path = NULL;
    g_autofree char *pictures = NULL;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path,
         "Write the report here (default: a new file in clvet-results/)", "REPORT.json"},
        {"driver", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &drivers,
         "Use this .icd file or library, not those installed; repeatable", "PATH"},
        {"save-images", 0, 0, G_OPTION_ARG_FILENAME, &pictures,
         "Write what each device produced as PNG files", "DIR"},
        {0},
    };
    g_auto(GStrv) operands = testing_parse(&testing, &run_command, argv, options, error);
    if (!operands ||
        !testing_start(&testing, operands[0] ? operands[0] : "quick", pictures, error) ||
        !testing_add_side(&testing, drivers, NULL, path, error))
        return EXIT_BAD_INPUT;

    Run *run = testing.run;
    run_plan(run);
    Schedule schedule = schedule_for_suite(testing.suite, testing.rounds);
    schedule_run(run, run->trials, &schedule);
    if (!testing_finish(&testing, error))
        return EXIT_BAD_INPUT;
    return show_report(run->surveys[0]->report, run->paths[0]);
}

const Command run_command = {
    .name = "run",
    .operands = "[SUITE]",
    .most_operands = 1,
    .summary = "Run a suite (default: quick) on every device, and write a report",
    .examples = "  clvet run\n"
                "  clvet run full --device gpu -o gpu.json\n"
                "  clvet run --only voxelize --mesh part.stl --work-groups 64,256 --queues 1,4\n",
    .run = run_suite,
};
