/* Documents as self-contained pages. */
#include <string.h>

#include "base/embedded.h"
#include "render/document.h"
#include "render/markup.h"

enum { LONGEST_UNBROKEN_CELL = 48 };

void html_add(GString *html, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(html, text);
}

const char *tone_class(Tone tone)
{
    static const char *const classes[] = {"plain", "good", "bad", "unsure"};
    return classes[tone];
}

static void add_table(GString *html, const Section *table)
{
    g_string_append(html, "<div class=\"table\"><table>\n");
    for (guint i = 0; i < table->cells->len; i++) {
        const Cell *cell = &g_array_index(table->cells, Cell, i);
        guint column = i % table->columns;
        const char *tag = i < table->columns ? "th" : "td";
        g_string_append(html, column == 0 ? "<tr>" : "");
        html_add(html, "<%s class=\"%s%s%s\" data-title=\"%s\">", tag, tone_class(cell->tone),
                 table->numeric >> column & 1 ? " number" : "",
                 g_utf8_strlen(cell->text, -1) > LONGEST_UNBROKEN_CELL ? " long" : "",
                 g_array_index(table->cells, Cell, column).text);
        if (cell->gauge > 0)
            draw_gauge(html, cell->gauge, cell->hue);
        html_add(html, "%s</%s>", cell->text, tag);
        g_string_append(html, column + 1 == table->columns ? "</tr>\n" : "");
    }
    g_string_append(html, "</table></div>\n");
}

static void add_charts(GString *html, const Section *section)
{
    static void (*const drawers[])(GString *, const Chart *) = {[CHART_BARS] = draw_bars,
                                                                [CHART_RATIOS] = draw_ratios,
                                                                [CHART_SWEEP] = draw_lines,
                                                                [CHART_TREND] = draw_lines};
    if (section->charts->len == 0)
        return;
    html_add(html, "<h3>%s</h3>\n<p>%s</p>\n<div class=\"charts\">\n", section->line.text,
             section->caption);
    for (guint i = 0; i < section->charts->len; i++) {
        const Chart *chart = section->charts->pdata[i];
        html_add(html, "<figure class=\"%s\"><figcaption><b>%s</b> <span>%s</span></figcaption>\n",
                 chart->kind == CHART_RATIOS ? "wide" : "tile", chart->title, chart->note);
        drawers[chart->kind](html, chart);
        g_string_append(html, "</figure>\n");
    }
    g_string_append(html, "</div>\n");
}

/* Its first word, up to a colon, is the verdict itself. */
static void add_verdict(GString *html, const Cell *line)
{
    g_autofree char *word = g_strndup(line->text, strcspn(line->text, ":"));
    const char *rest = line->text + strlen(word);
    html_add(html, "<h1><strong class=\"%s\">%s</strong> %s</h1>\n", tone_class(line->tone), word,
             rest + strspn(rest, ": "));
}

static void add_section(GString *html, const Section *section)
{
    const char *tone = tone_class(section->line.tone);
    const char *text = section->line.text;
    switch (section->kind) {
    case SECTION_VERDICT:
        add_verdict(html, &section->line);
        break;
    case SECTION_HEADING:
        html_add(html, "<h2 class=\"%s\">%s</h2>\n", tone, text);
        break;
    case SECTION_TEXT:
    case SECTION_DETAIL:
    case SECTION_ASIDE:
        html_add(html, "<p class=\"%s%s\">%s</p>\n", tone,
                 section->kind == SECTION_DETAIL ? " detail" : "", text);
        break;
    case SECTION_CODE:
        html_add(html, "<pre>%s</pre>\n", text);
        break;
    case SECTION_TABLE:
        add_table(html, section);
        break;
    case SECTION_CHARTS:
        add_charts(html, section);
        break;
    }
}

static bool is_aside(const Document *document, guint index)
{
    return index < document->sections->len &&
           ((const Section *)document->sections->pdata[index])->kind == SECTION_ASIDE;
}

char *document_to_html(const Document *document)
{
    const Section *first = document->sections->pdata[0];
    GString *html = g_string_new(NULL);
    html_add(html,
             "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
             "<meta http-equiv=\"Content-Security-Policy\" "
             "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
             "<title>clvet: %s</title>\n",
             first->line.text);
    g_string_append_printf(html, "<style>\n%s</style>\n</head>\n<body>\n",
                           embedded_text("harness/render/page.css"));
    for (guint i = 0; i < document->sections->len; i++) {
        if (is_aside(document, i) && !is_aside(document, i - 1))
            g_string_append(html, "<details><summary>Ties and other notes</summary>\n");
        add_section(html, document->sections->pdata[i]);
        if (is_aside(document, i) && !is_aside(document, i + 1))
            g_string_append(html, "</details>\n");
    }
    g_string_append(html, "<footer>Made by clvet</footer>\n</body>\n</html>\n");
    return g_string_free(html, FALSE);
}
