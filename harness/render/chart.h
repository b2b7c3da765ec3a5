/* What a chart shows, apart from how it is drawn. Each function copies the text that it is given.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { TONE_PLAIN, TONE_GOOD, TONE_BAD, TONE_UNSURE } Tone;

typedef enum {
    CHART_BARS,   /* Bars whose values are shares of 1. */
    CHART_RATIOS, /* Bars as points with intervals, about 1 on a logarithmic axis. */
    CHART_SWEEP,  /* Lines with a marker at each place, on an axis from zero. */
    CHART_TREND,  /* A line of measured values, then any lines of their level. */
} ChartKind;

typedef struct {
    char *label;
    char *text; /* Says in words what its length and tone show. */
    double value;
    double low, high; /* A ratio's interval. */
    Tone tone;
    guint hue; /* The same for one device in every chart. */
} Bar;

/* Among a line's values, a result that did not pass. NAN is a place without any result. */
#define CHART_FAILED (-1.0)

typedef struct {
    char *label;
    double *values; /* One for each place. */
} Line;

typedef struct {
    guint place;
    char *label;
} Tick;

typedef struct {
    ChartKind kind;
    char *title;
    char *note; /* Under the title. */
    GArray *bars;
    /* Lines run over evenly spaced places. */
    guint places;
    GArray *lines;
    GArray *ticks; /* Tick: the places that have a label. */
    GArray *marks; /* Tick: upright rules, each just before its place. */
} Chart;

/* Adds it to `charts`, which owns it. `note` may be NULL. */
Chart *chart_new(GPtrArray *charts, ChartKind kind, const char *title, const char *note);
void chart_free(Chart *chart);

void chart_add_bar(Chart *chart, Bar bar);
/* Set `places` first. Returns the line's values, all NAN, for the caller to fill. */
double *chart_add_line(Chart *chart, const char *label);
/* To a chart's ticks or marks. */
void ticks_add(GArray *ticks, guint place, const char *label);
