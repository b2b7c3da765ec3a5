#include "job/shares.h"

Shares job_add_shared_output(Job *job, SharedOutput output, int queues)
{
    g_assert(output.units > 0 && queues > 0 && queues <= MAX_QUEUES);
    size_t total = output.total_bytes ? output.total_bytes : output.units * output.unit_bytes;
    Shares shares = {.count = (int)MIN((size_t)queues, output.units)};
    size_t pitch =
        round_up(divide_up(output.units, shares.count) * output.unit_bytes + 1, job_alignment(job));
    bool whole = shares.count == 1;
    size_t lead = whole ? output.lead_bytes : round_up(output.lead_bytes, job_alignment(job));
    int parent = job_add_buffer(job, output.name, BUFFER_OUTPUT,
                                lead + (whole ? total : pitch * shares.count),
                                whole ? output.contents : NULL);
    shares.lead = parent;
    if (!whole && lead > 0) {
        g_autoptr(Blob) contents = blob_slice(output.contents, 0, output.lead_bytes);
        shares.lead = job_add_sub_buffer(job, parent, 0, output.lead_bytes, contents);
    }

    for (int i = 0; i < shares.count; i++) {
        Share *share = &shares.share[i];
        share->first = output.units * i / shares.count;
        share->count = output.units * (i + 1) / shares.count - share->first;
        size_t start = share->first * output.unit_bytes;
        size_t size = MIN(share->count * output.unit_bytes, total - start);
        g_autoptr(Blob) contents =
            output.contents ? blob_slice(output.contents, output.lead_bytes + start, size) : NULL;
        share->buffer =
            whole ? parent : job_add_sub_buffer(job, parent, lead + pitch * i, size, contents);
        job_add_check(job, (JobCheck){.buffer = share->buffer,
                                      .offset = whole ? lead : 0,
                                      .expectation = output.expectation,
                                      .first = start,
                                      .size = size});
    }
    return shares;
}
