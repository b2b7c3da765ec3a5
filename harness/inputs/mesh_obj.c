/* Wavefront OBJ: its vertices and faces, and OpenSubdiv's creases. */
#include "inputs/mesh_formats.h"
#include "inputs/mesh_lines.h"

/* A corner is "VERTEX/TEXTURE/NORMAL". Vertices count from 1, or back from the latest. */
static bool add_face(const MeshLines *lines, MeshDraft *draft, GError **error)
{
    for (guint i = 1; i < lines->words->len; i++) {
        char *end = NULL;
        gint64 number = g_ascii_strtoll(mesh_lines_word(lines, i), &end, 10);
        gint64 index = number < 0 ? draft->points->len + number : number - 1;
        if (index < 0 || index > UINT32_MAX || (*end && *end != '/'))
            return mesh_lines_fail(lines, "the numbers of vertices", error);
        if (!mesh_draft_add_corner(draft, (uint32_t)index, error))
            return false;
    }
    if (lines->unfinished && draft->open_corners < 3)
        return mesh_lines_fail(lines, "three corners", error);
    mesh_draft_end_face(draft);
    return true;
}

/* Here, vertices count from 0. */
static bool add_crease(const MeshLines *lines, MeshDraft *draft, GError **error)
{
    Crease crease = {0};
    double sharpness = 0;
    bool valid = lines->words->len == 6 && mesh_lines_word_is(lines, 2, "2/1/0") &&
                 mesh_lines_number(lines, 5, &sharpness, NULL) && sharpness >= 0;
    for (int end = 0; valid && end < 2; end++)
        valid = mesh_lines_count(lines, 3 + end, &crease.vertices[end], NULL) &&
                crease.vertices[end] < draft->points->len;
    if (!valid)
        return mesh_lines_fail(lines, "\"t crease 2/1/0 A B SHARPNESS\" for earlier vertices",
                               error);
    crease.sharpness = (float)MIN(sharpness, FLT_MAX);
    g_array_append_val(draft->creases, crease);
    return true;
}

static bool add_line(const MeshLines *lines, MeshDraft *draft, GError **error)
{
    if (mesh_lines_word_is(lines, 0, "v"))
        return mesh_lines_add_point(lines, 1, draft, error);
    if (mesh_lines_word_is(lines, 0, "f"))
        return add_face(lines, draft, error);
    if (mesh_lines_word_is(lines, 0, "t") && mesh_lines_word_is(lines, 1, "crease"))
        return add_crease(lines, draft, error);
    return true;
}

static bool has_unused_points(const MeshDraft *draft)
{
    guint count = draft->points->len;
    g_autofree bool *used = g_new0(bool, count + 1);
    for (guint i = 0; i < draft->corners->len; i++)
        used[MIN(g_array_index(draft->corners, uint32_t, i), count)] = true;
    return memchr(used, false, count) != NULL;
}

bool mesh_parse_obj(GBytes *file, MeshDraft *draft, GError **error)
{
    g_auto(MeshLines) lines = mesh_lines_of(file);
    /* Other lines hold names, which may end in a backslash: in a Windows path, or in Shift JIS. */
    lines.joined = "vft";
    while (mesh_lines_next(&lines))
        if (!add_line(&lines, draft, error))
            return false;
    if (draft->points->len == 0)
        return fail(error, ERROR_INPUT,
                    "the file has no triangles or vertices as OBJ text; is it compressed, or in "
                    "another format?");
    /* OBJ has neither counts nor an end mark, so these two signs together are all there is. */
    if (lines.unfinished && draft->triangle_count > 0 && has_unused_points(draft))
        return fail(error, ERROR_INPUT,
                    "the file looks truncated: it ends within a line, and has vertices that no "
                    "face uses (if it is whole, end it with a line break)");
    return true;
}
