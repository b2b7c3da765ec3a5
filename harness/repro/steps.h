#pragma once

#include "repro/listing.h"

/* Appends the function run_steps(), which makes the calls that the worker makes for the job's
 * steps. The objects must have their names. */
void steps_write(Listing *listing, GString *code);
