/* One step of heat diffusion on a grid: a five-point stencil, with the edges repeated outwards.
 * Each work-group first copies its part of the grid, and a border of one cell, into `tile`. */
kernel void diffuse(global const float *before, global float *after, local float *tile, int width,
                    int height, float rate)
{
    int group_width = get_local_size(0);
    int group_height = get_local_size(1);
    int pitch = group_width + 2;
    int left = (int)get_group_id(0) * group_width - 1;
    int top = (int)get_group_id(1) * group_height - 1;
    for (int row = get_local_id(1); row < group_height + 2; row += group_height)
        for (int column = get_local_id(0); column < pitch; column += group_width)
            tile[row * pitch + column] = before[clamp(top + row, 0, height - 1) * width +
                                                clamp(left + column, 0, width - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);

    int x = get_global_id(0);
    int y = get_global_id(1);
    int at = (y - top) * pitch + x - left;
    float around = tile[at - 1] + tile[at + 1] + tile[at - pitch] + tile[at + pitch];
    if (x < width && y < height)
        after[y * width + x] = tile[at] + rate * (around - 4.0f * tile[at]);
}
