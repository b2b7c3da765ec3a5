/* Work-item functions. Each work-item stores four values, as pairs of 32-bit halves. */

/* `range` holds the global size in s012, and the low halves of the global offset in s456. */
#define PARAMETERS global uint2 *out, uint8 range, global const uint *dimensions

/* Stores nothing for a work-item whose ID is outside the range. */
void record(global uint2 *out, uint8 range, uint slot, size_t value)
{
    uint x = get_global_id(0) - range.s4, y = get_global_id(1) - range.s5,
         z = get_global_id(2) - range.s6;
    if (x < range.s0 && y < range.s1 && z < range.s2)
        out[((z * range.s1 + y) * range.s0 + x) * 4 + slot] =
            (uint2)((uint)value, (uint)(value >> 16 >> 16));
}

//// literal
kernel void KERNEL(PARAMETERS)
{
    record(out, range, 0, FUNCTION(0));
    record(out, range, 1, FUNCTION(1));
    record(out, range, 2, FUNCTION(2));
    record(out, range, 3, get_work_dim());
}

//// loop
kernel void KERNEL(PARAMETERS)
{
    for (int d = 0; d < 3; d++)
        record(out, range, d, FUNCTION(d));
    record(out, range, 3, get_work_dim());
}

//// variable
kernel void KERNEL(PARAMETERS)
{
    for (int slot = 0; slot < 4; slot++)
        record(out, range, slot, FUNCTION(dimensions[slot]));
}

//// beyond
kernel void KERNEL(PARAMETERS)
{
    record(out, range, 0, FUNCTION(3));
    for (int slot = 1; slot < 4; slot++)
        record(out, range, slot, FUNCTION(dimensions[slot]));
}

//// consistent_ids
/* Whatever size the driver chooses, the functions must agree with each other. */
kernel void consistent_ids(BUFFERS)
{
    size_t size = get_local_size(0);
    bool agree = get_local_id(0) < size && get_num_groups(0) * size == get_global_size(0);
    store_at(out, get_group_id(0) * size + get_local_id(0), agree ? WORD : 0);
}

//// many_groups
/* Only one dimension has more than one work-group. */
kernel void many_groups(global uint *out)
{
    out[get_global_id(0) + get_global_id(1) + get_global_id(2)] =
        get_group_id(0) + get_group_id(1) + get_group_id(2);
}
