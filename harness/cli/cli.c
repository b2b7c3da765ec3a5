#include "cli/cli.h"

#include <math.h>

#include "report/report_json.h"

GOptionContext *cli_options(const GOptionEntry *own)
{
    GOptionContext *options = g_option_context_new(NULL);
    if (own)
        g_option_context_add_main_entries(options, own, NULL);
    return options;
}

char **cli_parse(const Command *command, GOptionContext *options, char **argv, GError **error)
{
    g_autoptr(GOptionContext) context = options;
    g_auto(GStrv) operands = NULL;
    const GOptionEntry remaining[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, command->operands},
        {0}};
    g_autofree char *program = g_strconcat("clvet ", command->name, NULL);
    g_autofree char *examples = g_strconcat("Examples:\n", command->examples, NULL);
    g_set_prgname(program);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, examples);
    g_option_context_add_main_entries(context, remaining, NULL);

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

bool cli_read_whole(const char *option, const char *text, guint64 most, guint64 *value,
                    GError **error)
{
    return !text || g_ascii_string_to_unsigned(text, 10, 0, most, value, NULL) ||
           fail(error, ERROR_INPUT,
                "%s: expected a whole number from 0 to %" G_GUINT64_FORMAT ", not \"%s\"", option,
                most, text);
}

static bool read_finite(const char *text, double *value)
{
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*value);
}

bool cli_read_positive(const char *option, const char *text, double *value, GError **error)
{
    return !text || (read_finite(text, value) && *value > 0) ||
           fail(error, ERROR_INPUT, "%s: expected a positive number, not \"%s\"", option, text);
}

bool cli_read_up_to(const char *option, const char *text, double most, double *value,
                    GError **error)
{
    return !text || (read_finite(text, value) && *value >= 0 && *value <= most) ||
           fail(error, ERROR_INPUT, "%s: expected a number from 0 to %.0f, not \"%s\"", option,
                most, text);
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
