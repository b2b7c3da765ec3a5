/* Suites: which cases to run, in which configurations. docs/suites.md describes their files. */
#pragma once

#include "suite/case.h"

enum { MAX_SUITE_BYTES = 4 << 20, MAX_ROUNDS = 1000 };

typedef struct {
    char *name;
    char *description;
    char *file;       /* NULL for a built-in suite. */
    int rounds;       /* 0 for an untimed suite. */
    double time_ms;   /* For which each configuration is timed in each round. */
    double timeout_s; /* For each configuration. */
    GPtrArray *cases; /* SuiteCase: those with something selected. */
} Suite;

/* Takes a built-in suite's name or a path. Fails if part of the selection matches nothing. */
Suite *suite_load(const char *name, const Selection *selection, GError **error);
void suite_free(Suite *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suite, suite_free)

char **suite_built_in_names(void);
