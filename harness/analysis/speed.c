#include "analysis/speed.h"

#include <math.h>

#include "report/timing.h"

/* The chance that a whole comparison of equal drivers calls any result slower. */
#define FALSE_ALARM_RATE 0.005
/* Of which processes that happen to settle at a slow speed, on one side only, may cause this. */
#define TWO_SPEEDS_RATE 0.002
/* No two processes of one driver were seen to differ by this much. */
#define BEYOND_PROCESS_LUCK M_LN2
#define INTERVAL_TAIL 0.025
/* Separate runs on an idle machine differ by up to this much, with no sign of it in either. */
#define UNSEEN_DRIFT 0.01
/* A result may feel a change in the host's speed this many times as much as the yardstick. */
#define HOST_SENSITIVITY 2
#define TIE_MARGIN 0.02
enum { MOST_ROUNDS = 200 };

const char *const speed_verdict_names[] = {"not compared", "different work", "same", "slower",
                                           "faster",       "inconclusive",   NULL};

static double log_of_time(double time_ns)
{
    return log(fmax(time_ns, 1));
}

static Moments log_moments(const Result *result, Clock clock)
{
    g_autoptr(GArray) logs = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < result->rounds->len; i++) {
        double value = log_of_time(round_median(result->rounds->pdata[i], clock));
        g_array_append_val(logs, value);
    }
    return moments_of(logs);
}

/* Each block ran right beside its counterpart, under the same load. */
static double round_change(const Round *old, const Round *new, Clock clock)
{
    const Round *rounds[] = {old, new};
    size_t starts[] = {0, 0};
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint block = 0; block < MIN(old->blocks->len, new->blocks->len); block++) {
        double change = 0;
        for (int side = 0; side < 2; side++) {
            size_t count = (size_t)g_array_index(rounds[side]->blocks, double, block);
            const double *times = &g_array_index(round_samples(rounds[side], clock), double, 0);
            change += (side ? 1 : -1) * log_of_time(median_of(times + starts[side], count));
            starts[side] += count;
        }
        g_array_append_val(changes, change);
    }
    return median_of_array(changes);
}

static Moments paired_moments(const Result *old, const Result *new, Clock clock)
{
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0, j = 0; i < old->rounds->len && j < new->rounds->len;) {
        const Round *before = old->rounds->pdata[i];
        const Round *after = new->rounds->pdata[j];
        if (before->number == after->number) {
            double change = round_change(before, after, clock);
            g_array_append_val(changes, change);
        }
        i += before->number <= after->number;
        j += after->number <= before->number;
    }
    return moments_of(changes);
}

bool speed_evidence(const Result *old, const Result *new, bool paired, Evidence *evidence)
{
    Clock clock = MAX(old->time.clock, new->time.clock);
    Moments before = log_moments(old, clock);
    if (paired) {
        Moments changes = paired_moments(old, new, clock);
        *evidence = (Evidence){changes.mean,  changes.variance, changes.count,
                               changes.count, exp(before.mean), clock};
    } else {
        Moments after = log_moments(new, clock);
        *evidence = (Evidence){after.mean - before.mean,
                               pooled_variance(before, after),
                               before.count,
                               after.count,
                               exp(before.mean),
                               clock};
    }
    return evidence->old_rounds > 0 && evidence->new_rounds > 0;
}

/* The uncertainty of a change, were it measured in so many rounds. */
typedef struct {
    double error;  /* The standard error. */
    double drift;  /* What no number of rounds averages out. */
    double margin; /* Half the 95% interval. */
    double proof;  /* The least change that would be believed. */
} Uncertainty;

/* A process may settle at one of two speeds. Then every pair may differ the same way by luck, with
 * no variance to show it, and only enough processes make that unlikely. */
static int least_rounds(const SpeedContext *context)
{
    /* Unpaired, luck that struck results one by one would show in the typical variance. */
    double luck = log2((context->paired ? context->results : 1) / TWO_SPEEDS_RATE);
    return (int)ceil(context->paired ? luck / 2 : luck);
}

static Uncertainty uncertainty(const Evidence *evidence, const SpeedContext *context,
                               int old_rounds, int new_rounds)
{
    int rounds = context->paired ? new_rounds : old_rounds + new_rounds;
    int degrees = rounds - (context->paired ? 1 : 2);
    double deviation = sqrt(fmax(evidence->variance, context->typical_variance));
    Uncertainty result = {
        .error = deviation / sqrt(new_rounds), .margin = INFINITY, .proof = INFINITY};
    if (!context->paired) {
        result.error = deviation * sqrt(1.0 / old_rounds + 1.0 / new_rounds);
        result.drift = UNSEEN_DRIFT + deviation / 2 + HOST_SENSITIVITY * context->host_drift;
    }
    if (degrees < 1)
        return result;

    /* Rounds are added until there is a verdict, so each number of them gets its own part of the
     * allowance. From `least` on these parts sum to one. */
    int least = least_rounds(context);
    double looks = MAX(rounds, least);
    double chance = FALSE_ALARM_RATE / context->results * least / (looks * (looks + 1));
    result.margin = student_critical(INTERVAL_TAIL, degrees) * result.error + result.drift;
    result.proof = student_critical(chance, degrees) * result.error + result.drift +
                   (rounds < least ? BEYOND_PROCESS_LUCK : 0);
    return result;
}

typedef struct {
    double once, twice;
} Threshold;

static SpeedVerdict verdict_for(double change, Uncertainty uncertain, Threshold threshold)
{
    if (fabs(change) >= threshold.once && fabs(change) > uncertain.proof)
        return change > 0 ? SPEED_SLOWER : SPEED_FASTER;
    if (fabs(change) < threshold.once && fabs(change) + uncertain.margin < threshold.twice)
        return SPEED_SAME;
    return SPEED_INCONCLUSIVE;
}

static int rounds_needed(const Evidence *evidence, const SpeedContext *context, Threshold threshold)
{
    for (int rounds = MIN(evidence->old_rounds, evidence->new_rounds) + 1; rounds <= MOST_ROUNDS;
         rounds += rounds / 3 + 1) {
        Uncertainty then = uncertainty(evidence, context, rounds, rounds);
        /* An estimate within its own noise may as well turn out to be no change. */
        bool noise = fabs(evidence->change) < 2 * sqrt(evidence->variance / evidence->new_rounds);
        if (verdict_for(noise ? threshold.once / 2 : evidence->change, then, threshold) !=
            SPEED_INCONCLUSIVE)
            return rounds;
    }
    return 0;
}

Speed speed_decide(const Evidence *evidence, const SpeedContext *context)
{
    /* A clock cannot show a change of less than a tick at each end. */
    double share = fmax(context->threshold, 2 * context->tick_ns / evidence->old_ns);
    Threshold threshold = {log1p(share), log1p(2 * share)};
    Uncertainty now = uncertainty(evidence, context, evidence->old_rounds, evidence->new_rounds);
    Speed speed = {.verdict = verdict_for(evidence->change, now, threshold),
                   .ratio = exp(evidence->change),
                   .low = exp(evidence->change - now.margin),
                   .high = exp(evidence->change + now.margin),
                   .rounds = evidence->new_rounds};
    if (speed.verdict != SPEED_INCONCLUSIVE)
        return speed;

    speed.blocks = evidence->change + now.margin >= threshold.twice;
    speed.rounds_needed = rounds_needed(evidence, context, threshold);
    speed.suspicion = fabs(evidence->change) / fmax(now.error, 1e-9);
    /* Only the new side of an unpaired comparison can gain rounds, and that soon stops helping. */
    int enough = context->paired && speed.blocks ? MOST_ROUNDS : 2 * least_rounds(context);
    speed.worth_a_round = evidence->new_rounds < enough;
    return speed;
}

bool speeds_tie(const Result *left, const Result *right)
{
    Moments a = log_moments(left, left->time.clock);
    Moments b = log_moments(right, right->time.clock);
    int degrees = a.count + b.count - 2;
    double error = sqrt(pooled_variance(a, b) * (1.0 / a.count + 1.0 / b.count));
    double margin = degrees > 0 ? student_critical(INTERVAL_TAIL, degrees) * error : 0;
    double difference = log(result_throughput(left) / result_throughput(right));
    return fabs(difference) <= CLAMP(margin, TIE_MARGIN, BEYOND_PROCESS_LUCK);
}
