/* STL, as text or binary. Each facet has its own vertices, and its normal is not needed. */
#include <inttypes.h>

#include "inputs/mesh_formats.h"
#include "inputs/mesh_lines.h"

enum { HEADER_BYTES = 84, FACET_BYTES = 50 };

static bool word_starts(const MeshLines *lines, size_t index, const char *start)
{
    return g_ascii_strncasecmp(mesh_lines_word(lines, index), start, strlen(start)) == 0;
}

/* A line may hold any part of a facet, or several facets. */
static bool add_line(const MeshLines *lines, MeshDraft *draft, GError **error)
{
    for (size_t i = 0; i < lines->words->len; i++) {
        if (mesh_lines_word_is(lines, i, "vertex")) {
            if (!mesh_lines_add_point(lines, i + 1, draft, error) ||
                !mesh_draft_add_corner(draft, draft->points->len - 1, error))
                return false;
        } else if (word_starts(lines, i, "end") || mesh_lines_word_is(lines, i, "facet")) {
            if (draft->open_corners == 1 || draft->open_corners == 2)
                return mesh_lines_fail(lines, "a vertex", error);
            mesh_draft_end_face(draft);
        }
    }
    return true;
}

static bool parse_text(MeshLines *lines, MeshDraft *draft, GError **error)
{
    bool ended = false;
    while (mesh_lines_next(lines)) {
        ended = word_starts(lines, 0, "endsolid") ||
                (mesh_lines_word_is(lines, 0, "end") && mesh_lines_word_is(lines, 1, "solid"));
        /* The rest of these two lines is a name. */
        if (!ended && !word_starts(lines, 0, "solid") && !add_line(lines, draft, error))
            return false;
    }
    if (!ended)
        return fail(error, ERROR_INPUT, "the file is truncated: its last line is not endsolid");
    return draft->open_corners == 0 || mesh_lines_fail(lines, "endfacet", error);
}

/* A binary header may start with "solid" too, but its count has a byte of zero. Text has one
 * only where its name is padded. */
static bool is_text(const MeshLines *lines)
{
    size_t size = (size_t)(lines->end - lines->rest);
    return !memchr(lines->rest, 0, MIN(size, HEADER_BYTES)) ||
           memmem(lines->rest, MIN(size, 512), "outer loop", strlen("outer loop"));
}

static uint32_t word_at(const uint8_t *bytes)
{
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return GUINT32_FROM_LE(word);
}

static bool add_facet(const uint8_t *facet, MeshDraft *draft, GError **error)
{
    for (size_t corner = 1; corner <= 3; corner++) {
        MeshPoint point = {0};
        for (size_t axis = 0; axis < 3; axis++) {
            union {
                uint32_t bits;
                float value;
            } number = {word_at(facet + sizeof(float) * (3 * corner + axis))};
            point.at[axis] = number.value;
        }
        if (!mesh_draft_add_point(draft, point, error) ||
            !mesh_draft_add_corner(draft, draft->points->len - 1, error))
            return false;
    }
    mesh_draft_end_face(draft);
    return true;
}

bool mesh_parse_stl(GBytes *file, MeshDraft *draft, GError **error)
{
    size_t size = 0;
    const uint8_t *bytes = g_bytes_get_data(file, &size);
    uint64_t facets = size >= HEADER_BYTES ? word_at(bytes + HEADER_BYTES - sizeof(uint32_t)) : 0;
    uint64_t promised = HEADER_BYTES + facets * FACET_BYTES;
    g_auto(MeshLines) lines = mesh_lines_of(file);
    if (promised != size && is_text(&lines))
        return parse_text(&lines, draft, error);

    if (promised > size)
        return fail(error, ERROR_INPUT,
                    "the file is truncated, or not STL: it has %zu bytes of the %" PRIu64
                    " that its header calls for",
                    size, promised);
    /* Padding or a note may follow the facets. An exporter that streams leaves the count at 0. */
    size_t spare = size - promised;
    if (spare > 0 && spare % FACET_BYTES == 0 &&
        memcmp(bytes + promised, bytes + promised + 1, spare - 1) != 0) {
        if (facets > 0)
            return fail(error, ERROR_INPUT,
                        "the file is damaged: it has %zu more facets than its header counts",
                        spare / FACET_BYTES);
        facets = spare / FACET_BYTES;
    }
    bool ok = mesh_check_size(0, facets, error);
    for (size_t i = 0; ok && i < facets; i++)
        ok = add_facet(bytes + HEADER_BYTES + i * FACET_BYTES, draft, error);
    return ok;
}
