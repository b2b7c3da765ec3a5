/* Control flow and private memory, without barriers. */

/* Never returns zero for an x that is not, but a compiler cannot tell. */
uint xorshift(uint x)
{
    x ^= x << 13;
    x ^= x >> 17;
    return x ^ (x << 5);
}

//// counted_loop
kernel void KERNEL(BUFFERS)
{
    uint x = WORD, count = 0, trips = ID == 3 ? TRIPS : ID % 8;
    for (uint i = 0; i < trips; i++) {
        x = xorshift(x);
        count += x != 0;
    }
    ANSWER(count);
}

//// long_nested_loops
kernel void long_nested_loops(BUFFERS)
{
    uint x = WORD, count = 0, trips = ID == 3 ? 1000 : ID % 2;
    for (uint i = 0; i < trips; i++) {
        for (uint j = 0; j < HIDDEN(10); j++) {
            for (uint k = 0; k < HIDDEN(10) && x != 0; k++, count++)
                x = xorshift(x);
        }
    }
    ANSWER(count);
}

//// loop_after_search
/* Only memory ends the first loop, so a vector's unused lanes, which load nothing, never leave it.
 * They must hold up neither that loop nor the next. */
kernel void loop_after_search(BUFFERS)
{
    uint place = ID;
    while (in[place % ITEMS] % 4 != 3)
        place++;
    uint x = in[place % ITEMS];
    for (uint i = 0; i < HIDDEN(5); i++)
        x = stir(x);
    ANSWER(x);
}

//// break_and_continue
kernel void break_and_continue(BUFFERS)
{
    uint x = WORD;
    for (uint i = 0; i < 6; i++) {
        if ((WORD >> i) & 1)
            continue;
        for (uint j = i; j < 9; j++) {
            x = stir(x + j);
            if (x % 4 == 0)
                break;
            if (x % 4 == 1)
                continue;
            x += i;
        }
        if (x % 8 == 7)
            break;
    }
    ANSWER(x);
}

//// divergent_while
kernel void divergent_while(BUFFERS)
{
    uint n = WORD % 97 + 1, steps = 0, peak = 0;
    while (n != 1) {
        if (n % 2) {
            n = 3 * n + 1;
            peak = n > peak ? n : peak;
        } else {
            do
                n /= 2;
            while (n % 2 == 0);
        }
        steps++;
    }
    ANSWER(peak * 1000 + steps);
}

//// switch_fallthrough
kernel void switch_fallthrough(BUFFERS)
{
    uint x = WORD;
    for (uint i = 0; i < HIDDEN(4); i++) {
        switch ((int)(x % 11) - 2) {
        case -2:
            x += 7;
        case 0:
            x = stir(x);
            break;
        case 1:
        case 2:
            x ^= 0x5555;
            continue;
        default:
            x *= 3;
        case 7:
            x -= i;
        }
        x = stir(x);
    }
    ANSWER(x);
}

//// goto_and_return
kernel void goto_and_return(BUFFERS)
{
    uint x = WORD, tries = 0;
again:
    for (uint i = 0; i < 3; i++) {
        x = stir(x);
        if (x % 8 == 0) {
            ANSWER(tries);
            return;
        }
        if (x % 8 == 1)
            goto done;
    }
    if (++tries < 4)
        goto again;
    x = ~x;
done:
    ANSWER(x);
}

//// short_circuit
bool note(uint *trace, uint x, uint bit)
{
    *trace = *trace * 8 + bit;
    return (x >> bit) & 1;
}

kernel void short_circuit(BUFFERS)
{
    uint x = WORD, trace = 0;
    bool result = (note(&trace, x, 1) && note(&trace, x, 2)) ||
                  (note(&trace, x, 3) ? note(&trace, x, 4) : !note(&trace, x, 5));
    ANSWER(trace * 2 + result);
}

//// narrow_counters
kernel void narrow_counters(BUFFERS)
{
    uint x = WORD, sum = 0;
    for (uchar c = 240 + x % 16; c != (x >> 4) % 16; c++)
        sum = sum * 3 + c;
    for (short s = (x >> 8) % 16; s > -9; s -= 3)
        sum = sum * 3 + s;
    ANSWER(sum);
}

//// guarded_operations
/* A compiler that runs both sides of a branch must not divide by zero or follow the wild index. */
kernel void guarded_operations(BUFFERS)
{
    uint x = WORD, divisor = x % 4, index = x & 4 ? x % ITEMS : x | 0x10000000;
    if (divisor != 0)
        x = x / divisor + x % divisor;
    if (index < ITEMS)
        x += in[index];
    ANSWER(x);
}

//// private_array
kernel void private_array(BUFFERS)
{
    uint sorted[9], x = WORD;
    for (int i = 0; i < 9; i++, x = stir(x)) {
        int place = i;
        for (; place > 0 && sorted[place - 1] > x; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = x;
    }
    ANSWER(sorted[WORD % 9]);
}

//// large_private_array
kernel void large_private_array(BUFFERS)
{
    uint table[16][16], x = WORD;
    for (uint i = 0; i < 256; i++)
        table[(i + x) % 16][i / 16] = x + i;
    ANSWER(table[(x >> 4) % 16][(x >> 8) % 16]);
}

//// private_initializers
kernel void private_initializers(BUFFERS)
{
    uint x = WORD, sum = 0;
    for (uint i = 0; i < HIDDEN(2); i++, x >>= 8) {
        ushort fresh[8] = {3, 1, 4};
        fresh[x % 8] += 100;
        sum = sum * 1000 + fresh[(x >> 3) % 8];
    }
    ANSWER(sum);
}

//// private_zeros
/* Compilers clear such an array with a call of their own, not by copying a constant. */
kernel void private_zeros(BUFFERS)
{
    uint x = WORD, words[8] = {0};
    words[x % 8] = x;
    ANSWER(words[(x >> 3) % 8]);
}

//// private_struct
typedef struct {
    float distance;
    int index;
} Nearest;

kernel void private_struct(BUFFERS)
{
    Nearest nearest = {MAXFLOAT, -1};
    if (WORD % 2)
        nearest.distance = as_float(WORD);
    ANSWER(as_uint(nearest.distance) + nearest.index);
}

//// calls_with_structs
typedef struct {
    uchar tag;
    uint words[5];
    ushort last;
} Record;

__attribute__((noinline)) Record advance(Record record, uint *calls)
{
    record.words[record.tag % 5] += record.last;
    record.tag++;
    ++*calls;
    return record;
}

kernel void calls_with_structs(BUFFERS)
{
    uint x = WORD, calls = 0;
    Record first = {x % 5, {1, 2, 3, 4, 5}, x >> 16};
    Record second = x & 256 ? advance(advance(first, &calls), &calls) : advance(first, &calls);
    ANSWER(second.words[(x >> 9) % 5] * 64 + first.words[x % 5] * 4 + calls);
}

//// chosen_pointers
kernel void chosen_pointers(BUFFERS)
{
    uint x = WORD, a = 1, b = 2, c[2] = {3, 4};
    uint *places[4] = {&a, &b, c, c + 1};
    for (uint i = 0; i < 4; i++)
        *places[(x >> 2 * i) % 4] += 4;
    global const uint *word = x & 256 ? in + ITEMS - 1 : in + 7;
    ANSWER((a | b << 8 | c[0] << 16 | c[1] << 24) + word[-(int)(x % 8)]);
}

//// byte_stores
/* Neighbouring work-items write the bytes of one word, so none may rewrite the whole word. */
kernel void byte_stores(BUFFERS)
{
    if (ID >= ITEMS)
        return;
    for (uint byte = ID; byte < ITEMS * 4; byte += ITEMS) {
        union {
            uint word;
            uchar bytes[4];
        } value = {stir(in[byte / 4])};
        ((global uchar *)out)[byte] = value.bytes[byte % 4];
    }
}
