/* A guess, from a kernel's text, at how far it reaches into a buffer. */
#pragma once

#include "user/signature.h"

/* Whether the kernel seems to need more than one value for each work-item: an index is a product
 * or a sum, or the pointer goes where it cannot be followed. An output's [i + 1] does not count, so
 * that it meets the guard bytes. */
bool indexing_passes_launch(const Signature *signature, const Parameter *buffer);
