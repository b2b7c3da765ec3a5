/* Work for the probes of memory objects and queues to arrange. */

//// stir_words
kernel void stir_words(BUFFERS, uint times)
{
    uint x = WORD;
    for (uint i = 0; i < times; i++)
        x = stir(x);
    ANSWER(x);
}
