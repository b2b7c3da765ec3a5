#include "runner/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "config.h"
#include "runner/interrupt.h"

enum { OUTPUT_TAIL_BYTES = 2048, MOST_REAPING_MS = 10000 };

struct Worker {
    const Driver *driver;
    int device_index;
    Mailbox mailbox;
    double timeout_s;
    double left_ns;

    GPid pid; /* 0 while there is no process. */
    int socket;
    int output; /* The process's standard output and error; -1 once it has closed them. */
    GString *tail;
    GByteArray *pending;
};

Worker *worker_new(const Driver *driver, int device_index)
{
    Worker *worker = g_new(Worker, 1);
    *worker = (Worker){.driver = driver,
                       .device_index = device_index,
                       .mailbox.file = -1,
                       .tail = g_string_new(NULL),
                       .pending = g_byte_array_new()};
    return worker;
}

void worker_assign(Worker *worker, const Driver *driver, int device_index)
{
    worker_stop(worker);
    worker->driver = driver;
    worker->device_index = device_index;
}

void worker_free(Worker *worker)
{
    if (!worker)
        return;
    worker_stop(worker);
    mailbox_close(&worker->mailbox);
    g_string_free(worker->tail, TRUE);
    g_byte_array_unref(worker->pending);
    g_free(worker);
}

void worker_set_timeout(Worker *worker, double seconds)
{
    worker->timeout_s = seconds;
    worker->left_ns = seconds * 1e9;
    g_string_truncate(worker->tail, 0);
}

void worker_extend_timeout(Worker *worker, double ns)
{
    worker->left_ns += ns;
}

uint8_t *worker_mailbox(Worker *worker, size_t size, GError **error)
{
    if (worker->mailbox.file < 0 && !mailbox_open(&worker->mailbox, error))
        return NULL;
    return mailbox_reserve(&worker->mailbox, MAX(size, 1), error) ? worker->mailbox.data : NULL;
}

static bool spawn(Worker *worker, GError **error)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    if (!self || !worker_mailbox(worker, 0, error))
        return false;
    g_autofree char *directory = g_path_get_dirname(self);
    g_autofree char *program = g_build_filename(directory, "clvet-worker", NULL);

    int sockets[2];
    int output[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0 ||
        pipe2(output, O_CLOEXEC) != 0)
        return fail(error, ERROR_INPUT, "cannot start a worker: %s", g_strerror(errno));
    const char *argv[] = {program, PACKAGE_VERSION, worker->driver->library, NULL};
    const int ours[] = {sockets[1], worker->mailbox.file};
    const int theirs[] = {WORKER_SOCKET, WORKER_MAILBOX};
    /* With these flags GLib uses posix_spawn(), which does not copy our page tables. */
    bool started = g_spawn_async_with_pipes_and_fds(
        NULL, argv, (const char *const *)worker->driver->environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL, -1, output[1],
        output[1], ours, theirs, G_N_ELEMENTS(ours), &worker->pid, NULL, NULL, NULL, error);
    close(sockets[1]);
    close(output[1]);
    worker->socket = sockets[0];
    worker->output = output[0];
    fcntl(worker->output, F_SETFL, O_NONBLOCK);
    if (!started) {
        close(worker->socket);
        close(worker->output);
    }
    return started;
}

static void read_output(Worker *worker)
{
    char bytes[1 << 16];
    ssize_t count = worker->output < 0 ? -1 : read(worker->output, bytes, sizeof bytes);
    if (count == 0) {
        close(worker->output);
        worker->output = -1;
    }
    g_string_append_len(worker->tail, bytes, MAX(count, 0));
    if (worker->tail->len > OUTPUT_TAIL_BYTES)
        g_string_erase(worker->tail, 0, (gssize)worker->tail->len - OUTPUT_TAIL_BYTES);
}

/* Returns the process's wait status. */
static int end_process(Worker *worker)
{
    kill(-worker->pid, SIGKILL);
    kill(worker->pid, SIGKILL);
    /* A process that is stuck in a kernel driver cannot be reaped, and must not hold us. */
    int status = SIGKILL;
    for (int waited = 0; waited < MOST_REAPING_MS && waitpid(worker->pid, &status, WNOHANG) == 0;
         waited++)
        g_usleep(1000);
    read_output(worker);
    close(worker->socket);
    if (worker->output >= 0)
        close(worker->output);
    g_byte_array_set_size(worker->pending, 0);
    worker->pid = 0;
    return status;
}

void worker_stop(Worker *worker)
{
    if (worker->pid)
        end_process(worker);
}

static void fail_for_death(Worker *worker, const char *activity, GError **error)
{
    int status = end_process(worker);
    if (WIFEXITED(status))
        fail(error, ERROR_CRASH, "the driver's process exited with status %d while %s",
             WEXITSTATUS(status), activity);
    else
        fail(error, ERROR_CRASH, "the driver's process died of SIG%s%s while %s",
             sigabbrev_np(WTERMSIG(status)),
             WTERMSIG(status) == SIGKILL ? " (was it out of memory?)" : "", activity);
}

static GVariant *await_message(Worker *worker, const char *activity, MessageKind *kind,
                               GError **error)
{
    /* Waiting in short steps keeps time that we spent suspended from counting. */
    enum { STEP_MS = 200 };
    /* Workers that are busy together slow each other, so each is charged its share of the time. */
    static int busy_workers;
    GVariant *body = NULL;
    while (!(body = message_take(worker->pending, kind))) {
        struct pollfd sources[] = {{worker->socket, POLLIN, 0},
                                   {worker->output, POLLIN, 0},
                                   {interrupt_descriptor(), POLLIN, 0}};
        int64_t start = clock_now_ns();
        g_atomic_int_inc(&busy_workers);
        poll(sources, G_N_ELEMENTS(sources), STEP_MS);
        double waited_ns = clock_since_ns(start);
        worker->left_ns -= MIN(waited_ns, 2e6 * STEP_MS) / g_atomic_int_add(&busy_workers, -1);
        if (sources[1].revents)
            read_output(worker);

        if (interrupt_pending())
            fail(error, ERROR_INTERRUPTED, "interrupted");
        else if (sources[0].revents && !message_read(worker->socket, worker->pending))
            fail_for_death(worker, activity, error);
        else if (!sources[0].revents && worker->left_ns <= 0)
            fail(error, ERROR_TIMEOUT, "no answer within %g s while %s", worker->timeout_s,
                 activity);
        else
            continue;
        return NULL;
    }
    return body;
}

static GVariant *exchange(Worker *worker, MessageKind kind, GVariant *request, GError **error)
{
    static const char *const activities[] = {
        [REQUEST_DEVICES] = "listing its devices", [REQUEST_OPEN] = "creating a context",
        [REQUEST_BUILD] = "building the program",  [REQUEST_LOAD] = "creating buffers and queues",
        [REQUEST_CHECK] = "running the job",       [REQUEST_TIME] = "timing the job",
        [REQUEST_READ] = "reading the outputs",    [REQUEST_UNLOAD] = "releasing the job",
        [REQUEST_REPEAT] = "running the job",      [REQUEST_DIGEST] = "mapping the outputs",
    };
    /* If the process has gone, waiting for its reply will say how. */
    message_send(worker->socket, kind, request);
    MessageKind outcome = REPLY_FAILED;
    g_autoptr(GVariant) reply = await_message(worker, activities[kind], &outcome, error);
    if (!reply || outcome == REPLY_DONE)
        return g_steal_pointer(&reply);
    int code = ERROR_DRIVER;
    const char *message = "the worker's reply was garbled";
    if (g_variant_is_of_type(reply, G_VARIANT_TYPE("(is)")))
        g_variant_get(reply, "(i&s)", &code, &message);
    fail(error, code, "%s", message);
    return NULL;
}

/* A worker that dies before it is ready is no fault of the driver's. */
static bool await_readiness(Worker *worker, GError **error)
{
    MessageKind kind = REPLY_FAILED;
    g_autoptr(GVariant) ready = await_message(worker, "starting", &kind, error);
    if (g_error_matches(*error, CLVET_ERROR, ERROR_CRASH)) {
        g_clear_error(error);
        fail(error, ERROR_INPUT,
             "clvet-worker cannot start; is clvet installed whole, and an ICD loader?");
    }
    return ready != NULL;
}

static bool start(Worker *worker, GError **error)
{
    if (!spawn(worker, error) || !await_readiness(worker, error))
        return false;
    if (worker->device_index == NO_DEVICE)
        return true;
    g_autoptr(GVariant) reply =
        exchange(worker, REQUEST_OPEN, g_variant_new_uint32(worker->device_index), error);
    return reply != NULL;
}

GVariant *worker_call(Worker *worker, MessageKind kind, GVariant *request, GError **error)
{
    g_autoptr(GVariant) owned = request ? g_variant_ref_sink(request) : NULL;
    GError *cause = NULL;
    GVariant *reply =
        worker->pid || start(worker, &cause) ? exchange(worker, kind, owned, &cause) : NULL;
    if (reply)
        return reply;

    if (!driver_check_room(worker->driver, error)) {
        worker_stop(worker);
        g_error_free(cause);
        return NULL;
    }
    if (!g_error_matches(cause, CLVET_ERROR, ERROR_BUILD) &&
        !g_error_matches(cause, CLVET_ERROR, ERROR_UNSUPPORTED)) {
        worker_stop(worker);
        g_autofree char *tail = g_utf8_make_valid(worker->tail->str, (gssize)worker->tail->len);
        g_autofree char *message = cause->message;
        cause->message = g_strchomp(g_strjoin("\n", message, tail, NULL));
    }
    g_propagate_error(error, cause);
    return NULL;
}
