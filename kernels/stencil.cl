/* Applies rows [start, end) of a stencil table. A vertex is STRIDE floats, of which LENGTH are
 * summed, starting with number `offset`. Row `start` goes to vertex `first_result` of `results`,
 * which may be the same buffer as `controls`. */

/* A work-item for each row of the table as it was built. */
__kernel void stencil_plain(__global const float *controls, __global float *results, uint offset,
                            uint start, uint end, uint first_result, __global const uint *sizes,
                            __global const uint *offsets, __global const uint *indices,
                            __global const float *weights)
{
    uint row = start + (uint)get_global_id(0);
    if (row >= end)
        return;

    float sums[LENGTH];
    for (int k = 0; k < LENGTH; k++)
        sums[k] = 0.0f;
    uint first = offsets[row];
    uint size = sizes[row];
    for (uint i = 0; i < size; i++) {
        __global const float *control = controls + offset + indices[first + i] * STRIDE;
        float weight = weights[first + i];
        for (int k = 0; k < LENGTH; k++)
            sums[k] += weight * control[k];
    }
    __global float *result = results + offset + (row - start + first_result) * STRIDE;
    for (int k = 0; k < LENGTH; k++)
        result[k] = sums[k];
}

#define PASTE(name, width) name##width
#define WITH_WIDTH(name, width) PASTE(name, width)
typedef WITH_WIDTH(float, LANES) Lanes;

/* As in harness/workloads/stencil_layout.h. */
typedef struct {
    uint first_row;
    uint first_index;
    uint first_weight;
    uint columns;
    ushort step;
    ushort rows;
} StencilItem;

/* A work-item for up to LANES rows that share their controls, so that each control is read once for
 * all of them. It sums SUMS floats of each: either all LENGTH, or just one. The hint says that the
 * kernel is vectorized already. */
__kernel __attribute__((vec_type_hint(Lanes))) void
stencil_tuned(__global const float *controls, __global float *results, uint offset, uint start,
              uint end, uint first_result, uint first_item, uint end_item,
              __global const StencilItem *items, __global const uint *indices,
              __global const Lanes *weights)
{
    uint id = first_item + (uint)get_global_id(0) / (LENGTH / SUMS);
    if (id >= end_item)
        return;
    StencilItem item = items[id];
    offset += (uint)get_global_id(0) % (LENGTH / SUMS);

    Lanes sums[SUMS];
#pragma unroll
    for (int k = 0; k < SUMS; k++)
        sums[k] = (Lanes)(0.0f);
    indices += item.first_index;
    weights += item.first_weight;
    for (uint column = 0; column < item.columns; column++, weights += item.step) {
        __global const float *control = controls + offset + indices[column] * STRIDE;
        Lanes weight = *weights;
#pragma unroll
        for (int k = 0; k < SUMS; k++)
            sums[k] += weight * control[k];
    }

    union {
        Lanes whole;
        float lanes[LANES];
    } by_lane[SUMS];
#pragma unroll
    for (int k = 0; k < SUMS; k++)
        by_lane[k].whole = sums[k];
#pragma unroll
    for (uint lane = 0; lane < LANES; lane++) {
        uint row = item.first_row + lane * item.step;
        if (lane < item.rows && row >= start && row < end) {
            __global float *result = results + offset + (row - start + first_result) * STRIDE;
#pragma unroll
            for (int k = 0; k < SUMS; k++)
                result[k] = by_lane[k].lanes[lane];
        }
    }
}
