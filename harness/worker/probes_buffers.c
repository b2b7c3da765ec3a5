/* Host probes of buffers: rectangles, maps, host pointers and lifetimes. */
#include "worker/box.h"
#include "worker/probes.h"

size_t lab_alignment(const Lab *lab)
{
    return MAX(lab->session->description->alignment_bits / 8, sizeof(cl_uint));
}

cl_mem lab_sub_buffer(Lab *lab, cl_mem parent, size_t origin, size_t size)
{
    return CREATE(lab, clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                  (&(cl_buffer_region){origin, size}));
}

/* Each pair of ends is tried: both padded, then one with the pitches that zeros stand for. */
static const size_t region[3] = {13, 5, 3};
static const Placement padded = {{3, 2, 1}, 37, 37 * 9};
static const Placement other_padded = {{7, 1, 2}, 23, 23 * 11};
static const Placement packed = {{0, 0, 0}, 13, 13 * 5};

static size_t given_pitch(const Placement *place, size_t pitch)
{
    return place == &packed ? 0 : pitch;
}

#define PITCHES(place) \
    given_pitch(place, (place)->row_pitch), given_pitch(place, (place)->slice_pitch)

static const Placement *const ends[][2] = {
    {&padded, &other_padded}, {&padded, &packed}, {&packed, &padded}};

static void read_rectangle(Lab *lab)
{
    uint32_t *source = lasting_words(1);
    cl_mem buffer = lab_buffer(lab, source);
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        const Placement *from = ends[i][0];
        const Placement *to = ends[i][1];
        uint32_t *host = lasting_words(2);
        uint32_t *model = lasting_words(2);
        CALL(lab, clEnqueueReadBufferRect, lab->queue, buffer, CL_TRUE, from->origin, to->origin,
             region, PITCHES(from), PITCHES(to), host, 0, NULL, NULL);
        box_copy(model, *to, source, *from, region, 1);
        lab_compare(lab, "the host's memory", host, model, LAB_BYTES);
    }
}

static void change_rectangle(Lab *lab, bool from_host)
{
    uint32_t *source = lasting_words(1);
    cl_mem source_buffer = lab_buffer(lab, source);
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        const Placement *from = ends[i][0];
        const Placement *to = ends[i][1];
        uint32_t *model = lasting_words(2);
        cl_mem buffer = lab_buffer(lab, model);
        if (from_host)
            CALL(lab, clEnqueueWriteBufferRect, lab->queue, buffer, CL_FALSE, to->origin,
                 from->origin, region, PITCHES(to), PITCHES(from), source, 0, NULL, NULL);
        else
            CALL(lab, clEnqueueCopyBufferRect, lab->queue, source_buffer, buffer, from->origin,
                 to->origin, region, PITCHES(from), PITCHES(to), 0, NULL, NULL);
        box_copy(model, *to, source, *from, region, 1);
        lab_compare_buffer(lab, "the target", buffer, model);
    }
}

static void write_rectangle(Lab *lab)
{
    change_rectangle(lab, true);
}

static void copy_rectangle(Lab *lab)
{
    change_rectangle(lab, false);
}

/* Kernels and maps take turns on a usual buffer. `host` is the memory that it uses, if any. */
static void check_maps(Lab *lab, cl_mem buffer, uint32_t *model, const uint8_t *host,
                       cl_map_flags flags)
{
    enum { OFFSET = 1001, SIZE = 777 };
    uint8_t *part = (uint8_t *)model + OFFSET;
    lab_advance(lab, lab->queue, buffer, model, NULL);
    uint8_t *mapped = MAP(lab, clEnqueueMapBuffer, lab->queue, buffer, CL_TRUE, flags, OFFSET, SIZE,
                          0, NULL, NULL);
    if (!mapped)
        return;
    lab_check(lab, !host || mapped == host + OFFSET, "the map is not of the host's own memory");
    if (flags != CL_MAP_WRITE_INVALIDATE_REGION)
        lab_compare(lab, "a map for writing", mapped, part, SIZE);
    memcpy(part, lasting_words(2), SIZE);
    memcpy(mapped, part, SIZE);
    CALL(lab, clEnqueueUnmapMemObject, lab->queue, buffer, mapped, 0, NULL, NULL);
    lab_advance(lab, lab->queue, buffer, model, NULL);

    /* Maps for reading may overlap. */
    cl_event *event = lab_event(lab);
    void *whole = MAP(lab, clEnqueueMapBuffer, lab->queue, buffer, CL_FALSE, CL_MAP_READ, 0,
                      LAB_BYTES, 0, NULL, NULL);
    mapped = MAP(lab, clEnqueueMapBuffer, lab->queue, buffer, CL_FALSE, CL_MAP_READ, OFFSET, SIZE,
                 0, NULL, event);
    lab_wait(lab, lab->queue, *event);
    lab_compare(lab, "a whole map for reading", whole, model, LAB_BYTES);
    lab_compare(lab, "a partial map for reading", mapped, part, SIZE);
    CALL(lab, clEnqueueUnmapMemObject, lab->queue, buffer, whole, 0, NULL, NULL);
    CALL(lab, clEnqueueUnmapMemObject, lab->queue, buffer, mapped, 0, NULL, NULL);
    lab_compare_buffer(lab, "the unmapped buffer", buffer, model);
}

static void map_device_memory(Lab *lab)
{
    uint32_t *model = lasting_words(1);
    check_maps(lab, lab_buffer(lab, model), model, NULL, CL_MAP_WRITE);
}

static void map_invalidate(Lab *lab)
{
    uint32_t *model = lasting_words(1);
    check_maps(lab, lab_buffer(lab, model), model, NULL, CL_MAP_WRITE_INVALIDATE_REGION);
}

static void map_alloc_host_ptr(Lab *lab)
{
    uint32_t *model = lasting_words(1);
    cl_mem buffer = CREATE(lab, clCreateBuffer, lab->context,
                           CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR, LAB_BYTES, model);
    check_maps(lab, buffer, model, NULL, CL_MAP_READ | CL_MAP_WRITE);
}

/* The memory is aligned for its words, but no better. */
static void map_use_host_ptr(Lab *lab)
{
    uint32_t *model = lasting_words(1);
    uint8_t *host = (uint8_t *)lasting_memory(LAB_BYTES + sizeof *model) + sizeof *model;
    memcpy(host, model, LAB_BYTES);
    cl_mem buffer = CREATE(lab, clCreateBuffer, lab->context, CL_MEM_USE_HOST_PTR, LAB_BYTES, host);
    check_maps(lab, buffer, model, host, CL_MAP_WRITE);
}

static void map_sub_buffer(Lab *lab)
{
    uint32_t *model = lasting_words(1);
    size_t origin = lab_alignment(lab);
    uint8_t *host = lasting_memory(origin + LAB_BYTES);
    memcpy(host + origin, model, LAB_BYTES);
    cl_mem parent =
        CREATE(lab, clCreateBuffer, lab->context, CL_MEM_USE_HOST_PTR, origin + LAB_BYTES, host);
    check_maps(lab, lab_sub_buffer(lab, parent, origin, LAB_BYTES), model, host + origin,
               CL_MAP_WRITE);
}

/* The application may reuse its memory as soon as the buffer exists. */
static void copy_host_ptr(Lab *lab)
{
    uint32_t *host = lasting_words(1);
    uint32_t *model = lasting_words(1);
    cl_mem buffer = lab_buffer(lab, host);
    memcpy(host, lasting_words(2), LAB_BYTES);
    lab_advance(lab, lab->queue, buffer, model, NULL);
    lab_compare_buffer(lab, "the buffer", buffer, model);
    lab_compare(lab, "the host's memory", host, lasting_words(2), LAB_BYTES);
}

/* Flags that restrict kernels or the host leave copies free. */
static void access_flags(Lab *lab)
{
    static const cl_mem_flags flags[] = {CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY,
                                         CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS,
                                         CL_MEM_HOST_READ_ONLY};
    uint32_t *model = lasting_words(1);
    cl_mem from = lab_buffer(lab, model);
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        cl_mem to = CREATE(lab, clCreateBuffer, lab->context, flags[i], LAB_BYTES, NULL);
        CALL(lab, clEnqueueCopyBuffer, lab->queue, from, to, 0, 0, LAB_BYTES, 0, NULL, NULL);
        if (!(flags[i] & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)))
            lab_advance(lab, lab->queue, to, model, NULL);
        from = to;
    }
    lab_compare_buffer(lab, "the last buffer", from, model);
}

static void migrate(Lab *lab)
{
    uint32_t *model = lasting_words(1);
    cl_mem buffer = lab_buffer(lab, model);
    for (int i = 0; i < 3; i++) {
        CALL(lab, clEnqueueMigrateMemObjects, lab->queue, 1, &buffer,
             i % 2 ? CL_MIGRATE_MEM_OBJECT_HOST : 0, 0, NULL, NULL);
        lab_advance(lab, lab->queue, buffer, model, NULL);
    }
    lab_compare_buffer(lab, "the buffer", buffer, model);
}

/* A buffer outlives its release while commands or a sub-buffer need it. */
static void release_in_use(Lab *lab)
{
    uint32_t *model = lasting_words(1);
    cl_mem result = lab_buffer(lab, lasting_words(2));
    cl_mem parent = lab_disown(lab, lab_buffer(lab, model));
    cl_mem child = lab_disown(lab, lab_sub_buffer(lab, parent, 0, LAB_BYTES));
    CALL(lab, clReleaseMemObject, parent);
    for (int i = 0; i < 8; i++)
        lab_advance(lab, lab->queue, child, model, NULL);
    CALL(lab, clEnqueueCopyBuffer, lab->queue, child, result, 0, 0, LAB_BYTES, 0, NULL, NULL);
    CALL(lab, clReleaseMemObject, child);
    /* This may take the memory over, if it was freed too soon. */
    lab_buffer(lab, lasting_words(3));
    lab_compare_buffer(lab, "the copy", result, model);
}

typedef struct {
    int calls;
    int calls_before_first; /* Before the callback that was registered first. */
} Destruction;

static void CL_CALLBACK note_first(G_GNUC_UNUSED cl_mem memory, void *pointer)
{
    Destruction *destruction = pointer;
    destruction->calls_before_first = g_atomic_int_get(&destruction->calls);
    g_atomic_int_inc(&destruction->calls);
}

static void CL_CALLBACK note_second(G_GNUC_UNUSED cl_mem memory, void *pointer)
{
    g_atomic_int_inc(&((Destruction *)pointer)->calls);
}

static void destructor_callbacks(Lab *lab)
{
    Destruction *destruction = lasting_memory(sizeof *destruction);
    cl_mem buffer = lab_disown(lab, CREATE(lab, clCreateBuffer, lab->context, 0, LAB_BYTES, NULL));
    CALL(lab, clSetMemObjectDestructorCallback, buffer, note_first, destruction);
    CALL(lab, clSetMemObjectDestructorCallback, buffer, note_second, destruction);
    CALL(lab, clRetainMemObject, buffer);
    CALL(lab, clReleaseMemObject, buffer);
    lab_check(lab, g_atomic_int_get(&destruction->calls) == 0, "a retained buffer was destroyed");
    CALL(lab, clReleaseMemObject, buffer);
    lab_await(lab, &destruction->calls, 2, "destructor callbacks");
    lab_check(lab, destruction->calls_before_first == 1, "the callbacks did not run in reverse");
}

static const char create_rule[] = "Creating Buffer Objects";
static const char move_rule[] = "Reading, Writing and Copying Buffer Objects";
static const char map_rule[] = "Mapping Buffer Objects";
static const char release_rule[] = "Retaining and Releasing Memory Objects";

const HostProbe buffer_host_probes[] = {
    {"read-rectangle", read_rectangle, .rule = move_rule},
    {"write-rectangle", write_rectangle, .rule = move_rule},
    {"copy-rectangle", copy_rectangle, .rule = move_rule},
    {"map-device-memory", map_device_memory, .rule = map_rule},
    {"map-alloc-host-ptr", map_alloc_host_ptr, .rule = map_rule},
    {"map-use-host-ptr", map_use_host_ptr, .rule = map_rule},
    {"map-sub-buffer", map_sub_buffer, .rule = map_rule},
    {"map-invalidate", map_invalidate, map_rule, .version = 12},
    {"copy-host-ptr", copy_host_ptr, .rule = create_rule},
    {"access-flags", access_flags, create_rule, .version = 12},
    {"migrate", migrate, "Migrating Memory Objects", .version = 12},
    {"release-in-use", release_in_use, .rule = release_rule},
    {"destructor-callbacks", destructor_callbacks, .rule = release_rule},
    {0},
};
