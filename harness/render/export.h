/* Reports, comparisons and histories in formats for programs. Each returns the whole file's text.
 */
#pragma once

#include "analysis/fleet.h"
#include "analysis/timeline.h"

char *report_to_junit(const Report *report);
char *comparison_to_junit(const Comparison *comparison);
char *timeline_to_junit(const Timeline *timeline);

/* A row for each result. No cell is a formula. */
char *report_to_csv(const Report *report);
char *comparison_to_csv(const Comparison *comparison);
/* A row for each finding. */
char *timeline_to_csv(const Timeline *timeline);

/* The timed passes, for trackers of benchmarks. */
char *report_to_github_action_benchmark(const Report *report);
char *report_to_bencher(const Report *report);

/* docs/gating.md lists its keys. */
cJSON *comparison_to_json(const Comparison *comparison);
/* docs/history.md and docs/hardware.md list theirs. */
cJSON *timeline_to_json(const Timeline *timeline);
cJSON *fleet_to_json(const Fleet *fleet);

/* For those three: "set_up", an array of each SetUpChange. */
void json_add_set_up(cJSON *object, const GPtrArray *changes);
