/* OFF, as text: the counts, then a line for each vertex and each face. Colours may end a line. */
#include "inputs/mesh_formats.h"
#include "inputs/mesh_lines.h"

/* The keyword, such as OFF or COFF, is optional, and may share a line with the counts. */
static bool read_counts(MeshLines *lines, uint32_t *vertices, uint32_t *faces, GError **error)
{
    if (!mesh_lines_need(lines, error))
        return false;
    const char *keyword = mesh_lines_word(lines, 0);
    if (g_str_has_suffix(keyword, "4OFF") || g_str_has_suffix(keyword, "nOFF"))
        return fail(error, ERROR_INPUT, "only OFF files of three dimensions can be read");
    /* The ModelNet files start "OFF490 518 0". */
    char *letters = strstr(keyword, "OFF");
    if (letters && letters[3])
        lines->words->pdata[0] = letters + 3;
    else if (letters)
        g_ptr_array_remove_index(lines->words, 0);
    return (lines->words->len > 0 || mesh_lines_need(lines, error)) &&
           mesh_lines_count(lines, 0, vertices, error) && mesh_lines_count(lines, 1, faces, error);
}

static bool add_face(const MeshLines *lines, MeshDraft *draft, GError **error)
{
    uint32_t size = 0;
    if (!mesh_lines_count(lines, 0, &size, error))
        return false;
    for (uint32_t i = 0, vertex = 0; i < size; i++)
        if (!mesh_lines_count(lines, 1 + i, &vertex, error) ||
            !mesh_draft_add_corner(draft, vertex, error))
            return false;
    mesh_draft_end_face(draft);
    return true;
}

bool mesh_parse_off(GBytes *file, MeshDraft *draft, GError **error)
{
    g_auto(MeshLines) lines = mesh_lines_of(file);
    uint32_t vertices = 0;
    uint32_t faces = 0;
    bool ok =
        read_counts(&lines, &vertices, &faces, error) && mesh_check_size(vertices, faces, error);
    for (uint32_t i = 0; ok && i < vertices; i++)
        ok = mesh_lines_need(&lines, error) && mesh_lines_add_point(&lines, 0, draft, error);
    for (uint32_t i = 0; ok && i < faces; i++)
        ok = mesh_lines_need(&lines, error) && add_face(&lines, draft, error);
    /* Only edges, of two words, may follow. */
    if (ok && mesh_lines_next(&lines) && lines.words->len > 3)
        return mesh_lines_fail(&lines, "no more faces than the header counts", error);
    return ok;
}
