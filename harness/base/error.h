/* The one error domain. Its codes decide a result's status and the program's exit code. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define CLVET_ERROR g_quark_from_static_string("clvet-error")

typedef enum {
    ERROR_INPUT,       /* Bad usage, or a file that cannot be read or written. */
    ERROR_UNSUPPORTED, /* The device does not offer what a job needs: a skip. */
    ERROR_WRONG,       /* The driver gave an answer that the specification forbids. */
    ERROR_DRIVER,      /* An OpenCL call failed. */
    ERROR_BUILD,       /* A program did not build; the log follows the message's first line. */
    ERROR_RESOURCES,   /* An OpenCL call failed in a way that sharing the device could explain. */
    ERROR_CRASH,       /* The worker died; the tail of its output follows the first line. */
    ERROR_TIMEOUT,     /* The worker was killed at its deadline. */
    ERROR_INTERRUPTED, /* The user asked clvet to stop. */
} ErrorCode;

/* Sets *error and returns false, so that a failure is one `return fail(...)`. */
bool fail(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
