/* clvet: picks the command, and turns its outcome into the exit code. */
#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/fields.h"
#include "cli/cli.h"
#include "config.h"
#include "runner/interrupt.h"

static const Command *const commands[] = {
    &devices_command, &list_command, &run_command,    &ab_command,    &compare_command,
    &history_command, &rank_command, &render_command, &repro_command, &init_command,
};

static void print_usage(FILE *stream)
{
    (void)fputs("Usage: clvet COMMAND [OPTION...]\n\nTests and times OpenCL devices.\n\n", stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        (void)fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    (void)fputs("\n`clvet COMMAND --help` lists a command's options, with examples.\n"
                "Exit codes: 0 passed, 1 a driver failed, 2 bad usage or input, 3 not tested,\n"
                "4 a comparison is undecided.\n",
                stream);
}

static ExitCode dispatch(char **argv, GError **error)
{
    if (!argv[0]) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argv[0])) {
        print_usage(stdout);
        return EXIT_PASSED;
    }
    if (strcmp(argv[0], "--version") == 0) {
        cli_print_text(PACKAGE_STRING "\n");
        return EXIT_PASSED;
    }
    const char *names[G_N_ELEMENTS(commands) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        names[i] = commands[i]->name;
    int index = choice_parse(argv[0], names, "command", error);
    return index < 0 ? EXIT_BAD_INPUT : commands[index]->run(argv, error);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    /* Output is UTF-8 and numbers have a point, whatever the user's locale. */
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    /* A write that fails is then an error that we report, after cleaning up. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);

    g_autoptr(GError) error = NULL;
    ExitCode code = dispatch(argv + 1, &error);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cli_complain("cannot write to standard output: %s", g_strerror(errno));
        code = code == EXIT_PASSED ? EXIT_BAD_INPUT : code;
    }
    if (error)
        cli_complain("%s", error->message);
    interrupt_resume();
    return (int)code;
}
