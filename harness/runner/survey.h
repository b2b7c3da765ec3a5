/* Asks each driver for its devices, and picks those to test. */
#pragma once

#include "report/report.h"
#include "runner/driver.h"

/* A chosen device. */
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
    char **devices;  /* Parts of names, or types; NULL for all. */
    double timeout_s;
} SurveyRequest;

typedef struct {
    Report *report;     /* With its drivers and devices filled in. */
    GPtrArray *drivers; /* Driver */
    GPtrArray *targets; /* Target */
    /* If a wanted device or a named driver yielded no device, says so; then none is chosen. */
    char *unmet;
} Survey;

/* A driver that fails is recorded in the report, and is no error here. */
Survey *survey_new(const SurveyRequest *request, GError **error);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

/* Whether the device is one that SurveyRequest.devices asks for. */
bool device_is_wanted(const Device *device, char **wanted);
