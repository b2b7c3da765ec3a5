#include "repro/listing.h"

#include <string.h>

#include "repro/c_text.h"

/* Bytes of one array, and characters of all, past which data goes to files. */
enum { MOST_INLINE_BYTES = 1 << 18, MOST_INLINE_TEXT = 1 << 21 };

Listing *listing_new(const Job *job)
{
    Listing *listing = g_new(Listing, 1);
    *listing = (Listing){
        .job = job,
        .identifiers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .buffers = g_new0(const char *, job->buffers->len),
        .kernels = g_new0(const char *, job->steps->len),
        .samplers = g_hash_table_new(NULL, NULL),
        .needs = g_hash_table_new(g_str_hash, g_str_equal),
        .declarations = g_string_new(NULL),
        .loading = g_string_new(NULL),
        .arrays = g_string_new(NULL),
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .data =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
    };
    return listing;
}

void listing_free(Listing *listing)
{
    g_hash_table_unref(listing->identifiers);
    g_free(listing->buffers);
    g_free(listing->kernels);
    g_hash_table_unref(listing->samplers);
    g_hash_table_unref(listing->needs);
    g_string_free(listing->declarations, TRUE);
    g_string_free(listing->loading, TRUE);
    g_string_free(listing->arrays, TRUE);
    g_hash_table_unref(listing->files);
    g_hash_table_unref(listing->data);
    g_free(listing);
}

void listing_need(Listing *listing, const char *feature)
{
    g_hash_table_add(listing->needs, (char *)feature);
}

char *listing_initializer(const void *data, size_t size, const char **type)
{
    size_t width = size % sizeof(uint32_t) == 0 ? sizeof(uint32_t) : 1;
    *type = width == 1 ? "uint8_t" : "uint32_t";
    GString *text = g_string_new("{");
    for (size_t at = 0; at < size; at += width) {
        uint32_t word = 0;
        memcpy(&word, (const char *)data + at, width);
        g_string_append_printf(text, word < 1 << 24 ? "%s%u" : "%s0x%08x", at ? ", " : "", word);
    }
    return g_string_free(g_string_append_c(text, '}'), FALSE);
}

static void add_array(Listing *listing, const char *variable, const void *data, size_t size)
{
    const char *type = NULL;
    g_autofree char *initializer = listing_initializer(data, size, &type);
    g_autofree char *declaration =
        g_strdup_printf("static const %s %s[%zu]", type, variable,
                        strcmp(type, "uint8_t") == 0 ? size : size / sizeof(uint32_t));
    g_string_append_printf(listing->declarations, "%s;\n", declaration);
    g_string_append_printf(listing->arrays, "\n%s =\n", declaration);
    c_append_statement(listing->arrays, "%s;", initializer);
}

const char *listing_data(Listing *listing, const char *name, const void *data, size_t size)
{
    if (size == 0)
        return "NULL";
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    const char *variable = g_hash_table_lookup(listing->data, bytes);
    if (variable)
        return variable;
    variable = c_identifier(listing->identifiers, "data", name);
    g_hash_table_insert(listing->data, g_bytes_ref(bytes), (char *)variable);
    if (size <= MOST_INLINE_BYTES && listing->arrays->len <= MOST_INLINE_TEXT) {
        add_array(listing, variable, data, size);
        return variable;
    }
    char *file = g_strconcat(DATA_FILE_PREFIX, variable, DATA_FILE_SUFFIX, NULL);
    g_hash_table_insert(listing->files, file, bytes);
    listing_need(listing, "FILES");
    g_string_append_printf(listing->declarations, "static const void *%s;\n", variable);
    c_append_statement(listing->loading, "%s = load(\"%s\", %zu);", variable, file, size);
    return variable;
}
