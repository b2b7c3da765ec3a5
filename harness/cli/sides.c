#include "cli/sides.h"

#include "analysis/pairing.h"
#include "cli/print.h"

char **sides_in_directory(char **operands)
{
    g_auto(GStrv) paths = g_new0(char *, 3);
    paths[0] = g_build_filename(operands[0], "old.json", NULL);
    paths[1] = g_build_filename(operands[0], "new.json", NULL);
    bool found = !operands[1] && g_file_test(paths[0], G_FILE_TEST_EXISTS) &&
                 g_file_test(paths[1], G_FILE_TEST_EXISTS);
    return found ? g_steal_pointer(&paths) : NULL;
}

bool sides_are_paired(char **paths)
{
    g_autoptr(GPtrArray) reports = cli_read_reports(paths, NULL);
    return reports && reports_are_paired(reports->pdata[0], reports->pdata[1]);
}

GPtrArray *sides_read(char **paths, GError **error)
{
    GPtrArray *reports = cli_read_reports(paths, error);
    if (!reports)
        return NULL;
    Report *first = reports->pdata[0];
    Report *second = reports->pdata[1];
    bool paired = reports_are_paired(first, second);
    if (paired && g_strcmp0(first->side, "new") == 0) {
        char *new_path = paths[0];
        paths[0] = paths[1];
        paths[1] = new_path;
        reports->pdata[0] = second;
        reports->pdata[1] = first;
        complain("%s is the old side of this `ab` and %s the new; comparing them in that order",
                 paths[0], paths[1]);
    } else if (!paired && second->started && g_strcmp0(first->started, second->started) > 0) {
        complain("%s is named first, so it is taken as the old report, though it is the later one",
                 paths[0]);
    }
    return reports;
}
