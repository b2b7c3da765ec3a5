/* Build options. */

//// default_version
kernel void default_version(BUFFERS)
{
    ANSWER(__OPENCL_C_VERSION__);
}

//// define
kernel void define(BUFFERS)
{
    ANSWER(WORD * PROBE_BARE);
}

//// define_value
kernel void define_value(BUFFERS)
{
    ANSWER(WORD + PROBE_SUM - 7 + sizeof(PROBE_TYPE) - 2);
}

//// single_precision_constant
kernel void single_precision_constant(BUFFERS)
{
    ANSWER(0.1 == 0.1f ? WORD : 0);
}

//// fast_relaxed_math
kernel void fast_relaxed_math(BUFFERS)
{
    ANSWER(WORD * __FAST_RELAXED_MATH__);
}

//// exact_floats
/* No option excuses an error in arithmetic on small whole numbers. */
kernel void exact_floats(BUFFERS)
{
    float low = WORD % 16, high = WORD / 16 % 16;
    ANSWER(WORD / 256 * 256 + (uint)(high * (float)HIDDEN(16) + low + 0.5f));
}

//// opt_disable
/* Without optimization, calls and private variables reach the compiler's later stages. */
uint swap_with_mirror(local uint *cells, uint value)
{
    cells[LOCAL_ID] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = cells[GROUP_SIZE - 1 - LOCAL_ID];
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}

kernel void opt_disable(BUFFERS, local uint *cells)
{
    uint x = WORD;
    for (int i = 0; i < 2; i++)
        x = stir(swap_with_mirror(cells, x));
    ANSWER(x);
}
