/* The options and output that the commands which compare share. */
#pragma once

#include "analysis/comparison.h"
#include "cli/cli.h"

#define THRESHOLD_HELP \
    "The least change of speed that counts (default " G_STRINGIFY(DEFAULT_THRESHOLD_PERCENT) ")"

typedef struct {
    /* As typed, and so is compare.pairs. */
    char *threshold;
    char *budget;
    gboolean json;

    /* Set by gate_read_options(). */
    CompareOptions compare;
    double budget_s;
} Gate;

void gate_clear(Gate *gate);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gate, gate_clear)

/* --threshold and --pair */
void gate_add_options(Gate *gate, GOptionContext *options);
void gate_add_json_option(Gate *gate, GOptionContext *options);
void gate_add_budget_option(Gate *gate, GOptionContext *options);

bool gate_has_options(const Gate *gate);
bool gate_read_options(Gate *gate, GError **error);

/* Compares, prints the comparison, and returns the exit code for it. `new_path` may be NULL if
 * the new report has no results. */
ExitCode gate_conclude(const Gate *gate, const Report *old, const Report *new, const char *new_path,
                       GError **error);
