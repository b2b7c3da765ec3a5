/* The report that `clvet run --baseline` compares with. */
#pragma once

#include "cli/testing.h"

/* The built-in suite that it ran. Fails for a suite file: that runs code, so the user names it. */
const char *baseline_suite(const Report *baseline, GError **error);

/* Takes the baseline's devices, seed and longer timeout where the user gave none, and its selection
 * too if it ran `suite`. Fails if it had a file or build options, which only the user may name, and
 * none is given. */
bool baseline_lend_options(const Report *baseline, const char *suite, Testing *testing,
                           GError **error);

/* Drops what the planned run's own options leave out, so that it does not count as missing. Fails,
 * before any time is spent, if the devices cannot be paired. */
bool baseline_narrow(Report *baseline, const Testing *testing, bool drivers_were_named,
                     char **pairs, GError **error);
