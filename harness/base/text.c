#include "base/text.h"

#include <math.h>
#include <string.h>

static bool starts_with(GBytes *file, const char *mark)
{
    return g_bytes_get_size(file) > strlen(mark) &&
           memcmp(g_bytes_get_data(file, NULL), mark, strlen(mark)) == 0;
}

bool text_is_utf16(GBytes *file)
{
    return starts_with(file, "\xff\xfe") || starts_with(file, "\xfe\xff");
}

GBytes *text_decode(GBytes *file)
{
    size_t size = 0;
    const char *bytes = g_bytes_get_data(file, &size);
    size_t length = 0;
    char *text = text_is_utf16(file)
                     ? g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, &length, NULL)
                     : NULL;
    if (text)
        return g_bytes_new_take(text, length);
    size_t mark = starts_with(file, "\xef\xbb\xbf") ? 3 : 0;
    return g_bytes_new_from_bytes(file, mark, size - mark);
}

/* Unicode's line and paragraph separators, and its overrides of the direction of writing. */
static bool reorders_text(gunichar character)
{
    return (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

char *text_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_sized_new(strlen(valid));
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        /* XML forbids the last two of the first plane. */
        if ((g_unichar_iscntrl(character) && character != '\n' && character != '\t') ||
            reorders_text(character) || character == 0xfffe || character == 0xffff)
            g_string_append_printf(printable, "\\x%02x", character);
        else
            g_string_append_unichar(printable, character);
    }
    return g_string_free(printable, FALSE);
}

char *text_one_line(const char *text)
{
    return g_strdelimit(text_printable(text), "\n\t", ' ');
}

/* Three significant digits, in the largest of `count` prefixes, each `step` times the last. */
static char *scaled(double value, double step, const char *const *prefixes, size_t count,
                    const char *unit)
{
    size_t prefix = 0;
    for (; prefix + 1 < count && fabs(value) >= step - 0.5; prefix++)
        value /= step;
    int decimals = fabs(value) < 9.995 ? 2 : fabs(value) < 99.95 ? 1 : 0;
    if (prefix == 0 && value == floor(value))
        decimals = 0;
    return g_strdup_printf("%.*f %s%s", decimals, value, prefixes[prefix], unit);
}

char *text_duration(double nanoseconds)
{
    static const char *const prefixes[] = {"n", "µ", "m", ""};
    return scaled(nanoseconds, 1000, prefixes, G_N_ELEMENTS(prefixes), "s");
}

char *text_quantity(double value, const char *unit)
{
    static const char *const prefixes[] = {"", "k ", "M ", "G ", "T "};
    return scaled(value, 1000, prefixes, G_N_ELEMENTS(prefixes), unit);
}

char *text_bytes(double bytes)
{
    static const char *const prefixes[] = {"", "Ki", "Mi", "Gi", "Ti"};
    return scaled(bytes, 1024, prefixes, G_N_ELEMENTS(prefixes), "B");
}

char *text_ratio(double ratio)
{
    return g_strdup_printf("%.*f×", ratio < 9.995 ? 2 : ratio < 99.95 ? 1 : 0, ratio);
}

char *text_shell_word(const char *text)
{
    static const char safe[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=/.,:@";
    g_autofree char *line = text_one_line(text);
    return *line && line[strspn(line, safe)] == '\0' ? g_strdup(line) : g_shell_quote(line);
}

char *text_shell_path(const char *path)
{
    g_autofree char *plain = g_strconcat(*path == '-' ? "./" : "", path, NULL);
    return text_shell_word(plain);
}

/* Levenshtein distance, ignoring case: to the whole of `to`, or to its nearest part. */
static size_t edit_distance(const char *from, const char *to, bool to_part)
{
    size_t length = strlen(to);
    g_autofree size_t *row = g_new(size_t, length + 1);
    for (size_t j = 0; j <= length; j++)
        row[j] = to_part ? 0 : j;
    for (; *from; from++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replace = diagonal + (g_ascii_tolower(*from) != g_ascii_tolower(to[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replace, MIN(row[j], row[j - 1]) + 1);
        }
    }
    for (size_t j = 0; to_part && j < length; j++)
        row[length] = MIN(row[length], row[j]);
    return row[length];
}

static char *suggest(const char *name, const char *const *allowed, bool is_part)
{
    enum { MOST_LISTED = 40 };
    const char *nearest = NULL;
    size_t nearest_distance = strlen(name) / 3 + (is_part ? 1 : 2);
    GString *text = g_string_new("allowed: ");
    for (size_t i = 0; allowed[i]; i++) {
        size_t distance = edit_distance(name, allowed[i], is_part);
        if (distance < nearest_distance) {
            nearest = allowed[i];
            nearest_distance = distance;
        }
        if (i <= MOST_LISTED)
            g_string_append_printf(text, "%s%s", i ? ", " : "", i < MOST_LISTED ? allowed[i] : "…");
    }
    if (!allowed[0])
        g_string_append(text, "none");
    if (nearest) {
        g_autofree char *question = g_strdup_printf("did you mean \"%s\"? A", nearest);
        g_string_prepend(g_string_erase(text, 0, 1), question);
    }
    return g_string_free(text, FALSE);
}

char *text_suggest(const char *name, const char *const *allowed)
{
    return suggest(name, allowed, false);
}

char *text_suggest_by_part(const char *part, const char *const *allowed)
{
    return suggest(part, allowed, true);
}
