#include "workloads/image_case.h"

Expectation *image_expectation(int width, int height)
{
    Expectation *expectation =
        expectation_new("output", EXPECT_INTERVAL, ELEMENT_F32, 4 * (size_t)width * height);
    expectation->shape[0] = 4;
    expectation->shape[1] = width;
    expectation->shape[2] = height;
    return expectation;
}

Shares image_share_rows(Job *job, int width, int height, int queues)
{
    SharedOutput output = {
        .name = "output", .units = height, .unit_bytes = (size_t)width * PIXEL_BYTES};
    return job_add_shared_output(job, output, queues);
}
