#include "worker/host_probes.h"

#include <string.h>

#include "worker/probes.h"

static const HostProbe *const tables[] = {
    buffer_host_probes,    image_host_probes,   event_host_probes, thread_host_probes,
    profiling_host_probes, program_host_probes, query_host_probes, error_host_probes,
};

static bool run_probe(const HostProbe *probe, Session *session, GError **error)
{
    Lab lab = lab_open(session);
    g_autofree char *version =
        g_strdup_printf("OpenCL %d.%d", probe->version / 10, probe->version % 10);
    if (lab_needs(&lab, lab_has_version(&lab, probe->version), version) &&
        lab_needs(&lab, !probe->needs_images || session->description->max_image_width > 0,
                  "images"))
        probe->run(&lab);
    g_autoptr(GError) failure = NULL;
    if (lab_close(&lab, &failure))
        return true;
    if (failure->code == ERROR_WRONG)
        return fail(error, ERROR_WRONG, "%s (OpenCL API, %s)", failure->message, probe->rule);
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

bool host_probe_run(const char *name, Session *session, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        for (const HostProbe *probe = tables[i]; probe->name; probe++) {
            if (strcmp(probe->name, name) == 0)
                return run_probe(probe, session, error);
        }
    }
    return fail(error, ERROR_INPUT, "the worker has no probe named %s", name);
}
