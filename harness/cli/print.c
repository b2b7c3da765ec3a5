#include "cli/print.h"

#include <errno.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"

#define PROGRESS_INTERVAL_NS 1e8

/* Why standard output failed, or 0. */
static int output_errno;

static bool is_terminal(int descriptor)
{
    return isatty(descriptor) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void print_text(const char *text)
{
    if (fputs(text, stdout) == EOF || fflush(stdout) == EOF)
        output_errno = errno;
}

void print_document(const Document *document)
{
    const char *no_colour = g_getenv("NO_COLOR");
    bool colour = is_terminal(STDOUT_FILENO) && !(no_colour && *no_colour);
    g_autofree char *text = document_to_text(document, colour);
    print_text(text);
}

void print_json(const cJSON *object)
{
    g_autofree char *text = json_print_lines(object);
    print_text(text);
}

bool print_finish(void)
{
    int problem = output_errno;
    output_errno = 0;
    if (problem)
        complain("cannot write to standard output: %s", g_strerror(problem));
    return !problem;
}

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = text_printable(message);
    (void)fprintf(stderr, "clvet: %s\n", printable);
}

void print_progress(const char *text)
{
    static int64_t shown_ns;
    if (clock_since_ns(shown_ns) < PROGRESS_INTERVAL_NS || !is_terminal(STDERR_FILENO))
        return;
    shown_ns = clock_now_ns();
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    g_autofree char *line = text_one_line(text);
    glong columns = size.ws_col > 1 ? size.ws_col - 1 : 79;
    *g_utf8_offset_to_pointer(line, MIN(g_utf8_strlen(line, -1), columns)) = '\0';
    (void)fprintf(stderr, "\r%s\033[K", line);
}

void print_progress_end(void)
{
    if (is_terminal(STDERR_FILENO))
        (void)fputs("\r\033[K", stderr);
}
