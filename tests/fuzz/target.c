/* A libFuzzer target. scripts/fuzz builds it once for each function of readers.h. */
#include "readers.h"

#ifndef TRY_READER
#define TRY_READER try_suite
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    TRY_READER(data, size);
    return 0;
}
