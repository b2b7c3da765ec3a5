/* The host's model of commands that move a box of bytes. */
#pragma once

#include <stdint.h>
#include <string.h>

/* Where a box lies in memory. */
typedef struct {
    size_t origin[3]; /* The first counts elements. */
    size_t row_pitch; /* Pitches are in bytes. */
    size_t slice_pitch;
} Placement;

static inline size_t box_row_offset(Placement place, size_t element_size, size_t y, size_t z)
{
    return (place.origin[2] + z) * place.slice_pitch + (place.origin[1] + y) * place.row_pitch +
           place.origin[0] * element_size;
}

static inline void box_copy(void *target, Placement to, const void *source, Placement from,
                            const size_t region[3], size_t element_size)
{
    for (size_t z = 0; z < region[2]; z++) {
        for (size_t y = 0; y < region[1]; y++)
            memcpy((uint8_t *)target + box_row_offset(to, element_size, y, z),
                   (const uint8_t *)source + box_row_offset(from, element_size, y, z),
                   region[0] * element_size);
    }
}
