/* Recording today's outputs of users' kernels, to be their expected files later. */
#pragma once

#include "runner/run.h"

/* For each such case, writes DIRECTORY/CASE.BUFFER.npy from its first result that passed with its
 * accuracy guaranteed. Appends a line about each file, or each case left out, to `notes`. */
bool save_expected(Run *run, const char *directory, GPtrArray *notes, GError **error);
