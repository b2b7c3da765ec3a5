/* What a job needs of a user's buffer: its first contents and its image format. */
#include <CL/cl.h>
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "user/buffer.h"

enum { CHUNK_ELEMENTS = 1 << 16 };

static long double random_value(const UserBuffer *buffer, Random *random)
{
    long double span = buffer->pair[1] - buffer->pair[0];
    long double share = (long double)random_bits(random) * 0x1p-64L;
    if (element_is_float(buffer->type.element))
        return buffer->pair[0] + share * span;
    return buffer->pair[0] + MIN((long double)(uint64_t)(share * (span + 1)), span);
}

Blob *user_buffer_contents(const UserBuffer *buffer, uint64_t seed)
{
    size_t size = user_buffer_bytes(buffer);
    const Blob *given = buffer->given;
    if (buffer->contents == CONTENTS_NONE)
        return NULL;
    if (given && given->size == size)
        return blob_ref(buffer->given);

    Blob *blob = blob_new(size);
    for (size_t at = 0; given && at < size; at += given->size)
        memcpy((char *)blob->data + at, given->data, given->size);
    size_t count = given ? 0 : size / element_size(buffer->type.element);
#pragma omp parallel for if (count > CHUNK_ELEMENTS)
    for (size_t start = 0; start < count; start += CHUNK_ELEMENTS) {
        /* By name, so that adding a buffer leaves the others' values as they were. */
        Random random = random_stream(seed, (uint64_t)g_str_hash(buffer->name) << 32 | start);
        for (size_t i = start; i < MIN(start + CHUNK_ELEMENTS, count); i++)
            element_set(buffer->type.element, blob->data, i,
                        buffer->contents == CONTENTS_RAMP ? buffer->pair[0] + buffer->pair[1] * i
                                                          : random_value(buffer, &random));
    }
    return blob;
}

ImageShape user_buffer_image(const UserBuffer *buffer)
{
    static const uint32_t orders[] = {[1] = CL_R, [2] = CL_RG, [4] = CL_RGBA};
    /* Plain, then normalized. */
    static const uint32_t types[][2] = {[ELEMENT_U8] = {CL_UNSIGNED_INT8, CL_UNORM_INT8},
                                        [ELEMENT_I8] = {CL_SIGNED_INT8, CL_SNORM_INT8},
                                        [ELEMENT_U16] = {CL_UNSIGNED_INT16, CL_UNORM_INT16},
                                        [ELEMENT_I16] = {CL_SIGNED_INT16, CL_SNORM_INT16},
                                        [ELEMENT_U32] = {CL_UNSIGNED_INT32},
                                        [ELEMENT_I32] = {CL_SIGNED_INT32},
                                        [ELEMENT_F32] = {CL_FLOAT}};
    return (ImageShape){orders[buffer->type.lanes], types[buffer->type.element][buffer->normalized],
                        .width = buffer->shape.size[1], .height = buffer->shape.size[0],
                        .also_read = buffer->role == BUFFER_OUTPUT};
}
