/* Values that a suite gives with their type, such as {"float2": [1, 2]} or {"struct": [...]}. */
#pragma once

#include "user/data_type.h"

/* The member of an object that must have exactly one. */
const cJSON *typed_value_member(const cJSON *object, const char *where, GError **error);

/* Appends such a member's scalar, vector, array of them or struct, laid out as OpenCL C does.
 * Returns its alignment, or 0 after an error. */
size_t typed_value_append(GByteArray *bytes, const cJSON *member, Scope *scope, const char *where,
                          GError **error);
