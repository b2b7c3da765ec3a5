#include "report/fields.h"

#include "report/report.h"

static const char *const clock_names[] = {"device", "host", NULL};
static const char *const bound_names[] = {"exact", "specification", "policy", "lifted", NULL};

#define NOT_NEGATIVE .max = G_MAXDOUBLE

const Field report_fields[] = {
    {FIELD(Report, complete, BOOL), .required = true},
    {FIELD(Report, started, TEXT), .required = true},
    {FIELD(Report, duration_s, NUMBER)},
    {FIELD(Report, pairing, TEXT)},
    {FIELD(Report, side, TEXT)},
    {0},
};

const Field tool_fields[] = {
    {.key = "version", .type = FIELD_TEXT, .offset = offsetof(Report, tool_version)},
    {0},
};

const Field host_fields[] = {
    {FIELD(Host, name, TEXT)},         {FIELD(Host, system, TEXT)},
    {FIELD(Host, cpu, TEXT)},          {FIELD(Host, cores, INT)},
    {FIELD(Host, memory, SIZE)},       {FIELD(Host, environment, JSON)},
    {FIELD(Host, yardstick_ns, JSON)}, {0},
};

const Field suite_entry_fields[] = {
    {FIELD(SuiteEntry, name, TEXT)},    {FIELD(SuiteEntry, file, TEXT)},
    {FIELD(SuiteEntry, mesh, TEXT)},    {FIELD(SuiteEntry, image, TEXT)},
    {FIELD(SuiteEntry, seed, SIZE)},    {FIELD(SuiteEntry, timeout_s, NUMBER)},
    {FIELD(SuiteEntry, options, JSON)}, {0},
};

const Field driver_entry_fields[] = {
    {FIELD(DriverEntry, name, TEXT), .required = true},
    {FIELD(DriverEntry, status, CHOICE), .choices = status_names, .required = true},
    {FIELD(DriverEntry, message, TEXT), .required = true},
    {FIELD(DriverEntry, log, TEXT)},
    {FIELD(DriverEntry, devices, INT)},
    {FIELD(DriverEntry, counted, BOOL), .fallback = true},
    {0},
};

const Field result_fields[] = {
    {FIELD(Result, id, TEXT), .required = true},
    {FIELD(Result, device, TEXT), .required = true},
    {FIELD(Result, workload, TEXT), .required = true},
    {.key = "case", .type = FIELD_TEXT, .offset = offsetof(Result, case_name), .required = true},
    {FIELD(Result, variant, TEXT), .required = true},
    {FIELD(Result, queues, INT), .fallback = 1},
    {FIELD(Result, submission, CHOICE), .choices = submission_names, .sparse = true},
    {FIELD(Result, memory, CHOICE), .choices = memory_mode_names, .sparse = true},
    {FIELD(Result, build_options, TEXT)},
    {FIELD(Result, status, CHOICE), .choices = status_names, .required = true},
    {FIELD(Result, message, TEXT), .required = true},
    {FIELD(Result, log, TEXT)},
    {FIELD(Result, fingerprint, TEXT)},
    {FIELD(Result, case_fingerprint, TEXT)},
    {FIELD(Result, reference, TEXT)},
    {FIELD(Result, self_judged, BOOL), .sparse = true},
    {FIELD(Result, work, NUMBER), NOT_NEGATIVE, .sparse = true},
    {FIELD(Result, unit, TEXT)},
    {FIELD(Result, bytes, NUMBER), NOT_NEGATIVE, .sparse = true},
    {FIELD(Result, flops, NUMBER), NOT_NEGATIVE, .sparse = true},
    {FIELD(Result, commands, INT), .max = 1e9, .sparse = true},
    {0},
};

const Field check_fields[] = {
    {FIELD(Check, bound, CHOICE), .choices = bound_names},
    {FIELD(Check, elements, SIZE)},
    {FIELD(Check, bad, SIZE), .sparse = true},
    {FIELD(Check, fewest_bad, SIZE), .sparse = true},
    {FIELD(Check, most_bad, SIZE), .sparse = true},
    {FIELD(Check, undecided, NUMBER), .sparse = true},
    {FIELD(Check, worst_ulp, NUMBER), .fallback = -1, .sparse = true},
    {FIELD(Check, worst_error, NUMBER), .sparse = true},
    {FIELD(Check, attempts, INT), .fallback = 1, .min = 1, .max = 1e6},
    {FIELD(Check, failures, INT), .max = 1e6, .sparse = true},
    {0},
};

const Field times_fields[] = {
    {FIELD(Times, median_ns, NUMBER), NOT_NEGATIVE},
    {FIELD(Times, clock, CHOICE), .choices = clock_names},
    {FIELD(Times, build_ns, NUMBER), .sparse = true},
    {FIELD(Times, layout_ns, NUMBER), .sparse = true},
    {FIELD(Times, upload_ns, NUMBER), .sparse = true},
    {FIELD(Times, download_ns, NUMBER), .sparse = true},
    {FIELD(Times, reference_ns, NUMBER), .sparse = true},
    {0},
};
