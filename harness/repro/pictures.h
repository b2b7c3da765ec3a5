/* Pictures of a wrong output. */
#pragma once

#include "repro/subject.h"

#define EXPECTED_PICTURE "expected.png"
#define ACTUAL_PICTURE "actual.png"
#define DIFFERENCE_PICTURE "difference.png"

/* Whether the workload draws its output, or one of the outputs has rows and columns. */
bool pictures_can_be_drawn(const Subject *subject);

/* If such an output went wrong when the subject was tried, writes the three pictures, and sets
 * *written. */
bool pictures_write(const Subject *subject, const char *directory, bool *written, GError **error);
