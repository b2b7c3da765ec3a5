#include "render/failure_view.h"

#include <string.h>

#include "base/text.h"

static void add_log(Document *document, const char *log)
{
    if (log)
        document_add(document, SECTION_CODE, TONE_PLAIN, "%s", log);
}

void view_unreadable(Document *document, const GPtrArray *problems)
{
    for (guint i = 0; i < problems->len; i++)
        document_add(document, SECTION_TEXT, TONE_UNSURE, "Left out: %s",
                     (const char *)problems->pdata[i]);
}

void view_failed_drivers(Document *document, const Report *report)
{
    bool counted = false;
    for (guint i = 0; i < report->drivers->len; i++) {
        const DriverEntry *driver = report->drivers->pdata[i];
        if (!status_is_failure(driver->status))
            continue;
        counted |= driver->counted;
        document_add(document, SECTION_HEADING, TONE_BAD, "Driver %s: %s%s", driver->name,
                     status_names[driver->status], driver->counted ? "" : " (not chosen)");
        document_add(document, SECTION_TEXT, TONE_PLAIN, "%s", driver->message);
        add_log(document, driver->log);
    }
    if (counted && report->devices->len > 0)
        document_add(
            document, SECTION_TEXT, TONE_PLAIN,
            "To test without a failing driver, choose devices with --device NAME, cpu or gpu.");
}

void view_failure(Document *document, const Report *report, const char *path, const Result *result)
{
    document_add(document, SECTION_DETAIL, TONE_PLAIN, "%s", result->message);
    if (result->check.failures < result->check.attempts)
        document_add(document, SECTION_DETAIL, TONE_UNSURE,
                     "It comes and goes: %d of %d attempts failed.", result->check.failures,
                     result->check.attempts);
    add_log(document, result->log);

    g_autofree char *file = text_shell_path(path);
    g_autofree char *id = text_shell_word(result->id);
    g_autofree char *device = text_shell_word(result->device);
    bool several = report->devices->len > 1;
    const char *named = report_find_device(report, result->device)->driver_path;
    g_autofree char *driver = named ? text_shell_path(named) : NULL;
    document_add(document, SECTION_CODE, TONE_PLAIN, "clvet repro %s %s%s%s%s%s -o repro", file, id,
                 several ? " --device " : "", several ? device : "", named ? " --driver " : "",
                 named ? driver : "");
}

/* One entry for each of a case's variants and ways of failing, however many configurations. */
static guint add_case_failures(Document *document, const Report *report, const char *path,
                               const CaseSummary *summary, guint shown, guint most)
{
    g_autofree bool *told = g_new0(bool, summary->results->len);
    for (guint i = 0; i < summary->results->len; i++) {
        const Result *first = summary->results->pdata[i];
        if (!status_is_failure(first->status) || told[i])
            continue;
        int others = 0;
        for (guint j = i + 1; j < summary->results->len; j++) {
            const Result *other = summary->results->pdata[j];
            if (other->status == first->status && strcmp(other->variant, first->variant) == 0) {
                told[j] = true;
                others++;
            }
        }
        if (shown++ >= most)
            continue;
        if (shown == 1)
            document_add(document, SECTION_HEADING, TONE_BAD, "Failures");
        g_autofree char *more =
            g_strdup_printf(" (and in %d more configuration%s)", others, plural(others));
        document_add(document, SECTION_TEXT, TONE_BAD, "%s: %s on %s%s",
                     status_names[first->status], first->id, first->device, others > 0 ? more : "");
        view_failure(document, report, path, first);
    }
    return shown;
}

void view_failures(Document *document, const Report *report, const char *path,
                   const GPtrArray *summaries, guint most_failures)
{
    view_failed_drivers(document, report);

    guint failures = 0;
    for (guint i = 0; i < summaries->len; i++)
        failures =
            add_case_failures(document, report, path, summaries->pdata[i], failures, most_failures);
    if (failures > most_failures) {
        g_autofree char *file = text_shell_path(path);
        document_add(document, SECTION_TEXT, TONE_BAD,
                     "%u more failures; to see all: clvet render %s", failures - most_failures,
                     file);
    }
}
