/* A driver's library, seen without the ICD loader. */
#pragma once

#include "base/error.h"

/* Fails, with the reason, for a library that the loader would pass over without a word. Returns
 * the real path of its file. */
char *driver_load(const char *library, GError **error);
