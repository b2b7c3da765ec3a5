/* Kernel arguments: values, structs, and pointers to each address space. */
#include "probes/probe_set.h"

#include <string.h>

/* One value within a probe's arguments. */
typedef struct {
    int argument;
    unsigned offset;
    ElementType type;
} Member;

/* As the kernel would convert it to uint; a 64-bit value's halves are added. */
static uint32_t member_value(ProbeItem item, Member member)
{
    const uint8_t *bytes =
        (const uint8_t *)item.in + member.offset + probe_value_offset(item.probe, member.argument);
    uint64_t copy = 0;
    memcpy(&copy, bytes, element_size(member.type));
    if (element_size(member.type) == sizeof copy)
        return (uint32_t)copy + (uint32_t)(copy >> 32);
    return (uint32_t)(int64_t)element_value(member.type, &copy, 0);
}

/* Work-items answer with each of a list of members in turn. */
#define MEMBERS_ANSWER(name, ...) \
    static uint32_t name(ProbeItem item) \
    { \
        static const Member members[] = {__VA_ARGS__}; \
        return member_value(item, members[item.id % G_N_ELEMENTS(members)]); \
    }

MEMBERS_ANSWER(mixed_values, {0, 0, ELEMENT_I8}, {1, 0, ELEMENT_U32}, {2, 0, ELEMENT_I16},
               {3, 0, ELEMENT_U8}, {4, 0, ELEMENT_U32}, {5, 0, ELEMENT_U8}, {6, 0, ELEMENT_U16},
               {7, 0, ELEMENT_U32}, {8, 0, ELEMENT_I8}, {9, 0, ELEMENT_U32})
MEMBERS_ANSWER(struct_padded, {0, 0, ELEMENT_U8}, {1, 0, ELEMENT_I8}, {1, 4, ELEMENT_U32},
               {1, 8, ELEMENT_I16}, {1, 28, ELEMENT_U32}, {1, 32, ELEMENT_U8}, {1, 36, ELEMENT_U32},
               {1, 44, ELEMENT_U16}, {2, 0, ELEMENT_U8})
MEMBERS_ANSWER(struct_packed, {0, 0, ELEMENT_U8}, {0, 1, ELEMENT_U32}, {0, 5, ELEMENT_U16},
               {1, 0, ELEMENT_U32})
MEMBERS_ANSWER(struct_small, {0, 0, ELEMENT_U8}, {1, 0, ELEMENT_U32}, {1, 8, ELEMENT_U32},
               {2, 0, ELEMENT_U32}, {2, 2, ELEMENT_U16})

enum { WIDTHS = 6, LANES = 34 };
static const size_t widths[WIDTHS] = {1, 2, 3, 4, 8, 16};

/* n[0] is the unsigned type of a lane's size. */
static uint32_t vector_lane(ProbeItem item)
{
    Member member = {.type = item.probe->n[0]};
    size_t lane = item.id % LANES;
    for (; lane >= widths[member.argument]; member.argument++)
        lane -= widths[member.argument];
    member.offset = (unsigned)(lane * element_size(member.type));
    return member_value(item, member);
}

static void generate_vectors(GArray *probes)
{
    static const ElementType unsigned_of_size[] = {
        [1] = ELEMENT_U8, [2] = ELEMENT_U16, [4] = ELEMENT_U32, [8] = ELEMENT_U64};
    for (ElementType type = 0; element_type_names[type]; type++) {
        const char *name = element_type_names[type];
        size_t size = element_size(type);
        ElementType bits = unsigned_of_size[size];
        Probe probe = {
            .name = probe_text("vectors-%s", name),
            .needs = type == ELEMENT_F64 ? "cl_khr_fp64"
                     : size == 8         ? "long"
                                         : NULL,
            .section = "vectors",
            .macros = probe_text("TYPE=%s BITS=%s", name, element_type_names[bits]),
            .answer = vector_lane,
            .n = {bits},
        };
        for (int i = 0; i < WIDTHS; i++)
            probe.args[i] = (ProbeArg){PASS_VALUE, size * (widths[i] == 3 ? 4 : widths[i])};
        g_array_append_val(probes, probe);
    }
}

static uint32_t changed_value(ProbeItem item)
{
    return item.in[0] + 2 * item.in[2] + (item.x & 1 ? 1 : 2) * item.id + item.x;
}

static uint32_t struct_large(ProbeItem item)
{
    return item.in[item.id % 200];
}

static uint32_t struct_changed(G_GNUC_UNUSED ProbeItem item)
{
    return 10;
}

static uint32_t struct_changed_uniformly(ProbeItem item)
{
    uint32_t changed = member_value(item, (Member){1, 0, ELEMENT_U32}) % 4;
    uint32_t read = (member_value(item, (Member){2, 0, ELEMENT_U32}) + item.id) % 4;
    return item.in[read] + (read == changed ? 10 : 0);
}

static uint32_t struct_changed_by_callee(ProbeItem item)
{
    return item.in[0] + item.in[1] + item.in[2] + item.in[3] + item.id;
}

static uint32_t constant_pointers(ProbeItem item)
{
    return item.in[item.x % PROBE_ITEMS] + *(const uint8_t *)&item.in[item.id] + item.in[22];
}

static uint32_t constant_variables(ProbeItem item)
{
    uint32_t entry = item.x % 3 + 1;
    return 19 * entry + (item.x % 6) * (item.x % 6) * 256 + ('a' + item.x % 7) * 65536;
}

static uint32_t local_pointers(ProbeItem item)
{
    return item.in[0] + 2 * item.in[1] + 2 * (item.in[2] % 256) + item.x % 65536;
}

static const char private_rule[] =
    "OpenCL C, Address Space Qualifiers, Inference: arguments are private";
static const char constant_rule[] = "OpenCL C, Address Space Qualifiers: constant";

#define VALUE(size) \
    { \
        PASS_VALUE, size \
    }

static const Probe rows[] = {
    {"mixed-values", .answer = mixed_values,
     .args = {VALUE(1), VALUE(16), VALUE(2), VALUE(1), VALUE(4), VALUE(4), VALUE(2), VALUE(8),
              VALUE(1), VALUE(4)}},
    {"changed-value", private_rule, .answer = changed_value, .args = {VALUE(4), VALUE(16)}},
    {"struct-padded", .answer = struct_padded, .args = {VALUE(1), VALUE(48), VALUE(1)}},
    {"struct-packed", .answer = struct_packed, .args = {VALUE(7), VALUE(4)}},
    {"struct-small", .answer = struct_small, .args = {VALUE(1), VALUE(12), VALUE(4)}},
    {"struct-large", .answer = struct_large, .args = {VALUE(800)}},
    {"struct-changed", private_rule, .answer = struct_changed, .args = {VALUE(16)}},
    {"struct-changed-uniformly", private_rule, .answer = struct_changed_uniformly,
     .args = {VALUE(16), VALUE(4), VALUE(4)}},
    {"struct-changed-by-callee", private_rule, .answer = struct_changed_by_callee,
     .args = {VALUE(16)}},
    {"constant-pointers", constant_rule, .answer = constant_pointers,
     .args = {{PASS_CONSTANT, 0}, {PASS_CONSTANT, 0}, {PASS_CONSTANT, 0}}},
    {"constant-variables", constant_rule, .answer = constant_variables},
    {"local-pointers", "OpenCL C, Alignment of Types", .answer = local_pointers,
     .args = {{PASS_LOCAL, 3}, {PASS_LOCAL, 64}, {PASS_LOCAL_PER_ITEM, 2}}},
    {"aliased-pointers", .answer = answer_stirred, .n = {2}, .args = {{PASS_OUTPUT, 0}}},
    {"null-pointer", .answer = answer_stirred, .args = {{PASS_NULL, 0}}},
    {0},
};

static const ProbeSet sets[] = {
    {"kinds", "OpenCL API, Setting Kernel Arguments", "arguments.cl", rows,
     .generate = generate_vectors},
    {0},
};

PROBE_FAMILY(argument, "kernel arguments: values, structs, constant and local memory", sets);
