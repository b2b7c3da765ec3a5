#include "render/chart.h"

#include <math.h>

#include "base/text.h"

static void bar_clear(void *bar)
{
    g_free(((Bar *)bar)->label);
    g_free(((Bar *)bar)->text);
}

static void line_clear(void *line)
{
    g_free(((Line *)line)->label);
    g_free(((Line *)line)->values);
}

static void tick_clear(void *tick)
{
    g_free(((Tick *)tick)->label);
}

static GArray *array_of(guint element_size, GDestroyNotify clear)
{
    GArray *array = g_array_new(FALSE, FALSE, element_size);
    g_array_set_clear_func(array, clear);
    return array;
}

Chart *chart_new(GPtrArray *charts, ChartKind kind, const char *title, const char *note)
{
    Chart *chart = g_new(Chart, 1);
    *chart = (Chart){.kind = kind,
                     .title = text_one_line(title),
                     .note = text_one_line(note ? note : ""),
                     .bars = array_of(sizeof(Bar), bar_clear),
                     .lines = array_of(sizeof(Line), line_clear),
                     .ticks = array_of(sizeof(Tick), tick_clear),
                     .marks = array_of(sizeof(Tick), tick_clear)};
    g_ptr_array_add(charts, chart);
    return chart;
}

void chart_free(Chart *chart)
{
    g_free(chart->title);
    g_free(chart->note);
    g_array_unref(chart->bars);
    g_array_unref(chart->lines);
    g_array_unref(chart->ticks);
    g_array_unref(chart->marks);
    g_free(chart);
}

void chart_add_bar(Chart *chart, Bar bar)
{
    bar.label = text_one_line(bar.label);
    bar.text = text_one_line(bar.text);
    g_array_append_val(chart->bars, bar);
}

double *chart_add_line(Chart *chart, const char *label)
{
    Line line = {text_one_line(label), g_new(double, chart->places)};
    for (guint i = 0; i < chart->places; i++)
        line.values[i] = NAN;
    g_array_append_val(chart->lines, line);
    return line.values;
}

void ticks_add(GArray *ticks, guint place, const char *label)
{
    Tick tick = {place, text_one_line(label)};
    g_array_append_val(ticks, tick);
}
