/* Kernels for the worker's host probes. */

kernel void advance(global uint *words, uint amount)
{
    words[get_global_id(0)] = words[get_global_id(0)] * 5 + (amount >> 8);
}

/* Takes a while, and never stores: this sequence does not reach zero. */
kernel void spin(global uint *words)
{
    uint x = (uint)get_global_id(0) + 1;
    for (int i = 0; i < 5000; i++) {
        x ^= x << 13;
        x ^= x >> 17;
        x ^= x << 5;
    }
    if (x == 0)
        words[0] = 0;
}

/* Only asked about, and wrongly launched. */
kernel __attribute__((reqd_work_group_size(2, 1, 1))) __attribute__((vec_type_hint(uint))) void
paired(global uint *words)
{
}
