/* What people see of one report. */
#pragma once

#include "render/document.h"
#include "report/report.h"

/* What people see in place of "pass" for a self-judged result, and what that means. */
#define SELF_JUDGED "self-judged"
#define SELF_JUDGED_MEANING "the device agrees with itself, which does not show that it is right"

/* The verdict, a table for each device, and up to `most_failures` failures. `path` is the report's
 * file, for the commands that the page suggests. */
void view_report(Document *document, const Report *report, const char *path, guint most_failures);

/* A page to keep: every failure first, then the devices side by side, then each with its sweeps. */
void view_whole_report(Document *document, Report *report, char *path);

/* Each device with its limits, and each driver that offers none. */
void view_devices(Document *document, const Report *report);

/* How many results are self-judged and what to do about it, if there are any. */
void view_self_judged(Document *document, guint count);

/* What stands beside a result's status: its message, or the warning that it is self-judged. */
const char *result_remark(const Result *result);
Tone status_tone(Status status);
Tone verdict_tone(Verdict verdict);
/* "name (platform, driver version)" */
char *device_title(const Device *device);
/* "16x16" or "auto"; for "max", the size that it came to. */
char *launched_group_name(const Result *result);
