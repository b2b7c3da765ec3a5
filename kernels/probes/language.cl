/* What a device advertises, under each version of the language. Most probes find the work-item's
 * word by way of a feature. Kernels named unused_* have only to build. */

#define PLAIN_KERNEL(name) \
    kernel void name(BUFFERS) \
    { \
        ANSWER(WORD); \
    }

//// version
kernel void version(BUFFERS)
{
#ifdef __OPENCL_C_VERSION__
    ANSWER(__OPENCL_C_VERSION__);
#else
    ANSWER(CL_VERSION_1_1);
#endif
}

//// macros
/* A macro that is not defined expands to its own name. */
#ifndef IS_DEFINED
#define QUOTE(text) #text
#define IS_DEFINED(macro) (sizeof(QUOTE(macro)) != sizeof(#macro))
#define PASTE(a, b) a##b
#define KNOWN(kernel_name) PASTE(known_to_, kernel_name)
#endif

constant int KNOWN(KERNEL)[] = {LIST};

kernel void KERNEL(BUFFERS, uint advertised)
{
    uint count = sizeof KNOWN(KERNEL) / sizeof(int);
    ANSWER(ID < count ? KNOWN(KERNEL)[ID] - (int)((advertised >> ID) & 1) : 0);
}

//// long_integers
kernel void long_integers(BUFFERS)
{
    ulong wide = (ulong)WORD * 0x100000001ul;
    ANSWER((wide / HIDDEN(1)) >> 32);
}

//// fp64
#if !defined(__OPENCL_C_VERSION__) || __OPENCL_C_VERSION__ < 120
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

kernel void fp64(BUFFERS)
{
    double2 sum = (double2)(WORD, 0x1p-20) + (double)HIDDEN(0);
    ANSWER((uint)floor(sum.x + sum.y));
}

//// fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void fp16(BUFFERS)
{
    half low = (half)(WORD % 256) * (half)HIDDEN(2);
    ANSWER(WORD / 256 * 256 + (uint)fabs(low) / 2);
}

//// int32_atomics
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_extended_atomics : enable

kernel void int32_atomics(BUFFERS, global uint *cells, local uint *locals)
{
    cells[ID] = locals[LOCAL_ID] = 0;
    atom_or(locals + LOCAL_ID, WORD);
    atom_add(cells + ID, locals[LOCAL_ID]);
    ANSWER(cells[ID]);
}

//// int64_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

kernel void int64_atomics(BUFFERS, global ulong *cells)
{
    cells[ID] = 0xffffffff;
    atom_add(cells + ID, ((ulong)(WORD - 1) << 32) + 1);
    ANSWER(cells[ID] >> 32);
}

//// images
kernel void unused_images(read_only image2d_t from, sampler_t sampler, write_only image2d_t to)
{
    write_imagef(to, (int2)(0), read_imagef(from, sampler, (int2)(get_image_width(from) - 1)));
}

PLAIN_KERNEL(images)

//// image_writes_3d
#if !defined(__OPENCL_C_VERSION__) || __OPENCL_C_VERSION__ < 200
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif

kernel void unused_3d_writes(write_only image3d_t image)
{
    write_imageui(image, (int4)(0), (uint4)(1));
}

PLAIN_KERNEL(image_writes_3d)

//// read_write_images
kernel void unused_read_write(read_write image2d_t image)
{
    write_imagef(image, (int2)(0), read_imagef(image, (int2)(1)));
}

PLAIN_KERNEL(read_write_images)

//// pipes
kernel void unused_pipes(read_only pipe uint from, write_only pipe uint to)
{
    uint packet;
    if (read_pipe(from, &packet) == 0)
        write_pipe(to, &packet);
}

PLAIN_KERNEL(pipes)

//// device_enqueue
kernel void unused_enqueue(global uint *out)
{
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{
      *out = 1;
    });
}

PLAIN_KERNEL(device_enqueue)

//// linear_ids
kernel void linear_ids(BUFFERS)
{
    work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
    size_t id = get_group_id(0) * get_enqueued_local_size(0) + get_local_linear_id();
    store_at(out, get_global_linear_id(), in[id % ITEMS]);
}

//// generic_address_space
__attribute__((noinline)) uint fetch(const uint *anywhere)
{
    return *anywhere;
}

kernel void generic_address_space(BUFFERS, local uint *locals)
{
    uint own = locals[LOCAL_ID] = WORD;
    const uint *places[3] = {&own, locals + LOCAL_ID, &WORD};
    ANSWER(fetch(places[own % 3]));
}

//// program_scope_variables
global uint counted[3] = {0, 1, 2};
global uint *global last = counted + 2;

kernel void program_scope_variables(BUFFERS)
{
    ANSWER(WORD / 3 * 3 + last[(int)(WORD % 3) - 2]);
}

//// work_group_functions
/* As in a scan of local memory, a running sum of differences gives the words back. */
kernel void work_group_functions(BUFFERS)
{
    uint difference = WORD - (LOCAL_ID > 0 ? in[(ID - 1) % ITEMS] : 0);
    uint sum = work_group_scan_inclusive_add(difference);
    uint total = work_group_reduce_add(difference);
    uint last = work_group_broadcast(WORD, GROUP_SIZE - 1);
    ANSWER(sum + total - last + work_group_all(LOCAL_ID > 0));
}

//// sub_groups
kernel void sub_groups(BUFFERS)
{
    uint place = get_sub_group_local_id(), size = get_sub_group_size();
    uint before = sub_group_scan_exclusive_add(1u), total = sub_group_reduce_add(1u);
    uint first = sub_group_broadcast(place, 0);
    ANSWER(WORD + (before - place) + (total - size) + first);
}

//// atomics
kernel void KERNEL(BUFFERS, global atomic_uint *cells)
{
    atomic_init(cells + ID, WORD - 5);
    atomic_fetch_add_explicit(cells + ID, 2u, ORDER, SCOPE);
    uint expected = WORD - 3;
    atomic_compare_exchange_strong_explicit(cells + ID, &expected, expected + 3, ORDER,
                                            memory_order_relaxed, SCOPE);
    ANSWER(atomic_load_explicit(cells + ID, memory_order_relaxed, SCOPE));
}

//// integer_dot_product
kernel void integer_dot_product(BUFFERS)
{
    uint low = dot_4x8packed_uu_uint(WORD, HIDDEN(1));
    ANSWER(WORD / 256 * 256 + low);
}
