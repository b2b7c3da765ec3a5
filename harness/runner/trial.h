/* A trial: one configuration of one case on one device, with the results that it decides. */
#pragma once

#include "runner/loaded_case.h"
#include "runner/survey.h"

typedef struct Trial {
    LoadedCase *loaded;
    Config config; /* The size "max" is filled in once it is known. */
    Target *target;
    struct Trial *partner; /* The same work on the target's partner. */
    GArray *parts;         /* int: the selected parts that the device offers. */
    Result **results;      /* By part; NULL for one that is not selected. */
    bool settled;       /* Trying again is pointless or too costly: a skip, a hang, a bad build. */
    bool inputs_seen;   /* They have been judged after a single launch. */
    double build_ns;    /* Of a build whose attempt was not recorded. */
    char *picture_path; /* Where to save a picture of its output, until that is done. */

    /* Known once its case is loaded. */
    size_t footprint;
    guint program_hash;

    /* Only where the right answer comes from a device: see reference_lend(). None is owned. */
    struct Answer *answer;
    const GPtrArray *expectations;
    const char *unjudged; /* Why there is no right answer, so that nothing can pass; or NULL. */
    bool blamed;
} Trial;

/* Adds the trial's results to the target's report. */
Trial *trial_new(LoadedCase *loaded, const Config *config, Target *target);
void trial_free(Trial *trial);

/* The first result: the only one, unless the case has parts. */
Result *trial_result(const Trial *trial);
/* Needs a job to have been made. */
const GPtrArray *trial_expectations(const Trial *trial);
/* Whether its launches should be timed: it is not a probe, and has not failed. */
bool trial_is_timed(const Trial *trial);
/* Whether the trial at `index` is followed by one of the same case. */
bool trials_share_case(const GPtrArray *trials, guint index);

/* Counts one attempt at a part: a pass for a NULL error. A result keeps its gravest outcome. */
void trial_record(Trial *trial, int part, const GError *error);
/* The same for every part. */
void trial_record_all(Trial *trial, const GError *error);
