#include "runner/outcome.h"

#include <string.h>

enum { MAX_LOG_BYTES = 8192 };

bool error_is_outcome(const GError *error)
{
    return error->domain == CLVET_ERROR && error->code != ERROR_INPUT &&
           error->code != ERROR_INTERRUPTED;
}

Status error_status(const GError *error)
{
    switch (error->code) {
    case ERROR_UNSUPPORTED:
        return STATUS_SKIP;
    case ERROR_WRONG:
        return STATUS_WRONG;
    case ERROR_CRASH:
        return STATUS_CRASH;
    case ERROR_TIMEOUT:
        return STATUS_TIMEOUT;
    default:
        return STATUS_ERROR;
    }
}

void error_split(const GError *error, char **message, char **log)
{
    size_t length = strcspn(error->message, "\n");
    const char *rest = error->message + length + (error->message[length] == '\n');
    g_free(*message);
    g_free(*log);
    *message = g_strndup(error->message, length);
    *log = *rest ? g_strndup(rest, strnlen(rest, MAX_LOG_BYTES)) : NULL;
}
