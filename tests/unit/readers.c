/* Property tests of the suite, .npy and report readers: the fuzzers' seeds, changed at random. */
#include "tests/fuzz/readers.h"
#include "tests/fuzz/mutate.h"

typedef struct {
    const char *name;
    bool (*try)(const void *data, size_t size);
    int mutants; /* Of each seed. */
} Reader;

static GString *mutate_bytes(GBytes *seed, Random *random)
{
    GString *text = g_string_new_len(g_bytes_get_data(seed, NULL), (gssize)g_bytes_get_size(seed));
    uint32_t at = random_below(random, (uint32_t)text->len);
    uint32_t way = random_below(random, 4);
    if (way == 0)
        g_string_truncate(text, at);
    else if (way == 1)
        g_string_erase(text, at, 1);
    else
        text->str[at] = way == 2 ? (char)random_bits(random)
                                 : text->str[random_below(random, (uint32_t)text->len)];
    return text;
}

static void try_mutants(const Reader *reader, const char *path)
{
    g_autoptr(GBytes) seed = file_read(path, 1 << 16, NULL);
    size_t size = 0;
    const void *data = g_bytes_get_data(seed, &size);
    g_assert_true(reader->try(data, size));
    Random random = {size};
    int accepted = 0;
    for (int i = 0; i < reader->mutants; i++) {
        GString *by_value = i % 2 ? mutate_json(data, size, &random) : NULL;
        g_autoptr(GString) mutant = by_value ? by_value : mutate_bytes(seed, &random);
        accepted += reader->try(mutant->str, mutant->len);
    }
    /* Otherwise half of the properties were never checked. */
    g_assert_cmpint(accepted, >, reader->mutants / 20);
    g_assert_cmpint(accepted, <, reader->mutants - reader->mutants / 20);
}

static void test_reader(const void *pointer)
{
    const Reader *reader = pointer;
    const char *directory =
        g_test_get_filename(G_TEST_DIST, "tests/fuzz/seeds", reader->name, NULL);
    g_autoptr(GDir) seeds = g_dir_open(directory, 0, NULL);
    g_assert_nonnull(seeds);
    for (const char *name; (name = g_dir_read_name(seeds));) {
        g_autofree char *path = g_build_filename(directory, name, NULL);
        try_mutants(reader, path);
    }
}

int main(int argc, char **argv)
{
    static const Reader readers[] = {
        {"suite", try_suite, 600}, {"npy", try_npy, 5000}, {"report", try_report, 1000}};
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        g_autofree char *path = g_strconcat("/readers/", readers[i].name, NULL);
        g_test_add_data_func(path, &readers[i], test_reader);
    }
    return g_test_run();
}
