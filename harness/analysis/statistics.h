/* The little statistics that comparisons need. */
#pragma once

#include <glib.h>

/* Normal noise's standard deviation, in median absolute deviations. */
#define DEVIATIONS_PER_MAD 1.4826

typedef struct {
    int count;
    double mean;
    double variance; /* Unbiased; 0 for fewer than two values. */
} Moments;

Moments moments_of(const GArray *doubles);
/* How many of `count` values are left when the highest and the lowest fifth are set aside. */
int trimmed_count(int count);
/* Yuen's moments of those values, which a t test takes as it would ordinary ones. Sorts them. */
Moments trimmed_moments(GArray *doubles);
/* The variance that two samples have in common, on left.count + right.count - 2 degrees. */
double pooled_variance(Moments left, Moments right);
/* The standard error of the difference between the means of two samples that share a variance. */
double difference_error(double variance, int left_count, int right_count);

/* The chance of at least `successes` in `trials`, each with this `chance`. */
double binomial_tail(int successes, int trials, double chance);
/* The chance that Student's t on `degrees` of freedom exceeds `t`, which must not be negative. */
double student_tail(double t, double degrees);
/* Its inverse: the t that is exceeded with this chance, which must be below a half. */
double student_critical(double chance, double degrees);
/* How many standard errors a 95% interval reaches to each side. */
double student_95(int degrees);
