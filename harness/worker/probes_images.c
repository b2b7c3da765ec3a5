/* Host probes of images: the commands that move pixels, and the types other than 2-D. */
#include "worker/box.h"
#include "worker/probes.h"

const cl_image_format word_format = {CL_RGBA, CL_UNSIGNED_INT8};

enum { PIXEL = 4 };

cl_mem lab_image(Lab *lab, cl_mem_object_type type, const size_t size[3], cl_mem_flags flags,
                 const size_t pitches[2], void *host)
{
    /* Kernels' writes to them are optional, and without those no format may be written. */
    flags |= type == CL_MEM_OBJECT_IMAGE3D ? CL_MEM_READ_ONLY : 0;
    if (!lab_has_version(lab, 12) && type == CL_MEM_OBJECT_IMAGE2D)
        return CREATE(lab, clCreateImage2D, lab->context, flags, &word_format, size[0], size[1],
                      pitches[0], host);
    if (!lab_has_version(lab, 12))
        return CREATE(lab, clCreateImage3D, lab->context, flags, &word_format, size[0], size[1],
                      size[2], pitches[0], pitches[1], host);
    cl_image_desc description = {
        .image_type = type,
        .image_width = size[0],
        .image_height = size[1],
        .image_depth = size[2],
        .image_array_size = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? size[1] : size[2],
        .image_row_pitch = pitches[0],
        .image_slice_pitch = pitches[1],
    };
    if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
        description.buffer =
            CREATE(lab, clCreateBuffer, lab->context, flags, size[0] * PIXEL, host);
        return CREATE(lab, clCreateImage, lab->context, 0, &word_format, &description, NULL);
    }
    return CREATE(lab, clCreateImage, lab->context, flags, &word_format, &description, host);
}

/* An image, what it should hold, and a box within it. */
typedef struct {
    cl_mem_object_type type;
    size_t size[3];
    size_t region[3];
    Placement box; /* In `model`, where the pixels are packed. */
    cl_mem image;
    uint32_t *model;
} Sample;

static const size_t corner[3] = {0};

static Sample sample_new(Lab *lab, cl_mem_object_type type, uint64_t seed)
{
    bool deep = type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    bool tall = type != CL_MEM_OBJECT_IMAGE1D && type != CL_MEM_OBJECT_IMAGE1D_BUFFER;
    Sample sample = {.type = type,
                     .size = {11, tall ? 7 : 1, deep ? 5 : 1},
                     .region = {5, tall ? 3 : 1, deep ? 2 : 1},
                     .box.origin = {3, tall ? 2 : 0, deep ? 1 : 0},
                     .model = lasting_words(seed)};
    sample.box.row_pitch = sample.size[0] * PIXEL;
    sample.box.slice_pitch = sample.size[1] * sample.box.row_pitch;
    sample.image = lab_image(lab, type, sample.size, CL_MEM_COPY_HOST_PTR, corner, sample.model);
    return sample;
}

static size_t sample_bytes(const Sample *sample)
{
    return sample->box.slice_pitch * sample->size[2];
}

static void compare_image(Lab *lab, const Sample *sample)
{
    void *got = lasting_memory(LAB_BYTES);
    CALL(lab, clEnqueueReadImage, lab->queue, sample->image, CL_TRUE, corner, sample->size, 0, 0,
         got, 0, NULL, NULL);
    g_autofree char *what = g_strdup_printf("an image of type 0x%x", sample->type);
    lab_compare(lab, what, got, sample->model, sample_bytes(sample));
}

/* The embedded profile may lack them. */
static bool has_3d_images(Lab *lab)
{
    size_t depth = 0;
    QUERY(lab, depth, clGetDeviceInfo, lab->device, CL_DEVICE_IMAGE3D_MAX_DEPTH);
    return depth > 0 || !device_is_embedded(lab->session->description);
}

/* And these. */
static bool has_array_writes(const Lab *lab)
{
    const Device *device = lab->session->description;
    return !device_is_embedded(device) ||
           device_lists(device->extensions, "cles_khr_2d_image_array_writes");
}

static void for_each_type(Lab *lab, void (*check)(Lab *, Sample))
{
    check(lab, sample_new(lab, CL_MEM_OBJECT_IMAGE2D, 1));
    if (has_3d_images(lab))
        check(lab, sample_new(lab, CL_MEM_OBJECT_IMAGE3D, 1));
    if (lab_has_version(lab, 12) && has_array_writes(lab))
        check(lab, sample_new(lab, CL_MEM_OBJECT_IMAGE2D_ARRAY, 1));
}

/* The host's end of a transfer, with room after each row and slice. */
static const Placement padded = {.row_pitch = 13 * (size_t)PIXEL,
                                 .slice_pitch = 13 * (size_t)PIXEL * 9};

static size_t padded_slice_pitch(const Sample *sample)
{
    return sample->size[2] > 1 ? padded.slice_pitch : 0;
}

static void check_rectangles(Lab *lab, Sample s)
{
    uint32_t *host = lasting_words(2);
    uint32_t *host_model = lasting_words(2);
    CALL(lab, clEnqueueReadImage, lab->queue, s.image, CL_TRUE, s.box.origin, s.region,
         padded.row_pitch, padded_slice_pitch(&s), host, 0, NULL, NULL);
    box_copy(host_model, padded, s.model, s.box, s.region, PIXEL);
    lab_compare(lab, "the host's memory", host, host_model, LAB_BYTES);

    host = lasting_words(3);
    CALL(lab, clEnqueueWriteImage, lab->queue, s.image, CL_FALSE, s.box.origin, s.region,
         padded.row_pitch, padded_slice_pitch(&s), host, 0, NULL, NULL);
    box_copy(s.model, s.box, host, padded, s.region, PIXEL);
    compare_image(lab, &s);
}

static void check_host_pitch(Lab *lab, Sample s)
{
    static const cl_mem_flags flags[] = {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR};
    const size_t pitches[] = {padded.row_pitch, padded_slice_pitch(&s)};
    Placement whole = {.row_pitch = s.box.row_pitch, .slice_pitch = s.box.slice_pitch};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        uint32_t *host = lasting_words(2 + i);
        box_copy(s.model, whole, host, padded, s.size, PIXEL);
        s.image = lab_image(lab, s.type, s.size, flags[i], pitches, host);
        compare_image(lab, &s);
    }
}

static void check_copy(Lab *lab, Sample s)
{
    Sample source = sample_new(lab, s.type, 2);
    source.box.origin[0] += 2;
    source.box.origin[1] -= 1;
    source.box.origin[2] *= 3;
    CALL(lab, clEnqueueCopyImage, lab->queue, source.image, s.image, source.box.origin,
         s.box.origin, s.region, 0, NULL, NULL);
    box_copy(s.model, s.box, source.model, source.box, s.region, PIXEL);
    compare_image(lab, &s);
}

static void check_buffer_copies(Lab *lab, Sample s)
{
    uint32_t *words = lasting_words(2);
    cl_mem buffer = lab_buffer(lab, words);
    Placement packed = {{9}, s.region[0] * PIXEL, s.region[0] * PIXEL * s.region[1]};
    CALL(lab, clEnqueueCopyImageToBuffer, lab->queue, s.image, buffer, s.box.origin, s.region,
         packed.origin[0] * PIXEL, 0, NULL, NULL);
    box_copy(words, packed, s.model, s.box, s.region, PIXEL);
    lab_compare_buffer(lab, "the buffer", buffer, words);

    packed.origin[0] = 501;
    CALL(lab, clEnqueueCopyBufferToImage, lab->queue, buffer, s.image, packed.origin[0] * PIXEL,
         s.box.origin, s.region, 0, NULL, NULL);
    box_copy(s.model, s.box, words, packed, s.region, PIXEL);
    compare_image(lab, &s);
}

static void check_fill(Lab *lab, Sample s)
{
    static const cl_uint color[4] = {1, 2, 3, 250};
    uint8_t row[LAB_BYTES];
    for (size_t i = 0; i < sizeof row; i++)
        row[i] = (uint8_t)color[i % 4];
    CALL(lab, clEnqueueFillImage, lab->queue, s.image, color, s.box.origin, s.region, 0, NULL,
         NULL);
    box_copy(s.model, s.box, row, (Placement){0}, s.region, PIXEL);
    compare_image(lab, &s);
}

static void check_map(Lab *lab, Sample s)
{
    Placement map = {0};
    void *mapped =
        MAP(lab, clEnqueueMapImage, lab->queue, s.image, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
            s.box.origin, s.region, &map.row_pitch, &map.slice_pitch, 0, NULL, NULL);
    if (!mapped)
        return;
    uint32_t *seen = g_memdup2(s.model, LAB_BYTES);
    box_copy(seen, s.box, mapped, map, s.region, PIXEL);
    lab_compare(lab, "the image as mapped", seen, s.model, sample_bytes(&s));
    g_free(seen);
    box_copy(s.model, s.box, lasting_words(2), padded, s.region, PIXEL);
    box_copy(mapped, map, s.model, s.box, s.region, PIXEL);
    CALL(lab, clEnqueueUnmapMemObject, lab->queue, s.image, mapped, 0, NULL, NULL);
    compare_image(lab, &s);
}

/* Runs a kernel of host_images.cl. */
static void check_kernel(Lab *lab, cl_mem_object_type type, const char *name)
{
    Sample from = sample_new(lab, type, 1);
    Sample to = sample_new(lab, type, 2);
    uint32_t *words = lasting_words(3);
    cl_mem buffer = lab_buffer(lab, words);
    g_autofree char *options = g_strdup_printf("-D HAS_3D=%d -D HAS_ARRAY_WRITES=%d",
                                               has_3d_images(lab), has_array_writes(lab));
    cl_kernel kernel = lab_kernel_from(lab, "kernels/probes/host_images.cl", options, name, buffer);
    CALL(lab, clSetKernelArg, kernel, 1, sizeof(cl_mem), &from.image);
    if (type != CL_MEM_OBJECT_IMAGE3D) {
        CALL(lab, clSetKernelArg, kernel, 2, sizeof(cl_mem), &to.image);
        to.model = from.model;
    }
    CALL(lab, clEnqueueNDRangeKernel, lab->queue, kernel, 3, NULL, from.size, NULL, 0, NULL, NULL);
    memcpy(words, from.model, sample_bytes(&from));
    lab_compare_buffer(lab, "the pixels read", buffer, words);
    compare_image(lab, &to);
}

#define ON_EACH_TYPE(name) \
    static void image_##name(Lab *lab) \
    { \
        for_each_type(lab, check_##name); \
    }

ON_EACH_TYPE(rectangles)
ON_EACH_TYPE(host_pitch)
ON_EACH_TYPE(copy)
ON_EACH_TYPE(buffer_copies)
ON_EACH_TYPE(fill)
ON_EACH_TYPE(map)

static void image_1d(Lab *lab)
{
    check_kernel(lab, CL_MEM_OBJECT_IMAGE1D, "copy_1d");
}

static void image_1d_buffer(Lab *lab)
{
    check_kernel(lab, CL_MEM_OBJECT_IMAGE1D_BUFFER, "copy_1d_buffer");
}

static void image_1d_array(Lab *lab)
{
    check_kernel(lab, CL_MEM_OBJECT_IMAGE1D_ARRAY, "copy_1d_array");
}

static void image_2d_array(Lab *lab)
{
    if (lab_needs(lab, has_array_writes(lab), "writes to 2-D image arrays"))
        check_kernel(lab, CL_MEM_OBJECT_IMAGE2D_ARRAY, "copy_2d_array");
}

static void image_3d(Lab *lab)
{
    if (lab_needs(lab, has_3d_images(lab), "3-D images"))
        check_kernel(lab, CL_MEM_OBJECT_IMAGE3D, "read_3d");
}

/* Those that every version and profile demands. */
static void required_formats(Lab *lab)
{
    static const cl_channel_type types[] = {
        CL_UNORM_INT8,    CL_UNORM_INT16,    CL_SIGNED_INT8,    CL_SIGNED_INT16, CL_SIGNED_INT32,
        CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32, CL_HALF_FLOAT,   CL_FLOAT};
    static const cl_mem_flags uses[] = {CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY};
    for (size_t use = 0; use < G_N_ELEMENTS(uses); use++) {
        cl_uint count = 0;
        CALL(lab, clGetSupportedImageFormats, lab->context, uses[use], CL_MEM_OBJECT_IMAGE2D, 0,
             NULL, &count);
        g_autofree cl_image_format *formats = g_new0(cl_image_format, count + 1);
        CALL(lab, clGetSupportedImageFormats, lab->context, uses[use], CL_MEM_OBJECT_IMAGE2D,
             count + 1, formats, NULL);
        for (size_t type = 0; type < G_N_ELEMENTS(types); type++) {
            bool listed = false;
            for (cl_uint i = 0; i < count; i++)
                listed |= formats[i].image_channel_order == CL_RGBA &&
                          formats[i].image_channel_data_type == types[type];
            lab_check(lab, listed, "RGBA of type 0x%x is not listed for %s", types[type],
                      use ? "writing" : "reading");
        }
    }
}

static const char create_rule[] = "Creating Image Objects";
static const char move_rule[] = "Reading, Writing and Copying Image Objects";

const HostProbe image_host_probes[] = {
    {"image-rectangles", image_rectangles, move_rule, .needs_images = true},
    {"image-host-pitch", image_host_pitch, create_rule, .needs_images = true},
    {"image-copy", image_copy, move_rule, .needs_images = true},
    {"image-buffer-copies", image_buffer_copies, "Copying Between Image and Buffer Objects",
     .needs_images = true},
    {"image-fill", image_fill, "Filling Image Objects", 12, true},
    {"image-map", image_map, "Mapping Image Objects", .needs_images = true},
    {"image-1d", image_1d, create_rule, 12, true},
    {"image-1d-buffer", image_1d_buffer, create_rule, 12, true},
    {"image-1d-array", image_1d_array, create_rule, 12, true},
    {"image-2d-array", image_2d_array, create_rule, 12, true},
    {"image-3d", image_3d, create_rule, .needs_images = true},
    {"required-formats", required_formats, "Minimum List of Supported Image Formats",
     .needs_images = true},
    {0},
};
