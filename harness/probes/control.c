/* Control flow, private memory, barriers and local memory. */
#include <stdlib.h>

#include "probes/probe_set.h"

static uint32_t stir(uint32_t x)
{
    return probe_stir(x, 1);
}

static uint32_t counted_loop(ProbeItem item)
{
    return item.id == 3 ? (uint32_t)item.probe->n[0] : item.id % 8;
}

static uint32_t long_nested_loops(ProbeItem item)
{
    return item.id == 3 ? 100000 : item.id % 2 * 100;
}

static uint32_t loop_after_search(ProbeItem item)
{
    uint32_t place = item.id;
    while (item.in[place % PROBE_ITEMS] % 4 != 3)
        place++;
    return probe_stir(item.in[place % PROBE_ITEMS], 5);
}

static uint32_t break_and_continue(ProbeItem item)
{
    uint32_t x = item.x;
    bool going = true;
    for (uint32_t i = 0; i < 6 && going; i++) {
        bool inner = !((item.x >> i) & 1);
        for (uint32_t j = i; j < 9 && inner; j++) {
            x = stir(x + j);
            inner = x % 4 != 0;
            x += x % 4 > 1 ? i : 0;
        }
        going = (item.x >> i) & 1 || x % 8 != 7;
    }
    return x;
}

static uint32_t divergent_while(ProbeItem item)
{
    uint32_t steps = 0;
    uint32_t peak = 0;
    for (uint32_t n = item.x % 97 + 1; n != 1; steps++) {
        peak = n % 2 ? MAX(peak, 3 * n + 1) : peak;
        n = n % 2 ? 3 * n + 1 : n >> g_bit_nth_lsf(n, -1);
    }
    return peak * 1000 + steps;
}

static uint32_t switch_fallthrough(ProbeItem item)
{
    uint32_t x = item.x;
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t choice = x % 11;
        if (choice == 0 || choice == 2)
            x = probe_stir(choice == 0 ? x + 7 : x, 2);
        else if (choice == 3 || choice == 4)
            x ^= 0x5555;
        else
            x = stir((choice == 9 ? x : x * 3) - i);
    }
    return x;
}

static uint32_t goto_and_return(ProbeItem item)
{
    uint32_t x = item.x;
    for (uint32_t i = 0; i < 12; i++) {
        x = stir(x);
        if (x % 8 < 2)
            return x % 8 == 0 ? i / 3 : x;
    }
    return ~x;
}

/* The octal digits list the operands that were evaluated. */
static uint32_t short_circuit(ProbeItem item)
{
    if ((item.x & 6) == 6)
        return 012 * 2 + 1;
    uint32_t trace = item.x & 2 ? 01230 : 0130;
    return item.x & 8 ? (trace + 4) * 2 + !!(item.x & 16) : (trace + 5) * 2 + !(item.x & 32);
}

static uint32_t narrow_counters(ProbeItem item)
{
    uint32_t sum = 0;
    for (uint32_t c = 240 + item.x % 16; c < 256 + (item.x >> 4) % 16; c++)
        sum = sum * 3 + c % 256;
    for (int s = (int)(item.x >> 8) % 16; s > -9; s -= 3)
        sum = sum * 3 + (uint32_t)s;
    return sum;
}

static uint32_t guarded_operations(ProbeItem item)
{
    uint32_t divisor = item.x % 4;
    return (divisor ? item.x / divisor + item.x % divisor : item.x) +
           (item.x & 4 ? item.in[item.x % PROBE_ITEMS] : 0);
}

static int compare_words(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a;
    uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static uint32_t private_array(ProbeItem item)
{
    uint32_t words[9];
    for (uint32_t i = 0; i < 9; i++)
        words[i] = probe_stir(item.x, i);
    qsort(words, 9, sizeof *words, compare_words);
    return words[item.x % 9];
}

static uint32_t large_private_array(ProbeItem item)
{
    return item.x + (item.x >> 8) % 16 * 16 + ((item.x >> 4) - item.x) % 16;
}

static uint32_t private_initializers(ProbeItem item)
{
    static const uint32_t fresh[8] = {3, 1, 4};
    uint32_t sum = 0;
    for (uint32_t i = 0, x = item.x; i < 2; i++, x >>= 8)
        sum = sum * 1000 + fresh[(x >> 3) % 8] + (x % 8 == (x >> 3) % 8 ? 100 : 0);
    return sum;
}

static uint32_t private_zeros(ProbeItem item)
{
    return item.x % 8 == (item.x >> 3) % 8 ? item.x : 0;
}

static uint32_t private_struct(ProbeItem item)
{
    static const uint32_t largest_float = 0x7f7fffff;
    return (item.x % 2 ? item.x : largest_float) - 1;
}

static uint32_t calls_with_structs(ProbeItem item)
{
    uint32_t calls = item.x & 256 ? 2 : 1;
    uint32_t tag = item.x % 5;
    uint32_t read = (item.x >> 9) % 5;
    uint32_t word = read + 1 + ((read + 5 - tag) % 5 < calls ? item.x >> 16 : 0);
    return word * 64 + (tag + 1) * 4 + calls;
}

static uint32_t chosen_pointers(ProbeItem item)
{
    uint32_t bytes = 0x04030201;
    for (uint32_t i = 0; i < 4; i++)
        bytes += 4U << (item.x >> 2 * i) % 4 * 8;
    return bytes + item.in[(item.x & 256 ? PROBE_ITEMS - 1 : 7) - item.x % 8];
}

static const char private_rule[] = "OpenCL C, Address Space Qualifiers: private";

#define LOOP(trips) \
    .section = "counted_loop", .macros = "TRIPS=" #trips, .answer = counted_loop, .n = {trips}

static const Probe flow[] = {
    /* On either side of 65,535, where a known driver stops. */
    {"medium-loop", LOOP(60000)},
    {"long-loop", LOOP(100000)},
    {"long-nested-loops", .answer = long_nested_loops},
    {"loop-after-search", .answer = loop_after_search},
    {"break-and-continue", .answer = break_and_continue},
    {"divergent-while", .answer = divergent_while},
    {"switch-fallthrough", .answer = switch_fallthrough},
    {"goto-and-return", .answer = goto_and_return},
    {"short-circuit", "OpenCL C, Logical Operators", .answer = short_circuit},
    {"narrow-counters", .answer = narrow_counters},
    {"guarded-operations", .answer = guarded_operations},
    {"private-array", private_rule, .answer = private_array},
    {"large-private-array", private_rule, .answer = large_private_array},
    {"private-initializers", private_rule, .answer = private_initializers},
    {"private-zeros", private_rule, .answer = private_zeros},
    {"private-struct", private_rule, .answer = private_struct},
    {"calls-with-structs", .answer = calls_with_structs},
    {"chosen-pointers", private_rule, .answer = chosen_pointers},
    {"byte-stores", "OpenCL C, Byte-Addressable Storage", .answer = answer_stirred, .n = {1}},
    {0},
};

static uint32_t barrier_shared_tail(ProbeItem item)
{
    return probe_stir(item.x, item.x % 2);
}

static uint32_t barrier_private_values(ProbeItem item)
{
    uint32_t added = item.x % 256 + (item.x + 1) % 256 + (item.x + 2) % 256;
    uint32_t lane = item.x & 1 ? item.x : item.x >> 16;
    return probe_stir(item.x, 3) + item.x + item.x % 3 + lane + added;
}

static uint32_t local_reduction(ProbeItem item)
{
    uint32_t sum = item.id;
    for (int i = 0; i < PROBE_ITEMS; i++)
        sum += item.in[i];
    return sum;
}

static uint32_t local_arrays(ProbeItem item)
{
    return item.in[item.x % 15] % 256 + (item.in[item.x % 5 * 3 + item.x % 3] >> 16) +
           ~item.in[item.x % 3];
}

static uint32_t async_copies(ProbeItem item)
{
    uint32_t entry = item.x % 16;
    return stir(item.in[entry < 8 ? entry : 100 + (entry - 8) * 3] + item.id);
}

/* The swept size has one dimension, so this launch keeps a shape of its own. */
static void add_3d_launch(const ProbeRun *run)
{
    Step *step = probe_launch_plain(run);
    step->swept = false;
    step->dimensions = 3;
    step->local[0] = step->global[0] = 2;
    step->local[1] = step->global[1] = 4;
    step->local[2] = 2;
    step->global[2] = PROBE_ITEMS / 8;
}

static const ProbeKind in_3d = {.expect = probe_expect_answers, .add_steps = add_3d_launch};

static const char local_rule[] = "OpenCL C, Address Space Qualifiers: local";

#define WORD_EACH \
    { \
        PASS_LOCAL_PER_ITEM, 4 \
    }
/* Passes words round a ring, and stirs each so many times. */
#define RING(stirs) .answer = answer_stirred, .n = {stirs}, .args = {WORD_EACH}

static const Probe barriers[] = {
    {"barrier-straight", RING(2)},
    {"barrier-loop", RING(5)},
    {"barrier-loop-by-group", RING(3)},
    {"barrier-nested-loops", RING(10)},
    {"barrier-break", RING(3)},
    {"barrier-continue", RING(6)},
    {"barrier-if-else", RING(2)},
    {"barrier-switch", RING(4)},
    {"barrier-early-return", RING(3)},
    {"barrier-in-functions", RING(3)},
    {"barrier-after-divergence", RING(12)},
    {"barrier-before-divergence", RING(2)},
    {"barrier-shared-tail", .answer = barrier_shared_tail, .args = {WORD_EACH}},
    {"barrier-local-exit", RING(4)},
    {"barrier-private-values", .answer = barrier_private_values, .args = {WORD_EACH}},
    {"barrier-global-fence", .answer = answer_stirred, .n = {3}, .args = {{PASS_SCRATCH, 4}}},
    {"barrier-3d", .answer = answer_stirred, .n = {3}, .args = {{PASS_LOCAL, 64}}, .kind = &in_3d},
    {"local-reduction", .answer = local_reduction, .args = {WORD_EACH}},
    {"local-scan", .answer = answer_stirred, .n = {1}, .args = {WORD_EACH, WORD_EACH}},
    {"local-arrays", local_rule, .answer = local_arrays},
    {"async-copies", "OpenCL C, Async Copies From Global to Local Memory, Local to Global Memory",
     .answer = async_copies, .args = {WORD_EACH, {PASS_SCRATCH, 8}}},
    {0},
};

static const ProbeSet sets[] = {
    {"flow", "OpenCL C, The OpenCL C Programming Language (statements are C99's)", "flow.cl",
     .probes = flow},
    {"barriers", "OpenCL C, Synchronization Functions", "barriers.cl", .probes = barriers},
    {0},
};

PROBE_FAMILY(control, "loops, branches, private memory, barriers and local memory", sets);
