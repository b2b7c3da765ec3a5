/* What the commands share. */
#pragma once

#include "base/json.h"
#include "render/document.h"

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

/* Parses `argv` by up to two tables of options, and returns the operands. Options that take text
 * should be G_OPTION_ARG_FILENAME, which passes bytes through whatever the locale. */
char **cli_parse(const Command *command, char **argv, const GOptionEntry *options,
                 const GOptionEntry *more_options, GError **error);

/* A Report for each path. */
GPtrArray *cli_read_reports(char **paths, GError **error);
/* Refuses an `output` (which may be NULL) that would replace one of the `inputs`. */
bool cli_check_output(const char *output, char **inputs, GError **error);

/* To standard output. main() reports a failed write. */
void cli_print_text(const char *text);
void cli_print(const Document *document);
void cli_print_json(const cJSON *object);
/* "clvet: ..." to standard error. */
void cli_complain(const char *format, ...) G_GNUC_PRINTF(1, 2);
