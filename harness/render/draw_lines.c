/* Line charts as SVG. Lines differ in dashes and markers as well as in colour. */
#include <math.h>

#include "render/markup.h"

enum { WIDTH = 340, HEIGHT = 168, LEFT = 44, RIGHT = 334, TOP = 16, BOTTOM = 146 };
enum { MOST_GRID_STEPS = 4, MOST_DOTS = 60, LABEL_CHARACTER_WIDTH = 6, LONGEST_MARK = 18 };

typedef struct {
    GString *html;
    const Chart *chart;
    double low, high, step; /* Of the upright axis. */
} Plot;

static const struct {
    const char *dashes;
    const char *marker; /* A path from the point. */
} styles[] = {
    {"none", "m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0"},
    {"6 3", "m-3-3h6v6h-6z"},
    {"2 3", "m0-4 4 7h-8z"},
    {"8 3 2 3", "m0-4 4 4-4 4-4-4z"},
};

static bool is_measured(double value)
{
    return value > 0 && isfinite(value);
}

static void choose_axis(Plot *plot)
{
    double low = INFINITY;
    double high = 0;
    for (guint i = 0; i < plot->chart->lines->len; i++) {
        const double *values = g_array_index(plot->chart->lines, Line, i).values;
        for (guint j = 0; j < plot->chart->places; j++) {
            low = is_measured(values[j]) ? fmin(low, values[j]) : low;
            high = is_measured(values[j]) ? fmax(high, values[j]) : high;
        }
    }
    /* A trend's axis spans at least a tenth, so that the noise of a flat one looks flat. */
    high = CLAMP(high, 1e-30, 1e30);
    low = plot->chart->kind == CHART_TREND && low <= high ? low : 0;
    double padding = fmax(high / 10 - (high - low), 0) / 2;
    double least_step = (high - low + 2 * padding) / MOST_GRID_STEPS;
    double decade = pow(10, floor(log10(least_step)));
    double multiple = least_step / decade;
    plot->step = decade * (multiple <= 1 ? 1 : multiple <= 2 ? 2 : multiple <= 5 ? 5 : 10);
    plot->low = floor((low - padding) / plot->step) * plot->step;
    plot->high = ceil((high + padding) / plot->step) * plot->step;
}

static double x_of(const Plot *plot, double place)
{
    return LEFT + (RIGHT - LEFT) * (place + 0.5) / plot->chart->places;
}

static double y_of(const Plot *plot, double value)
{
    return BOTTOM - (BOTTOM - TOP) * fmin((value - plot->low) / (plot->high - plot->low), 1);
}

static void draw_grid(const Plot *plot)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T"};
    int prefix = (int)CLAMP(floor(log10(plot->high) / 3), 0, 4);
    int steps = (int)round((plot->high - plot->low) / plot->step);
    for (int i = 0; i <= steps; i++) {
        double value = plot->low + i * plot->step;
        double y = y_of(plot, value);
        html_add(plot->html,
                 "<path d=\"M%d %.1fH%d\" stroke=\"currentColor\" opacity=\".2\"/>"
                 "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%.4g%s</text>",
                 LEFT, y, RIGHT, LEFT - 5, y + 3.5, value / pow(1000, prefix),
                 value > 0 ? prefixes[prefix] : "");
    }
}

/* Centred on `x` as far as the edges allow. Left out if it would touch the label before it, which
 * ended at *taken. */
static void draw_label(const Plot *plot, const char *label, double x, int y, double *taken)
{
    double half = LABEL_CHARACTER_WIDTH * (double)g_utf8_strlen(label, -1) / 2;
    x = fmin(fmax(x, LEFT + half), WIDTH - half);
    if (x - half < *taken)
        return;
    *taken = x + half + 2;
    html_add(plot->html, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>", x, y, label);
}

static void draw_ticks_and_marks(const Plot *plot)
{
    double taken = 0;
    for (guint i = 0; i < plot->chart->ticks->len; i++) {
        const Tick *tick = &g_array_index(plot->chart->ticks, Tick, i);
        draw_label(plot, tick->label, x_of(plot, tick->place), BOTTOM + 16, &taken);
    }
    taken = 0;
    for (guint i = 0; i < plot->chart->marks->len; i++) {
        const Tick *mark = &g_array_index(plot->chart->marks, Tick, i);
        double x = x_of(plot, mark->place - 0.5);
        html_add(plot->html,
                 "<path d=\"M%.1f %dV%d\" stroke=\"currentColor\" stroke-dasharray=\"3 3\">"
                 "<title>%s</title></path>",
                 x, TOP - 3, BOTTOM, mark->label);
        g_autofree char *label =
            g_utf8_substring(mark->label, 0, MIN(g_utf8_strlen(mark->label, -1), LONGEST_MARK));
        draw_label(plot, label, x, TOP - 6, &taken);
    }
}

/* It passes over places without a result, and breaks at failures. */
static void draw_path(const Plot *plot, const Line *line, double width, const char *dashes)
{
    html_add(plot->html,
             "<path fill=\"none\" stroke=\"currentColor\" stroke-linejoin=\"round\" "
             "stroke-width=\"%g\" stroke-dasharray=\"%s\" d=\"",
             width, dashes);
    char command = 'M';
    for (guint i = 0; i < plot->chart->places; i++) {
        if (is_measured(line->values[i]))
            g_string_append_printf(plot->html, "%c%.1f %.1f", command, x_of(plot, i),
                                   y_of(plot, line->values[i]));
        if (!isnan(line->values[i]))
            command = is_measured(line->values[i]) ? 'L' : 'M';
    }
    g_string_append(plot->html, "\"/>");
}

static void draw_markers(const Plot *plot, const Line *line, const char *marker)
{
    for (guint i = 0; i < plot->chart->places; i++)
        if (is_measured(line->values[i]))
            html_add(plot->html, "<path d=\"M%.1f %.1f%s\"/>", x_of(plot, i),
                     y_of(plot, line->values[i]), marker);
}

static bool draw_failures(const Plot *plot, const Line *line)
{
    bool any = false;
    for (guint i = 0; i < plot->chart->places; i++) {
        if (line->values[i] != CHART_FAILED)
            continue;
        html_add(plot->html,
                 "<path class=\"bad\" stroke=\"currentColor\" stroke-width=\"1.8\" "
                 "d=\"M%.1f %dm-3.5-3.5 7 7m0-7-7 7\"/>",
                 x_of(plot, i), BOTTOM);
        any = true;
    }
    return any;
}

static void draw_line(const Plot *plot, const Line *line, guint index)
{
    guint style = index % G_N_ELEMENTS(styles);
    if (plot->chart->kind == CHART_SWEEP) {
        html_add(plot->html, "<g class=\"hue%u\">", index % HUES);
        draw_path(plot, line, 1.8, styles[style].dashes);
        draw_markers(plot, line, styles[style].marker);
    } else if (index == 0) {
        g_string_append(plot->html, "<g class=\"hue0\" opacity=\".5\">");
        draw_path(plot, line, 1, "none");
        if (plot->chart->places <= MOST_DOTS)
            draw_markers(plot, line, "m-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0");
    } else {
        g_string_append(plot->html, "<g class=\"hue0\">");
        draw_path(plot, line, 2.4, "none");
    }
    g_string_append(plot->html, "</g>");
}

static void draw_legend(GString *html, const Chart *chart, bool failures)
{
    g_string_append(html, "<div class=\"legend\">");
    for (guint i = 0; chart->kind == CHART_SWEEP && i < chart->lines->len; i++)
        html_add(html,
                 "<span><svg class=\"hue%u\" width=\"28\" height=\"10\" fill=\"currentColor\">"
                 "<path d=\"M0 5h28\" stroke=\"currentColor\" stroke-width=\"1.8\" "
                 "stroke-dasharray=\"%s\"/><path d=\"M14 5%s\"/></svg> %s</span> ",
                 i % HUES, styles[i % G_N_ELEMENTS(styles)].dashes,
                 styles[i % G_N_ELEMENTS(styles)].marker,
                 g_array_index(chart->lines, Line, i).label);
    g_string_append(html, failures ? "<span class=\"bad\">× failed</span></div>\n" : "</div>\n");
}

void draw_lines(GString *html, const Chart *chart)
{
    Plot plot = {.html = html, .chart = chart};
    choose_axis(&plot);
    html_add(html,
             "<svg class=\"plot\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" role=\"img\" "
             "aria-label=\"%s, %s\" font-size=\"10\" fill=\"currentColor\">",
             WIDTH, HEIGHT, WIDTH, HEIGHT, chart->title, chart->note);
    draw_grid(&plot);
    draw_ticks_and_marks(&plot);
    bool failures = false;
    for (guint i = 0; i < chart->lines->len; i++) {
        draw_line(&plot, &g_array_index(chart->lines, Line, i), i);
        failures |= draw_failures(&plot, &g_array_index(chart->lines, Line, i));
    }
    g_string_append(html, "</svg>\n");
    draw_legend(html, chart, failures);
}
