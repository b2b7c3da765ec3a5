/* Every other format: the faces of assimp's scene, each where its node puts it. */
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/importerdesc.h>
#include <assimp/scene.h>

#include "base/text.h"
#include "inputs/mesh_budget.h"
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

/* So that a small file of many instances is refused before they fill the memory. */
static void count_node(Scene *scene, const struct aiNode *node, uint64_t *points,
                       uint64_t *triangles)
{
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *object = scene->mMeshes[node->mMeshes[i]];
        *points += object->mNumVertices;
        if (object->mPrimitiveTypes & (aiPrimitiveType_TRIANGLE | aiPrimitiveType_POLYGON))
            *triangles += object->mNumFaces;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        count_node(scene, node->mChildren[i], points, triangles);
}

static bool add_scene(MeshDraft *draft, Scene *scene, const char *format, GError **error)
{
    static const Transform identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    /* assimp leaves null nodes for a RAW file's groups, which have no transforms anyway. */
    if (strcmp(format, "raw") == 0) {
        for (unsigned i = 0; i < scene->mNumMeshes; i++)
            if (!add_object(draft, scene->mMeshes[i], &identity, error))
                return false;
        return true;
    }
    if (!scene->mRootNode)
        return true;
    uint64_t points = 0;
    uint64_t triangles = 0;
    count_node(scene, scene->mRootNode, &points, &triangles);
    return mesh_check_size(points, triangles, error) &&
           add_node(draft, scene, scene->mRootNode, &identity, error);
}

/* The usual extension of the format that assimp took the file for. */
static char *format_of(Scene *scene)
{
    const struct aiMetadata *facts = scene->mMetaData;
    for (unsigned i = 0; facts && i < facts->mNumProperties; i++) {
        if (strcmp(facts->mKeys[i].data, "SourceAsset_Format") != 0)
            continue;
        const struct aiString *name = facts->mValues[i].mData;
        for (size_t f = 0; f < aiGetImportFormatCount(); f++) {
            const struct aiImporterDesc *format = aiGetImportFormatDescription(f);
            if (strcmp(format->mName, name->data) == 0)
                return g_strndup(format->mFileExtensions, strcspn(format->mFileExtensions, " "));
        }
    }
    return g_strdup("");
}

/* Fails for a file from which assimp 5.2 loses or garbles geometry without a word. */
static bool check_features(GBytes *file, const char *format, GError **error)
{
    static const struct {
        const char *format, *pattern, *feature;
    } misread[] = {
        {"gltf", "\"(KHR_mesh_quantization|EXT_meshopt_compression)\"",
         "quantized or meshopt glTF"},
        {"gltf", "\"EXT_mesh_gpu_instancing\"", "glTF's GPU instances"},
        {"x3d", "<(Transform|Group|StaticGroup|Switch)\\s[^>]*\\bUSE\\s*=",
         "X3D groups that are used again"},
        {"x3d", "<(Anchor|Billboard|CAD\\w+|Collision|HAnimHumanoid|LOD|ProtoInstance)\\b",
         "what X3D's special groups and prototypes hold"},
        {"irr", "", "Irrlicht scenes"},
    };
    g_autoptr(GBytes) text = text_decode(file);
    for (size_t i = 0; i < G_N_ELEMENTS(misread); i++) {
        if (strcmp(format, misread[i].format) != 0)
            continue;
        g_autoptr(GRegex) regex = g_regex_new(misread[i].pattern, G_REGEX_RAW, 0, NULL);
        if (g_regex_match_full(regex, g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text),
                               0, 0, NULL, NULL))
            return fail(error, ERROR_INPUT, "assimp cannot read %s" EXPORT_ADVICE,
                        misread[i].feature);
    }
    return true;
}

/* Of some losses assimp tells only its log. Keeps the first such line in the GString `loss`. */
static void note_loss(const char *line, char *loss)
{
    static const char *const signs[] = {"Some faces had out-of-range indices",
                                        "LWS: Failed to read external file"};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        const char *sign = strstr(line, signs[i]);
        if (sign && ((GString *)loss)->len == 0)
            g_string_append_len((GString *)loss, sign, (gssize)strcspn(sign, "\n"));
    }
}

static Scene *import(GBytes *file, const char *path, const char *extension, GString *loss)
{
    struct aiLogStream log = {note_loss, (char *)loss};
    aiAttachLogStream(&log);
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    /* Otherwise a file that holds only an animation is given an invented mesh. */
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    /* assimp misreads UTF-16. Any other file goes by its path, as it may name more files. */
    g_autoptr(GBytes) text = text_is_utf16(file) ? text_decode(file) : NULL;
    MeshBudget before = mesh_budget_impose(path);
    Scene *scene =
        text ? aiImportFileFromMemoryWithProperties(g_bytes_get_data(text, NULL),
                                                    g_bytes_get_size(text), 0, extension, settings)
             : aiImportFileExWithProperties(path, 0, NULL, settings);
    mesh_budget_set(&before);
    aiReleasePropertyStore(settings);
    aiDetachLogStream(&log);
    return scene;
}

bool mesh_parse_with_assimp(GBytes *file, const char *path, const char *extension, MeshDraft *draft,
                            GError **error)
{
    g_autoptr(GString) loss = g_string_new(NULL);
    g_autoptr(Scene) scene = import(file, path, extension, loss);
    if (loss->len > 0)
        return fail(error, ERROR_INPUT, "assimp cannot read all of it (%s)", loss->str);
    g_autofree char *format = scene ? format_of(scene) : NULL;
    /* A plain format under another name, unless assimp has guessed wrongly. */
    MeshParser *plain = scene ? mesh_parser_for(format) : NULL;
    if (plain && plain(file, draft, NULL) && draft->triangle_count > 0)
        return true;
    if (scene && !plain) {
        if (!check_features(file, format, error) || !add_scene(draft, scene, format, error))
            return false;
        if (draft->triangle_count > 0)
            return true;
    }
    /* For such a name assimp guesses the format, and a wrong guess makes its message nonsense. */
    if (plain || !aiIsExtensionSupported(extension))
        return fail(error, ERROR_INPUT,
                    "assimp has no reader for its extension, and finds no mesh in its "
                    "contents" EXPORT_ADVICE);
    if (scene)
        return fail(
            error, ERROR_INPUT,
            "assimp finds no triangles in the file; if it has some, export it as OBJ or PLY");
    return fail(error, ERROR_INPUT, "assimp cannot read it (%s)" EXPORT_ADVICE, aiGetErrorString());
}
