#include "cli/cli.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "report/report_json.h"

char **cli_parse(const Command *command, char **argv, const GOptionEntry *options,
                 const GOptionEntry *more_options, GError **error)
{
    g_auto(GStrv) operands = NULL;
    const GOptionEntry remaining[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, command->operands},
        {0}};
    g_autofree char *program = g_strconcat("clvet ", command->name, NULL);
    g_autofree char *examples = g_strconcat("Examples:\n", command->examples, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, examples);
    const GOptionEntry *tables[] = {options, more_options, remaining};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        if (tables[i])
            g_option_context_add_main_entries(context, tables[i], NULL);

    g_auto(GStrv) arguments = g_strdupv(argv);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &arguments, &cause)) {
        fail(error, ERROR_INPUT, "%s; see `%s --help`", cause->message, program);
        return NULL;
    }
    int count = operands ? (int)g_strv_length(operands) : 0;
    if (count < command->least_operands || count > command->most_operands) {
        fail(error, ERROR_INPUT, "too %s arguments; usage: %s [OPTION...] %s",
             count < command->least_operands ? "few" : "many", program, command->operands);
        return NULL;
    }
    return operands ? g_steal_pointer(&operands) : g_new0(char *, 1);
}

GPtrArray *cli_read_reports(char **paths, GError **error)
{
    g_autoptr(GPtrArray) reports = g_ptr_array_new_with_free_func((GDestroyNotify)report_free);
    for (; *paths; paths++) {
        Report *report = report_read(*paths, error);
        if (!report)
            return NULL;
        g_ptr_array_add(reports, report);
    }
    return g_steal_pointer(&reports);
}

bool cli_check_output(const char *output, char **inputs, GError **error)
{
    struct stat target;
    if (!output || stat(output, &target) != 0)
        return true;
    for (struct stat input; *inputs; inputs++)
        if (stat(*inputs, &input) == 0 && input.st_dev == target.st_dev &&
            input.st_ino == target.st_ino)
            return fail(error, ERROR_INPUT,
                        "%s: the output would replace this input; give -o another file", *inputs);
    return true;
}

void cli_print_text(const char *text)
{
    (void)fputs(text, stdout);
}

void cli_print(const Document *document)
{
    const char *no_colour = g_getenv("NO_COLOR");
    bool colour = isatty(STDOUT_FILENO) && !(no_colour && *no_colour) &&
                  g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    g_autofree char *text = document_to_text(document, colour);
    cli_print_text(text);
}

void cli_print_json(const cJSON *object)
{
    g_autofree char *text = json_print_lines(object);
    cli_print_text(text);
}

void cli_complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = text_printable(message);
    (void)fprintf(stderr, "clvet: %s\n", printable);
}
