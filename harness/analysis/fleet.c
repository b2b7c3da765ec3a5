#include "analysis/fleet.h"

#include <math.h>
#include <string.h>

#include "analysis/peers.h"
#include "report/report_set.h"
#include "report/timing.h"

const char *const odd_names[] = {"failing", "missing", "slower", "driver", NULL};

static void model_free(void *model)
{
    g_array_unref(((Model *)model)->members);
    g_free(model);
}

static void oddity_clear(void *oddity)
{
    g_free(((Oddity *)oddity)->detail);
}

/* An id is what survives a driver update, apart from the number that tells equal cards apart. */
static bool same_kind(const Member *left, const Member *right)
{
    size_t length = strcspn(left->device->id, "#");
    return length == strcspn(right->device->id, "#") &&
           strncmp(left->device->id, right->device->id, length) == 0 &&
           (left->device->type != DEVICE_CPU ||
            g_strcmp0(left->report->host.cpu, right->report->host.cpu) == 0);
}

/* One report's drivers may offer the same hardware, which is no peer of itself. */
static bool has_other_driver_beside(const Model *model, const Member *member)
{
    const Member *last = model_member(model, model->members->len - 1);
    return last->report == member->report &&
           strcmp(last->device->driver_version, member->device->driver_version) != 0;
}

/* Under one driver, another name is another model. Another driver may have renamed it. */
static Model *model_for(Fleet *fleet, const Member *member)
{
    Model *named = NULL;
    Model *renamed = NULL;
    for (guint i = 0; i < fleet->models->len; i++) {
        Model *model = fleet->models->pdata[i];
        const Member *first = model_member(model, 0);
        if (!same_kind(first, member) || has_other_driver_beside(model, member))
            continue;
        bool same_name = strcmp(first->device->name, member->device->name) == 0;
        bool same_driver =
            strcmp(first->device->driver_version, member->device->driver_version) == 0;
        if (same_name && same_driver)
            return model;
        if (same_name)
            named = model;
        else if (!same_driver)
            renamed = model;
    }
    if (named || renamed)
        return named ? named : renamed;
    Model *model = g_new0(Model, 1);
    model->members = g_array_new(FALSE, FALSE, sizeof(Member));
    g_ptr_array_add(fleet->models, model);
    return model;
}

static void group_by_model(Fleet *fleet)
{
    for (guint i = 0; i < fleet->reports->len; i++) {
        const Report *report = fleet->reports->pdata[i];
        for (guint j = 0; j < report->devices->len; j++) {
            Member member = {report, fleet->paths[i], report->devices->pdata[j], NAN};
            Model *model = model_for(fleet, &member);
            g_array_append_val(model->members, member);
            fleet->has_peers |= model->members->len >= LEAST_PEERS;
        }
    }
}

static void add_odd_report(Fleet *fleet, const Report *report, const char *path, OddKind kind,
                           char *detail)
{
    Oddity oddity = {kind, report, path, NULL, detail};
    g_array_append_val(fleet->oddities, oddity);
}

static void check_report(Fleet *fleet, const Report *report, const char *path)
{
    for (guint i = 0; i < report->drivers->len; i++) {
        const DriverEntry *driver = report->drivers->pdata[i];
        if (driver_fails_run(driver))
            add_odd_report(fleet, report, path, ODD_FAILING,
                           g_strdup_printf("the driver %s: %s", driver->name, driver->message));
    }
    if (report->devices->len == 0 || report_gap(report))
        add_odd_report(fleet, report, path, ODD_MISSING,
                       g_strdup(report_gap(report) ? report_gap(report) : "it has no device"));
}

/* The number of members, from `first` on, that come from its report. */
static guint cards_in_report(const Model *model, guint first)
{
    guint end = first;
    while (end < model->members->len &&
           model_member(model, end)->report == model_member(model, first)->report)
        end++;
    return end - first;
}

/* A card that has dropped off its bus leaves no trace but a smaller number. */
static void check_card_counts(Fleet *fleet, const Model *model)
{
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < model->members->len; i += cards_in_report(model, i))
        g_array_append_vals(counts, &(double){cards_in_report(model, i)}, 1);
    guint usual = counts->len < LEAST_PEERS ? 0 : (guint)median_of_array(counts);
    for (guint i = 0; i < model->members->len; i += cards_in_report(model, i)) {
        const Member *member = model_member(model, i);
        if (cards_in_report(model, i) < usual)
            add_odd_report(fleet, member->report, member->path, ODD_MISSING,
                           g_strdup_printf("it has %u of %s, where most have %u",
                                           cards_in_report(model, i), member->device->name, usual));
    }
}

static int compare_oddities(const void *left, const void *right)
{
    return (int)((const Oddity *)left)->kind - (int)((const Oddity *)right)->kind;
}

static void find_oddities(Fleet *fleet, double threshold)
{
    bool passed = false;
    for (guint i = 0; i < fleet->reports->len; i++) {
        check_report(fleet, fleet->reports->pdata[i], fleet->paths[i]);
        passed |= report_summarize(fleet->reports->pdata[i]).results[STATUS_PASS] > 0;
    }
    bool shared_failures = false;
    for (guint i = 0; i < fleet->models->len; i++) {
        Model *model = fleet->models->pdata[i];
        compare_peers(model, threshold, fleet->oddities);
        check_card_counts(fleet, model);
        shared_failures |= model->shared_failures > 0;
    }
    g_array_sort(fleet->oddities, compare_oddities);
    fleet->verdict = fleet->oddities->len > 0 || shared_failures ? VERDICT_FAIL
                     : passed                                    ? VERDICT_PASS
                                                                 : VERDICT_UNTESTED;
}

static Ranking *rank_models(const Fleet *fleet)
{
    g_autoptr(GHashTable) chosen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < fleet->models->len; i++) {
        const Model *model = fleet->models->pdata[i];
        for (guint j = 0; j < model->members->len; j++)
            if (!model->typical || model->typical == model_member(model, j))
                g_hash_table_add(chosen, (void *)model_member(model, j)->device);
    }
    return ranking_new(fleet->reports, fleet->paths, chosen);
}

Fleet *fleet_read(char **paths, double threshold_percent, GError **error)
{
    g_autoptr(Fleet) fleet = g_new0(Fleet, 1);
    fleet->paths = g_strdupv(paths);
    fleet->models = g_ptr_array_new_with_free_func(model_free);
    fleet->oddities = g_array_new(FALSE, FALSE, sizeof(Oddity));
    g_array_set_clear_func(fleet->oddities, oddity_clear);
    fleet->problems = g_ptr_array_new_with_free_func(g_free);
    fleet->reports = report_set_read(fleet->paths, NULL, fleet->problems, error);
    if (!fleet->reports)
        return NULL;
    g_ptr_array_set_free_func(fleet->reports, (GDestroyNotify)report_free);
    group_by_model(fleet);
    if (fleet->has_peers)
        find_oddities(fleet, threshold_percent / 100);
    fleet->ranking = rank_models(fleet);
    if (!fleet->has_peers && fleet->ranking->common_cases == 0)
        fleet->verdict = VERDICT_UNTESTED;
    return g_steal_pointer(&fleet);
}

void fleet_free(Fleet *fleet)
{
    if (!fleet)
        return;
    ranking_free(fleet->ranking);
    if (fleet->reports)
        g_ptr_array_unref(fleet->reports);
    g_strfreev(fleet->paths);
    g_ptr_array_unref(fleet->models);
    g_array_unref(fleet->oddities);
    g_ptr_array_unref(fleet->problems);
    g_free(fleet);
}
