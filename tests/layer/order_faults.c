/* Faults of queues and events:
 *   early-finish    clFinish only flushes
 *   early-wait      clWaitForEvents waits for the first event alone
 *   unordered       every queue is an out-of-order one
 *   ordered         none is, which the specification allows
 *   no-barrier      a queue's barrier is only a marker
 *   early-callback  an event's callback is called at once
 *   lost-callback   or never */
#include "layer.h"

static cl_int wait_for_first(cl_uint count, const cl_event *events)
{
    return driver->clWaitForEvents(MIN(count, 1), events);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *code)
{
    properties &= ~(cl_command_queue_properties)CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    properties |= fault_is("unordered") ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
    return driver->clCreateCommandQueue(context, device, properties, code);
}

static cl_int set_callback(cl_event event, cl_int status,
                           void(CL_CALLBACK *callback)(cl_event, cl_int, void *), void *user)
{
    if (!callback)
        return CL_INVALID_VALUE;
    if (fault_is("early-callback"))
        callback(event, status, user);
    return CL_SUCCESS;
}

void install_order_faults(cl_icd_dispatch *table)
{
    if (fault_is("early-finish"))
        table->clFinish = driver->clFlush;
    if (fault_is("early-wait"))
        table->clWaitForEvents = wait_for_first;
    if (fault_is("unordered") || fault_is("ordered"))
        table->clCreateCommandQueue = create_queue;
    if (fault_is("no-barrier"))
        table->clEnqueueBarrierWithWaitList = driver->clEnqueueMarkerWithWaitList;
    if (fault_is("early-callback") || fault_is("lost-callback"))
        table->clSetEventCallback = set_callback;
}
