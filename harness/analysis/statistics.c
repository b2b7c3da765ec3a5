#include "analysis/statistics.h"

#include <math.h>

#include "report/timing.h"

Moments moments_of(const GArray *doubles)
{
    Moments moments = {.count = (int)doubles->len};
    for (guint i = 0; i < doubles->len; i++)
        moments.mean += g_array_index(doubles, double, i) / moments.count;
    for (guint i = 0; moments.count > 1 && i < doubles->len; i++)
        moments.variance +=
            pow(g_array_index(doubles, double, i) - moments.mean, 2) / (moments.count - 1);
    return moments;
}

int trimmed_count(int count)
{
    return count - count / 5 * 2;
}

Moments trimmed_moments(GArray *doubles)
{
    g_array_sort(doubles, compare_doubles);
    const double *sorted = (const double *)(const void *)doubles->data;
    int count = (int)doubles->len;
    Moments moments = {.count = trimmed_count(count)};
    int first = (count - moments.count) / 2;
    int last = first + moments.count - 1;
    g_autoptr(GArray) clamped = g_array_new(FALSE, FALSE, sizeof(double));
    for (int i = 0; i < count; i++) {
        g_array_append_val(clamped, sorted[CLAMP(i, first, last)]);
        moments.mean += i >= first && i <= last ? sorted[i] / moments.count : 0;
    }
    moments.variance = moments_of(clamped).variance * (count - 1) / MAX(moments.count - 1, 1);
    return moments;
}

double pooled_variance(Moments left, Moments right)
{
    return ((left.count - 1) * left.variance + (right.count - 1) * right.variance) /
           MAX(left.count + right.count - 2, 1);
}

double difference_error(double variance, int left_count, int right_count)
{
    return sqrt(variance * (1.0 / left_count + 1.0 / right_count));
}

/* The regularized incomplete beta function, by its hypergeometric series (DLMF 8.17.8), whose
 * terms are all positive, so that far tails keep their precision. */
static double incomplete_beta(double x, double a, double b)
{
    if (x > (a + 1) / (a + b + 2))
        return 1 - incomplete_beta(1 - x, b, a);
    double sum = 0;
    double term = 1;
    for (int n = 0; term > sum * 1e-17; n++) {
        sum += term;
        term *= x * (a + b + n) / (a + 1 + n);
    }
    int sign = 0;
    double log_beta = lgamma_r(a, &sign) + lgamma_r(b, &sign) - lgamma_r(a + b, &sign);
    return exp(a * log(x) + b * log1p(-x) - log_beta) * sum / a;
}

double binomial_tail(int successes, int trials, double chance)
{
    return incomplete_beta(chance, successes, trials - successes + 1);
}

double student_tail(double t, double degrees)
{
    return incomplete_beta(degrees / (degrees + t * t), degrees / 2, 0.5) / 2;
}

double student_critical(double chance, double degrees)
{
    enum { HALVINGS = 40 };
    double low = log(1e-6);
    double high = log(1e15);
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        *(student_tail(exp(middle), degrees) > chance ? &low : &high) = middle;
    }
    return exp(high);
}

double student_95(int degrees)
{
    /* Beyond the table the value hardly falls, and a comparison asks for it thousands of times. */
    static _Thread_local double known[1000];
    int index = MIN(degrees, (int)G_N_ELEMENTS(known) - 1);
    if (known[index] == 0)
        known[index] = student_critical(0.025, index);
    return known[index];
}
