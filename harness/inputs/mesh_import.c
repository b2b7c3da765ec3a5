#include "inputs/mesh_import.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <math.h>
#include <xxhash.h>

#include "inputs/mesh_text.h"

typedef const struct aiScene Scene;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, aiReleaseImport)

typedef struct {
    double rows[3][4];
} Transform;

static const Transform identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

typedef struct {
    float position[3];
    uint32_t index;
} Vertex;

typedef struct {
    Mesh *mesh;
    GHashTable *vertices; /* A set of Vertex, by position. */
    bool triangulated;    /* The scene's faces go to the mesh's triangles, not to its faces. */
    size_t triangle_count;
} Builder;

static guint vertex_hash(const void *vertex)
{
    return (guint)XXH3_64bits(vertex, sizeof(float[3]));
}

static gboolean vertex_equal(const void *one, const void *other)
{
    const float *a = one;
    const float *b = other;
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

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

static Vertex place(const Transform *transform, struct aiVector3D point)
{
    Vertex vertex = {0};
    for (int axis = 0; axis < 3; axis++) {
        const double *row = transform->rows[axis];
        /* Adding zero turns -0 into 0, so that equal positions have equal bits. */
        vertex.position[axis] =
            (float)(row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3]) + 0.0F;
    }
    return vertex;
}

static uint32_t weld(Builder *builder, Vertex vertex)
{
    const Vertex *known = g_hash_table_lookup(builder->vertices, &vertex);
    if (known)
        return known->index;
    const float *p = vertex.position;
    vertex.index = mesh_add_vertex(builder->mesh, p[0], p[1], p[2]);
    g_hash_table_add(builder->vertices, g_memdup2(&vertex, sizeof vertex));
    return vertex.index;
}

static bool add_face(Builder *builder, const struct aiMesh *object, const struct aiFace *face,
                     const Transform *transform, GError **error)
{
    Mesh *mesh = builder->mesh;
    builder->triangle_count += face->mNumIndices - 2;
    if (builder->triangle_count > MAX_MESH_TRIANGLES)
        return fail(error, ERROR_INPUT, "the mesh is over the limit of %d triangles",
                    MAX_MESH_TRIANGLES);
    for (unsigned i = 0; i < face->mNumIndices; i++) {
        if (face->mIndices[i] >= object->mNumVertices)
            return fail(error, ERROR_INPUT, "a face uses vertex %u, but there are only %u",
                        face->mIndices[i], object->mNumVertices);
        Vertex vertex = place(transform, object->mVertices[face->mIndices[i]]);
        const float *p = vertex.position;
        if (!isfinite(p[0]) || !isfinite(p[1]) || !isfinite(p[2]))
            return fail(error, ERROR_INPUT, "a vertex has a coordinate that is not a finite float");
        uint32_t index = weld(builder, vertex);
        g_array_append_val(builder->triangulated ? mesh->triangles : mesh->corners, index);
    }
    if (!builder->triangulated)
        g_array_append_val(mesh->face_sizes, face->mNumIndices);
    return true;
}

static bool add_node(Builder *builder, Scene *scene, const struct aiNode *node,
                     const Transform *parent, GError **error)
{
    Transform transform = compose(parent, &node->mTransformation);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *object = scene->mMeshes[node->mMeshes[i]];
        for (unsigned f = 0; f < object->mNumFaces; f++) {
            const struct aiFace *face = &object->mFaces[f];
            if (face->mNumIndices >= 3 && !add_face(builder, object, face, &transform, error))
                return false;
        }
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!add_node(builder, scene, node->mChildren[i], &transform, error))
            return false;
    return true;
}

static bool fail_in_assimp(GError **error)
{
    const char *cause = aiGetErrorString();
    if (strstr(cause, "No suitable reader"))
        return fail(error, ERROR_INPUT, "not in a known mesh format, such as OBJ, STL, PLY or OFF");
    return fail(error, ERROR_INPUT, "truncated, damaged or without triangles (assimp: %s)", cause);
}

static bool add_scene(Builder *builder, Scene *scene, GError **error)
{
    if (!scene)
        return fail_in_assimp(error);
    builder->triangle_count = 0;
    if (scene->mRootNode && !add_node(builder, scene, scene->mRootNode, &identity, error))
        return false;
    return builder->triangle_count > 0 || fail(error, ERROR_INPUT, "the file has no triangles");
}

static Scene *import_text(const GString *text, const char *format)
{
    return aiImportFileFromMemory(text->str, text->len, 0, format);
}

static Scene *import_file(const char *path)
{
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    /* Otherwise a file that holds only an animation is given an invented mesh. */
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    Scene *scene = aiImportFileExWithProperties(path, 0, NULL, settings);
    aiReleasePropertyStore(settings);
    return scene;
}

/* The mesh's vertex for each `v` line of an OBJ file, or NULL where no face uses it. assimp keeps
 * their order only in a file without faces, and rounds numbers in a way of its own. */
static GPtrArray *obj_vertices(const Builder *builder, const MeshText *text)
{
    g_autoptr(GString) lines = mesh_text_select(text, "v ");
    g_autoptr(Scene) scene = import_text(lines, "obj");
    GPtrArray *vertices = g_ptr_array_new();
    const struct aiMesh *points = scene && scene->mNumMeshes == 1 ? scene->mMeshes[0] : NULL;
    for (unsigned i = 0; points && i < points->mNumVertices; i++) {
        Vertex vertex = place(&identity, points->mVertices[i]);
        g_ptr_array_add(vertices, g_hash_table_lookup(builder->vertices, &vertex));
    }
    return vertices;
}

/* OpenSubdiv's "t crease 2/1/0 A B SHARPNESS", whose vertices count from zero. */
static bool add_crease(Mesh *mesh, const GPtrArray *vertices, const char *line, GError **error)
{
    g_auto(GStrv) words = g_strsplit(line, " ", 7);
    guint64 ends[2] = {0};
    bool valid = g_strv_length(words) == 6 && g_str_equal(words[2], "2/1/0");
    for (int i = 0; valid && i < 2; i++)
        valid = g_ascii_string_to_unsigned(words[3 + i], 10, 0, G_MAXUINT, &ends[i], NULL) &&
                ends[i] < vertices->len;
    char *rest = NULL;
    float sharpness = valid ? (float)g_ascii_strtod(words[5], &rest) : 0;
    if (!valid || *rest || !(sharpness >= 0))
        return fail(error, ERROR_INPUT,
                    "\"%.80s\" is not \"t crease 2/1/0 A B SHARPNESS\" with A and B below %u", line,
                    vertices->len);
    const Vertex *a = vertices->pdata[ends[0]];
    const Vertex *b = vertices->pdata[ends[1]];
    if (a && b) {
        Crease crease = {{a->index, b->index}, sharpness};
        g_array_append_val(mesh->creases, crease);
    }
    return true;
}

static bool finish_obj(Builder *builder, const MeshText *text, GError **error)
{
    g_autoptr(GString) creases = mesh_text_select(text, "t crease ");
    if (creases->len == 0 && !text->ends_mid_line)
        return true;
    g_autoptr(GPtrArray) vertices = obj_vertices(builder, text);
    /* OBJ has neither counts nor an end mark, so these two signs together are all there is. */
    if (text->ends_mid_line && g_ptr_array_find(vertices, NULL, NULL))
        return fail(error, ERROR_INPUT,
                    "the file looks truncated: it ends within a line, and has vertices that no "
                    "face uses (if it is whole, end it with a line break)");
    char *rest = NULL;
    for (char *line = strtok_r(creases->str, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (!add_crease(builder->mesh, vertices, line, error))
            return false;
    return true;
}

bool mesh_import(const char *path, Mesh *mesh, GError **error)
{
    g_auto(MeshText) text = {0};
    if (!mesh_text_read(path, &text, error))
        return false;
    g_autoptr(GHashTable) vertices = g_hash_table_new_full(vertex_hash, vertex_equal, g_free, NULL);
    Builder builder = {.mesh = mesh, .vertices = vertices};
    g_autoptr(Scene) scene =
        text.format ? import_text(text.contents, text.format) : import_file(path);
    if (!add_scene(&builder, scene, error))
        return false;

    /* A fan would cover the wrong area of a concave polygon. */
    scene = aiApplyPostProcessing(scene, aiProcess_Triangulate);
    builder.triangulated = true;
    if (!add_scene(&builder, scene, error))
        return false;
    return g_strcmp0(text.format, "obj") != 0 || finish_obj(&builder, &text, error);
}
