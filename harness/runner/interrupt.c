#include "runner/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <sys/eventfd.h>

static atomic_int received;
static int descriptor = -1;

static void note_signal(int number)
{
    received = number;
    eventfd_write(descriptor, 1);
}

void interrupt_install(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    descriptor = eventfd(0, EFD_CLOEXEC);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction action;
        sigaction(signals[i], NULL, &action);
        /* As under nohup. */
        if (action.sa_handler == SIG_IGN)
            continue;
        action =
            (struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESETHAND | SA_RESTART};
        sigaction(signals[i], &action, NULL);
    }
    /* An inherited SIG_IGN would discard our workers' exit statuses. */
    (void)signal(SIGCHLD, SIG_DFL);
}

bool interrupt_pending(void)
{
    return received != 0;
}

int interrupt_descriptor(void)
{
    return descriptor;
}

void interrupt_resume(void)
{
    if (received)
        (void)raise(received);
}
