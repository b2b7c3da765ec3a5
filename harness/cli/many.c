#include "cli/many.h"

#include "analysis/comparison.h"
#include "cli/print.h"
#include "report/report_set.h"

char **parse_many(const Command *command, char **argv, const GOptionEntry *options, GError **error)
{
    g_auto(GStrv) operands = cli_parse(command, cli_options(options), argv, error);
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

Timeline *read_timeline(char **paths, const char *threshold, const char *since, GError **error)
{
    double percent = DEFAULT_THRESHOLD_PERCENT;
    if (!cli_read_positive("--threshold", threshold, &percent, error))
        return NULL;
    g_autoptr(GDateTime) time = since ? parse_since(since, error) : NULL;
    History *history = !since || time ? history_read(paths, error) : NULL;
    return history ? timeline_new(history, &(TimelineOptions){percent, time}) : NULL;
}

Fleet *read_fleet(char **paths, const char *threshold, GError **error)
{
    double percent = DEFAULT_ODD_PERCENT;
    return cli_read_positive("--threshold", threshold, &percent, error)
               ? fleet_read(paths, percent, error)
               : NULL;
}

ExitCode conclude_many(Verdict verdict, const GPtrArray *problems)
{
    for (guint i = 0; i < problems->len; i++)
        complain("%s", (const char *)problems->pdata[i]);
    if (verdict == VERDICT_FAIL)
        return EXIT_FAILED;
    if (problems->len > 0)
        return EXIT_BAD_INPUT;
    return verdict == VERDICT_PASS ? EXIT_PASSED : EXIT_UNTESTED;
}
