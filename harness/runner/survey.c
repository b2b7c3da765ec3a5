#include "runner/survey.h"

#include <string.h>

#include "runner/outcome.h"
#include "runner/supervisor.h"

/* Loading a compiler from a cold disk is slow, whatever limit a configuration has. */
#define LEAST_TIMEOUT_S 10

typedef struct {
    const Driver *driver;
    double timeout_s;
    GThread *thread;
    cJSON *answer;
    GError *error;
} Inquiry;

static void *inquire(void *pointer)
{
    Inquiry *inquiry = pointer;
    if (inquiry->driver->problem) {
        fail(&inquiry->error, ERROR_DRIVER, "cannot be loaded: %s", inquiry->driver->problem);
        return NULL;
    }
    g_autoptr(Worker) worker = worker_new(inquiry->driver, NO_DEVICE);
    worker_set_timeout(worker, MAX(inquiry->timeout_s, LEAST_TIMEOUT_S));
    g_autoptr(GVariant) reply = worker_call(worker, REQUEST_DEVICES, NULL, &inquiry->error);
    if (reply) {
        size_t length = 0;
        const char *text = g_variant_get_string(reply, &length);
        inquiry->answer = json_parse(text, length, "the worker's reply", &inquiry->error);
    }
    return NULL;
}

/* Lower-case words joined by dashes, without what stands in brackets: often a version. */
static void append_slug(GString *slug, const char *text)
{
    int depth = 0;
    bool gap = false;
    size_t start = slug->len;
    for (; *text; text++) {
        depth += (*text == '(') - (*text == ')' && depth > 0);
        if (depth > 0 || !g_ascii_isalnum(*text)) {
            gap = slug->len > start;
            continue;
        }
        g_string_append_printf(slug, "%s%c", gap ? "-" : "", g_ascii_tolower(*text));
        gap = false;
    }
}

/* A CPU's name often holds the driver's guess at its model, which changes with the driver. */
static char *make_id(const Report *report, const Device *device)
{
    GString *id = g_string_new(NULL);
    append_slug(id, device->platform);
    g_string_append_c(id, '/');
    append_slug(id, device->type == DEVICE_CPU ? "cpu" : device->name);
    size_t length = id->len;
    for (int number = 2; report_find_device(report, id->str); number++)
        g_string_append_printf(g_string_truncate(id, length), "#%d", number);
    return g_string_free(id, FALSE);
}

static int compare_pci_addresses(const void *left, const void *right)
{
    return g_strcmp0((*(Target *const *)left)->device->pci_address,
                     (*(Target *const *)right)->device->pci_address);
}

static int add_devices(Survey *survey, const Driver *driver, const cJSON *objects)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    const cJSON *object = NULL;
    cJSON_ArrayForEach(object, objects) {
        Target target = {.driver = driver,
                         .index = (int)targets->len,
                         .report = survey->report,
                         .device = device_from_json(object, "device", NULL)};
        g_ptr_array_add(targets, g_memdup2(&target, sizeof target));
    }
    /* Identical cards are numbered by their slots, whatever order the driver lists them in. */
    g_ptr_array_sort(targets, compare_pci_addresses);
    for (guint i = 0; i < targets->len; i++) {
        Device *device = (Device *)((Target *)targets->pdata[i])->device;
        g_free(device->id);
        device->id = make_id(survey->report, device);
        device->driver = g_path_get_basename(driver->library);
        device->driver_path = driver->named ? g_utf8_make_valid(driver->named, -1) : NULL;
        g_ptr_array_add(survey->report->devices, device);
        g_ptr_array_add(survey->targets, targets->pdata[i]);
    }
    return (int)targets->len;
}

static char *describe_no_device(const cJSON *platforms)
{
    GString *text = g_string_new(platforms->child ? "no device on " : "no platform and no device");
    const cJSON *name = NULL;
    cJSON_ArrayForEach(name, platforms)
        g_string_append_printf(text, "%s%s", name->valuestring, name->next ? ", " : "");
    return g_string_free(text, FALSE);
}

static void record(Survey *survey, const Inquiry *inquiry, bool counted, GHashTable *libraries)
{
    const Driver *driver = inquiry->driver;
    /* One library under two names is one driver. */
    const char *library = cJSON_GetStringValue(cJSON_GetObjectItem(inquiry->answer, "library"));
    library = library ? library : driver->library;
    if (library && !g_hash_table_add(libraries, g_strdup(library)))
        return;

    DriverEntry *entry = report_add_driver(survey->report);
    entry->name = g_strdup(driver->name);
    entry->counted = counted || driver->named;
    if (inquiry->error) {
        entry->status = error_status(inquiry->error);
        error_split(inquiry->error, &entry->message, &entry->log);
        return;
    }
    entry->devices = add_devices(survey, driver, cJSON_GetObjectItem(inquiry->answer, "devices"));
    entry->message = entry->devices > 0
                         ? g_strdup("")
                         : describe_no_device(cJSON_GetObjectItem(inquiry->answer, "platforms"));
    if (entry->devices == 0 && driver->named && !survey->unmet)
        survey->unmet = g_strdup_printf("the driver %s has no device", driver->name);
}

void survey_keep(Survey *survey, GHashTable *chosen)
{
    GPtrArray *devices = survey->report->devices;
    for (guint i = devices->len; i-- > 0;) {
        if (survey->unmet || !chosen || !g_hash_table_contains(chosen, devices->pdata[i])) {
            g_ptr_array_remove_index(survey->targets, i);
            g_ptr_array_remove_index(devices, i);
        }
    }
}

Survey *survey_new(const SurveyRequest *request, GError **error)
{
    g_autoptr(GPtrArray) drivers = drivers_find(request->drivers, error);
    if (!drivers)
        return NULL;
    for (guint i = 0; i < drivers->len; i++) {
        Driver *driver = drivers->pdata[i];
        if (driver->library && !driver_isolate(driver, request->settings, error))
            return NULL;
    }
    g_autoptr(Survey) survey = g_new0(Survey, 1);
    survey->report = report_new();
    survey->drivers = g_ptr_array_ref(drivers);
    survey->targets = g_ptr_array_new_with_free_func(g_free);

    g_autofree Inquiry *inquiries = g_new(Inquiry, drivers->len);
    for (guint i = 0; i < drivers->len; i++) {
        inquiries[i] = (Inquiry){.driver = drivers->pdata[i], .timeout_s = request->timeout_s};
        inquiries[i].thread = g_thread_new("survey", inquire, &inquiries[i]);
    }
    g_autoptr(GHashTable) libraries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GError *fatal = NULL;
    for (guint i = 0; i < drivers->len; i++) {
        Inquiry *inquiry = &inquiries[i];
        g_thread_join(inquiry->thread);
        if (!inquiry->error || error_is_outcome(inquiry->error))
            record(survey, inquiry, !request->choosing, libraries);
        else if (!fatal)
            fatal = g_error_copy(inquiry->error);
        cJSON_Delete(inquiry->answer);
        g_clear_error(&inquiry->error);
    }
    if (fatal) {
        g_propagate_error(error, fatal);
        return NULL;
    }
    return g_steal_pointer(&survey);
}

void survey_free(Survey *survey)
{
    if (!survey)
        return;
    g_ptr_array_unref(survey->targets);
    g_ptr_array_unref(survey->drivers);
    report_free(survey->report);
    g_free(survey->unmet);
    g_free(survey);
}
