/* Which device of one report is which of another, across renames and driver updates. */
#pragma once

#include "report/report.h"

/* Whether the two were made together by `clvet ab`. */
bool reports_are_paired(const Report *old, const Report *new);

typedef struct {
    char **pairs;      /* The user's, each "OLD-ID=NEW-ID"; may be NULL. */
    bool any_platform; /* The drivers were named, so a lone CPU is a lone CPU whoever drives it. */
} PairingHints;

/* For each old device the new Device, or NULL where it is gone. Fails where that is ambiguous,
 * saying how to pair them. */
GPtrArray *pair_devices(const Report *old, const Report *new, PairingHints hints, GError **error);
