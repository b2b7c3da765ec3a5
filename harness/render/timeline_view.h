/* What people see of a history. */
#pragma once

#include "analysis/timeline.h"
#include "render/document.h"

/* The verdict, the events, the driver updates, and each device's trends. */
void view_timeline(Document *document, const Timeline *timeline);
/* A sparkline and a chart for each of a device's cases. */
void view_trends(Document *document, const Timeline *timeline, const Track *track);

/* "FAIL: 2 regressions in 200 reports, 2027-01-02 to 2027-07-20" */
char *timeline_headline(const Timeline *timeline);
/* "2027-01-02 16:00", or for a gradual change "2027-01-02 to 2027-03-01". */
char *event_time(const History *history, const Event *event);
/* "+5.2% time", "pass → wrong" */
char *finding_change(const SeriesFinding *finding);
/* "driver 3.1 → 7.1; host a → b", or "". */
char *set_up_line(const GPtrArray *changes);
/* When it started, in UTC, by a format of g_date_time_format(). */
char *entry_time(const Entry *entry, const char *format);
