/* Commands, and reading their arguments. */
#pragma once

#include "base/error.h"

#define DRIVER_HELP "Use this .icd file or library, not those installed; repeatable"

typedef enum {
    EXIT_PASSED = 0,
    EXIT_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_UNTESTED = 3,
    EXIT_UNDECIDED = 4,
} ExitCode;

typedef struct {
    const char *name;
    const char *operands; /* "[SUITE]" */
    int least_operands, most_operands;
    const char *summary;
    const char *examples;
    /* `argv` starts with the command's name. If *error is set, main() prints it. */
    ExitCode (*run)(char **argv, GError **error);
} Command;

extern const Command ab_command;
extern const Command compare_command;
extern const Command devices_command;
extern const Command history_command;
extern const Command init_command;
extern const Command list_command;
extern const Command rank_command;
extern const Command render_command;
extern const Command repro_command;
extern const Command run_command;

/* A set of options that starts with a command's `own` table, which may be NULL. Options that take a
 * value should be G_OPTION_ARG_FILENAME, which passes bytes through whatever the locale, and leaves
 * NULL where the option is not given. */
GOptionContext *cli_options(const GOptionEntry *own);
/* Parses `argv`, frees `options`, and returns the operands. */
char **cli_parse(const Command *command, GOptionContext *options, char **argv, GError **error);

/* Each reads the `text` given for an option. If that is NULL, *value keeps its default. */
bool cli_read_whole(const char *option, const char *text, guint64 most, guint64 *value,
                    GError **error);
bool cli_read_positive(const char *option, const char *text, double *value, GError **error);
bool cli_read_up_to(const char *option, const char *text, double most, double *value,
                    GError **error);

/* A Report for each path. */
GPtrArray *cli_read_reports(char **paths, GError **error);
