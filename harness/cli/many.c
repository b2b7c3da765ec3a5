#include "cli/many.h"

#include <math.h>

#include "cli/gate.h"
#include "report/report_set.h"

char **parse_many(const Command *command, char **argv, const GOptionEntry *options, GError **error)
{
    g_auto(GStrv) operands = cli_parse(command, argv, options, NULL, error);
    return operands ? report_set_expand(operands, error) : NULL;
}

/* A time as reports have it, a minute as a history prints it, or a day. */
static GDateTime *parse_since(const char *text, GError **error)
{
    static const char *const endings[] = {"", ":00", "T00:00:00"};
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *whole = g_strconcat(text, endings[i], NULL);
        GDateTime *time = g_date_time_new_from_iso8601(whole, utc);
        if (time)
            return time;
    }
    fail(error, ERROR_INPUT,
         "--since: \"%s\" is not a day such as 2027-01-02 or a time such as 2027-01-02T16:00",
         text);
    return NULL;
}

Timeline *read_timeline(char **paths, double threshold_percent, const char *since, GError **error)
{
    if (!gate_check_threshold(threshold_percent, error))
        return NULL;
    g_autoptr(GDateTime) time = since ? parse_since(since, error) : NULL;
    History *history = !since || time ? history_read(paths, error) : NULL;
    TimelineOptions options = {
        isinf(threshold_percent) ? DEFAULT_THRESHOLD_PERCENT : threshold_percent, time};
    return history ? timeline_new(history, &options) : NULL;
}

Fleet *read_fleet(char **paths, double threshold_percent, GError **error)
{
    if (!gate_check_threshold(threshold_percent, error))
        return NULL;
    return fleet_read(paths, isinf(threshold_percent) ? DEFAULT_ODD_PERCENT : threshold_percent,
                      error);
}

ExitCode conclude_many(Verdict verdict, const GPtrArray *problems)
{
    for (guint i = 0; i < problems->len; i++)
        cli_complain("%s", (const char *)problems->pdata[i]);
    if (verdict == VERDICT_FAIL)
        return EXIT_FAILED;
    if (problems->len > 0)
        return EXIT_BAD_INPUT;
    return verdict == VERDICT_PASS ? EXIT_PASSED : EXIT_UNTESTED;
}
