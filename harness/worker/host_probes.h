/* Probes of host-API behaviour that a job's steps cannot express. */
#pragma once

#include "worker/session.h"

/* Fails with ERROR_WRONG where the driver breaks the rule, and ERROR_UNSUPPORTED to skip. */
bool host_probe_run(const char *name, Session *session, GError **error);
