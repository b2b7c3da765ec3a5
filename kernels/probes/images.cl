/* Reading and writing 2-D images. Colors cross the buffers as bits. */

//// read
kernel void KERNEL(global uint4 *out, global const PLACE *places, read_only image2d_t image,
                   sampler_t sampler)
{
    if (ID < ITEMS)
        out[ID] = as_uint4(READ(image, sampler, places[ID]));
}

//// read_literal
kernel void KERNEL(global uint4 *out, global const PLACE *places, read_only image2d_t image)
{
    const sampler_t sampler = COORDINATES | ADDRESSING | CLK_FILTER_NEAREST;
    if (ID < ITEMS)
        out[ID] = as_uint4(read_imagef(image, sampler, places[ID]));
}

//// read_samplerless
kernel void read_samplerless(global uint4 *out, global const int2 *places,
                             read_only image2d_t image)
{
    if (ID < ITEMS)
        out[ID] = as_uint4(read_imagef(image, places[ID]));
}

//// write
/* Leaves the first `skipped` pixels alone. */
kernel void KERNEL(write_only image2d_t image, global const COLOR *colors, uint width, uint skipped,
                   uint count)
{
    if (ID >= skipped && ID < count)
        WRITE(image, (int2)(ID % width, ID / width), colors[ID]);
}

//// query_functions
kernel void query_functions(BUFFERS, read_only image2d_t image)
{
    uint values[6] = {get_image_width(image),
                      get_image_height(image),
                      get_image_dim(image).x,
                      get_image_dim(image).y,
                      get_image_channel_order(image) == CLK_RGBA,
                      get_image_channel_data_type(image) == CLK_FLOAT};
    ANSWER(values[ID % 6]);
}
