/* Text from people and for them: decoded, safe to print, and with numbers in readable units. All
 * results are newly allocated. main() sees to it that the decimal mark is a point. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether a file starts with UTF-16's byte-order mark, as one from PowerShell does. */
bool text_is_utf16(GBytes *file);
/* A text file's contents without a byte-order mark, and in UTF-8 if they were UTF-16. If a NUL
 * follows `file`, then one follows the result. */
GBytes *text_decode(GBytes *file);

/* Valid UTF-8 with each control character but newline and tab shown as an escape such as \x1b.
 * Whatever comes from a driver, a user or a report passes through here before it is shown. */
char *text_printable(const char *text);
/* The same, with newlines and tabs as spaces. */
char *text_one_line(const char *text);

/* "12.3 ms" */
char *text_duration(double nanoseconds);
/* "1.23 G pixels/s" */
char *text_quantity(double value, const char *unit);
/* "1.5 GiB" */
char *text_bytes(double bytes);
/* "12.3×" */
char *text_ratio(double ratio);

/* The ending of a noun that follows `count`. */
static inline const char *plural(guint count)
{
    return count == 1 ? "" : "s";
}

/* Quoted for a shell, if it needs that. On one line, or a part of it could be copied from the
 * terminal without its quotes. */
char *text_shell_word(const char *text);
/* The same for a file's name, so that no command takes it for an option. */
char *text_shell_path(const char *path);

/* For a name that is not in the NULL-terminated `allowed`: `did you mean "x"? Allowed: x, y`. */
char *text_suggest(const char *name, const char *const *allowed);
/* The same for text that was meant to be part of a name. */
char *text_suggest_by_part(const char *part, const char *const *allowed);
