/* The little statistics that comparisons need. */
#pragma once

#include <glib.h>

typedef struct {
    int count;
    double mean;
    double variance; /* Unbiased; 0 for fewer than two values. */
} Moments;

Moments moments_of(const GArray *doubles);
/* The variance that two samples have in common, on left.count + right.count - 2 degrees. */
double pooled_variance(Moments left, Moments right);

/* The chance that Student's t on `degrees` of freedom exceeds `t`, which must not be negative. */
double student_tail(double t, double degrees);
/* Its inverse: the t that is exceeded with this chance, which must be below a half. */
double student_critical(double chance, double degrees);
