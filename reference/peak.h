/* The answers of the kernels that measure a device's ceilings. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* A tile of arithmetic is this many rows and columns of numbers. */
enum { PEAK_CHAINS = 12, PEAK_TILE_COLUMNS = 1024, PEAK_TILE = PEAK_CHAINS * PEAK_TILE_COLUMNS };

/* A block of memory is this many rows and columns of words. */
enum { PEAK_BLOCK_ROWS = 128, PEAK_BLOCK_COLUMNS = 128 };

/* Floating-point steps are x = FACTOR * x + term, with the two terms in turn. */
enum { PEAK_FACTOR = -1, PEAK_EVEN_TERM = 2, PEAK_ODD_TERM = 5 };

/* Where an even number of such steps takes `start`. */
double peak_after_linear_steps(double start, int steps);

/* In each step, every row of the tile in turn is multiplied by the next and gains EVEN_TERM. */
void peak_product_steps(uint32_t tile[PEAK_TILE], int steps);

/* Writes a row of sums for each block. */
void peak_sum_columns(const uint32_t *words, size_t blocks, uint32_t *sums);
