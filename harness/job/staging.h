/* What a job's buffers hold before a judged launch: their contents, and poison elsewhere. */
#pragma once

#include "job/job.h"

/* What fills outputs and guards before a round's first and last judged launch. They differ in
 * every byte, so an element that is never written cannot be right both times, and as floats
 * both are huge. */
enum { FIRST_POISON = 0xe5, LAST_POISON = 0x7a };

/* Writes bytes [offset, offset + size) of what a buffer and its guard hold before a launch. */
void buffer_first_state(const Job *job, int buffer, uint8_t poison, size_t offset, size_t size,
                        uint8_t *bytes);
/* Puts the first state of the job's buffers into a mailbox's `data`; of its inputs only if asked.
 */
void mailbox_stage(const Job *job, uint8_t poison, bool with_inputs, uint8_t *data);
