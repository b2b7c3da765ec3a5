#include "inputs/mesh_lines.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

MeshLines mesh_lines_of(GBytes *file)
{
    GBytes *text = text_decode(file);
    const char *start = g_bytes_get_data(text, NULL);
    return (MeshLines){.words = g_ptr_array_new(),
                       .rest = start,
                       .end = start + g_bytes_get_size(text),
                       .text = text,
                       .line = g_string_new(NULL)};
}

void mesh_lines_clear(MeshLines *lines)
{
    g_ptr_array_unref(lines->words);
    g_bytes_unref(lines->text);
    g_string_free(lines->line, TRUE);
}

/* Appends the next line to `line`, and returns whether a line break ended it. */
static bool take_line(MeshLines *lines)
{
    const char *start = lines->rest;
    const char *stop = start;
    while (stop < lines->end && *stop != '\n' && *stop != '\r')
        stop++;
    /* This leaves whole the "1.#IND" that is Windows's NaN. */
    const char *comment = memchr(start, '#', (size_t)(stop - start));
    if (!comment || (comment > start && comment[-1] == '.'))
        comment = stop;
    g_string_append_len(lines->line, start, comment - start);
    lines->number++;
    bool crlf = lines->end - stop >= 2 && stop[0] == '\r' && stop[1] == '\n';
    lines->rest = stop + (stop < lines->end) + crlf;
    return stop < lines->end;
}

static void split_line(MeshLines *lines)
{
    bool in_word = false;
    for (char *at = lines->line->str; *at; at++) {
        bool is_space = (unsigned char)*at <= ' ';
        if (is_space)
            *at = '\0';
        else if (!in_word)
            g_ptr_array_add(lines->words, at);
        in_word = !is_space;
    }
}

static bool is_continued(const MeshLines *lines)
{
    const GString *line = lines->line;
    char first = g_ascii_tolower(line->str[strspn(line->str, " \t")]);
    return lines->joined && first && strchr(lines->joined, first) &&
           line->str[line->len - 1] == '\\';
}

bool mesh_lines_next(MeshLines *lines)
{
    g_ptr_array_set_size(lines->words, 0);
    while (lines->rest < lines->end) {
        GString *line = g_string_truncate(lines->line, 0);
        bool finished = take_line(lines);
        while (is_continued(lines)) {
            line->str[line->len - 1] = ' ';
            finished = take_line(lines);
        }
        split_line(lines);
        if (lines->words->len > 0) {
            lines->unfinished = !finished;
            return true;
        }
    }
    return false;
}

bool mesh_lines_need(MeshLines *lines, GError **error)
{
    return mesh_lines_next(lines) ||
           fail(error, ERROR_INPUT, "the file is truncated: it ends after line %zu", lines->number);
}

const char *mesh_lines_word(const MeshLines *lines, size_t index)
{
    return index < lines->words->len ? lines->words->pdata[index] : "";
}

bool mesh_lines_word_is(const MeshLines *lines, size_t index, const char *word)
{
    return g_ascii_strcasecmp(mesh_lines_word(lines, index), word) == 0;
}

bool mesh_lines_number(const MeshLines *lines, size_t index, double *number, GError **error)
{
    if (index >= lines->words->len)
        return mesh_lines_fail(lines, "another number", error);
    char *end = NULL;
    double value = g_ascii_strtod(g_strdelimit(lines->words->pdata[index], ",", '.'), &end);
    *number = *end ? NAN : value;
    return true;
}

bool mesh_lines_count(const MeshLines *lines, size_t index, uint32_t *count, GError **error)
{
    guint64 value = 0;
    if (!g_ascii_string_to_unsigned(mesh_lines_word(lines, index), 10, 0, UINT32_MAX, &value, NULL))
        return mesh_lines_fail(lines, "a whole number", error);
    *count = (uint32_t)value;
    return true;
}

bool mesh_lines_add_point(const MeshLines *lines, size_t first, MeshDraft *draft, GError **error)
{
    MeshPoint point = {0};
    for (int axis = 0; axis < 3; axis++)
        if (!mesh_lines_number(lines, first + axis, &point.at[axis], error))
            return false;
    return mesh_draft_add_point(draft, point, error);
}

bool mesh_lines_fail(const MeshLines *lines, const char *wanted, GError **error)
{
    g_autoptr(GString) shown = g_string_new(NULL);
    for (guint i = 0; i < lines->words->len; i++)
        g_string_append_printf(shown, "%s%s", i ? " " : "", mesh_lines_word(lines, i));
    return fail(error, ERROR_INPUT, "%sline %zu: expected %s in `%.80s`",
                lines->unfinished ? "the file is truncated: " : "", lines->number, wanted,
                shown->str);
}
