/* What the commands that take many reports share. */
#pragma once

#include "analysis/fleet.h"
#include "analysis/timeline.h"
#include "cli/cli.h"

#define SINCE_HELP "Accept what changed before this day or time: it is no regression"

/* Like cli_parse(), with each directory replaced by its reports. */
char **parse_many(const Command *command, char **argv, const GOptionEntry *options, GError **error);

/* `threshold` and `since` are as typed, or NULL. */
Timeline *read_timeline(char **paths, const char *threshold, const char *since, GError **error);
Fleet *read_fleet(char **paths, const char *threshold, GError **error);

/* Names each file that could not be read. Such a file may have been the one that mattered, so
 * nothing but a failure outranks it. */
ExitCode conclude_many(Verdict verdict, const GPtrArray *problems);
