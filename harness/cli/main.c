/* clvet: picks the command, and turns its outcome into the exit code. */
#include <fcntl.h>
#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/fields.h"
#include "cli/cli.h"
#include "cli/print.h"
#include "config.h"
#include "runner/interrupt.h"

static const Command *const commands[] = {
    &devices_command, &list_command, &run_command,    &ab_command,    &compare_command,
    &history_command, &rank_command, &render_command, &repro_command, &init_command,
};

/* scripts/manual makes the man page from this, and from each command's help. */
static const char general_help[] =
    "Examples:\n"
    "  clvet run\n"
    "  clvet ab old.icd new.icd --device cpu\n"
    "  clvet run ci --device gpu --baseline old.json\n"
    "  clvet rank cpu.json gpu.json\n"
    "  clvet history clvet-results\n"
    "\n"
    "Exit status:\n"
    "  0  Passed\n"
    "  1  A driver failed; in a comparison, something got worse\n"
    "  2  Bad usage or input, or an output that cannot be written\n"
    "  3  What was asked for was not tested\n"
    "  4  A comparison is undecided\n"
    "\n"
    "Environment:\n"
    "  OCL_ICD_VENDORS    The directory of installed drivers (default: /etc/OpenCL/vendors)\n"
    "  OCL_ICD_FILENAMES  Further drivers' libraries, with colons between\n"
    "  TMPDIR             Holds the drivers' compiler caches during a run\n"
    "  NO_COLOR           Turns colour off\n";

static char *describe_usage(void)
{
    GString *text = g_string_new("Usage:\n"
                                 "  clvet COMMAND [OPTION...]\n"
                                 "  clvet COMMAND --help\n"
                                 "  clvet --version\n\n"
                                 "Test and time OpenCL devices\n\n"
                                 "Commands:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        g_string_append_printf(text, "  %-8s  %s\n", commands[i]->name, commands[i]->summary);
    g_string_append_printf(text, "\n%s", general_help);
    return g_string_free(text, FALSE);
}

static ExitCode run_named_command(char **argv, GError **error)
{
    const char *names[G_N_ELEMENTS(commands) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        names[i] = commands[i]->name;
    int index = choice_parse(argv[0], names, "command", error);
    return index < 0 ? EXIT_BAD_INPUT : commands[index]->run(argv, error);
}

static bool asks_for_help(const char *word)
{
    return g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, word);
}

static ExitCode dispatch(char **argv, GError **error)
{
    g_autofree char *usage = describe_usage();
    if (!argv[0]) {
        (void)fputs(usage, stderr);
        return EXIT_BAD_INPUT;
    }
    bool help = asks_for_help(argv[0]);
    if (help && argv[1] && !asks_for_help(argv[1]))
        return run_named_command((char *[]){argv[1], "--help", NULL}, error);
    if (!help && strcmp(argv[0], "--version") != 0)
        return run_named_command(argv, error);
    print_text(help ? usage : PACKAGE_STRING "\n");
    return EXIT_PASSED;
}

/* GLib prints a command's help and exits by itself, with 0. */
static void check_help_was_printed(void)
{
    if (!print_finish())
        _exit(EXIT_BAD_INPUT);
}

/* Or a file that we open would take the place of a closed stream, and be printed into. */
static void occupy_closed_streams(void)
{
    int file = 0;
    while (file >= 0 && file <= STDERR_FILENO)
        file = open("/dev/null", O_RDONLY);
    if (file >= 0)
        close(file);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    /* Output is UTF-8 and numbers have a point, whatever the user's locale, even if a library
     * took that up as it was loaded. */
    (void)setlocale(LC_ALL, "C");
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    /* A write that fails is then an error that we report, after cleaning up. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);

    occupy_closed_streams();
    g_set_print_handler(print_text);
    (void)atexit(check_help_was_printed);

    /* Otherwise the heap keeps freed images and files of up to 32 MiB. */
    mallopt(M_MMAP_THRESHOLD, 8 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);

    g_autoptr(GError) error = NULL;
    ExitCode code = dispatch(argv + 1, &error);
    if (!print_finish() && code == EXIT_PASSED)
        code = EXIT_BAD_INPUT;
    if (error)
        complain("%s", error->message);
    interrupt_resume();
    return (int)code;
}
