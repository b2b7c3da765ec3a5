/* A libFuzzer target. scripts/fuzz builds it once for each reader of readers.h. */
#include "mutate.h"
#include "readers.h"

#ifndef TRY_READER
#define TRY_READER try_suite
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    TRY_READER(data, size);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    Random random = {seed};
    g_autoptr(GString) changed = random_below(&random, 2) ? mutate_json(data, size, &random) : NULL;
    if (!changed || changed->len > most)
        return LLVMFuzzerMutate(data, size, most);
    memcpy(data, changed->str, changed->len);
    return changed->len;
}
