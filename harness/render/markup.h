/* The parts of an HTML page. Private to html.c and the files that draw its charts. */
#pragma once

#include "render/chart.h"

/* Like printf(), but every argument is escaped, so no text can become markup. */
void html_add(GString *html, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *tone_class(Tone tone);

/* Drawings carry their shapes and sizes as attributes, and take only colours from the style sheet,
 * which some CI servers block. */
void draw_gauge(GString *html, double share, guint hue);
void draw_bars(GString *html, const Chart *chart);
void draw_ratios(GString *html, const Chart *chart);
void draw_lines(GString *html, const Chart *chart);

/* The style sheet has this many. */
enum { HUES = 6 };
