/* clvet render */
#include <string.h>

#include "base/file.h"
#include "cli/gate.h"
#include "render/comparison_view.h"
#include "render/export.h"
#include "render/report_view.h"

static char *document_to_plain_text(const Document *document)
{
    return document_to_text(document, false);
}

/* A format prints documents, or else has a function for each subject. */
typedef struct {
    const char *name;
    char *(*from_document)(const Document *document);
    char *(*from_report)(const Report *report);
    char *(*from_comparison)(const Comparison *comparison);
} Format;

static const Format formats[] = {
    {"text", .from_document = document_to_plain_text},
    {"markdown", .from_document = document_to_markdown},
    {"junit", .from_report = report_to_junit, .from_comparison = comparison_to_junit},
    {"csv", .from_report = report_to_csv, .from_comparison = comparison_to_csv},
};

static const Format *find_format(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(formats) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        names[i] = formats[i].name;
    int index = choice_parse(name, names, "--format", error);
    return index < 0 ? NULL : &formats[index];
}

static char *render_report(const Format *format, const Report *report, const char *path)
{
    if (!format->from_document)
        return format->from_report(report);
    g_autoptr(Document) document = document_new();
    view_report(document, report, path, G_MAXUINT);
    return format->from_document(document);
}

static char *render_comparison(const Format *format, const GPtrArray *reports, const char *new_path,
                               const Gate *gate, GError **error)
{
    g_autoptr(Comparison) comparison =
        comparison_new(reports->pdata[0], reports->pdata[1], &gate->compare, error);
    if (!comparison)
        return NULL;
    if (!format->from_document)
        return format->from_comparison(comparison);
    g_autoptr(Document) document = document_new();
    view_comparison(document, comparison, new_path);
    return format->from_document(document);
}

static ExitCode render(char **argv, GError **error)
{
    g_auto(Gate) gate = {0};
    g_autofree char *format_name = NULL;
    g_autofree char *output = NULL;
    const GOptionEntry own_options[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name,
         "text (default), markdown, junit or csv", "FORMAT"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write here, not to standard output",
         "FILE"},
        {0},
    };
    g_autofree GOptionEntry *options = gate_options(&gate, GATE_THRESHOLD_ONLY, own_options);
    g_auto(GStrv) paths = cli_parse(&render_command, argv, options, NULL, error);
    if (!paths || !gate_check_options(&gate, error) || !cli_check_output(output, paths, error))
        return EXIT_BAD_INPUT;
    const Format *format = find_format(format_name ? format_name : "text", error);
    g_autoptr(GPtrArray) reports = format ? cli_read_reports(paths, error) : NULL;
    if (!reports)
        return EXIT_BAD_INPUT;

    g_autofree char *text = reports->len == 1
                                ? render_report(format, reports->pdata[0], paths[0])
                                : render_comparison(format, reports, paths[1], &gate, error);
    if (!text || (output && !file_write(output, text, strlen(text), error)))
        return EXIT_BAD_INPUT;
    if (!output)
        cli_print_text(text);
    return EXIT_PASSED;
}

const Command render_command = {
    .name = "render",
    .operands = "REPORT.json [NEW.json]",
    .least_operands = 1,
    .most_operands = 2,
    .summary = "Print a report, or the comparison of two, in another format",
    .examples = "  clvet render report.json --format junit -o junit.xml\n"
                "  clvet render old.json new.json --format markdown\n",
    .run = render,
};
