/* STL, as text or binary. Each facet has its own vertices, and its normal is not needed. */
#include <inttypes.h>

#include "inputs/mesh_formats.h"
#include "inputs/mesh_lines.h"

enum { HEADER_BYTES = 84, FACET_BYTES = 50 };

static bool parse_text(MeshLines *lines, MeshDraft *draft, GError **error)
{
    bool ended = false;
    while (mesh_lines_next(lines)) {
        ended = g_ascii_strncasecmp(mesh_lines_word(lines, 0), "endsolid", 8) == 0;
        if (mesh_lines_word_is(lines, 0, "vertex")) {
            if (!mesh_lines_add_point(lines, 1, draft, error) ||
                !mesh_draft_add_corner(draft, draft->points->len - 1, error))
                return false;
        } else if (draft->open_corners == 1 || draft->open_corners == 2) {
            return mesh_lines_fail(lines, "a vertex", error);
        } else {
            mesh_draft_end_face(draft);
        }
    }
    return ended || fail(error, ERROR_INPUT, "the file is truncated: it has no final endsolid");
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
    /* A binary header may start with "solid" too, but its count has a byte of zero. */
    g_auto(MeshLines) lines = mesh_lines_of(file);
    size_t start = (size_t)MIN(lines.end - lines.rest, HEADER_BYTES);
    if (promised != size && !memchr(lines.rest, 0, start))
        return parse_text(&lines, draft, error);

    if (promised > size)
        return fail(error, ERROR_INPUT,
                    "the file is truncated, or not STL: it has %zu bytes of the %" PRIu64
                    " that its header calls for",
                    size, promised);
    bool ok = mesh_check_size(0, facets, error);
    for (size_t i = 0; ok && i < facets; i++)
        ok = add_facet(bytes + HEADER_BYTES + i * FACET_BYTES, draft, error);
    return ok;
}
