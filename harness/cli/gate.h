/* The options and output that the commands which compare share. */
#pragma once

#include "analysis/comparison.h"
#include "cli/cli.h"

typedef struct {
    CompareOptions compare;
    double budget_s;
    gboolean json;
} Gate;

void gate_clear(Gate *gate);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gate, gate_clear)

typedef enum { GATE_THRESHOLD_ONLY, GATE_WITH_JSON, GATE_WITH_BUDGET } GateOptions;

/* A command's `own` options, followed by the gate's up to `which`. Sets the gate's defaults. */
GOptionEntry *gate_options(Gate *gate, GateOptions which, const GOptionEntry *own);
bool gate_has_options(const Gate *gate);
bool gate_check_threshold(double percent, GError **error);
bool gate_check_options(const Gate *gate, GError **error);

/* Compares, prints the comparison, and returns the exit code for it. */
ExitCode gate_conclude(const Gate *gate, const Report *old, const Report *new, const char *new_path,
                       GError **error);
