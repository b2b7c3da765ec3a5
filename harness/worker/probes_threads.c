/* Host probes of calls made from several threads at once. */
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

static const char rule[] = "Multiple Host Threads";

const HostProbe thread_host_probes[] = {
    {"queue-per-thread", queue_per_thread, .rule = rule},
    {"shared-queue", shared_queue, .rule = rule},
    {"parallel-builds", parallel_builds, .rule = rule},
    {0},
};
