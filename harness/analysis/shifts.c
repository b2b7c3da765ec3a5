#include "analysis/shifts.h"

#include <math.h>

#include "analysis/statistics.h"
#include "report/timing.h"

/* The chance that any of the series shows a shift though none has one. */
#define FALSE_ALARM_RATE 0.005
#define OUTLIER_DEVIATIONS 4
/* Beyond this they are no outliers, but the noise. */
#define MOST_OUTLIER_SHARE 0.1
#define LUCK_MARGIN 1.25
#define LEAST_NOISE 0.001
/* A step may as well lie where the fit is worse by this many variances. */
#define PLAUSIBLE_LOSS 12
enum { LEAST_SLOPED_VALUES = 8 };

/* Values that one line fits. */
typedef struct {
    guint start, length;
    double mean;
    double slope; /* 0 unless it is worth a parameter of its own. */
} Segment;

typedef struct {
    const double *values;
    guint count;
    guint least_length;
    GArray *segments; /* Segment */
    double variance;  /* Of the values about them. */
    double critical;  /* The standard errors by which a change is proved. */
} Fit;

/* From the differences between neighbours, which neither steps nor slopes disturb much. */
static double estimate_noise(const double *values, guint count)
{
    g_autofree double *differences = g_new(double, count);
    for (guint i = 1; i < count; i++)
        differences[i - 1] = fabs(values[i] - values[i - 1]);
    return fmax(median_of(differences, count - 1) * DEVIATIONS_PER_MAD / M_SQRT2, LEAST_NOISE);
}

/* A Hampel filter: replaces outliers that come fewer than `run` in a row, and counts them. */
static guint remove_outliers(const double *values, guint count, guint run, double *cleaned)
{
    double limit = OUTLIER_DEVIATIONS * estimate_noise(values, count);
    guint window = MIN(2 * run - 1, count);
    guint removed = 0;
    for (guint i = 0; i < count; i++) {
        guint start = MIN(i - MIN(i, window / 2), count - window);
        double median = median_of(values + start, window);
        bool outlier = fabs(values[i] - median) > limit;
        cleaned[i] = outlier ? median : values[i];
        removed += outlier;
    }
    return removed;
}

guint count_outliers(const double *values, guint count)
{
    g_autofree double *cleaned = g_new(double, count);
    return count < LEAST_SHIFT_VALUES ? 0 : remove_outliers(values, count, 2, cleaned);
}

/* The more outliers there are, the longer a run must be before luck is unlikely to make them the
 * majority of a filter's window, for which (4p(1 - p))^run is Chernoff's bound. */
static guint least_run(double share, double chance, guint count)
{
    share = CLAMP(share, 1e-9, 0.4);
    guint run = (guint)ceil(log(chance) / log(4 * share * (1 - share)));
    guint most = MAX(count / 4, 3);
    return CLAMP(run, 2, most);
}

/* The sum of the squared distances of so many positions from their middle. */
static double spread_of(double length)
{
    return length * (length * length - 1) / 12;
}

static double level_at(const Segment *segment, guint position)
{
    return segment->mean +
           segment->slope * ((double)position - segment->start - (segment->length - 1) / 2.0);
}

/* The best line through the values from `start` to before `end`, and the squared error that it
 * saves, less its penalties. `sums` and `moments` accumulate value and position × value. */
static inline double fit_line(const double *sums, const double *moments, guint start, guint end,
                              double penalty, Segment *segment)
{
    double length = end - start;
    double sum = sums[end] - sums[start];
    double moment = moments[end] - moments[start] - sum * (start + end - 1) / 2;
    double slope = length < LEAST_SLOPED_VALUES ? 0 : moment / spread_of(length);
    bool sloped = slope * moment > penalty;
    *segment = (Segment){start, end - start, sum / length, sloped ? slope : 0};
    return segment->mean * sum - penalty + (sloped ? slope * moment - penalty : 0);
}

/* Optimal partitioning: the segments of least squared error plus `penalty` for each parameter. */
static void partition(Fit *fit, double penalty)
{
    g_autofree double *sums = g_new0(double, fit->count + 1);
    g_autofree double *moments = g_new0(double, fit->count + 1);
    g_autofree double *savings = g_new0(double, fit->count + 1);
    g_autofree Segment *endings = g_new0(Segment, fit->count + 1);
    for (guint end = 1; end <= fit->count; end++) {
        sums[end] = sums[end - 1] + fit->values[end - 1];
        moments[end] = moments[end - 1] + fit->values[end - 1] * (end - 1);
        savings[end] = -INFINITY;
        for (guint start = 0; start + fit->least_length <= end; start++) {
            Segment segment;
            double saving = savings[start] + fit_line(sums, moments, start, end, penalty, &segment);
            if (saving > savings[end]) {
                savings[end] = saving;
                endings[end] = segment;
            }
        }
    }
    g_array_set_size(fit->segments, 0);
    for (guint end = fit->count; end > 0; end = endings[end].start)
        g_array_prepend_val(fit->segments, endings[end]);
}

/* Fills `levels` and the fit's variance, and returns the number of parameters. */
static guint evaluate(Fit *fit, double *levels)
{
    guint parameters = 0;
    double squares = 0;
    for (guint i = 0; i < fit->segments->len; i++) {
        const Segment *segment = &g_array_index(fit->segments, Segment, i);
        parameters += 1 + (segment->slope != 0);
        for (guint j = segment->start; j < segment->start + segment->length; j++) {
            levels[j] = level_at(segment, j);
            squares += pow(fit->values[j] - levels[j], 2);
        }
    }
    fit->variance = fmax(squares / (fit->count - parameters), LEAST_NOISE * LEAST_NOISE);
    return parameters;
}

/* Raises the penalty until each parameter would pass a t test on the noise that the fit leaves. */
static void choose_fit(Fit *fit, double chance, double *levels)
{
    double penalty = 3 * log(fit->count) * pow(estimate_noise(fit->values, fit->count), 2);
    for (;;) {
        partition(fit, penalty);
        guint parameters = evaluate(fit, levels);
        if (parameters == 1)
            return;
        fit->critical = student_critical(chance / 2, fit->count - parameters);
        double needed = fit->critical * fit->critical * fit->variance;
        if (penalty >= needed)
            return;
        penalty = fmin(2 * penalty, 1.01 * needed);
    }
}

/* Of a segment's level at either end. */
static double end_variance(const Fit *fit, const Segment *segment)
{
    return fit->variance / segment->length * (segment->slope != 0 ? 4 : 1);
}

/* How many values at the near end of `own` could as well belong to its neighbour `other`. */
static guint doubtful_values(const Fit *fit, const Segment *own, const Segment *other)
{
    guint doubtful = 0;
    double loss = 0;
    for (guint i = 0; i + 1 < own->length; i++) {
        guint at = own->start + (other->start < own->start ? i : own->length - 1 - i);
        loss += pow(fit->values[at] - level_at(other, at), 2) -
                pow(fit->values[at] - level_at(own, at), 2);
        if (loss < PLAUSIBLE_LOSS * fit->variance)
            doubtful = i + 1;
    }
    return doubtful;
}

static Shift step_between(const Fit *fit, const Segment *left, const Segment *right)
{
    return (Shift){.first = right->start - doubtful_values(fit, left, right),
                   .at = right->start,
                   .last = right->start + doubtful_values(fit, right, left),
                   .before = level_at(left, right->start - 1),
                   .after = level_at(right, right->start),
                   .error = sqrt(end_variance(fit, left) + end_variance(fit, right))};
}

/* Slopes, and steps too small to count, add up to a gradual shift. */
typedef struct {
    GArray *shifts;
    double threshold;
    Shift sum; /* Under way if it is `gradual`. */
} Creep;

static void end_creep(Creep *creep)
{
    if (creep->sum.gradual && fabs(creep->sum.after - creep->sum.before) >= creep->threshold)
        g_array_append_val(creep->shifts, creep->sum);
    creep->sum.gradual = false;
}

static void extend_creep(Creep *creep, guint first, guint last, const double *levels, double error)
{
    double so_far = creep->sum.after - creep->sum.before;
    double move = levels[last] - levels[first];
    if (move * so_far < 0 && fmin(fabs(move), fabs(so_far)) >= creep->threshold)
        end_creep(creep);
    if (!creep->sum.gradual)
        creep->sum = (Shift){.gradual = true, .first = first, .before = levels[first]};
    creep->sum.at = creep->sum.last = last;
    creep->sum.after = levels[last];
    creep->sum.error = error;
}

static void collect_shifts(const Fit *fit, const double *levels, Creep *creep)
{
    for (guint i = 0; i < fit->segments->len; i++) {
        const Segment *segment = &g_array_index(fit->segments, Segment, i);
        if (i > 0) {
            Shift step = step_between(fit, segment - 1, segment);
            double size = fabs(step.after - step.before);
            if (size >= creep->threshold && size >= fit->critical * step.error) {
                end_creep(creep);
                g_array_append_val(creep->shifts, step);
            } else {
                extend_creep(creep, step.at - 1, step.at, levels, step.error);
            }
        }
        if (segment->slope != 0)
            extend_creep(creep, segment->start, segment->start + segment->length - 1, levels,
                         sqrt(3 * end_variance(fit, segment)));
    }
    end_creep(creep);
}

GArray *find_shifts(const double *values, guint count, const ShiftContext *context, double *levels)
{
    Creep creep = {g_array_new(FALSE, FALSE, sizeof(Shift)), context->threshold, {0}};
    if (count < LEAST_SHIFT_VALUES) {
        for (guint i = 0; i < count; i++)
            levels[i] = median_of(values, count);
        return creep.shifts;
    }
    double chance = FALSE_ALARM_RATE / context->series / count;
    /* So few values may all fall on one speed, and then all on the other, by luck. */
    if (count < -log2(chance))
        creep.threshold = fmax(creep.threshold, LUCK_MARGIN * context->process_luck);
    double share = fmax(context->outlier_share, (double)count_outliers(values, count) / count);
    g_autofree double *cleaned = g_new(double, count);
    g_autoptr(GArray) segments = g_array_new(FALSE, FALSE, sizeof(Segment));
    Fit fit = {cleaned, count, least_run(share, chance, count), segments, 0, 0};
    guint removed = remove_outliers(values, count, fit.least_length, cleaned);
    if (fmax(share * count, removed) > fmax(MOST_OUTLIER_SHARE * count, 1))
        fit.values = values;
    choose_fit(&fit, chance, levels);
    collect_shifts(&fit, levels, &creep);
    return creep.shifts;
}
