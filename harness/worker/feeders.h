/* A host thread for each of a job's queues, which submits that queue's steps. */
#pragma once

#include "worker/execution.h"

Feeders *feeders_new(Execution *execution);
/* Accepts NULL. */
void feeders_free(Feeders *feeders);

/* Returns once every step of the phase is enqueued and flushed, with its event in the execution. */
bool feeders_submit(Feeders *feeders, Phase phase, GError **error);
