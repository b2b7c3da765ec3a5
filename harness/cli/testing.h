/* The options and set-up that the commands which test devices share. */
#pragma once

#include "cli/cli.h"
#include "runner/schedule.h"

typedef struct {
    /* As typed. */
    char **devices;
    char **only;
    char **axes[AXIS_COUNT];
    char *mesh;
    char *image;
    char *reference;
    char *seed;
    double timeout_s;
    int rounds;

    /* Set by testing_start(). */
    Selection selection;
    cJSON *given;
    Suite *suite;
    Run *run;
} Testing;

void testing_clear(Testing *testing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Testing, testing_clear)

/* Parses the shared options into a zeroed `testing`, and the command's own. Returns the operands.
 */
char **testing_parse(Testing *testing, const Command *command, char **argv,
                     const GOptionEntry *own_options, GError **error);

/* Loads the suite and the input files, and makes the run. */
bool testing_start(Testing *testing, const char *suite_name, const char *picture_directory,
                   GError **error);

/* Finds the devices of some drivers, and gives them to the run as its next side. */
bool testing_survey(Testing *testing, char **drivers, char **settings, GError **error);
/* Keeps the devices that --device asks for, in each side and in `baseline`, which may be NULL. If
 * it names one that does not exist, says so and keeps none. */
void testing_choose(Testing *testing, Report *baseline, char **pairs);
/* Writes each side's report, still empty, to its path; for NULL, to a new file. */
bool testing_open_reports(Testing *testing, char *const *paths, GError **error);

/* Ends the progress line, and writes the final reports. */
bool testing_finish(Testing *testing, GError **error);

/* A new, empty directory or file under clvet-results/, named by the time. */
char *testing_new_output(bool directory, GError **error);
