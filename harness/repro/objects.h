#pragma once

#include "repro/listing.h"

/* Appends the statements that create the job's kernels, samplers and buffers, and names each. */
void objects_write(Listing *listing, GString *code);
