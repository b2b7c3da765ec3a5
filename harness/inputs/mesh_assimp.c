/* Every other format: the faces of assimp's scene, each where its node puts it. */
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/scene.h>

#include "base/text.h"
#include "inputs/mesh_formats.h"

typedef const struct aiScene Scene;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, aiReleaseImport)

/* In double precision, unlike assimp's own, as a node may lie far from the origin. */
typedef struct {
    double rows[3][4];
} Transform;

static Transform compose(const Transform *outer, const struct aiMatrix4x4 *m)
{
    const double inner[4][4] = {{m->a1, m->a2, m->a3, m->a4},
                                {m->b1, m->b2, m->b3, m->b4},
                                {m->c1, m->c2, m->c3, m->c4},
                                {0, 0, 0, 1}};
    Transform result = {0};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            for (int k = 0; k < 4; k++)
                result.rows[row][column] += outer->rows[row][k] * inner[k][column];
    return result;
}

static MeshPoint place(const Transform *transform, struct aiVector3D vertex)
{
    MeshPoint point = {0};
    for (int axis = 0; axis < 3; axis++) {
        const double *row = transform->rows[axis];
        point.at[axis] = row[0] * vertex.x + row[1] * vertex.y + row[2] * vertex.z + row[3];
    }
    return point;
}

static bool add_object(MeshDraft *draft, const struct aiMesh *object, const Transform *transform,
                       GError **error)
{
    uint32_t first = draft->points->len;
    for (unsigned i = 0; i < object->mNumVertices; i++)
        if (!mesh_draft_add_point(draft, place(transform, object->mVertices[i]), error))
            return false;
    for (unsigned f = 0; f < object->mNumFaces; f++) {
        const struct aiFace *face = &object->mFaces[f];
        for (unsigned i = 0; i < face->mNumIndices; i++) {
            if (face->mIndices[i] >= object->mNumVertices)
                return fail(error, ERROR_INPUT, "a face uses a vertex that its object lacks");
            if (!mesh_draft_add_corner(draft, first + face->mIndices[i], error))
                return false;
        }
        mesh_draft_end_face(draft);
    }
    return true;
}

static bool add_node(MeshDraft *draft, Scene *scene, const struct aiNode *node,
                     const Transform *parent, GError **error)
{
    Transform transform = compose(parent, &node->mTransformation);
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        if (!add_object(draft, scene->mMeshes[node->mMeshes[i]], &transform, error))
            return false;
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!add_node(draft, scene, node->mChildren[i], &transform, error))
            return false;
    return true;
}

static Scene *import(GBytes *file, const char *path, const char *extension)
{
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    /* Otherwise a file that holds only an animation is given an invented mesh. */
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    /* assimp misreads UTF-16. Any other file goes by its path, as it may name more files. */
    g_autoptr(GBytes) text = text_is_utf16(file) ? text_decode(file) : NULL;
    Scene *scene =
        text ? aiImportFileFromMemoryWithProperties(g_bytes_get_data(text, NULL),
                                                    g_bytes_get_size(text), 0, extension, settings)
             : aiImportFileExWithProperties(path, 0, NULL, settings);
    aiReleasePropertyStore(settings);
    return scene;
}

bool mesh_parse_with_assimp(GBytes *file, const char *path, const char *extension, MeshDraft *draft,
                            GError **error)
{
    static const Transform identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    g_autoptr(Scene) scene = import(file, path, extension);
    if (scene && scene->mRootNode && !add_node(draft, scene, scene->mRootNode, &identity, error))
        return false;
    if (draft->triangle_count > 0)
        return true;
    /* For such a name assimp guesses the format, and a wrong guess makes its message nonsense. */
    if (!aiIsExtensionSupported(extension))
        return fail(error, ERROR_INPUT, "not in a known mesh format, such as OBJ, STL or glTF");
    if (scene)
        return fail(error, ERROR_INPUT, "assimp finds no triangles in the file");
    return fail(error, ERROR_INPUT,
                "assimp cannot read it (%s); if the file is sound, export it as OBJ or PLY",
                aiGetErrorString());
}
