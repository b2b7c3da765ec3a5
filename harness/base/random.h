/* A seeded generator (SplitMix64) that gives the same numbers on every machine. It is a plain
 * value, so each row or thread of a parallel loop can have a stream of its own. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_bits(Random *random)
{
    uint64_t z = random->state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

static inline Random random_stream(uint64_t seed, uint64_t stream)
{
    Random mixer = {seed};
    mixer.state = random_bits(&mixer) ^ stream;
    return (Random){random_bits(&mixer)};
}

/* Uniform in [0, bound). */
static inline uint32_t random_below(Random *random, uint32_t bound)
{
    return (uint32_t)(((random_bits(random) >> 32) * bound) >> 32);
}

/* Uniform in [low, high). */
static inline double random_between(Random *random, double low, double high)
{
    return low + (high - low) * ((double)(random_bits(random) >> 11) * 0x1p-53);
}
