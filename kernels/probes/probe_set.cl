/* Starts the program of every probe set. `in` has ITEMS words, none of them zero. A launch may
 * have more than ITEMS work-items: the extra ones take part, but store nothing. */

#define BUFFERS global uint *out, global const uint *in
#define ID ((uint)get_global_id(0))
#define LOCAL_ID ((uint)get_local_id(0))
#define GROUP_SIZE ((uint)get_local_size(0))
#define GROUP_START (ID - LOCAL_ID)
/* This work-item's word. */
#define WORD in[ID % ITEMS]
/* A value that the compiler cannot know. */
#define HIDDEN(value) ((value) + (in[0] == 0))

uint stir(uint x)
{
    return (x ^ (x >> 15)) * 2654435761u + 12345u;
}

void store_at(global uint *out, uint index, uint value)
{
    if (index < ITEMS)
        out[index] = value;
}

#define ANSWER(value) store_at(out, ID, value)
