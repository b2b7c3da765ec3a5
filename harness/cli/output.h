/* Where commands write their files. */
#pragma once

#include "base/error.h"

/* Fails if writing `output` would replace `input`. Either may be NULL. */
bool output_spares(const char *output, const char *input, GError **error);

/* A new, empty directory or file under clvet-results/, named by the time. */
char *output_new(bool directory, GError **error);
/* Removes what output_new() made, and clvet-results/ if that leaves it empty. */
void output_discard(const char *path);
