/* Many reports in the order of time, as a series of points for each result of each device. */
#pragma once

#include "report/report.h"

/* A point's status where a run should have had the result, and did not. */
#define STATUS_MISSING STATUS_COUNT

/* A report, without its results. */
typedef struct {
    char *path;
    Report *report;
    Summary summary;
    GDateTime *started;
    guint self_judged; /* Among its passes. */
    GQuark request;    /* Equal where the same suite ran with the same options. */
    GArray *samples;   /* Only until the series are made. */
} Entry;

typedef struct {
    guint entry;
    Status status;
    GQuark message; /* Unless it passed. */
    GQuark kernel;  /* The result's two fingerprints. */
    GQuark input;
    float cost;  /* The logarithm of nanoseconds for each unit of work; NAN if it was not timed. */
    float level; /* The same without noise, once its events have been found. */
    /* The logarithm of how far luck may move its time: by the spread of its rounds, or by the
     * overhead of launching. */
    float luck;
} Point;

/* The strings are interned. */
typedef struct {
    const char *id;
    const char *case_name; /* "tonemap/1080p" */
    const char *rate_unit;
    GArray *points; /* Point */
} Series;

/* One device, through its renames. */
typedef struct {
    const char *id;         /* The device id that it is followed by. */
    const Device **devices; /* For each entry; NULL where it is absent. */
    guint newest;           /* The last entry that has it. */
    GPtrArray *series;      /* Series */
} Track;

typedef struct {
    GPtrArray *entries;  /* Entry, oldest first. Never empty. */
    GPtrArray *tracks;   /* Track */
    GPtrArray *problems; /* Why each file that was left out could not be read. */
} History;

/* Fails only if none of the files is a report. */
History *history_read(char **paths, GError **error);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

/* What to compare `entry` with: the device's last run of the same request, or else its last run.
 * -1 if there is none. */
int track_previous(const History *history, const Track *track, guint entry);

/* Whether two devices have one name, platform and driver version, whatever their ids. */
bool devices_are_alike(const Device *left, const Device *right);

static inline const Entry *history_entry(const History *history, guint index)
{
    return history->entries->pdata[index];
}

static inline const Entry *history_newest(const History *history)
{
    return history_entry(history, history->entries->len - 1);
}

static inline const Device *track_device(const Track *track)
{
    return track->devices[track->newest];
}

static inline Point *series_point(const Series *series, guint index)
{
    return &g_array_index(series->points, Point, index);
}

static inline const Point *series_last(const Series *series)
{
    return series_point(series, series->points->len - 1);
}

static inline const char *point_status_name(Status status)
{
    return status == STATUS_MISSING ? "missing" : status_names[status];
}
