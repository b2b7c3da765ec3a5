/* An opinion: the outputs that some device gives for a case, outside any trial. Nothing of it goes
 * into a report. The case's workload must have the hook expect_like. */
#pragma once

#include "runner/trial.h"

typedef struct {
    const Target *target;
    Config config;
    GPtrArray *outputs;      /* The bytes of each expectation. */
    GPtrArray *expectations; /* What agrees with them. */
} Opinion;

/* Launches twice in a fresh worker. Fails as an attempt would, and with ERROR_WRONG if the launches
 * disagree with each other or with an expected file. */
Opinion *opinion_ask(LoadedCase *loaded, const Target *target, const Config *config,
                     double timeout_s, GError **error);
void opinion_free(Opinion *opinion);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Opinion, opinion_free)

bool opinion_accepts(const Opinion *opinion, const Opinion *other);

/* Expectations that allow anything but what an expected file rules out. */
GPtrArray *expect_anything(const LoadedCase *loaded);
