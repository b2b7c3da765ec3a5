/* Charts with a row for each value. Their words are HTML, so that they wrap on a narrow screen. */
#include <math.h>

#include "render/markup.h"

void draw_gauge(GString *html, double share, guint hue)
{
    /* Even the slowest device keeps a sliver. */
    double percent = share > 0 ? CLAMP(100 * share, 0.6, 100) : 0;
    html_add(html,
             "<svg class=\"gauge hue%u\" width=\"72\" height=\"8\" aria-hidden=\"true\" "
             "fill=\"currentColor\"><rect width=\"100%%\" height=\"8\" rx=\"2\" opacity=\".14\"/>"
             "<rect width=\"%.1f%%\" height=\"8\" rx=\"2\"/></svg>",
             hue % HUES, percent);
}

static void start_row(GString *html, const char *kind, const Bar *bar)
{
    html_add(html, "<div class=\"%s\"><span>%s</span> <span class=\"%s\">%s</span> ", kind,
             bar->label, tone_class(bar->tone), bar->text);
}

void draw_bars(GString *html, const Chart *chart)
{
    for (guint i = 0; i < chart->bars->len; i++) {
        const Bar *bar = &g_array_index(chart->bars, Bar, i);
        start_row(html, "bar", bar);
        draw_gauge(html, bar->value, bar->hue);
        g_string_append(html, "</div>\n");
    }
}

/* The ratio at the axis's right end: the least round one that holds every point. */
static double axis_reach(const Chart *chart)
{
    static const double reaches[] = {1.1, 1.25, 1.5, 2, 3, 5, 10, 100, 1000};
    size_t choice = 0;
    for (guint i = 0; i < chart->bars->len; i++) {
        double size = fabs(log(g_array_index(chart->bars, Bar, i).value));
        while (choice + 1 < G_N_ELEMENTS(reaches) && size > log(reaches[choice]))
            choice++;
    }
    return reaches[choice];
}

/* In percent of the width. An interval may run past the axis's ends, to the edge. */
static double ratio_position(double ratio, double reach)
{
    return fmin(fmax(50 + 44 * log(ratio) / log(reach), 0), 100);
}

void draw_ratios(GString *html, const Chart *chart)
{
    double reach = axis_reach(chart);
    g_string_append(html, "<div class=\"ratio axis\"><span></span><span></span>"
                          "<svg width=\"300\" height=\"20\" font-size=\"11\" "
                          "text-anchor=\"middle\" fill=\"currentColor\">");
    for (int side = -1; side <= 1; side++)
        html_add(html, "<text x=\"%.0f%%\" y=\"13\">%.3g×</text>",
                 ratio_position(pow(reach, side), reach), pow(reach, side));
    g_string_append(html, "</svg></div>\n");
    for (guint i = 0; i < chart->bars->len; i++) {
        const Bar *bar = &g_array_index(chart->bars, Bar, i);
        start_row(html, "ratio", bar);
        html_add(html,
                 "<svg class=\"%s\" width=\"300\" height=\"20\" role=\"img\" fill=\"currentColor\" "
                 "stroke=\"currentColor\"><title>%.3f to %.3f</title>"
                 "<line class=\"plain\" x1=\"50%%\" x2=\"50%%\" y2=\"20\" opacity=\".5\"/>"
                 "<line x1=\"%.1f%%\" x2=\"%.1f%%\" y1=\"10\" y2=\"10\" stroke-width=\"2\" "
                 "opacity=\".55\"/><circle cx=\"%.1f%%\" cy=\"10\" r=\"3.5\"/></svg></div>\n",
                 tone_class(bar->tone), bar->low, bar->high, ratio_position(bar->low, reach),
                 ratio_position(bar->high, reach), ratio_position(bar->value, reach));
    }
}
