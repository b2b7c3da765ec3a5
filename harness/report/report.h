/* The report: everything that a run found. Every other output is derived from reports alone.
 * docs/report-format.md and results/report.schema.json describe its JSON form. */
#pragma once

#include "job/config.h"
#include "job/device.h"

enum { REPORT_FORMAT = 1 };

/* From STATUS_WRONG on they are failures, in rising order of gravity. */
typedef enum {
    STATUS_PASS,
    STATUS_SKIP,
    STATUS_WRONG,
    STATUS_ERROR,
    STATUS_TIMEOUT,
    STATUS_CRASH,
    STATUS_COUNT,
} Status;

extern const char *const status_names[];

typedef enum { CLOCK_DEVICE, CLOCK_HOST } Clock;

typedef enum {
    BOUND_EXACT,
    BOUND_SPECIFICATION,
    BOUND_POLICY,
    BOUND_LIFTED, /* The build options lift the guarantee, so errors are reported, not failed. */
} Bound;

/* The timed launches of one result in one worker process. */
typedef struct {
    int number;        /* Counts the run's rounds. Paired reports share their numbers. */
    GArray *host_ns;   /* double, for each launch. */
    GArray *device_ns; /* double, for each launch; 0 where the device gave no time. */
    GArray *blocks;    /* double: how many of the launches each unbroken block held, in order. */
} Round;

typedef struct {
    Bound bound;
    uint64_t elements;             /* Judged in each launch. */
    uint64_t bad;                  /* In the first launch that failed. */
    uint64_t fewest_bad, most_bad; /* Among the attempts that had any; 0 if not recorded. */
    double undecided;              /* The share where either outcome of a branch is allowed. */
    double worst_ulp;              /* Where the exact values are known; otherwise negative. */
    double worst_error; /* With a lifted bound: the furthest that an element fell outside it. */
    int attempts;       /* The processes that tried it ... */
    int failures;       /* ... and those in which it failed. */
} Check;

/* All in nanoseconds; 0 where not measured. */
typedef struct {
    double median_ns; /* The median of the rounds' medians on `clock`; only for a pass. */
    Clock clock;
    double build_ns; /* The first build of its program. */
    double layout_ns;
    double upload_ns;
    double download_ns;
    double reference_ns; /* The same work by the CPU reference, on all cores. */
} Times;

typedef struct {
    char *id;     /* "tonemap/1080p/tuned/wg=64/q=1". Unique for one device. */
    char *device; /* A Device's id. */
    char *workload;
    char *case_name;
    char *variant;
    WorkGroup work_group; /* As launched, so "max" has its size. */
    int queues;
    Submission submission;
    MemoryMode memory;
    char *build_options; /* NULL for none. */

    Status status; /* The gravest of its attempts. */
    char *message; /* One line; "" for a pass. */
    char *log;     /* The build log or the driver's last output, or NULL. */

    /* Times are comparable between runs only when `fingerprint` (source, options, parameters and
     * input) is equal, and between devices when `case_fingerprint` (parameters and input) is.
     * The first is NULL where no job was made. */
    char *fingerprint;
    char *case_fingerprint;

    /* The device and configuration whose output served as the right answer; otherwise NULL. */
    char *reference;
    bool self_judged; /* That is this device, so a pass shows only that it is consistent. */

    Check check;
    Times time;
    GPtrArray *rounds; /* Round */
    double work;       /* Done by one launch, in `unit`. */
    char *unit;        /* "pixels". NULL for a probe, which is never timed. */
    double bytes;      /* The least memory traffic of one launch, or 0. */
    double flops;
    int commands; /* That one launch enqueues. */
} Result;

/* A driver that was listed. */
typedef struct {
    char *name;    /* The file name of its .icd file or library. */
    Status status; /* Whether it could be loaded and enumerated. */
    char *message;
    char *log;
    int devices;  /* That it offered, chosen or not. */
    bool counted; /* Its failure fails the run: not so when devices were chosen, unless it was
                     named. */
} DriverEntry;

typedef struct {
    char *name;
    char *system; /* "Linux 6.1.0 x86_64" */
    char *cpu;
    int cores;
    uint64_t memory;
    cJSON *environment; /* An object: those of a fixed list of driver settings that were set. */
    /* An array: the time in nanoseconds of a fixed piece of driver-free work, in each round. */
    cJSON *yardstick_ns;
} Host;

/* What was asked for. */
typedef struct {
    char *name;
    char *file; /* As the user gave it; NULL for a built-in suite. So are mesh and image. */
    char *mesh;
    char *image;
    uint64_t seed;
    double timeout_s;
    cJSON *options; /* An object: each option that narrowed or changed the suite, as given. */
} SuiteEntry;

typedef struct {
    bool complete;
    bool cut_down; /* Its file holds fewer results than its own summary counts. */
    char *started; /* ISO 8601, in UTC. */
    double duration_s;
    char *pairing; /* Shared by two reports whose rounds alternated; otherwise NULL. */
    char *side;    /* In such a pair, "old" or "new". */
    char *tool_version;
    Host host;
    SuiteEntry suite;
    GPtrArray *drivers; /* DriverEntry */
    GPtrArray *devices; /* Device: those chosen. */
    GPtrArray *results; /* Result */
} Report;

Report *report_new(void);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/* Each adds an empty entry, which its owner frees along with the strings put into it. */
Result *report_add_result(Report *report);
DriverEntry *report_add_driver(Report *report);

Round *round_new(int number);
/* Accepts NULL. */
void round_free(Round *round);

/* Why results that were planned are absent, as a clause; NULL if none is. */
const char *report_gap(const Report *report);
/* Why it can pass no gate: a gap, or a device that was given up. NULL if it is whole. */
const char *report_flaw(const Report *report);

/* NULL if there is none. */
Device *report_find_device(const Report *report, const char *id);

static inline bool status_is_failure(Status status)
{
    return status >= STATUS_WRONG;
}

static inline bool driver_fails_run(const DriverEntry *driver)
{
    return driver->counted && status_is_failure(driver->status);
}

/* The status of a set of results: its gravest failure; else a pass if any passed; else a skip. */
static inline Status status_combine(Status left, Status right)
{
    return status_is_failure(MAX(left, right)) ? MAX(left, right) : MIN(left, right);
}

/* False for a result of a run in progress that is planned, and has no status yet. */
bool result_is_tried(const Result *result);
/* True for a pass that shows only that the device agrees with itself. */
bool result_is_self_judged(const Result *result);
guint report_count_self_judged(const Report *report);
/* "pixels/s" */
char *result_rate_unit(const Result *result);
/* Work per second; 0 unless the result passed and was timed. */
double result_throughput(const Result *result);
/* The result's id without its workload and case: "tuned/wg=64/q=1". */
const char *result_config_name(const Result *result);

typedef enum {
    VERDICT_PASS,
    VERDICT_FAIL,       /* A result or a counted driver failed. */
    VERDICT_UNTESTED,   /* Nothing failed, but nothing passed, or nothing on a device asked for. */
    VERDICT_INCOMPLETE, /* Nothing failed so far, but results are absent: see report_gap(). */
} Verdict;

extern const char *const verdict_names[];

typedef struct {
    Verdict verdict;
    int results[STATUS_COUNT];
    int failed_drivers;
} Summary;

Summary report_summarize(const Report *report);
