/* A starter suite for a user's program, made from its kernels' signatures. */
#pragma once

#include "user/signature.h"

/* The suite's text, with a case for each kernel, or for the one named by `only`. `sources` and the
 * include `directories`, which may be NULL, are as the suite should give them. Appends to `notes`
 * what the user should check. */
char *starter_suite(const Program *program, char **sources, char **directories, const char *only,
                    GPtrArray *notes, GError **error);
