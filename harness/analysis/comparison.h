/* The gate: what changed from one report to another. */
#pragma once

#include "analysis/speed.h"

#define DEFAULT_THRESHOLD_PERCENT 3

/* The first three fail the gate. */
typedef enum {
    CHANGE_NEWLY_FAILING,
    CHANGE_WORSE,   /* It failed before, but now more gravely or in far more elements. */
    CHANGE_MISSING, /* It vanished, or a pass became a skip. */
    CHANGE_STILL_FAILING,
    CHANGE_UNTRIED_BEFORE, /* It fails, but the old run lacks its device, or was cut short. */
    CHANGE_FIXED,
    CHANGE_WITHDRAWN, /* A failure became a skip. */
    CHANGE_NONE,
    CHANGE_COUNT,
} Change;

extern const char *const change_names[];

/* One result, before and after. Either side may be NULL, as may either device. */
typedef struct {
    const Device *old_device, *new_device;
    const Result *old, *new;
    Change change;
    Speed speed;
} Row;

typedef enum {
    GATE_PASS,
    GATE_FAIL,
    GATE_UNTESTED,  /* Nothing passed on both sides, or a report is incomplete. */
    GATE_UNDECIDED, /* Nothing is proved worse, but a slowdown is not ruled out. */
} GateVerdict;

extern const char *const gate_verdict_names[];

typedef struct {
    const Report *old, *new;
    bool paired;
    double threshold_percent;
    GPtrArray *partners;       /* For each old device, the new one or NULL. */
    GArray *rows;              /* Row */
    GPtrArray *broken_drivers; /* DriverEntry: those that fail now and did not before. */

    GateVerdict verdict;
    int changes[CHANGE_COUNT];
    int speeds[SPEED_COUNT];
    int passed_both;
    int brief; /* The rows whose launches are so short that their threshold is higher. */
    double highest_threshold_percent;
    int blocking; /* The rows that leave a slowdown possible. */
} Comparison;

typedef struct {
    double threshold_percent; /* Infinite for the one that paired reports were made with, or the
                                 default. */
    char **pairs;             /* See PairingHints. */
} CompareOptions;

/* The reports must outlive it. Fails if their devices cannot be paired. */
Comparison *comparison_new(const Report *old, const Report *new, const CompareOptions *options,
                           GError **error);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* The rows to time again, most suspect first; none once another round would change nothing. */
GPtrArray *comparison_speed_suspects(const Comparison *comparison);

/* The new side where there is one, or else the old. */
const Result *row_result(const Row *row);
const Device *row_device(const Row *row);
bool row_fails_gate(const Row *row);
bool row_blocks_gate(const Row *row);

/* Of the logarithms of a report's yardstick times. */
Moments report_yardstick(const Report *report);
