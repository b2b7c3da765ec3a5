/* Asks each driver for its devices. */
#pragma once

#include "report/report.h"
#include "runner/driver.h"

/* A device to test. */
typedef struct Target {
    const Driver *driver;
    int index;      /* Among the driver's devices. */
    Report *report; /* Where its results go. */
    const Device *device;
    struct Target *partner; /* Under the new driver, the device that this one alternates with. */
    int hangs;
    int hangs_in_a_row;
} Target;

typedef struct {
    char **drivers;  /* .icd files or libraries; NULL for all that are installed. */
    char **settings; /* NAME=VALUE, for the workers. */
    bool choosing; /* Devices will be chosen, so a driver that was not named may fail unpunished. */
    double timeout_s;
} SurveyRequest;

typedef struct {
    Report *report;     /* With its drivers and devices filled in. */
    GPtrArray *drivers; /* Driver */
    GPtrArray *targets; /* Target */
    /* If a named driver yielded no device, says so. */
    char *unmet;
} Survey;

/* A driver that fails is recorded in the report, and is no error here. */
Survey *survey_new(const SurveyRequest *request, GError **error);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

/* Drops each Device that is not in the set, which may be NULL; all of them if `unmet` is set. */
void survey_keep(Survey *survey, GHashTable *chosen);
