/* The judge: compares what came back from a launch with what was allowed. */
#pragma once

#include "job/expectation.h"
#include "job/job.h"

/* What one launch's outputs showed about one part of a case. */
typedef struct {
    size_t elements;
    size_t bad;
    char *message;      /* About the first bad element; NULL if the part passed. */
    double worst_ulp;   /* Negative where no exact values are known. */
    double worst_error; /* With lifted bounds: the furthest outside them. */
} Finding;

typedef struct {
    const Job *job;
    const GPtrArray *expectations; /* Expectation */
    const uint8_t *mailbox;
    uint8_t poison;       /* What this launch's outputs started as. */
    bool inputs_returned; /* Inputs are staged once, with FIRST_POISON in their guards. */
    bool lifted;          /* Only an exact or unwritten element can fail. */
} Launch;

/* The caller frees the finding's message. */
Finding judge_part(const Launch *launch, int part);

/* Whether `output`, which holds all the expectation's elements, would pass. */
bool expectation_allows(const Expectation *expectation, const void *output);
bool expectation_allows_element(const Expectation *expectation, const void *output, size_t element);

/* Fails with ERROR_WRONG if a guard, an input, or output that no check covers has changed. */
bool judge_untouched(const Launch *launch, GError **error);

/* An expectation's elements as they came back, gathered from the buffers that hold them. */
void *launch_gather(const Launch *launch, int expectation);
