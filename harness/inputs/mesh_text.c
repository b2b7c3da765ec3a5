#include "inputs/mesh_text.h"

#include "inputs/ply_header.h"

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

static const char *last_line(const GString *text)
{
    const char *previous_end = text->len > 0 ? memrchr(text->str, '\n', text->len - 1) : NULL;
    return previous_end ? previous_end + 1 : text->str;
}

static size_t count_words(const char *line)
{
    size_t words = 1;
    for (; *line && *line != '\n'; line++)
        words += *line == ' ';
    return words;
}

static bool starts_with(const char *line, const char *prefix)
{
    return g_ascii_strncasecmp(line, prefix, strlen(prefix)) == 0;
}

/* Appends text in the form of MeshText.contents, and without comments. */
static void append_tidy(MeshText *text, const char *data, size_t size)
{
    GString *out = text->contents;
    bool in_line = false;
    bool in_comment = false;
    bool after_space = false;
    for (size_t i = 0; i < size; i++) {
        char c = data[i];
        if (c == '\n' || c == '\r') {
            if (in_line)
                g_string_append_c(out, '\n');
            in_line = in_comment = false;
        } else if (in_comment || c == '#') {
            in_comment = true;
        } else if ((unsigned char)c <= ' ') {
            after_space = true;
        } else {
            if (in_line && after_space)
                g_string_append_c(out, ' ');
            g_string_append_c(out, c);
            in_line = true;
            after_space = false;
        }
    }
    if (in_line)
        g_string_append_c(out, '\n');
    text->ends_mid_line = in_line;
}

static bool append_decoded(MeshText *text, const char *data, size_t size, GError **error)
{
    g_autofree char *converted = NULL;
    if (starts_with(data, "\xff\xfe") || starts_with(data, "\xfe\xff")) {
        data = converted = g_convert(data, (gssize)size, "UTF-8", "UTF-16", NULL, &size, error);
        if (!converted)
            return false;
    }
    size_t mark = starts_with(data, "\xef\xbb\xbf") ? 3 : 0;
    append_tidy(text, data + mark, size - mark);
    return true;
}

static bool fail_in_last_line(const GString *text, GError **error)
{
    const char *line = last_line(text);
    return fail(error, ERROR_INPUT, "the file is truncated: its last line is \"%.*s\"",
                (int)MIN(strcspn(line, "\n"), 80), line);
}

/* For a body with a line for each vertex and face, where a face's line starts with its size. */
static bool check_records(const GString *text, const char *body, uint64_t promised,
                          bool ends_with_face, GError **error)
{
    uint64_t found = 0;
    const char *last = body;
    for (const char *line = body; *line && found < promised; line = next_line(line), found++)
        last = line;
    if (found < promised)
        return fail(error, ERROR_INPUT,
                    "the file is truncated: its header promises %" G_GUINT64_FORMAT
                    " vertices and faces, but %" G_GUINT64_FORMAT " follow",
                    promised, found);
    if (ends_with_face && count_words(last) <= g_ascii_strtoull(last, NULL, 10))
        return fail_in_last_line(text, error);
    return true;
}

static bool read_obj(MeshText *text, const char *data, size_t size, GError **error)
{
    if (!append_decoded(text, data, size, error))
        return false;
    const char *line = last_line(text->contents);
    bool needs_three = starts_with(line, "f ") || starts_with(line, "v ") || strlen(line) == 2;
    if (text->ends_mid_line && needs_three && count_words(line) < 4)
        return fail_in_last_line(text->contents, error);
    return true;
}

/* assimp drops an OFF file's large faces and clamps its bad indices, so the body, which is also
 * that of a PLY file, is given a PLY header. */
static bool read_off(MeshText *text, const char *data, size_t size, GError **error)
{
    if (!append_decoded(text, data, size, error))
        return false;
    /* The keyword is optional, and may share a line with the counts. */
    GString *contents = text->contents;
    const char *keyword = g_strstr_len(contents->str, 16, "OFF");
    if (keyword && keyword > contents->str && strchr("4n", keyword[-1]))
        return fail(error, ERROR_INPUT, "only OFF files of three dimensions can be read");
    char *rest = NULL;
    uint64_t vertices = g_ascii_strtoull(keyword ? keyword + 3 : contents->str, &rest, 10);
    uint64_t faces = g_ascii_strtoull(rest, &rest, 10);
    if (faces == 0)
        return fail(error, ERROR_INPUT, "the file is truncated, or has no triangles");
    if (!check_records(contents, next_line(rest), vertices + faces, true, error))
        return false;

    g_autofree char *header = g_strdup_printf(
        "ply\nformat ascii 1.0\nelement vertex %" G_GUINT64_FORMAT "\nproperty float x\n"
        "property float y\nproperty float z\nelement face %" G_GUINT64_FORMAT "\n"
        "property list uint uint vertex_indices\nend_header\n",
        vertices, faces);
    g_string_prepend(g_string_erase(contents, 0, next_line(rest) - contents->str), header);
    text->format = "ply";
    return true;
}

static bool read_ply(MeshText *text, const char *data, size_t size, GError **error)
{
    const char *header_end = strstr(data, "end_header");
    bool binary = header_end && g_strstr_len(data, header_end - data, "format binary");
    size_t text_size = binary ? (size_t)(next_line(header_end) - data) : size;
    if (!append_decoded(text, data, text_size, error))
        return false;
    GString *contents = text->contents;
    header_end = strstr(contents->str, "\nend_header\n");
    if (!header_end)
        return fail(error, ERROR_INPUT, "the file is truncated, or not PLY: it has no end_header");
    g_autofree char *lines = g_strndup(contents->str, header_end - contents->str);
    g_autoptr(PlyHeader) header = ply_header_parse(lines, error);
    if (!header)
        return false;
    if (!binary)
        return check_records(contents, next_line(header_end + 1), header->records,
                             header->ends_with_face, error);

    if (!ply_data_is_whole(header, (const uint8_t *)data + text_size, size - text_size))
        return fail(error, ERROR_INPUT,
                    "the file is truncated: it has less data than its header promises");
    /* assimp expects both characters, and would take a first byte of 10 for the second. */
    g_string_insert_c(contents, (gssize)contents->len - 1, '\r');
    g_string_append_len(contents, data + text_size, (gssize)(size - text_size));
    return true;
}

static bool read_stl(MeshText *text, const char *data, size_t size, GError **error)
{
    enum { HEADER_BYTES = 84, TRIANGLE_BYTES = 50 };
    uint32_t count = 0;
    if (size >= HEADER_BYTES)
        memcpy(&count, data + HEADER_BYTES - sizeof count, sizeof count);
    uint64_t promised = HEADER_BYTES + (uint64_t)GUINT32_FROM_LE(count) * TRIANGLE_BYTES;
    if (promised != size) {
        if (!append_decoded(text, data, size, error))
            return false;
        /* A binary file's header may start with "solid" too. */
        if (starts_with(text->contents->str, "solid") && strstr(text->contents->str, "\nfacet"))
            return starts_with(last_line(text->contents), "endsolid") ||
                   fail(error, ERROR_INPUT, "the file is truncated: it has no final endsolid");
    }
    if (promised > size)
        return fail(error, ERROR_INPUT,
                    "the file is truncated, or not STL: it has %zu bytes of the %" G_GUINT64_FORMAT
                    " that its header calls for",
                    size, promised);
    g_string_append_len(g_string_truncate(text->contents, 0), data, (gssize)promised);
    return true;
}

bool mesh_text_read(const char *path, MeshText *text, GError **error)
{
    static const struct {
        const char *extension;
        bool (*read)(MeshText *text, const char *data, size_t size, GError **error);
    } formats[] = {{"obj", read_obj}, {"stl", read_stl}, {"ply", read_ply}, {"off", read_off}};

    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < G_N_ELEMENTS(formats); i++) {
        if (g_ascii_strcasecmp(dot + 1, formats[i].extension) != 0)
            continue;
        g_autofree char *data = NULL;
        size_t size = 0;
        if (!g_file_get_contents(path, &data, &size, error))
            return false;
        text->format = formats[i].extension;
        text->contents = g_string_sized_new(size);
        return formats[i].read(text, data, size, error);
    }
    return true;
}

void mesh_text_clear(MeshText *text)
{
    if (text->contents)
        g_string_free(text->contents, TRUE);
}

GString *mesh_text_select(const MeshText *text, const char *prefix)
{
    GString *lines = g_string_new(NULL);
    for (const char *line = text->contents->str; *line; line = next_line(line))
        if (strncmp(line, prefix, strlen(prefix)) == 0)
            g_string_append_len(lines, line, next_line(line) - line);
    return lines;
}
