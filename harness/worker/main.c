/* clvet-worker: serves clvet's requests with one driver, until clvet kills it. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "config.h"
#include "job/mailbox.h"
#include "worker/enumerate.h"
#include "worker/execution.h"
#include "worker/host_probes.h"
#include "worker/library.h"

typedef struct {
    const char *library;
    Mailbox mailbox;
    Session session;
    Execution *execution;
    Execution *kept; /* An earlier one, whose buffers the next may inherit. */
} State;

/* Each returns the reply's body, or NULL for an empty one or a failure. */
typedef GVariant *Handler(State *state, GVariant *request, GError **error);

static GVariant *serve_devices(State *state, GVariant *request G_GNUC_UNUSED, GError **error)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    g_autofree char *library = driver_load(state->library, error);
    if (!library)
        return NULL;
    cJSON_AddStringToObject(json, "library", library);
    g_autoptr(GPtrArray) ids = enumerate_devices(cJSON_AddArrayToObject(json, "platforms"), error);
    if (!ids)
        return NULL;
    cJSON *devices = cJSON_AddArrayToObject(json, "devices");
    for (guint i = 0; i < ids->len; i++) {
        g_autoptr(Device) device = describe_device(ids->pdata[i]);
        if (!check_description(ids->pdata[i], device, error))
            return NULL;
        describe_image_formats(ids->pdata[i], device);
        cJSON_AddItemToArray(devices, fields_write(device_fields, device));
    }
    g_autofree char *text = json_print_lines(json);
    return g_variant_new_take_string(g_utf8_make_valid(text, -1));
}

static GVariant *serve_open(State *state, GVariant *request, GError **error)
{
    session_open(&state->session, g_variant_get_uint32(request), error);
    return NULL;
}

static GVariant *serve_unload(State *state, GVariant *request, GError **error G_GNUC_UNUSED)
{
    if (g_variant_get_boolean(request)) {
        state->kept = g_steal_pointer(&state->execution);
        execution_keep_only_buffers(state->kept);
    }
    execution_free(g_steal_pointer(&state->execution));
    return NULL;
}

static GVariant *serve_build(State *state, GVariant *request, GError **error)
{
    execution_free(state->execution);
    Execution *execution = execution_new(&state->session, job_from_variant(request), error);
    state->execution = execution;
    if (!execution)
        return NULL;
    g_auto(GVariantBuilder) limits = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(tt)"));
    for (int i = 0; i < (int)execution->job->steps->len; i++) {
        size_t work_group = 0;
        cl_ulong local_memory = 0;
        if (!execution_limits(execution, i, &work_group, &local_memory, error))
            return NULL;
        g_variant_builder_add(&limits, "(tt)", (guint64)work_group, (guint64)local_memory);
    }
    return g_variant_new("(d@a(tt))", execution->build_ns, g_variant_builder_end(&limits));
}

static GVariant *serve_load(State *state, GVariant *request, GError **error)
{
    if (g_variant_get_boolean(request))
        execution_inherit(state->execution, state->kept);
    execution_free(g_steal_pointer(&state->kept));
    if (mailbox_reserve(&state->mailbox, mailbox_size(state->execution->job), error))
        execution_load(state->execution, state->mailbox.data, error);
    return NULL;
}

static GVariant *serve_check(State *state, GVariant *request, GError **error)
{
    const char *probe = state->execution->job->host_probe;
    double upload_ns = 0;
    double download_ns = 0;
    bool ok = probe ? host_probe_run(probe, &state->session, error)
                    : execution_check(state->execution, g_variant_get_boolean(request), &upload_ns,
                                      &download_ns, error);
    return ok ? g_variant_new("(dd)", upload_ns, download_ns) : NULL;
}

static GVariant *doubles_to_variant(const GArray *doubles)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_DOUBLE, doubles->data, doubles->len,
                                     sizeof(double));
}

static GVariant *serve_time(State *state, GVariant *request, GError **error)
{
    Block block = {0};
    g_variant_get(request, "(dduu)", &block.warm_up_ns, &block.duration_ns, &block.least_launches,
                  &block.most_launches);
    g_autoptr(GArray) host_ns = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) device_ns = g_array_new(FALSE, FALSE, sizeof(double));
    if (!execution_time(state->execution, &block, host_ns, device_ns, error))
        return NULL;
    return g_variant_new("(@ad@ad)", doubles_to_variant(host_ns), doubles_to_variant(device_ns));
}

static GVariant *serve_repeat(State *state, GVariant *request, GError **error)
{
    Execution *execution = state->execution;
    bool poisoned = buffers_poison(execution->queues[0], execution->job, execution->buffers,
                                   g_variant_get_byte(request));
    return !poisoned || execution_launch(execution, error) ? g_variant_new_boolean(poisoned) : NULL;
}

static GVariant *serve_digest(State *state, GVariant *request, GError **error G_GNUC_UNUSED)
{
    const Execution *execution = state->execution;
    return g_variant_new_uint64(buffers_digest(execution->queues[0], execution->job,
                                               execution->buffers, g_variant_get_boolean(request)));
}

static GVariant *serve_read(State *state, GVariant *request, GError **error)
{
    execution_read(state->execution, g_variant_get_boolean(request), NULL, error);
    return NULL;
}

static Handler *const handlers[] = {
    [REQUEST_DEVICES] = serve_devices, [REQUEST_OPEN] = serve_open,
    [REQUEST_BUILD] = serve_build,     [REQUEST_LOAD] = serve_load,
    [REQUEST_CHECK] = serve_check,     [REQUEST_TIME] = serve_time,
    [REQUEST_READ] = serve_read,       [REQUEST_UNLOAD] = serve_unload,
    [REQUEST_REPEAT] = serve_repeat,   [REQUEST_DIGEST] = serve_digest,
};

static void serve(State *state, MessageKind kind, GVariant *request)
{
    g_autoptr(GError) error = NULL;
    GVariant *reply = handlers[kind](state, request, &error);
    if (error) {
        g_autofree char *message = g_utf8_make_valid(error->message, -1);
        reply = g_variant_new("(is)", error->code, message);
    }
    message_send(WORKER_SOCKET, error ? REPLY_FAILED : REPLY_DONE, reply);
}

/* If memory runs out, the kernel then kills a worker, which costs one result, and not clvet. */
static void offer_to_be_killed(void)
{
    int file = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    dprintf(file, "1000");
    close(file);
}

int main(int argc, char **argv)
{
    if (argc != 3 || strcmp(argv[1], PACKAGE_VERSION) != 0) {
        g_printerr("clvet-worker %s is run by the clvet of the same version.\n", PACKAGE_VERSION);
        return 2;
    }
    /* Out of reach of the terminal's signals, but gone with clvet, and leaving no core file. */
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    offer_to_be_killed();
    /* A program that the driver starts must not keep the socket open after our death. */
    fcntl(WORKER_SOCKET, F_SETFD, FD_CLOEXEC);
    fcntl(WORKER_MAILBOX, F_SETFD, FD_CLOEXEC);

    message_send(WORKER_SOCKET, REPLY_READY, NULL);
    State state = {.library = argv[2], .mailbox.file = WORKER_MAILBOX};
    GByteArray *pending = g_byte_array_new();
    while (message_read(WORKER_SOCKET, pending)) {
        MessageKind kind = REQUEST_UNLOAD;
        g_autoptr(GVariant) request = message_take(pending, &kind);
        if (request)
            serve(&state, kind, request);
    }
    /* Drivers' exit handlers may hang. */
    _exit(0);
}
