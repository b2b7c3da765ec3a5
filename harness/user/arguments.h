/* A launch's arguments, from a suite's text into a step. */
#pragma once

#include "user/buffer.h"
#include "user/signature.h"

/* Appends the arguments to the step. A buffer's index in `buffers` (UserBuffer) is its index in the
 * job. They are checked against the signature as far as it is sure; it may be NULL. */
bool arguments_add(Step *step, const cJSON *list, const GPtrArray *buffers,
                   const Signature *signature, Scope *scope, const char *where, GError **error);
