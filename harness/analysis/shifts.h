/* Where a series of noisy values changed its level. docs/history.md explains the method. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Fewer values than this cannot show a shift. */
enum { LEAST_SHIFT_VALUES = 5 };

typedef struct {
    bool gradual;
    /* A step's first value at the new level is `at`, or plausibly any from `first` to `last`. A
     * gradual shift runs from `first` to `last`, which is also `at`. */
    guint first, at, last;
    double before, after;
    double error; /* The standard error of their difference. */
} Shift;

/* What is known beyond the one series. */
typedef struct {
    double threshold;     /* The least shift that counts. */
    guint series;         /* How many share the allowance of false alarms. */
    double outlier_share; /* Among the values of the series like this one. */
    double process_luck;  /* How far the processes behind one value typically differ. */
} ShiftContext;

/* How many values stand far from both of their neighbours. */
guint count_outliers(const double *values, guint count);

/* Returns each Shift in order, and fills `levels` with what each value would be without noise. */
GArray *find_shifts(const double *values, guint count, const ShiftContext *context, double *levels);
