/* Many machines' reports: their devices grouped by model, and those unlike the rest of theirs. */
#pragma once

#include "analysis/ranking.h"

#define DEFAULT_ODD_PERCENT 10
/* Among fewer, there is no majority to differ from. */
enum { LEAST_PEERS = 3 };

typedef struct {
    const Report *report;
    const char *path;
    const Device *device;
    double slowness; /* The logarithm of its time over its model's; NAN if nothing was timed. */
} Member;

typedef struct {
    GArray *members;       /* Member */
    const Member *typical; /* The one that stands for the model; NULL among too few. */
    guint shared_failures; /* The results that fail on most of them. */
} Model;

typedef enum {
    ODD_FAILING,
    ODD_MISSING, /* It lacks results or devices, or its run did not finish. */
    ODD_SLOWER,
    ODD_DRIVER,
} OddKind;

extern const char *const odd_names[];

typedef struct {
    OddKind kind;
    const Report *report;
    const char *path;
    const Device *device; /* NULL where the whole report is odd. */
    char *detail;
} Oddity;

typedef struct {
    GPtrArray *reports;
    char **paths; /* Of each report. */
    GPtrArray *models;
    GArray *oddities;    /* Oddity, the gravest kind first. */
    GPtrArray *problems; /* Why each file that was left out could not be read. */
    Ranking *ranking;    /* Of each model's typical device, and of all that have too few peers. */
    bool has_peers;      /* Some model has enough devices. Otherwise this is only a ranking. */
    Verdict verdict;
} Fleet;

/* Fails only if none of the files is a report. */
Fleet *fleet_read(char **paths, double threshold_percent, GError **error);
void fleet_free(Fleet *fleet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fleet, fleet_free)

static inline Member *model_member(const Model *model, guint index)
{
    return &g_array_index(model->members, Member, index);
}

/* The device whose name and driver the model goes by. */
static inline const Device *model_device(const Model *model)
{
    return (model->typical ? model->typical : model_member(model, 0))->device;
}
