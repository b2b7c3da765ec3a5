/* From raw samples to a result's time: which clock to believe, and medians. */
#pragma once

#include "base/order.h"
#include "report/report.h"

/* Of `count` values, which stay in their order; 0 for none. */
double median_of(const double *values, size_t count);
double median_of_array(const GArray *doubles);

const GArray *round_samples(const Round *round, Clock clock);
double round_median(const Round *round, Clock clock);

typedef struct {
    double low, high;
} Range;

/* From the fastest round's median to the slowest's. Without rounds, both are the result's time. */
Range result_round_range(const Result *result);

/* Decides for each device whether its clock agrees with the host's, and sets every result's
 * time.clock and time.median_ns. */
void report_settle_times(Report *report);
