/* Host probes of waiting: flushes, events, markers, barriers and callbacks. */
#include <string.h>

#include "base/clock.h"
#include "worker/probes.h"

/* A usual buffer and what it should hold. */
typedef struct {
    uint32_t *model;
    cl_mem buffer;
} Words;

static Words words_new(Lab *lab)
{
    uint32_t *model = lasting_words(1);
    return (Words){model, lab_buffer(lab, model)};
}

/* Enough work that a call which does not wait for it returns first. */
static cl_event enqueue_burst(Lab *lab, cl_command_queue queue, Words words)
{
    cl_event last = NULL;
    for (int i = 0; i < 4; i++)
        last = lab_advance(lab, queue, words.buffer, words.model, NULL);
    return last;
}

static void check_complete(Lab *lab, cl_event event, const char *after)
{
    cl_int status = lab_status(lab, event);
    lab_check(lab, status == CL_COMPLETE, "after %s an event's status is %d, not CL_COMPLETE",
              after, status);
}

static void finish(Lab *lab)
{
    Words words = words_new(lab);
    for (int i = 0; i < 16 && lab->faults->len == 0; i++) {
        cl_event event = enqueue_burst(lab, lab->queue, words);
        if (i % 2)
            CALL(lab, clFlush, lab->queue);
        CALL(lab, clFinish, lab->queue);
        check_complete(lab, event, i % 2 ? "clFlush and clFinish" : "clFinish");
    }
    lab_compare_buffer(lab, "the buffer", words.buffer, words.model);
}

/* Nothing but a flush may be needed to make commands run. */
static void poll_until_complete(Lab *lab, cl_event event, const char *after)
{
    int64_t start = clock_now_ns();
    while (lab_status(lab, event) > CL_COMPLETE && !lab->error &&
           clock_since_ns(start) < LAB_PATIENCE_S * 1e9)
        g_usleep(1000);
    check_complete(lab, event, after);
}

/* Some drivers compile at the first launch, which patience should not have to cover. */
static Words warm_words_new(Lab *lab)
{
    Words words = words_new(lab);
    lab_wait(lab, lab->queue, lab_advance(lab, lab->queue, words.buffer, words.model, NULL));
    return words;
}

static void flush(Lab *lab)
{
    Words words = warm_words_new(lab);
    cl_event event = enqueue_burst(lab, lab->queue, words);
    CALL(lab, clFlush, lab->queue);
    poll_until_complete(lab, event, "clFlush and a long wait");
    lab_compare_buffer(lab, "the buffer", words.buffer, words.model);
}

static void release_queue(Lab *lab)
{
    Words words = warm_words_new(lab);
    cl_command_queue queue = lab_disown(lab, lab_queue(lab, 0));
    cl_event event = enqueue_burst(lab, queue, words);
    CALL(lab, clReleaseCommandQueue, queue);
    poll_until_complete(lab, event, "clReleaseCommandQueue and a long wait");
    if (lab->faults->len == 0)
        CALL(lab, clWaitForEvents, 1, &event);
    lab_compare_buffer(lab, "the buffer", words.buffer, words.model);
}

/* The wait flushes both queues itself. */
static void wait_for_events(Lab *lab)
{
    cl_command_queue queues[2] = {lab->queue, lab_queue(lab, 0)};
    cl_event events[2];
    Words words[2];
    uint32_t *got[2];
    for (int i = 0; i < 2; i++) {
        cl_event *event = lab_event(lab);
        words[i] = words_new(lab);
        got[i] = lasting_memory(LAB_BYTES);
        enqueue_burst(lab, queues[i], words[i]);
        CALL(lab, clEnqueueReadBuffer, queues[i], words[i].buffer, CL_FALSE, 0, LAB_BYTES, got[i],
             0, NULL, event);
        events[i] = *event;
    }
    CALL(lab, clWaitForEvents, 2, events);
    for (int i = 0; i < 2; i++) {
        lab_compare(lab, "what was read", got[i], words[i].model, LAB_BYTES);
        check_complete(lab, events[i], "clWaitForEvents");
    }
}

/* The application may reuse its memory as soon as a blocking write returns. */
static void blocking_transfers(Lab *lab)
{
    Words words = words_new(lab);
    uint32_t *host = lasting_words(2);
    enqueue_burst(lab, lab->queue, words);
    CALL(lab, clEnqueueWriteBuffer, lab->queue, words.buffer, CL_TRUE, 0, LAB_BYTES, host, 0, NULL,
         NULL);
    memset(host, 0, LAB_BYTES);
    words.model = lasting_words(2);
    enqueue_burst(lab, lab->queue, words);
    lab_compare_buffer(lab, "the buffer", words.buffer, words.model);
}

/* A user event, and a command that must not complete before it does. */
typedef struct {
    cl_event event;
    cl_int final_status;
    cl_event held;
    cl_int held_status;
    cl_int code;
} Gate;

static void *open_gate_later(void *pointer)
{
    Gate *gate = pointer;
    g_usleep(30000);
    if (gate->held)
        clGetEventInfo(gate->held, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof gate->held_status,
                       &gate->held_status, NULL);
    gate->code = clSetUserEventStatus(gate->event, gate->final_status);
    return NULL;
}

/* Another thread sets the event, since nothing forbids a flush to block until then. It does so even
 * if the probe has stopped, or no object could be released again. */
static void pass_gate(Lab *lab, Gate gate, cl_command_queue first, cl_command_queue second)
{
    if (!gate.event)
        return;
    gate.held_status = CL_QUEUED;
    GThread *thread = g_thread_new("gate", open_gate_later, &gate);
    CALL(lab, clFlush, first);
    if (second)
        CALL(lab, clFlush, second);
    g_thread_join(thread);
    if (!lab->error)
        cl_ok(gate.code, "clSetUserEventStatus", &lab->error);
    lab_check(lab, gate.held_status > CL_COMPLETE,
              "a command ended before an event that it must wait for");
}

static Gate gate_new(Lab *lab)
{
    return (Gate){.event = CREATE(lab, clCreateUserEvent, lab->context),
                  .final_status = CL_COMPLETE};
}

static void check_held(Lab *lab, Gate gate, Words words, cl_command_queue first,
                       cl_command_queue second)
{
    pass_gate(lab, gate, first, second);
    lab_wait(lab, second ? second : first, gate.held);
    lab_compare_buffer(lab, "the buffer", words.buffer, words.model);
}

/* The second command is held only by the queue's order. */
static void user_event(Lab *lab)
{
    Words words = warm_words_new(lab);
    Gate gate = gate_new(lab);
    lab_advance(lab, lab->queue, words.buffer, words.model, gate.event);
    gate.held = lab_advance(lab, lab->queue, words.buffer, words.model, NULL);
    check_held(lab, gate, words, lab->queue, NULL);
}

static void wait_list_across_queues(Lab *lab)
{
    Words words = warm_words_new(lab);
    cl_command_queue other = lab_queue(lab, 0);
    Gate gate = gate_new(lab);
    cl_event first = lab_advance(lab, lab->queue, words.buffer, words.model, gate.event);
    gate.held = lab_advance(lab, other, words.buffer, words.model, first);
    check_held(lab, gate, words, lab->queue, other);
}

static cl_event launch_after(Lab *lab, cl_kernel kernel, cl_uint count, const cl_event *list)
{
    cl_event *event = lab_event(lab);
    CALL(lab, clEnqueueNDRangeKernel, lab->queue, kernel, 1, NULL, &(size_t){1}, NULL, count, list,
         event);
    return *event;
}

/* The gate between two complete events: a driver that heeds only one end of a list misses it. */
static Gate gate_in_list(Lab *lab, cl_kernel kernel, cl_event list[3])
{
    list[0] = launch_after(lab, kernel, 0, NULL);
    list[2] = launch_after(lab, kernel, 0, NULL);
    lab_wait(lab, lab->queue, list[2]);
    Gate gate = gate_new(lab);
    list[1] = gate.event;
    return gate;
}

static void long_wait_list(Lab *lab)
{
    Words words = words_new(lab);
    cl_kernel kernel = lab_kernel(lab, "spin", words.buffer);
    cl_event list[3];
    Gate gate = gate_in_list(lab, kernel, list);
    gate.held = launch_after(lab, kernel, 3, list);
    check_held(lab, gate, words, lab->queue, NULL);
}

static void wait_for_every_event(Lab *lab)
{
    cl_event list[3];
    Gate gate = gate_in_list(lab, lab_kernel(lab, "spin", words_new(lab).buffer), list);
    if (!gate.event)
        return;
    GThread *thread = g_thread_new("gate", open_gate_later, &gate);
    CALL(lab, clWaitForEvents, 3, list);
    check_complete(lab, gate.event, "clWaitForEvents");
    g_thread_join(thread);
}

/* Out of order where the device offers it, so that the queue alone holds nothing back. */
static cl_command_queue loose_queue_new(Lab *lab)
{
    return lab_queue(lab, lab->session->description->queue_properties &
                              CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static void marker(Lab *lab)
{
    Words words = warm_words_new(lab);
    cl_command_queue queue = loose_queue_new(lab);
    cl_event *marked = lab_event(lab);
    Gate gate = gate_new(lab);
    lab_advance(lab, queue, words.buffer, words.model, gate.event);
    CALL(lab, clEnqueueMarkerWithWaitList, queue, 0, NULL, marked);
    gate.held = *marked;
    check_held(lab, gate, words, queue, NULL);
}

static void barrier(Lab *lab)
{
    Words words = warm_words_new(lab);
    cl_command_queue queue = loose_queue_new(lab);
    Gate gate = gate_new(lab);
    lab_advance(lab, queue, words.buffer, words.model, gate.event);
    CALL(lab, clEnqueueBarrierWithWaitList, queue, 0, NULL, NULL);
    gate.held = lab_advance(lab, queue, words.buffer, words.model, NULL);
    check_held(lab, gate, words, queue, NULL);
}

typedef struct {
    int calls;
    int wrong_statuses;
} Notices;

static void CL_CALLBACK note_completion(G_GNUC_UNUSED cl_event event, cl_int status, void *pointer)
{
    Notices *notices = pointer;
    g_atomic_int_add(&notices->wrong_statuses, status != CL_COMPLETE);
    g_atomic_int_inc(&notices->calls);
}

static void event_callbacks(Lab *lab)
{
    Notices *notices = lasting_memory(sizeof *notices);
    Words words = warm_words_new(lab);
    Gate gate = gate_new(lab);
    gate.held = lab_advance(lab, lab->queue, words.buffer, words.model, gate.event);
    for (int i = 0; i < 2; i++)
        CALL(lab, clSetEventCallback, gate.held, CL_COMPLETE, note_completion, notices);
    lab_check(lab, g_atomic_int_get(&notices->calls) == 0,
              "a callback came before its command ran");
    check_held(lab, gate, words, lab->queue, NULL);
    lab_await(lab, &notices->calls, 2, "event callbacks");
    lab_check(lab, g_atomic_int_get(&notices->wrong_statuses) == 0,
              "a callback was not given CL_COMPLETE");
}

/* One registered after its command has completed is due, at the latest, when the event goes. */
static void late_callback(Lab *lab)
{
    Notices *notices = lasting_memory(sizeof *notices);
    Words words = words_new(lab);
    cl_command_queue queue = lab_disown(lab, lab_queue(lab, 0));
    cl_event event = NULL;
    CALL(lab, clEnqueueReadBuffer, queue, words.buffer, CL_FALSE, 0, LAB_BYTES, words.model, 0,
         NULL, &event);
    lab_wait(lab, queue, event);
    CALL(lab, clSetEventCallback, event, CL_COMPLETE, note_completion, notices);
    CALL(lab, clReleaseEvent, event);
    CALL(lab, clReleaseCommandQueue, queue);
    lab_await(lab, &notices->calls, 1, "an event's callback");
}

/* A command that waits for a failed event must not run. What any call does with its context
 * afterwards is left to the driver, so the probe has a context of its own, and never uses it again.
 */
static void failed_user_event(Lab *lab)
{
    lab->abandoned = true;
    lab->context = CREATE(lab, clCreateContext, NULL, 1, &lab->device, NULL, NULL);
    cl_command_queue queue = lab_queue(lab, 0);
    Words words = words_new(lab);
    uint32_t *host = lasting_words(2);
    Gate gate = gate_new(lab);
    gate.final_status = -1;
    CALL(lab, clEnqueueReadBuffer, queue, words.buffer, CL_FALSE, 0, LAB_BYTES, host, 1,
         &gate.event, &gate.held);
    pass_gate(lab, gate, queue, NULL);
    g_usleep(50000);
    lab_check(lab, memcmp(host, words.model, LAB_BYTES) != 0,
              "a read ran although the event that it waited for had failed");
}

static const char flush_rule[] = "Flush and Finish";
static const char event_rule[] = "Creating, Waiting for, and Releasing Event Objects";
static const char marker_rule[] = "Markers, Barriers and Waiting for Events";

const HostProbe event_host_probes[] = {
    {"finish", finish, .rule = flush_rule},
    {"flush", flush, .rule = flush_rule},
    {"release-queue", release_queue, .rule = flush_rule},
    {"wait-for-events", wait_for_events, .rule = event_rule},
    {"blocking-transfers", blocking_transfers,
     .rule = "Reading, Writing and Copying Buffer Objects"},
    {"user-event", user_event, .rule = event_rule},
    {"wait-list-across-queues", wait_list_across_queues, .rule = event_rule},
    {"long-wait-list", long_wait_list, .rule = event_rule},
    {"wait-for-every-event", wait_for_every_event, .rule = event_rule},
    {"marker", marker, marker_rule, .version = 12},
    {"barrier", barrier, marker_rule, .version = 12},
    {"event-callbacks", event_callbacks, .rule = event_rule},
    {"late-callback", late_callback, .rule = event_rule},
    {"failed-user-event", failed_user_event, .rule = event_rule},
    {0},
};
