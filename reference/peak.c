#include "reference/peak.h"

#include <string.h>

double peak_after_linear_steps(double start, int steps)
{
    /* A pair of steps turns x into -(-x + even) + odd. */
    return start + steps / 2.0 * (PEAK_ODD_TERM - PEAK_EVEN_TERM);
}

void peak_product_steps(uint32_t tile[PEAK_TILE], int steps)
{
    enum { STRIP = 64 };
#pragma omp parallel for
    for (size_t first = 0; first < PEAK_TILE_COLUMNS; first += STRIP) {
        uint32_t strip[PEAK_CHAINS][STRIP];
        for (size_t row = 0; row < PEAK_CHAINS; row++)
            memcpy(strip[row], tile + row * PEAK_TILE_COLUMNS + first, sizeof strip[row]);
        for (int i = 0; i < steps * PEAK_CHAINS; i++) {
            uint32_t *row = strip[i % PEAK_CHAINS];
            const uint32_t *next = strip[(i + 1) % PEAK_CHAINS];
#pragma omp simd
            for (int column = 0; column < STRIP; column++)
                row[column] = row[column] * next[column] + PEAK_EVEN_TERM;
        }
        for (size_t row = 0; row < PEAK_CHAINS; row++)
            memcpy(tile + row * PEAK_TILE_COLUMNS + first, strip[row], sizeof strip[row]);
    }
}

void peak_sum_columns(const uint32_t *words, size_t blocks, uint32_t *sums)
{
#pragma omp parallel for
    for (size_t block = 0; block < blocks; block++) {
        uint32_t totals[PEAK_BLOCK_COLUMNS] = {0};
        for (size_t row = block * PEAK_BLOCK_ROWS; row < (block + 1) * PEAK_BLOCK_ROWS; row++) {
#pragma omp simd
            for (int column = 0; column < PEAK_BLOCK_COLUMNS; column++)
                totals[column] += words[row * PEAK_BLOCK_COLUMNS + column];
        }
        memcpy(sums + block * PEAK_BLOCK_COLUMNS, totals, sizeof totals);
    }
}
