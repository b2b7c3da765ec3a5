/* Installed drivers, found as the ICD loaders find them, but never loaded into this process. */
#pragma once

#include "base/error.h"

typedef struct {
    char *name;    /* The file name of its .icd file or library. */
    char *library; /* For dlopen(); NULL if `problem` is set. */
    char *problem; /* Why its .icd file names no library. */
    char *named;   /* Its path, if the user named it; NULL if it was found. */

    /* Set by driver_isolate(). */
    char *directory;
    char **environment;
} Driver;

/* The Drivers in `paths` (.icd files or libraries), or for NULL those of this system. */
GPtrArray *drivers_find(char **paths, GError **error);

/* Makes the environment in which a worker sees only this driver, with a private, empty compiler
 * cache that lasts until the driver is freed. `settings` are further NAME=VALUE variables. */
bool driver_isolate(Driver *driver, char **settings, GError **error);
/* Fails if the cache's disk is nearly full, which makes a good driver's compiler fail. */
bool driver_check_room(const Driver *driver, GError **error);
