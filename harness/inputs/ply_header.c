#include "inputs/ply_header.h"

typedef struct {
    uint64_t count;
    guint first_property, end_property;
} Element;

typedef struct {
    size_t length_bytes; /* Of a list's length; 0 for a single value. */
    size_t value_bytes;
} Property;

static size_t type_bytes(const char *type)
{
    if (strstr(type, "char") || strchr(type, '8'))
        return 1;
    if (strstr(type, "short") || strstr(type, "16"))
        return 2;
    return strstr(type, "double") || strstr(type, "64") ? 8 : 4;
}

/* `unknown` keeps the name of an element that assimp does not know, and so fails to step over. */
static bool add_element(PlyHeader *header, char **words, char **unknown, GError **error)
{
    static const char *const known[] = {"vertex", "face", "tristrips", "edge", "material", NULL};
    Element element = {g_ascii_strtoull(words[2], NULL, 10), header->properties->len,
                       header->properties->len};
    g_array_append_val(header->elements, element);
    if (element.count == 0)
        return true;
    header->records += element.count;
    header->ends_with_face = g_str_equal(words[1], "face");
    if (header->ends_with_face && *unknown)
        return fail(error, ERROR_INPUT, "assimp misreads faces that follow the element \"%.80s\"",
                    *unknown);
    if (!*unknown && !g_strv_contains(known, words[1]))
        *unknown = g_strdup(words[1]);
    return true;
}

static void add_property(PlyHeader *header, char **words)
{
    Element *element = &g_array_index(header->elements, Element, header->elements->len - 1);
    bool list = g_str_equal(words[1], "list") && words[3];
    Property property = {list ? type_bytes(words[2]) : 0, type_bytes(words[list ? 3 : 1])};
    if (element->count > 0 && element->end_property == element->first_property && !list)
        header->ends_with_face = false;
    g_array_append_val(header->properties, property);
    element->end_property++;
}

PlyHeader *ply_header_parse(const char *lines, GError **error)
{
    g_autoptr(PlyHeader) header = g_new0(PlyHeader, 1);
    header->elements = g_array_new(FALSE, FALSE, sizeof(Element));
    header->properties = g_array_new(FALSE, FALSE, sizeof(Property));
    g_autofree char *unknown = NULL;
    g_auto(GStrv) split = g_strsplit(lines, "\n", 0);
    for (char **line = split; *line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", 0);
        if (g_strv_length(words) < 3)
            continue;
        if (g_str_equal(words[0], "format"))
            header->big_endian = g_str_equal(words[1], "binary_big_endian");
        if (g_str_equal(words[0], "element") && !add_element(header, words, &unknown, error))
            return NULL;
        if (g_str_equal(words[0], "property") && header->elements->len > 0)
            add_property(header, words);
    }
    return g_steal_pointer(&header);
}

void ply_header_free(PlyHeader *header)
{
    g_array_unref(header->elements);
    g_array_unref(header->properties);
    g_free(header);
}

/* Advances `used` past one value or list, if the data holds it. */
static bool skip_property(const PlyHeader *header, Property property, const uint8_t *data,
                          size_t size, size_t *used)
{
    size_t bytes = property.length_bytes;
    if (bytes > size - *used)
        return false;
    uint64_t length = bytes == 0;
    for (size_t i = 0; i < bytes; i++)
        length = length << 8 | data[*used + (header->big_endian ? i : bytes - 1 - i)];
    *used += bytes;
    if (length > (size - *used) / property.value_bytes)
        return false;
    *used += length * property.value_bytes;
    return true;
}

bool ply_data_is_whole(const PlyHeader *header, const uint8_t *data, size_t size)
{
    size_t used = 0;
    for (guint e = 0; e < header->elements->len; e++) {
        Element element = g_array_index(header->elements, Element, e);
        uint64_t records = element.end_property > element.first_property ? element.count : 0;
        for (uint64_t record = 0; record < records; record++)
            for (guint p = element.first_property; p < element.end_property; p++)
                if (!skip_property(header, g_array_index(header->properties, Property, p), data,
                                   size, &used))
                    return false;
    }
    return true;
}
