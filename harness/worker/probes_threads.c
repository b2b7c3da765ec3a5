/* Host probes of work from several threads or queues at once. */
#include "base/clock.h"
#include "base/embedded.h"
#include "worker/probes.h"

enum { THREADS = 4 };

typedef struct {
    Lab lab; /* The thread's own. */
    void (*work)(Lab *lab, uint64_t seed);
    uint64_t seed;
} Task;

static void *run_task(void *pointer)
{
    Task *task = pointer;
    task->work(&task->lab, task->seed);
    return NULL;
}

static void run_together(Lab *lab, void (*work)(Lab *, uint64_t), bool share_queue)
{
    /* Puts the program in the session, which the threads may then only read. */
    lab_kernel(lab, "advance", NULL);
    if (lab->error)
        return;
    Task tasks[THREADS];
    GThread *threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        tasks[i] = (Task){lab_open(lab->session), work, (uint64_t)i};
        if (share_queue)
            tasks[i].lab.queue = lab->queue;
    }
    for (int i = 0; i < THREADS; i++)
        threads[i] = g_thread_new("probe", run_task, &tasks[i]);
    for (int i = 0; i < THREADS; i++)
        g_thread_join(threads[i]);
    for (int i = 0; i < THREADS; i++)
        lab_close(&tasks[i].lab, lab->error ? NULL : &lab->error);
}

static void make_and_launch(Lab *lab, uint64_t seed)
{
    for (uint64_t round = 0; round < 4 && lab->faults->len == 0; round++) {
        uint32_t *model = lasting_words(round * THREADS + seed);
        cl_mem buffer = lab_buffer(lab, model);
        for (int i = 0; i < 8; i++)
            lab_advance(lab, lab->queue, buffer, model, NULL);
        lab_compare_buffer(lab, "a thread's buffer", buffer, model);
    }
}

/* One source for all, so that the threads also meet in the driver's cache. */
static void build_and_launch(Lab *lab, G_GNUC_UNUSED uint64_t seed)
{
    cl_program program = lab_program(lab, embedded_text(HOST_KERNELS));
    lab_build(lab, program, "");
    lab_check_advance(lab, program, "a thread's program");
}

static void queue_per_thread(Lab *lab)
{
    run_together(lab, make_and_launch, false);
}

static void shared_queue(Lab *lab)
{
    run_together(lab, make_and_launch, true);
}

static void parallel_builds(Lab *lab)
{
    run_together(lab, build_and_launch, false);
}

/* Each launch is larger than any before it, so the driver prepares a new shape while others are
 * still running. One burst of them may miss a race, so there are as many as time allows. */
static void growing_launches(Lab *lab)
{
    enum { QUEUES = 32, MOST_BURSTS = 10 };
    static const double enough_ns = 0.5e9;
    cl_command_queue queues[QUEUES];
    for (int i = 0; i < QUEUES; i++)
        queues[i] = lab_queue(lab, 0);
    /* The option makes it a program that no other probe has launched at a larger size. */
    cl_kernel kernel =
        lab_kernel_from(lab, HOST_KERNELS, "-DGROWING", "spin", lab_buffer(lab, lasting_words(1)));
    /* Compiling is no part of the time. */
    size_t items = 1;
    lab_wait(lab, lab->queue, lab_launch_items(lab, lab->queue, kernel, items));

    int64_t start = clock_now_ns();
    for (int burst = 0; burst < MOST_BURSTS && clock_since_ns(start) < enough_ns; burst++) {
        cl_event events[QUEUES];
        for (int i = 0; i < QUEUES; i++) {
            events[i] = lab_launch_items(lab, queues[i], kernel, ++items);
            CALL(lab, clFlush, queues[i]);
        }
        for (int i = 0; i < QUEUES; i++)
            lab_wait(lab, queues[i], events[i]);
    }
}

static const char rule[] = "Multiple Host Threads";

const HostProbe thread_host_probes[] = {
    {"queue-per-thread", queue_per_thread, .rule = rule},
    {"shared-queue", shared_queue, .rule = rule},
    {"parallel-builds", parallel_builds, .rule = rule},
    {"growing-launches", growing_launches, .rule = "Executing Kernels"},
    {0},
};
