/* ETC1S texture compression, in integers: every function has one right answer. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { ETC1S_PIXELS = 16 };

typedef enum { ETC1S_PERCEPTUAL, ETC1S_RGB } Etc1sMetric;

typedef struct {
    uint8_t channel[4]; /* RGBA. Alpha is ignored. */
} Etc1sColor;

/* The 4x4 pixels of one block, row by row. */
typedef struct {
    Etc1sColor pixel[ETC1S_PIXELS];
} Etc1sTile;

/* Stands for four colors, one for each selector. */
typedef struct {
    uint8_t channel[3]; /* 0 to 31 */
    uint8_t table;      /* 0 to 7 */
} Etc1sEndpoint;

/* A tile's selectors: that of pixel i is in bits 2i and 2i + 1. */
typedef uint32_t Etc1sPattern;

/* A compressed tile, as any ETC1 decoder reads it. The first four bytes hold the endpoint. */
typedef struct {
    uint8_t bytes[8];
} Etc1sBlock;

typedef struct {
    Etc1sEndpoint endpoint;
    uint16_t id, unused;
} Etc1sCandidate;

Etc1sBlock etc1s_pack(Etc1sEndpoint endpoint, Etc1sPattern pattern);
Etc1sEndpoint etc1s_unpack_endpoint(const uint8_t *bytes);
Etc1sTile etc1s_decode(Etc1sBlock block);

/* Gives each pixel its best selector, the lowest among equals. */
Etc1sPattern etc1s_select(Etc1sMetric metric, const Etc1sTile *tile, Etc1sEndpoint endpoint);

/* A good endpoint for `count` weighted colors, by the search in docs/workloads/etc1s.md. */
Etc1sEndpoint etc1s_fit(Etc1sMetric metric, const Etc1sColor *colors, const uint32_t *weights,
                        size_t count);
Etc1sBlock etc1s_encode(Etc1sMetric metric, const Etc1sTile *tile);

/* The id of the best candidate whose table is no higher than the current one's, or 0 if there is
 * none. The first without error wins; among other equals the current id, then the first. */
uint32_t etc1s_refine(Etc1sMetric metric, const Etc1sTile *tile, Etc1sCandidate current,
                      const Etc1sCandidate *candidates, size_t count);

/* The index of the pattern with the least error, the first among equals. */
size_t etc1s_best_pattern(Etc1sMetric metric, const Etc1sTile *tile, Etc1sEndpoint endpoint,
                          const Etc1sPattern *patterns, size_t count);
