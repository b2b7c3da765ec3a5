#include "worker/feeders.h"

#include "worker/steps.h"

struct Feeders {
    Execution *execution;
    GThreadPool *threads;
    Phase phase;
    GMutex driver_lock; /* Held around the driver's calls, for SUBMISSION_LOCKED. */

    GMutex lock; /* Guards what follows, and the execution's events. */
    GCond step_enqueued;
    GCond all_done;
    int busy;
    GError *error;
};

/* False if a feeder has failed, since what the step waits for may then never be enqueued. */
static bool await_turn(Feeders *feeders, const Step *step)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&feeders->lock);
    for (guint i = 0; i < step->after->len; i++)
        while (!feeders->error && !feeders->execution->events[g_array_index(step->after, int, i)])
            g_cond_wait(&feeders->step_enqueued, &feeders->lock);
    return !feeders->error;
}

/* Enqueues a step, or for NULL flushes the queue. */
static void call_driver(Feeders *feeders, int queue, const Step *step)
{
    Execution *execution = feeders->execution;
    bool locked = execution->job->submission == SUBMISSION_LOCKED;
    g_autoptr(GError) error = NULL;
    cl_event event = NULL;
    if (locked)
        g_mutex_lock(&feeders->driver_lock);
    if (step)
        step_enqueue(execution, step, &event, &error);
    else
        cl_ok(clFlush(execution->queues[queue]), "clFlush", &error);
    if (locked)
        g_mutex_unlock(&feeders->driver_lock);

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&feeders->lock);
    if (step)
        execution->events[step->index] = event;
    if (!feeders->error)
        feeders->error = g_steal_pointer(&error);
    g_cond_broadcast(&feeders->step_enqueued);
}

static void feed(void *queue_plus_one, void *pointer)
{
    Feeders *feeders = pointer;
    const Job *job = feeders->execution->job;
    int queue = GPOINTER_TO_INT(queue_plus_one) - 1;
    for (int i = 0; i < (int)job->steps->len; i++) {
        const Step *step = job_step(job, i);
        if (step->phase == feeders->phase && step->queue == queue && await_turn(feeders, step))
            call_driver(feeders, queue, step);
    }
    call_driver(feeders, queue, NULL);

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&feeders->lock);
    if (--feeders->busy == 0)
        g_cond_signal(&feeders->all_done);
}

Feeders *feeders_new(Execution *execution)
{
    Feeders *feeders = g_new0(Feeders, 1);
    feeders->execution = execution;
    feeders->threads = g_thread_pool_new(feed, feeders, execution->queue_count, TRUE, NULL);
    return feeders;
}

void feeders_free(Feeders *feeders)
{
    if (feeders)
        g_thread_pool_free(feeders->threads, FALSE, TRUE);
    g_free(feeders);
}

bool feeders_submit(Feeders *feeders, Phase phase, GError **error)
{
    int queues = feeders->execution->queue_count;
    feeders->phase = phase;
    feeders->busy = queues;
    for (int queue = 0; queue < queues; queue++)
        g_thread_pool_push(feeders->threads, GINT_TO_POINTER(queue + 1), NULL);

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&feeders->lock);
    while (feeders->busy > 0)
        g_cond_wait(&feeders->all_done, &feeders->lock);
    if (!feeders->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&feeders->error));
    return false;
}
