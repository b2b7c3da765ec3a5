/* Atomic functions. Operations are numbered as in harness/probes/atomic.c, and only those that the
 * build options ask for are compiled. */

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define ATOMIC(name) JOIN(PREFIX, name)
#define APPLY JOIN(KERNEL, _apply)
#define CONTEND JOIN(KERNEL, _contend)
enum { ADD, SUB, INC, DEC, XCHG, CMPXCHG, MIN, MAX, AND, OR, XOR };
enum { CELLS = 16 };

//// operations
/* Returns the old value, and works out the new one in ordinary arithmetic. */
TYPE APPLY(uint operation, volatile SPACE TYPE *cell, TYPE operand, TYPE guess, TYPE *now)
{
    TYPE old = *now = 0;
    switch (operation) {
#ifdef WITH_add
    case ADD:
        *now = (old = ATOMIC(_add)(cell, operand)) + operand;
        break;
#endif
#ifdef WITH_sub
    case SUB:
        *now = (old = ATOMIC(_sub)(cell, operand)) - operand;
        break;
#endif
#ifdef WITH_inc
    case INC:
        *now = (old = ATOMIC(_inc)(cell)) + 1;
        break;
#endif
#ifdef WITH_dec
    case DEC:
        *now = (old = ATOMIC(_dec)(cell)) - 1;
        break;
#endif
#ifdef WITH_xchg
    case XCHG:
        old = ATOMIC(_xchg)(cell, *now = operand);
        break;
#endif
#ifdef WITH_cmpxchg
    case CMPXCHG:
        old = ATOMIC(_cmpxchg)(cell, guess, operand);
        *now = old == guess ? operand : old;
        break;
#endif
#ifdef WITH_min
    case MIN:
        old = ATOMIC(_min)(cell, operand);
        *now = old < operand ? old : operand;
        break;
#endif
#ifdef WITH_max
    case MAX:
        old = ATOMIC(_max)(cell, operand);
        *now = old > operand ? old : operand;
        break;
#endif
#ifdef WITH_and
    case AND:
        *now = (old = ATOMIC(_and)(cell, operand)) & operand;
        break;
#endif
#ifdef WITH_or
    case OR:
        *now = (old = ATOMIC(_or)(cell, operand)) | operand;
        break;
#endif
#ifdef WITH_xor
    case XOR:
        *now = (old = ATOMIC(_xor)(cell, operand)) ^ operand;
        break;
#endif
    }
    return old;
}

/* Each work-item has a cell to itself, and stores the old value and the cell's new one. */
kernel void JOIN(KERNEL, _alone)(global TYPE *out, global const TYPE *in, uint operation,
                                 SPACE TYPE *cells)
{
    if (ID >= ITEMS)
        return;
    volatile SPACE TYPE *cell = cells + (IS_LOCAL ? LOCAL_ID : ID);
    TYPE first = in[2 * ID], now;
    *cell = first;
    out[2 * ID] = APPLY(operation, cell, in[2 * ID + 1], first + ID % 2, &now);
    out[2 * ID + 1] = *cell;
}

/* Returns the sum of the changes that this work-item made to shared cells. The operands keep the
 * cells changing; AND and OR soon stop changing one, so they move through several. */
UNSIGNED CONTEND(uint operation, uint rounds, volatile SPACE TYPE *cells)
{
    UNSIGNED changes = 0;
    TYPE now = 1 << 24, bit = (UNSIGNED)1 << ID % (8 * sizeof(TYPE));
    for (uint i = 0; i < rounds; i++) {
        TYPE operand = operation == MIN   ? now - 1
                       : operation == MAX ? now + 1
                       : operation == AND ? ~bit
                       : operation == OR  ? bit
                                          : (TYPE)((ID + i) % 61);
        uint cell = operation == AND || operation == OR ? i % CELLS : 0;
        TYPE old = APPLY(operation, cells + cell, operand, now, &now);
        changes += (UNSIGNED)now - (UNSIGNED)old;
    }
    return changes;
}

/* The cells start as `in`, and each work-item stores its changes for the tally. Local cells end
 * with their group, so its first work-item settles their account. */
kernel void JOIN(KERNEL, _together)(global UNSIGNED *out, global const TYPE *in, uint operation,
                                    uint rounds, SPACE TYPE *cells)
{
#if IS_LOCAL
    for (uint i = LOCAL_ID; i < CELLS; i += GROUP_SIZE)
        cells[i] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    UNSIGNED changes = ID < ITEMS ? CONTEND(operation, rounds, cells) : 0;
#if IS_LOCAL
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < CELLS; i++)
        changes -= LOCAL_ID == 0 ? (UNSIGNED)cells[i] - (UNSIGNED)in[i] : 0;
#endif
    if (ID < ITEMS)
        out[ID] = changes;
}

/* If every operation was atomic, the changes that work-items saw add up to those in the cells. */
kernel void JOIN(KERNEL, _tally)(global UNSIGNED *out, global const UNSIGNED *changes,
                                 global const UNSIGNED *before, global const UNSIGNED *after)
{
    UNSIGNED lost = 0;
    for (uint i = 0; i < ITEMS; i++)
        lost += changes[i] - (i < CELLS ? after[i] - before[i] : 0);
    *out = lost;
}

//// xchg_float_global
kernel void xchg_float_global(BUFFERS, global float *cells)
{
    cells[ID] = as_float(WORD);
    float old = atomic_xchg(cells + ID, as_float(in[0]));
    ANSWER(as_uint(old) - as_uint(cells[ID]));
}

//// xchg_float_local
kernel void xchg_float_local(BUFFERS, local float *cells)
{
    cells[LOCAL_ID] = as_float(WORD);
    float old = atomic_xchg(cells + LOCAL_ID, as_float(in[0]));
    ANSWER(as_uint(old) - as_uint(cells[LOCAL_ID]));
}

//// histogram_local
/* Atomics whose results go unused, under a divergent branch, which compilers like to combine. */
kernel void histogram_local(BUFFERS)
{
    local uint bins[8];
    for (uint i = LOCAL_ID; i < 8; i += GROUP_SIZE)
        bins[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = LOCAL_ID; i < 64; i += GROUP_SIZE) {
        if (in[i] % 8 == 0)
            atomic_add(&bins[0], i);
        else
            atomic_inc(&bins[in[i] % 8]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    ANSWER(bins[ID % 8]);
}

//// tickets_global
/* The work-items of a group draw tickets from one counter, and each serves the one that it drew. */
kernel void tickets_global(BUFFERS, global uint *counters)
{
    if (LOCAL_ID == 0)
        counters[ID] = ID;
    barrier(CLK_GLOBAL_MEM_FENCE);
    uint ticket = atomic_inc(counters + GROUP_START);
    store_at(out, ticket, in[ticket % ITEMS]);
}
