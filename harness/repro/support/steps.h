/* ---- Helpers: waiting for steps ---- */

static void wait_for_steps(void)
{
    for (int i = 0; i < QUEUES; i++)
        CHECK(clFlush(queues[i]));
    for (int i = 0; i < STEPS; i++)
        if (events[i])
            wait_for(&events[i]);
}

#ifdef WITH_THREADS
typedef void Feeder(void);

static void *feed(void *feeder)
{
    (*(Feeder **)feeder)();
    return NULL;
}

/* Runs each function of a list in a thread of its own. */
static void run_threads(Feeder **feeders)
{
    pthread_t threads[QUEUES];
    int count = 0;
    for (; feeders[count]; count++)
        if (pthread_create(&threads[count], NULL, feed, &feeders[count]) != 0)
            finish(CANNOT_RUN);
    while (count > 0)
        pthread_join(threads[--count], NULL);
}

#endif
#ifdef WITH_DRIVER_LOCK
static pthread_mutex_t driver_lock = PTHREAD_MUTEX_INITIALIZER;

#endif
#ifdef WITH_HANDOVER
static pthread_mutex_t handover_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t handed_over = PTHREAD_COND_INITIALIZER;
static int is_enqueued[STEPS];

static void announce_event(int step)
{
    pthread_mutex_lock(&handover_lock);
    is_enqueued[step] = 1;
    pthread_cond_broadcast(&handed_over);
    pthread_mutex_unlock(&handover_lock);
}

/* Blocks until another thread has enqueued the step. */
static void await_event(int step)
{
    pthread_mutex_lock(&handover_lock);
    while (!is_enqueued[step])
        pthread_cond_wait(&handed_over, &handover_lock);
    pthread_mutex_unlock(&handover_lock);
}

#endif
