/* Barriers in every shape of uniform control flow. Most probes pass words round a ring in local
 * memory, stirring them on the way, and store each where it started: the answer is the same at any
 * work-group size, but only if every barrier held and every private value survived it. */

#define RING_BUFFERS BUFFERS, local uint *ring
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define START uint x = WORD, home = LOCAL_ID
#define SEND \
    ring[LOCAL_ID] = x; \
    SYNC
#define RECEIVE \
    x = stir(ring[(LOCAL_ID + 1) % GROUP_SIZE]); \
    home = (home + 1) % GROUP_SIZE
#define PASS \
    SEND; \
    RECEIVE; \
    SYNC
#define FINISH store_at(out, GROUP_START + home, x)
/* Uniform within a work-group, but not across them. */
#define GROUP ((uint)get_group_id(0))

uint stir_times(uint x, uint times)
{
    for (uint i = 0; i < times; i++)
        x = stir(x);
    return x;
}

//// barrier_straight
kernel void barrier_straight(RING_BUFFERS)
{
    START;
    PASS;
    SEND;
    RECEIVE;
    FINISH;
}

//// barrier_loop
kernel void barrier_loop(RING_BUFFERS)
{
    START;
    for (int i = 0; i < 5; i++) {
        PASS;
    }
    FINISH;
}

//// barrier_loop_by_group
kernel void barrier_loop_by_group(RING_BUFFERS)
{
    START;
    for (uint i = 0; i < GROUP % 4; i++) {
        PASS;
    }
    x = stir_times(x, 3 - GROUP % 4);
    FINISH;
}

//// barrier_nested_loops
kernel void barrier_nested_loops(RING_BUFFERS)
{
    START;
    uint i = 0;
    do {
        for (uint j = 0; j < i; j++) {
            PASS;
        }
        x = stir(x);
    } while (++i < HIDDEN(4));
    FINISH;
}

//// barrier_break
kernel void barrier_break(RING_BUFFERS)
{
    START;
    for (uint i = 0;; i++) {
        SEND;
        RECEIVE;
        if (i == GROUP % 3)
            break;
        SYNC;
    }
    x = stir_times(x, 2 - GROUP % 3);
    FINISH;
}

//// barrier_continue
kernel void barrier_continue(RING_BUFFERS)
{
    START;
    for (uint i = 0; i < HIDDEN(6); i++) {
        if ((i + GROUP) % 3 == 0) {
            x = stir(x);
            continue;
        }
        PASS;
    }
    FINISH;
}

//// barrier_if_else
kernel void barrier_if_else(RING_BUFFERS)
{
    START;
    if (GROUP % 2) {
        PASS;
        if (GROUP % 4 == 1) {
            PASS;
        } else {
            x = stir(x);
        }
    } else {
        x = stir(x);
        PASS;
    }
    FINISH;
}

//// barrier_switch
kernel void barrier_switch(RING_BUFFERS)
{
    START;
    for (uint i = 0; i < HIDDEN(3); i++) {
        switch ((GROUP + i) % 3) {
        case 0:
            PASS;
        case 1:
            PASS;
            break;
        default:
            x = stir(x);
        }
    }
    FINISH;
}

//// barrier_early_return
kernel void barrier_early_return(RING_BUFFERS)
{
    START;
    for (uint i = 0; i < HIDDEN(3); i++) {
        if (i == GROUP % 4) {
            x = stir_times(x, 3 - i);
            FINISH;
            return;
        }
        PASS;
    }
    FINISH;
}

//// barrier_in_functions
uint2 pass_once(local uint *ring, uint x, uint home)
{
    PASS;
    return (uint2)(x, home);
}

__attribute__((noinline)) void pass_often(local uint *ring, uint2 *state, uint times)
{
    while (times--)
        *state = pass_once(ring, (*state).x, (*state).y);
}

kernel void barrier_in_functions(RING_BUFFERS)
{
    uint2 state = (uint2)(WORD, LOCAL_ID);
    pass_often(ring, &state, GROUP % 3);
    pass_often(ring, &state, 3 - GROUP % 3);
    store_at(out, GROUP_START + state.y, state.x);
}

//// barrier_after_divergence
kernel void barrier_after_divergence(RING_BUFFERS)
{
    START;
    for (uint i = 0; i < HIDDEN(3); i++) {
        uint early = (x + LOCAL_ID) % 4;
        for (uint j = 0; j < early; j++)
            x = stir(x);
        SYNC;
        if (early < 3)
            x = stir_times(x, 3 - early);
        PASS;
    }
    FINISH;
}

//// barrier_before_divergence
/* The conditional barrier has no other after it, and the work-items then part ways. */
kernel void barrier_before_divergence(RING_BUFFERS)
{
    START;
    if (GROUP % 3 != HIDDEN(2)) {
        SEND;
        RECEIVE;
    } else {
        x = stir(x);
    }
    if (LOCAL_ID % 2) {
        x = stir(x);
        FINISH;
        return;
    }
    x = stir_times(x, HIDDEN(1));
    FINISH;
}

//// barrier_shared_tail
/* A path with barriers and one without end alike, in a store that only some work-items make. A
 * compiler that merges the two endings must still let each work-item decide for itself. */
kernel void barrier_shared_tail(RING_BUFFERS)
{
    uint x = WORD;
    bool stores = ID < ITEMS && x % 2;
    ANSWER(x);
    if (HIDDEN(0)) {
        if (stores)
            out[ID] = 0;
        return;
    }
    SEND;
    x = stir(ring[LOCAL_ID]);
    SYNC;
    if (stores)
        out[ID] = x;
}

//// barrier_local_exit
/* The loop's condition is uniform, but comes from memory that one work-item wrote. The
 * count makes a faulty driver give a wrong answer rather than hang. */
kernel void barrier_local_exit(RING_BUFFERS)
{
    local uint left;
    START;
    if (LOCAL_ID == 0)
        left = HIDDEN(4);
    SYNC;
    for (uint trips = 0; left > 0 && trips < 9; trips++) {
        SEND;
        RECEIVE;
        if (LOCAL_ID == GROUP_SIZE - 1)
            left--;
        SYNC;
    }
    FINISH;
}

//// barrier_private_values
/* An array, a vector and narrow values are live across the barriers. */
kernel void barrier_private_values(RING_BUFFERS)
{
    START;
    uint last = in[(GROUP_START + (LOCAL_ID + 3) % GROUP_SIZE) % ITEMS], history[3];
    uint3 lanes = (uint3)(last, last >> 8, last >> 16);
    uchar narrow = last;
    bool odd = last & 1;
    for (uint i = 0; i < HIDDEN(3); i++) {
        history[i] = last + i;
        PASS;
        lanes = lanes.yzx + narrow++;
    }
    x += history[last % 3] + (odd ? lanes.x : lanes.z);
    FINISH;
}

//// barrier_global_fence
kernel void barrier_global_fence(BUFFERS, global uint *scratch)
{
    START;
    for (uint i = 0; i < HIDDEN(3); i++) {
        scratch[ID] = x;
        barrier(CLK_GLOBAL_MEM_FENCE);
        x = stir(scratch[GROUP_START + (LOCAL_ID + 1) % GROUP_SIZE]);
        home = (home + 1) % GROUP_SIZE;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    FINISH;
}

//// local_reduction
/* Every group sums all the input. */
kernel void local_reduction(BUFFERS, local uint *sums)
{
    sums[LOCAL_ID] = 0;
    for (uint i = LOCAL_ID; i < ITEMS; i += GROUP_SIZE)
        sums[LOCAL_ID] += in[i];
    for (uint live = GROUP_SIZE; live > 1; live = (live + 1) / 2) {
        SYNC;
        if (LOCAL_ID < live / 2)
            sums[LOCAL_ID] += sums[LOCAL_ID + (live + 1) / 2];
    }
    SYNC;
    ANSWER(sums[0] + ID);
}

//// local_scan
/* A running sum of the differences between words gives the words back. */
kernel void local_scan(BUFFERS, local uint *from, local uint *to)
{
    from[LOCAL_ID] = WORD - (LOCAL_ID > 0 ? in[(ID - 1) % ITEMS] : 0);
    SYNC;
    for (uint reach = 1; reach < GROUP_SIZE; reach *= 2) {
        to[LOCAL_ID] = from[LOCAL_ID] + (LOCAL_ID >= reach ? from[LOCAL_ID - reach] : 0);
        SYNC;
        local uint *swap = from;
        from = to;
        to = swap;
    }
    ANSWER(stir(from[LOCAL_ID]));
}

//// local_arrays
/* Arrays of several types side by side, each filled by many work-items and read by others. */
kernel void local_arrays(BUFFERS)
{
    local uchar bytes[15];
    local uint4 vectors[3];
    local ushort tile[3][5];
    uint x = WORD;
    for (uint i = LOCAL_ID; i < 15; i += GROUP_SIZE) {
        bytes[i] = in[i];
        tile[i % 3][i / 3] = in[i] >> 16;
        if (i < 3)
            vectors[i] = (uint4)(in[i], 1, 2, ~in[i]);
    }
    SYNC;
    ANSWER(bytes[x % 15] + tile[x % 3][x % 5] + vectors[x % 3].w);
}

//// async_copies
/* Both directions, plain and strided, with two copies sharing an event. */
kernel void async_copies(BUFFERS, local uint *ring, global uint *scratch)
{
    local uint table[16];
    event_t event = async_work_group_copy(table, in, 8, 0);
    event = async_work_group_strided_copy(table + 8, in + 100, 8, 3, event);
    wait_group_events(1, &event);
    ring[LOCAL_ID] = table[WORD % 16] + ID;
    SYNC;
    event = async_work_group_strided_copy(scratch + 2 * GROUP_START, ring, GROUP_SIZE, 2, 0);
    wait_group_events(1, &event);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    ring[LOCAL_ID] = stir(scratch[2 * ID]);
    SYNC;
    if (GROUP_START < ITEMS) {
        event =
            async_work_group_copy(out + GROUP_START, ring, min(GROUP_SIZE, ITEMS - GROUP_START), 0);
        wait_group_events(1, &event);
    }
}

//// barrier_3d
/* The ring runs through a work-group of three dimensions. */
kernel void barrier_3d(RING_BUFFERS)
{
    uint size = get_local_size(0) * get_local_size(1) * get_local_size(2);
    uint start = get_group_id(2) * size;
    uint place = (get_local_id(0) * get_local_size(1) + get_local_id(1)) * get_local_size(2) +
                 get_local_id(2);
    uint x = in[start + place];
    for (uint i = 0; i < HIDDEN(3); i++) {
        ring[place] = x;
        SYNC;
        x = stir(ring[(place + 1) % size]);
        SYNC;
    }
    out[start + (place + 3) % size] = x;
}
