#include "worker/host_probes.h"

#include <string.h>

typedef struct {
    const char *name;
    bool (*run)(Session *session, GError **error);
} HostProbe;

static const HostProbe probes[] = {
    {0},
};

bool host_probe_run(const char *name, Session *session, GError **error)
{
    for (const HostProbe *probe = probes; probe->name; probe++)
        if (strcmp(probe->name, name) == 0)
            return probe->run(session, error);
    return fail(error, ERROR_INPUT, "the worker has no probe named %s", name);
}
