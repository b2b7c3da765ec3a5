/* Kernels that each press on one limit of a device. FLOATS, UINTS, DOUBLES and WORDS are scalar or
 * vector types that suit it, and do not change the results. */

/* The hint tells compilers not to vectorize a kernel again, across work-items. */
#define KERNEL_OF(type) __kernel __attribute__((vec_type_hint(type))) void

/* Arithmetic. A tile is CHAINS rows of TILE_COLUMNS numbers, and a work-item keeps some columns in
 * registers. Every tile starts from the same numbers. */
#define CHAINS 12
#define TILE_COLUMNS 1024

#define EACH_CHAIN(action) \
    action(0, 1) action(1, 2) action(2, 3) action(3, 4) action(4, 5) action(5, 6) action(6, 7) \
        action(7, 8) action(8, 9) action(9, 10) action(10, 11) action(11, 0)
#define TWICE(code) code code
#define SIXTEEN_TIMES(code) TWICE(TWICE(TWICE(TWICE(code))))

#define LOAD(chain, next) Number x##chain = starts[chain * row + item % row];
#define STORE(chain, next) results[(item / row * CHAINS + chain) * row + item % row] = x##chain;

/* A turn of the loop is 32 steps, so that its own cost is slight. A number passes through a
 * function because LLVM uses 512-bit registers only in code that calls one with such a vector. */
#define ARITHMETIC_KERNEL(name, type, scalar, even_step, odd_step) \
    type name##_keep(type value) \
    { \
        return value; \
    } \
    KERNEL_OF(type) \
    name(__global const type *starts, __global type *results, uint items, uint turns, \
         scalar factor, scalar even_term, scalar odd_term) \
    { \
        typedef type Number; \
        uint row = TILE_COLUMNS / vec_step(type); \
        uint item = get_global_id(0); \
        if (item >= items) \
            return; \
        EACH_CHAIN(LOAD) \
        x0 = name##_keep(x0); \
        for (uint turn = 0; turn < turns; turn++) { \
            SIXTEEN_TIMES(EACH_CHAIN(even_step) EACH_CHAIN(odd_step)) \
        } \
        EACH_CHAIN(STORE) \
    }

/* The numbers stay whole and small, so every step is exact, whether it is fused or not. */
#define EVEN_STEP(chain, next) x##chain = x##chain * factor + even_term;
#define ODD_STEP(chain, next) x##chain = x##chain * factor + odd_term;
/* A compiler may merge linear steps on integers, but not these. The numbers stay odd, so no step
 * loses a bit. */
#define PRODUCT_STEP(chain, next) x##chain = x##chain * x##next + even_term;

ARITHMETIC_KERNEL(peak_float, FLOATS, float, EVEN_STEP, ODD_STEP)
ARITHMETIC_KERNEL(peak_integer, UINTS, uint, PRODUCT_STEP, PRODUCT_STEP)
#ifdef DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
ARITHMETIC_KERNEL(peak_double, DOUBLES, double, EVEN_STEP, ODD_STEP)
#endif

/* Memory. A work-item moves SPAN adjacent WORDS of a row: all of it on a CPU, and elsewhere a piece
 * next to its neighbors'. */
#define ROW (128 / vec_step(WORDS))
#define ROWS 128
#define STREAMS 8

/* Sums the columns of each block of ROWS rows. It reads STREAMS parts of the block side by side,
 * each by one instruction, since that is what a CPU prefetches best. Inlined, a CPU's driver would
 * put the totals of all a group's work-items on one stack. */
#if SPAN > 1
__attribute__((noinline))
#endif
void sum_columns(__global const WORDS *words, __global WORDS *sums)
{
    WORDS totals[SPAN];
#pragma unroll
    for (int i = 0; i < SPAN; i++)
        totals[i] = 0;
    for (int row = 0; row < ROWS / STREAMS; row++, words += ROW) {
#pragma unroll 1
        for (int i = 0; i < SPAN; i++) {
            WORDS total = totals[i];
#pragma unroll
            for (int stream = 0; stream < STREAMS; stream++)
                total += words[stream * (ROWS / STREAMS) * ROW + i];
            totals[i] = total;
        }
    }
#pragma unroll
    for (int i = 0; i < SPAN; i++)
        sums[i] = totals[i];
}

KERNEL_OF(WORDS) peak_bandwidth(__global const WORDS *words, __global WORDS *sums, uint items)
{
    size_t first = get_global_id(0) * SPAN;
    if (get_global_id(0) < items)
        sum_columns(words + first / ROW * ROW * ROWS + first % ROW, sums + first);
}

KERNEL_OF(WORDS) peak_copy(__global const WORDS *words, __global WORDS *copies, uint items)
{
    size_t item = get_global_id(0);
    if (item >= items)
        return;
    for (int i = 0; i < SPAN; i++)
        copies[item * SPAN + i] = words[item * SPAN + i];
}

/* As little as can be judged. */
__kernel void peak_latency(__global const uint *words, __global uint *copies, uint items)
{
    if (get_global_id(0) < items)
        copies[get_global_id(0)] = words[get_global_id(0)];
}
