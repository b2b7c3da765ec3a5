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

    /* The fastest passing configuration whose accuracy is guaranteed, or NULL if none was timed. */
    const Result *best;
} CaseSummary;

/* In the report's order. The report must outlive them. */
GPtrArray *summarize_cases(const Report *report);

/* The Results after the best, fastest first, up to the first that is clearly slower. */
GPtrArray *case_ties(const CaseSummary *summary);

bool case_is_probe(const CaseSummary *summary);
/* 0 without a summary or a best configuration. */
double case_best_throughput(const CaseSummary *summary);
/* "1.23 G pixels/s". There must be a best configuration. */
char *case_best_rate(const CaseSummary *summary);
