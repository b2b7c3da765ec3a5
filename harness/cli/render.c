/* clvet render */
#include <string.h>

#include "base/file.h"
#include "cli/gate.h"
#include "cli/many.h"
#include "cli/output.h"
#include "cli/print.h"
#include "cli/sides.h"
#include "render/comparison_view.h"
#include "render/export.h"
#include "render/fleet_view.h"
#include "render/report_view.h"
#include "render/timeline_view.h"
#include "report/report_set.h"

typedef enum { VIEW_RUN, VIEW_COMPARISON, VIEW_HISTORY, VIEW_RANKING } View;

static const char *const view_names[] = {"run", "comparison", "history", "ranking", NULL};

static char *document_to_plain_text(const Document *document)
{
    return document_to_text(document, false);
}

/* A format prints documents, or else has a function for each view that it can show. */
typedef struct {
    const char *name;
    const char *extension;
    char *(*from_document)(const Document *document);
    char *(*from_report)(const Report *report);
    char *(*from_comparison)(const Comparison *comparison);
    char *(*from_timeline)(const Timeline *timeline);
} Format;

static const Format formats[] = {
    {"text", "txt", .from_document = document_to_plain_text},
    {"markdown", "md", .from_document = document_to_markdown},
    {"html", "html", .from_document = document_to_html},
    {"junit", "xml", NULL, report_to_junit, comparison_to_junit, timeline_to_junit},
    {"csv", "csv", NULL, report_to_csv, comparison_to_csv, timeline_to_csv},
    {"github-action-benchmark", "json", .from_report = report_to_github_action_benchmark},
    {"bencher", "json", .from_report = report_to_bencher},
};

typedef struct {
    const Format *format;
    char **paths;
    const Gate *gate;
    const char *since;
    Document *document; /* Empty, for a format that prints documents. */
    ExitCode code;
} Request;

static char *render_run(Request *request, GError **error)
{
    g_autoptr(GPtrArray) reports = cli_read_reports(request->paths, error);
    if (!reports)
        return NULL;
    if (!request->format->from_document)
        return request->format->from_report(reports->pdata[0]);
    view_whole_report(request->document, reports->pdata[0], request->paths[0]);
    return request->format->from_document(request->document);
}

static char *render_comparison(Request *request, GError **error)
{
    g_autoptr(GPtrArray) reports = sides_read(request->paths, error);
    g_autoptr(Comparison) comparison =
        reports
            ? comparison_new(reports->pdata[0], reports->pdata[1], &request->gate->compare, error)
            : NULL;
    if (!comparison)
        return NULL;
    if (!request->format->from_document)
        return request->format->from_comparison(comparison);
    view_comparison(request->document, comparison, request->paths[1]);
    return request->format->from_document(request->document);
}

static char *render_history(Request *request, GError **error)
{
    g_autoptr(Timeline) timeline =
        read_timeline(request->paths, request->gate->threshold, request->since, error);
    if (!timeline)
        return NULL;
    request->code = conclude_many(VERDICT_PASS, timeline->history->problems);
    if (!request->format->from_document)
        return request->format->from_timeline(timeline);
    view_timeline(request->document, timeline);
    return request->format->from_document(request->document);
}

static char *render_ranking(Request *request, GError **error)
{
    g_autoptr(Fleet) fleet = read_fleet(request->paths, request->gate->threshold, error);
    if (!fleet)
        return NULL;
    request->code = conclude_many(VERDICT_PASS, fleet->problems);
    view_fleet(request->document, fleet);
    return request->format->from_document(request->document);
}

/* The names of the formats whose files end in `extension`; "" if there is none. */
static char *formats_for(const char *extension)
{
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strcasecmp(extension, formats[i].extension) == 0)
            g_string_append_printf(names, "%s%s", names->len ? " or " : "", formats[i].name);
    return g_string_free(names, FALSE);
}

static void mention_likely_format(const char *output)
{
    const char *dot = strrchr(output, '.');
    g_autofree char *likely = formats_for(dot ? dot + 1 : "");
    if (*likely && strcmp(likely, "text") != 0)
        complain("%s holds plain text, the default; did you mean --format %s?", output, likely);
}

static const Format *find_format(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(formats) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        names[i] = formats[i].name;
    g_autofree char *likely = formats_for(name);
    if (*likely && !g_strv_contains(names, name)) {
        fail(error, ERROR_INPUT, "--format: unknown \"%s\"; did you mean %s?", name, likely);
        return NULL;
    }
    int index = choice_parse(name, names, "--format", error);
    return index < 0 ? NULL : &formats[index];
}

/* The View that was named, or else the one that the operands suggest; -1 for an unknown name. */
static int choose_view(const char *name, char **operands, bool paired, GError **error)
{
    if (name)
        return choice_parse(name, view_names, "--view", error);
    if (paired)
        return VIEW_COMPARISON;
    if (g_file_test(operands[0], G_FILE_TEST_IS_DIR) || g_strv_length(operands) > 2)
        return VIEW_HISTORY;
    return operands[1] ? VIEW_COMPARISON : VIEW_RUN;
}

static bool check_request(const Request *request, View view, GError **error)
{
    const Format *format = request->format;
    const bool shown[] = {format->from_report, format->from_comparison, format->from_timeline,
                          false};
    guint count = g_strv_length(request->paths);
    if (!format->from_document && !shown[view])
        return fail(error, ERROR_INPUT, "--format %s cannot show a %s%s", format->name,
                    view_names[view], format->from_comparison ? "" : "; give it one report");
    if ((view == VIEW_RUN && count != 1) || (view == VIEW_COMPARISON && count != 2))
        return fail(error, ERROR_INPUT, "a %s takes %s, not %u", view_names[view],
                    view == VIEW_RUN ? "one report" : "two reports", count);
    if (request->gate->threshold && view == VIEW_RUN)
        return fail(error, ERROR_INPUT,
                    "--threshold is only for a comparison, a history or a ranking");
    if (request->gate->compare.pairs && view != VIEW_COMPARISON)
        return fail(error, ERROR_INPUT, "--pair is only for a comparison");
    return !request->since || view == VIEW_HISTORY ||
           fail(error, ERROR_INPUT, "--since is only for a history");
}

static bool claim_output(const char *output, char **inputs, GError **error)
{
    for (; *inputs; inputs++)
        if (!output_spares(output, *inputs, error))
            return false;
    return file_claim(output, error);
}

static ExitCode render(char **argv, GError **error)
{
    static char *(*const renderers[])(Request *, GError **) = {render_run, render_comparison,
                                                               render_history, render_ranking};
    g_auto(Gate) gate = {0};
    g_autofree char *format_name = NULL;
    g_autofree char *view_name = NULL;
    g_autofree char *since = NULL;
    g_autofree char *output = NULL;
    const GOptionEntry own_options[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name,
         "One of text, markdown, html, junit, csv, github-action-benchmark, bencher (default: "
         "text)",
         "FORMAT"},
        {"view", 0, 0, G_OPTION_ARG_FILENAME, &view_name,
         "One of run, comparison, history, ranking (default: a run for one report, a comparison "
         "for two or for ab's directory, else a history)",
         "VIEW"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write here, not to standard output",
         "FILE"},
        {"since", 0, 0, G_OPTION_ARG_FILENAME, &since, SINCE_HELP, "DATE"},
        {0},
    };
    GOptionContext *options = cli_options(own_options);
    gate_add_options(&gate, options);
    g_auto(GStrv) operands = cli_parse(&render_command, options, argv, error);
    g_auto(GStrv) paths = operands ? report_set_expand(operands, error) : NULL;
    if (!paths || !gate_read_options(&gate, error))
        return EXIT_BAD_INPUT;
    const Format *format = find_format(format_name ? format_name : "text", error);
    g_auto(GStrv) sides = sides_in_directory(operands);
    bool paired =
        sides && !view_name && !since && g_strv_length(paths) == 2 && sides_are_paired(sides);
    int view = format ? choose_view(view_name, operands, paired, error) : -1;
    g_autoptr(Document) document = document_new();
    Request request = {format,   sides && view == VIEW_COMPARISON ? sides : paths,
                       &gate,    since,
                       document, EXIT_PASSED};
    if (view < 0 || !check_request(&request, view, error) ||
        (output && !claim_output(output, paths, error)))
        return EXIT_BAD_INPUT;

    g_autofree char *text = renderers[view](&request, error);
    if (!text || (output && !file_write(output, text, strlen(text), error)))
        return EXIT_BAD_INPUT;
    if (!output)
        print_text(text);
    else if (!format_name)
        mention_likely_format(output);
    return request.code;
}

const Command render_command = {
    .name = "render",
    .operands = "REPORT.json|DIR...",
    .least_operands = 1,
    .most_operands = G_MAXINT,
    .summary = "Print a run, a comparison, a history or a ranking in another format",
    .examples = "  clvet render report.json --format html -o report.html\n"
                "  clvet render report.json --format junit -o junit.xml\n"
                "  clvet render old.json new.json --format markdown\n"
                "  clvet render clvet-results --format html -o history.html\n"
                "  clvet render cpu.json gpu.json --view ranking --format html -o ranking.html\n",
    .run = render,
};
