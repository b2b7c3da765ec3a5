/* Comparing the devices of one model with each other. Private to fleet.c. */
#pragma once

#include "analysis/fleet.h"

/* Fills in the model and its members' slowness, and adds an Oddity for each way in which a member
 * differs from most. `threshold` is 0.1 for 10%. */
void compare_peers(Model *model, double threshold, GArray *oddities);
