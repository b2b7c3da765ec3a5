/* clvet devices */
#include "cli/cli.h"
#include "cli/print.h"
#include "render/report_view.h"
#include "report/report_json.h"
#include "runner/interrupt.h"
#include "runner/survey.h"

#define TIMEOUT_S 60

static void print_devices_as_json(const Report *report)
{
    g_autoptr(cJSON) whole = report_to_json(report);
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON_AddItemToObject(json, "drivers", cJSON_DetachItemFromObject(whole, "drivers"));
    cJSON_AddItemToObject(json, "devices", cJSON_DetachItemFromObject(whole, "devices"));
    print_json(json);
}

static ExitCode show_devices(char **argv, GError **error)
{
    gboolean json = FALSE;
    g_auto(GStrv) drivers = NULL;
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON, as in a report", NULL},
        {"driver", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &drivers, DRIVER_HELP, "PATH"},
        {0},
    };
    g_auto(GStrv) operands = cli_parse(&devices_command, cli_options(options), argv, error);
    if (!operands)
        return EXIT_BAD_INPUT;
    interrupt_install();
    g_autoptr(Survey) survey =
        survey_new(&(SurveyRequest){.drivers = drivers, .timeout_s = TIMEOUT_S}, error);
    if (!survey)
        return EXIT_BAD_INPUT;

    if (json) {
        print_devices_as_json(survey->report);
    } else {
        g_autoptr(Document) document = document_new();
        view_devices(document, survey->report);
        print_document(document);
    }
    if (report_summarize(survey->report).failed_drivers > 0)
        return EXIT_FAILED;
    return survey->targets->len > 0 ? EXIT_PASSED : EXIT_UNTESTED;
}

const Command devices_command = {
    .name = "devices",
    .operands = "",
    .summary = "Show every OpenCL device with its limits, and any driver that fails to load",
    .examples = "  clvet devices\n"
                "  clvet devices --json --driver /opt/new/vendors/pocl.icd\n",
    .run = show_devices,
};
