/* Kernel arguments. The bytes of each value come from the input. */

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

//// vectors
/* Every width of one type. Each work-item answers with the bits of one of the 34 lanes. */
kernel void KERNEL(BUFFERS, TYPE a, JOIN(TYPE, 2) b, JOIN(TYPE, 3) c, JOIN(TYPE, 4) d,
                   JOIN(TYPE, 8) e, JOIN(TYPE, 16) f)
{
    TYPE lanes[34] = {a,    b.x,  b.y,  c.x,  c.y,  c.z,  d.x,  d.y,  d.z,  d.w,  e.s0, e.s1,
                      e.s2, e.s3, e.s4, e.s5, e.s6, e.s7, f.s0, f.s1, f.s2, f.s3, f.s4, f.s5,
                      f.s6, f.s7, f.s8, f.s9, f.sa, f.sb, f.sc, f.sd, f.se, f.sf};
    BITS bits = JOIN(as_, BITS)(lanes[ID % 34]);
    ANSWER(sizeof bits == 8 ? (uint)bits + (uint)(bits >> 4 * sizeof bits) : (uint)bits);
}

//// mixed_values
/* Narrow values between wide ones, which must each be aligned and extended rightly. */
kernel void mixed_values(BUFFERS, char a, uint4 b, short c, uchar d, float e, uchar3 f, ushort g,
                         float2 h, char i, uint j)
{
    uint values[10] = {a, b.x, c, d, as_uint(e), f.x, g, as_uint(h.x), i, j};
    ANSWER(values[ID % 10]);
}

//// changed_value
/* Each work-item has a copy of its own to change. */
kernel void changed_value(BUFFERS, uint value, uint4 vector)
{
    uint *place = WORD & 1 ? &value : (uint *)&vector;
    *place += ID;
    in += ID % ITEMS;
    ANSWER(value + 2 * vector.x + *in);
}

//// struct_padded
typedef struct {
    char a;  /* Byte 0. */
    uint b;  /* 4 */
    short c; /* 8 */
    uint4 d; /* 16 */
    struct {
        uchar e; /* 32 */
        float f; /* 36 */
    } inner;
    ushort3 g; /* 40 */
} Padded;

kernel void struct_padded(BUFFERS, uchar before, Padded s, uchar after)
{
    uint values[9] = {before, s.a, s.b, s.c, s.d.w, s.inner.e, as_uint(s.inner.f), s.g.z, after};
    ANSWER(values[ID % 9]);
}

//// struct_packed
typedef struct __attribute__((packed)) {
    uchar a;
    uint b;
    ushort c;
} Packed;

kernel void struct_packed(BUFFERS, Packed s, uint after)
{
    uint values[4] = {s.a, s.b, s.c, after};
    ANSWER(values[ID % 4]);
}

//// struct_small
/* Structs that a calling convention may pass in registers. */
typedef struct {
    uchar only;
} Byte;

typedef struct {
    float x, y, z;
} Floats;

typedef union {
    uint word;
    ushort halves[2];
} Either;

kernel void struct_small(BUFFERS, Byte a, Floats b, Either c)
{
    uint values[5] = {a.only, as_uint(b.x), as_uint(b.z), c.word, c.halves[1]};
    ANSWER(values[ID % 5]);
}

//// struct_large
typedef struct {
    uint words[200];
} Large;

kernel void struct_large(BUFFERS, Large s)
{
    ANSWER(s.words[ID % 200]);
}

//// struct_changed
typedef struct {
    uint a[4];
} Changed;

kernel void struct_changed(BUFFERS, Changed s)
{
    s.a[HIDDEN(3)] += 10;
    ANSWER(s.a[3 + (in[1] == 0)] - in[3]);
}

//// struct_changed_uniformly
/* Every work-item makes the same change, which a compiler may move out of its loop over them. */
typedef struct {
    uint a[4];
} Uniform;

kernel void struct_changed_uniformly(BUFFERS, Uniform s, uint changed, uint read)
{
    s.a[changed % 4] += 10;
    ANSWER(s.a[(read + ID) % 4]);
}

//// struct_changed_by_callee
typedef struct {
    uint a[4];
} Lent;

__attribute__((noinline)) void add_to(Lent *s, uint index, uint amount)
{
    s->a[index] += amount;
}

kernel void struct_changed_by_callee(BUFFERS, Lent s)
{
    add_to(&s, WORD % 4, ID);
    barrier(CLK_LOCAL_MEM_FENCE);
    ANSWER(s.a[0] + s.a[1] + s.a[2] + s.a[3]);
}

//// constant_pointers
kernel void constant_pointers(BUFFERS, constant uint *words, constant uchar *bytes,
                              constant uint4 *vectors)
{
    uint x = WORD;
    ANSWER(words[x % ITEMS] + bytes[ID % ITEMS * 4] + vectors[5].z);
}

//// constant_variables
typedef struct {
    char small;
    uint2 pair;
} Entry;

constant Entry entries[3] = {{-1, (uint2)(10, 20)}, {-2, (uint2)(30, 40)}, {-3, (uint2)(50, 60)}};
constant ushort squares[2][3] = {{0, 1, 4}, {9, 16, 25}};
constant char letters[] = "abcdefg";

kernel void constant_variables(BUFFERS)
{
    uint x = WORD;
    constant Entry *entry = entries + x % 3;
    ANSWER(entry->small + entry->pair.y + squares[x % 6 / 3][x % 3] * 256 + letters[x % 7] * 65536);
}

//// local_pointers
/* Local arguments of awkward sizes must be aligned, and overlap neither each other nor a variable.
 */
kernel void local_pointers(BUFFERS, local uchar *bytes, local uint16 *wide, local ushort *halves)
{
    local uint variable;
    if (LOCAL_ID == 0) {
        variable = in[0];
        wide[0] = (uint16)(in[1]);
        bytes[0] = bytes[2] = in[2];
    }
    halves[LOCAL_ID] = WORD;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint misalignment = (size_t)wide % sizeof(uint16);
    ANSWER(variable + wide[0].s0 + wide[0].sf + bytes[0] + bytes[2] + halves[LOCAL_ID] +
           misalignment);
}

//// aliased_pointers
kernel void aliased_pointers(BUFFERS, global uint *same)
{
    if (ID < ITEMS) {
        out[ID] = in[ID];
        same[ID] = stir(same[ID]);
        out[ID] = stir(out[ID]);
    }
}

//// null_pointer
kernel void null_pointer(BUFFERS, global const uint *absent)
{
    ANSWER(absent == 0 ? WORD : 0);
}
