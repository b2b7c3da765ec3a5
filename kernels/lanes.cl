/* A work-item that handles LANES things at once: 16 to fill a CPU's vectors, or else 1. Code for
 * both widths chooses with ?: and joins conditions with & and |, as a true lane may be 1 or -1. */

#if LANES == 1
typedef float Floats;
typedef int Ints;
typedef uint Uints;
#define LANE_NUMBERS 0u
#define ALL_LANES 1
#define to_floats convert_float
#define to_ints convert_int
#define to_uints convert_uint
#define any_lane(condition) (condition)
#else
typedef float16 Floats;
typedef int16 Ints;
typedef uint16 Uints;
#define LANE_NUMBERS (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define ALL_LANES -1
#define to_floats convert_float16
#define to_ints convert_int16
#define to_uints convert_uint16
#define any_lane(condition) (or_of_lanes(as_uint16(condition)) != 0) /* PoCL's any() branches. */
#endif

/* Calls pass wide vectors through memory. */
#define INLINE __attribute__((always_inline))

/* For the function that does a kernel's work. PoCL copies the variables of the kernel itself for
 * each work-item of a group, and wide ones would overflow its stack. */
#if LANES == 1
#define OWN_FRAME
#else
#define OWN_FRAME __attribute__((noinline))
#endif

/* The hint stops a compiler from vectorizing the vectors again, across work-items. */
#define LANES_KERNEL __kernel __attribute__((vec_type_hint(Floats)))

typedef union {
    Floats all;
    float lane[LANES];
} FloatLanes;

typedef union {
    Uints all;
    uint lane[LANES];
} UintLanes;

INLINE uint or_of_lanes(Uints bits)
{
#if LANES == 1
    return bits;
#else
    uint8 eight = bits.lo | bits.hi;
    uint4 four = eight.lo | eight.hi;
    uint2 two = four.lo | four.hi;
    return two.x | two.y;
#endif
}

/* A float4 in each lane. */
typedef struct {
    Floats x, y, z, w;
} Quad;

INLINE Quad in_all_lanes(float4 v)
{
    Quad same = {(Floats)v.x, (Floats)v.y, (Floats)v.z, (Floats)v.w};
    return same;
}

/* Each lane's own entry of a table. */
INLINE Quad gather(__global const float4 *table, Ints i)
{
#if LANES == 1
    return in_all_lanes(table[i]);
#else
    float16 a = (float16)(table[i.s0], table[i.s1], table[i.s2], table[i.s3]);
    float16 b = (float16)(table[i.s4], table[i.s5], table[i.s6], table[i.s7]);
    float16 c = (float16)(table[i.s8], table[i.s9], table[i.sa], table[i.sb]);
    float16 d = (float16)(table[i.sc], table[i.sd], table[i.se], table[i.sf]);
    float16 xz[2] = {(float16)(a.even, b.even), (float16)(c.even, d.even)};
    float16 yw[2] = {(float16)(a.odd, b.odd), (float16)(c.odd, d.odd)};
    Quad entries = {(float16)(xz[0].even, xz[1].even), (float16)(yw[0].even, yw[1].even),
                    (float16)(xz[0].odd, xz[1].odd), (float16)(yw[0].odd, yw[1].odd)};
    return entries;
#endif
}
