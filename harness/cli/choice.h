/* Which devices --device chooses. */
#pragma once

#include "analysis/pairing.h"

/* Whether one of the texts (NULL for all) names the device: its type, or part of one of its names.
 */
bool device_is_wanted(const Device *device, char **texts);

/* The set of the reports' Devices that are wanted, or whose partners are, so that a name from
 * before a rename still chooses its device. `old` may be NULL. Fails if a text names no device of
 * either. */
GHashTable *choose_devices(const Report *old, const Report *new, char **texts, PairingHints hints,
                           GError **error);
