/* Image types that jobs cannot make. Each kernel copies the pixel at its global ID to `words`, a
 * byte to a channel, and writes the pixel to `to` if it has such an argument. */

#define X (int)get_global_id(0)
#define Y (int)get_global_id(1)
#define Z (int)get_global_id(2)
#define STORE(color) \
    words[(Z * get_global_size(1) + Y) * get_global_size(0) + X] = convert_uchar4(color)

constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

#if HAS_3D
kernel void read_3d(global uchar4 *words, read_only image3d_t from)
{
    STORE(read_imageui(from, exact, (int4)(X, Y, Z, 0)));
}
#endif

#if __OPENCL_C_VERSION__ >= 120

kernel void copy_1d(global uchar4 *words, read_only image1d_t from, write_only image1d_t to)
{
    uint4 color = read_imageui(from, exact, X);
    STORE(color);
    write_imageui(to, X, color);
}

kernel void copy_1d_buffer(global uchar4 *words, read_only image1d_buffer_t from,
                           write_only image1d_buffer_t to)
{
    uint4 color = read_imageui(from, X);
    STORE(color);
    write_imageui(to, X, color);
}

kernel void copy_1d_array(global uchar4 *words, read_only image1d_array_t from,
                          write_only image1d_array_t to)
{
    uint4 color = read_imageui(from, exact, (int2)(X, Y));
    STORE(color);
    write_imageui(to, (int2)(X, Y), color);
}

#if HAS_ARRAY_WRITES
kernel void copy_2d_array(global uchar4 *words, read_only image2d_array_t from,
                          write_only image2d_array_t to)
{
    uint4 color = read_imageui(from, exact, (int4)(X, Y, Z, 0));
    STORE(color);
    write_imageui(to, (int4)(X, Y, Z, 0), color);
}
#endif

#endif
