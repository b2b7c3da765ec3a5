/* Who is wrong when a device disagrees with its reference: it, the reference, or the kernel. */
#pragma once

#include "runner/run.h"

/* Looks into each new disagreement among the trials and their partners, and rewrites its result's
 * message to name both devices and to say what is known. The result still fails. */
void blame_disagreements(Run *run, const GPtrArray *trials);
