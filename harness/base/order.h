/* Comparisons for sorting. */
#pragma once

/* In rising order. */
static inline int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}
