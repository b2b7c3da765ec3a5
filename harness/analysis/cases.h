/* A report's results gathered by device and case, and each case's best configuration. */
#pragma once

#include "report/report.h"

typedef struct {
    const Device *device;
    const char *workload;
    const char *case_name;
    GPtrArray *results; /* const Result */
    Status status;      /* The gravest failure; else a pass if any passed; else a skip. */
    int counts[STATUS_COUNT];
    bool self_judged; /* Some result passed only by agreeing with its own device. */

    /* The fastest passing configuration whose accuracy is guaranteed, or NULL if none was timed. It
     * is chosen on half the rounds and its time is quoted from the others, so that the luck which
     * made it win does not flatter it. */
    const Result *best;
    double best_ns;
} CaseSummary;

/* In the report's order. The report must outlive them. */
GPtrArray *summarize_cases(const Report *report);

/* The other Results that could be the best, as they are not clearly slower; the fastest first. */
GPtrArray *case_ties(const CaseSummary *summary);

bool case_is_probe(const CaseSummary *summary);
/* "1.23 G pixels/s". There must be a best configuration. */
char *case_best_rate(const CaseSummary *summary);
