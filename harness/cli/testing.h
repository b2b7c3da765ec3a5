/* The options and set-up that the commands which test devices share. */
#pragma once

#include "cli/gate.h"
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
    char *timeout;
    char *rounds;

    double least_timeout_s; /* Raises the suite's, but not one that was typed. */

    /* Set by testing_start(). */
    int round_count; /* Negative for the suite's. */
    Selection selection;
    cJSON *given;
    Suite *suite;
    Run *run;
} Testing;

void testing_clear(Testing *testing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Testing, testing_clear)

/* Like cli_options(), with the options of testing and of the gate after the command's own. */
GOptionContext *testing_options(const GOptionEntry *own, Testing *testing, Gate *gate);

/* Loads the suite and the input files, and makes the run. */
bool testing_start(Testing *testing, const char *suite_name, const char *picture_directory,
                   GError **error);

/* Finds the devices of some drivers, and gives them to the run as its next side. */
bool testing_survey(Testing *testing, char **drivers, char **settings, GError **error);
/* Keeps the devices that --device asks for, in each side and in `baseline`, which may be NULL. If
 * it names one that does not exist, says so, keeps none and returns false. */
bool testing_choose(Testing *testing, Report *baseline, char **pairs);
/* Claims a file for each side's report and writes it, still empty. `output` is the file, or for two
 * sides their directory; NULL for a new one. */
bool testing_open_reports(Testing *testing, const char *output, GError **error);

/* Ends the progress line, and writes the final reports. */
bool testing_finish(Testing *testing, GError **error);
