/* c = a b, for row-major matrices whose sides are multiples of TILE. A work-group computes a square
 * of TILE by TILE elements, and each of its work-items ROWS of them, one below the other. */
kernel void matmul(global const float *a, global const float *b, global float *c, int inner,
                   int columns)
{
    local float a_tile[TILE][TILE];
    local float b_tile[TILE][TILE];
    int x = get_local_id(0);
    int y = get_local_id(1) * ROWS;
    int column = get_global_id(0);
    int row = get_global_id(1) * ROWS;

    float sums[ROWS] = {0.0f};
    for (int start = 0; start < inner; start += TILE) {
        for (int i = 0; i < ROWS; i++) {
            a_tile[y + i][x] = a[(row + i) * inner + start + x];
            b_tile[y + i][x] = b[(start + y + i) * columns + column];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            for (int i = 0; i < ROWS; i++)
                sums[i] += a_tile[y + i][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < ROWS; i++)
        c[(row + i) * columns + column] = sums[i];
}
