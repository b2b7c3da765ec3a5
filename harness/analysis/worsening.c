#include "analysis/worsening.h"

#include <math.h>

/* The least growth that counts, once so many counts in all show how much they vary. */
#define LEAST_GROWTH 3
enum { ENOUGH_COUNTS = 5 };

typedef struct {
    double fewest, most;
    int number;
} Counts;

static Counts counts_of(const Check *check)
{
    if (check->fewest_bad > 0 && check->most_bad >= check->fewest_bad)
        return (Counts){(double)check->fewest_bad, (double)check->most_bad, check->failures};
    /* A result that only damaged a guard or an input has none, and stands for one. */
    double bad = fmax((double)check->bad, 1);
    return (Counts){bad, bad, 1};
}

/* Whether it counts even where nothing shows how much the counts vary. */
static bool is_overwhelming(double growth, double wrong_share)
{
    return (growth >= 100 && wrong_share >= 0.5) || (growth >= 10 && wrong_share >= 1);
}

Worsening find_worsening(const Result *old, const Result *new)
{
    if (!old || !new || old->status != STATUS_WRONG || new->status != STATUS_WRONG ||
        g_strcmp0(old->fingerprint, new->fingerprint) != 0)
        return WORSENING_NONE;
    Counts before = counts_of(&old->check);
    Counts after = counts_of(&new->check);
    double variation = before.most / before.fewest * after.most / after.fewest;
    double growth = after.fewest / before.most / variation;
    if (growth < LEAST_GROWTH)
        return WORSENING_NONE;
    bool clear = before.number + after.number >= ENOUGH_COUNTS ||
                 is_overwhelming(growth, after.fewest / (double)new->check.elements);
    return clear ? WORSENING_CLEAR : WORSENING_SUSPECTED;
}
