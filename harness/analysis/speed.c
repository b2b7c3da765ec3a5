#include "analysis/speed.h"

#include <math.h>

#include "report/timing.h"

/* The chance that a whole comparison of equal drivers calls any result slower. */
#define FALSE_ALARM_RATE 0.005
/* Of which processes that happen to settle at a slow speed, on one side only, may cause this. */
#define TWO_SPEEDS_RATE 0.002
/* A process's luck with the scheduler was seen to double its time, but not to treble it. */
#define BEYOND_PROCESS_LUCK 1.1
/* From one process to the next even an empty kernel's time moves by nearly this much. */
#define LAUNCH_JITTER_NS 2e3
/* From one run to the next, the host's time to submit each further command moves by this much. */
#define SUBMISSION_JITTER_NS 10e3
/* The host's clock also holds the wait for threads to wake, which varies by this much a command. */
#define WAKING_JITTER_NS 25e3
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
    return trimmed_moments(logs);
}

/* Whatever disturbs a block only lengthens it, so the fastest says most about the driver. */
static double log_of_fastest_block(const Round *round, Clock clock)
{
    const double *times = &g_array_index(round_samples(round, clock), double, 0);
    double fastest = INFINITY;
    for (guint i = 0; i < round->blocks->len; i++) {
        size_t count = (size_t)g_array_index(round->blocks, double, i);
        fastest = fmin(fastest, median_of(times, count));
        times += count;
    }
    return log_of_time(fastest);
}

static GArray *paired_changes(const Result *old, const Result *new, Clock clock)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0, j = 0; i < old->rounds->len && j < new->rounds->len;) {
        const Round *before = old->rounds->pdata[i];
        const Round *after = new->rounds->pdata[j];
        if (before->number == after->number) {
            double change =
                log_of_fastest_block(after, clock) - log_of_fastest_block(before, clock);
            g_array_append_val(changes, change);
        }
        i += before->number <= after->number;
        j += after->number <= before->number;
    }
    return changes;
}

static double submission_jitter_ns(const Result *result)
{
    return SUBMISSION_JITTER_NS * MAX(result->commands - 1, 0);
}

double result_jitter_ns(const Result *result)
{
    return LAUNCH_JITTER_NS + submission_jitter_ns(result);
}

static Evidence evidence_by(Clock clock, const Result *old, const Result *new, bool paired,
                            double least_jitter_ns)
{
    double jitter_ns = least_jitter_ns + (paired ? 0 : submission_jitter_ns(new));
    Moments before = log_moments(old, clock);
    Moments after = log_moments(new, clock);
    Evidence evidence = {.change = after.mean - before.mean,
                         .variance = pooled_variance(before, after),
                         .old_rounds = (int)old->rounds->len,
                         .new_rounds = (int)new->rounds->len,
                         .jitter = jitter_ns / exp(fmin(before.mean, after.mean)),
                         .clock = clock};
    if (paired) {
        g_autoptr(GArray) changes = paired_changes(old, new, clock);
        Moments moments = trimmed_moments(changes);
        evidence.change = moments.mean;
        evidence.variance = moments.variance;
        evidence.old_rounds = evidence.new_rounds = (int)changes->len;
    }
    /* Some cases size their work to the device. */
    evidence.change -= log(new->work / old->work);
    return evidence;
}

bool speed_evidence(const Result *old, const Result *new, bool paired, double threshold,
                    Evidence *evidence)
{
    *evidence =
        evidence_by(MAX(old->time.clock, new->time.clock), old, new, paired, LAUNCH_JITTER_NS);
    /* A driver that has become slow to submit or to wake shows nothing on the device's clock. */
    if (evidence->clock == CLOCK_DEVICE) {
        Evidence host =
            evidence_by(CLOCK_HOST, old, new, paired, WAKING_JITTER_NS * MAX(new->commands, 1));
        if (host.change - fmax(evidence->change, 0) > log1p(2 * speed_threshold(&host, threshold)))
            *evidence = host;
    }
    return evidence->old_rounds > 0 && evidence->new_rounds > 0;
}

/* The uncertainty of a change, were it measured in so many rounds. */
typedef struct {
    double error;  /* The standard error. */
    double drift;  /* What no number of rounds averages out. */
    double margin; /* Half the 95% interval. */
    int degrees;
    double luck;   /* What a process's luck could explain, while the rounds are few. */
    double chance; /* This test's part of the allowance of false alarms. */
} Uncertainty;

/* A process may settle at one of two speeds. Then all the rounds that count may differ the same way
 * by luck, with no variance to show it, and only enough processes make that unlikely. */
int speed_least_rounds(bool paired, int results)
{
    /* Unpaired, luck that struck results one by one would show in the typical noise. */
    if (!paired)
        return (int)ceil(-log2(TWO_SPEEDS_RATE));
    int rounds = 1;
    /* At worst, a quarter of all pairs have the new process slow and the old one fast. */
    while (binomial_tail((rounds + trimmed_count(rounds)) / 2, rounds, 0.25) >
           TWO_SPEEDS_RATE / MAX(results, 1))
        rounds++;
    return rounds;
}

static Uncertainty uncertainty(const Evidence *evidence, const SpeedContext *context,
                               int old_rounds, int new_rounds)
{
    int old_kept = trimmed_count(old_rounds);
    int new_kept = trimmed_count(new_rounds);
    int rounds = new_rounds;
    double deviation =
        fmax(sqrt(evidence->variance),
             context->typical_noise * log1p(speed_threshold(evidence, context->threshold)));
    Uncertainty result = {.error = deviation / sqrt(new_kept), .degrees = new_kept - 1};
    if (!context->paired) {
        rounds += old_rounds;
        result.degrees += old_kept - 1;
        result.error = difference_error(deviation * deviation, old_kept, new_kept);
        result.drift = UNSEEN_DRIFT + deviation / 2 + HOST_SENSITIVITY * context->host_drift;
    }
    result.margin =
        result.degrees > 0 ? student_95(result.degrees) * result.error + result.drift : INFINITY;
    result.luck = rounds < context->least_rounds ? BEYOND_PROCESS_LUCK : 0;
    /* Rounds are added until there is a verdict, so each number of them gets its own part of the
     * allowance. From the least number on these parts sum to one. */
    double looks = MAX(rounds, context->least_rounds);
    result.chance =
        FALSE_ALARM_RATE / context->results * context->least_rounds / (looks * (looks + 1));
    return result;
}

static bool is_proved(double change, Uncertainty uncertain)
{
    double excess = fabs(change) - uncertain.drift - uncertain.luck;
    return uncertain.degrees > 0 && excess > 0 &&
           student_tail(excess / uncertain.error, uncertain.degrees) < uncertain.chance;
}

typedef struct {
    double once, twice;
} Threshold;

static SpeedVerdict verdict_for(double change, Uncertainty uncertain, Threshold threshold)
{
    if (fabs(change) >= threshold.once && is_proved(change, uncertain))
        return change > 0 ? SPEED_SLOWER : SPEED_FASTER;
    if (fabs(change) < threshold.once && fabs(change) + uncertain.margin < threshold.twice)
        return SPEED_SAME;
    return SPEED_INCONCLUSIVE;
}

static int rounds_needed(const Evidence *evidence, const SpeedContext *context, Threshold threshold,
                         bool is_noise)
{
    /* An estimate within its own noise may as well turn out to be no change. */
    double change = is_noise ? threshold.once / 2 : evidence->change;
    for (int rounds = MIN(evidence->old_rounds, evidence->new_rounds) + 1; rounds <= MOST_ROUNDS;
         rounds += rounds / 3 + 1)
        if (verdict_for(change, uncertainty(evidence, context, rounds, rounds), threshold) !=
            SPEED_INCONCLUSIVE)
            return rounds;
    return 0;
}

double speed_threshold(const Evidence *evidence, double asked)
{
    return fmax(asked, evidence->jitter);
}

Speed speed_decide(const Evidence *evidence, const SpeedContext *context)
{
    double share = speed_threshold(evidence, context->threshold);
    Threshold threshold = {log1p(share), log1p(2 * share)};
    Uncertainty now = uncertainty(evidence, context, evidence->old_rounds, evidence->new_rounds);
    Speed speed = {.verdict = verdict_for(evidence->change, now, threshold),
                   .ratio = exp(evidence->change),
                   .low = exp(evidence->change - now.margin),
                   .high = exp(evidence->change + now.margin),
                   .threshold = share,
                   .clock = evidence->clock,
                   .rounds = evidence->new_rounds};
    if (speed.verdict != SPEED_INCONCLUSIVE)
        return speed;

    speed.blocks = evidence->change + now.margin >= threshold.twice;
    speed.suspicion = fabs(evidence->change) / fmax(now.error, 1e-9);
    speed.rounds_needed = rounds_needed(evidence, context, threshold, speed.suspicion < 2);
    if (!context->paired && HOST_SENSITIVITY * context->host_drift >= threshold.twice)
        speed.host_drift = context->host_drift;
    /* Only the new side of an unpaired comparison can gain rounds, and that soon stops helping. */
    int enough = context->paired && speed.blocks ? MOST_ROUNDS : 2 * context->least_rounds;
    speed.worth_a_round = evidence->new_rounds < enough;
    return speed;
}

bool speeds_tie(const Result *left, const Result *right)
{
    Moments a = log_moments(left, left->time.clock);
    Moments b = log_moments(right, right->time.clock);
    int degrees = a.count + b.count - 2;
    double error = difference_error(pooled_variance(a, b), a.count, b.count);
    double margin = degrees > 0 ? student_95(degrees) * error : 0;
    double difference = log(result_throughput(left) / result_throughput(right));
    return fabs(difference) <= CLAMP(margin, TIE_MARGIN, M_LN2);
}
