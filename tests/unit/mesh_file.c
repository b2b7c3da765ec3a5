/* Reading meshes: the same square in each format, as editors save it and as downloads cut it. */
#include <math.h>

#include "base/file.h"
#include "inputs/mesh.h"

#define SQUARE_VERTICES "0 0 0\n2 0 0\n2 2 0\n0 2 0\n"
#define SQUARE_POINTS "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\n"
#define SQUARE_OBJ SQUARE_POINTS "f 1 2 3 4\n"
#define PLY_HEADER(format) \
    "ply\nformat " format " 1.0\nelement vertex 4\nproperty float x\nproperty float y\n" \
    "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
#define FACET(b, c) \
    "facet normal 0 0 1\n outer loop\n  vertex 0 0 0\n  vertex " b " 0\n  vertex " c " 0\n" \
    " endloop\nendfacet\n"
#define X3D(nodes) "<?xml version='1.0'?><X3D version='3.0'><Scene>" nodes "</Scene></X3D>"
#define X3D_BOX "<Shape><Box/></Shape>"

typedef struct {
    const char *name;
    const char *text;
} Sample;

static const Sample squares[] = {
    {"square.obj", SQUARE_OBJ},
    {"square.off", "OFF\n4 1 0\n" SQUARE_VERTICES "4 0 1 2 3\n"},
    {"square.ply", PLY_HEADER("ascii") SQUARE_VERTICES "4 0 1 2 3\n"},
    {"square.stl", "solid\n" FACET("2 0", "2 2") FACET("2 2", "0 2") "endsolid\n"},
};

static Mesh *read_bytes(const char *name, const void *data, size_t size, GError **error)
{
    g_autofree char *directory = g_dir_make_tmp("clvet-mesh-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(directory, name, NULL);
    g_assert_true(g_file_set_contents_full(path, data, (gssize)size, 0, 0600, NULL));
    Mesh *mesh = mesh_read(path, error);
    file_remove_tree(directory);
    return mesh;
}

static Mesh *read_sound(const char *name, const void *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    Mesh *mesh = read_bytes(name, data, size, &error);
    g_assert_no_error(error);
    return mesh;
}

static void assert_refused(const char *name, const void *data, size_t size, const char *cause)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(read_bytes(name, data, size, &error));
    g_assert_error(error, CLVET_ERROR, ERROR_INPUT);
    if (!strstr(error->message, name) || !strstr(error->message, cause))
        g_error("\"%s\" should name %s and say \"%s\"", error->message, name, cause);
}

static const float *position(const Mesh *mesh, size_t vertex)
{
    return &g_array_index(mesh->positions, float, 3 * vertex);
}

static double area_from_above(const Mesh *mesh)
{
    double area = 0;
    for (guint i = 0; i < mesh->triangles->len; i += 3) {
        const uint32_t *triangle = &g_array_index(mesh->triangles, uint32_t, i);
        const float *a = position(mesh, triangle[0]);
        const float *b = position(mesh, triangle[1]);
        const float *c = position(mesh, triangle[2]);
        area += fabsf((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
    }
    return area;
}

static void assert_square(const char *name, const void *data, size_t size)
{
    g_autoptr(Mesh) mesh = read_sound(name, data, size);
    g_assert_cmpuint(mesh->positions->len, ==, 12);
    g_assert_cmpuint(mesh->face_sizes->len, ==, strcasestr(name, ".stl") ? 2 : 1);
    g_assert_cmpuint(mesh->triangles->len, ==, 6);
    g_assert_cmpfloat(area_from_above(mesh), ==, 4);
}

static void test_text_as_editors_save_it(void)
{
    static const char *const edits[][2] = {
        {"\n", "\n"}, {"\n", "\r\n"}, {"\n", "\r"}, {"\n", " \n\n\n  "}, {" ", "\t "}};
    for (size_t i = 0; i < G_N_ELEMENTS(squares); i++) {
        Sample square = squares[i];
        for (size_t e = 0; e < G_N_ELEMENTS(edits); e++) {
            g_autoptr(GString) text = g_string_new(square.text);
            g_string_replace(text, edits[e][0], edits[e][1], 0);
            assert_square(square.name, text->str, text->len);
        }
        g_autofree char *marked = g_strconcat("\xef\xbb\xbf", square.text, NULL);
        assert_square(square.name, marked, strlen(marked));
        size_t size = 0;
        g_autofree char *wide = g_convert(square.text, -1, "UTF-16", "UTF-8", NULL, &size, NULL);
        assert_square(square.name, wide, size);
        g_autofree char *upper_case = g_ascii_strup(square.name, -1);
        assert_square(upper_case, square.text, strlen(square.text) - 1);
    }
}

static void assert_cuts_refused(const char *name, const void *data, size_t longest)
{
    for (size_t size = longest; size > 0; size -= MIN(size, 7))
        assert_refused(name, data, size, g_str_has_suffix(name, ".obj") ? "" : "truncated");
}

static void test_truncated_text(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(squares); i++)
        assert_cuts_refused(squares[i].name, squares[i].text, strlen(squares[i].text) - 3);
    assert_refused("cut.obj", SQUARE_OBJ, strlen(SQUARE_OBJ) - 3, "looks truncated");
    assert_refused("cut.obj", SQUARE_OBJ "f 1 2", strlen(SQUARE_OBJ) + 5, "is truncated");
}

static void test_binary_stl(void)
{
    const float triangles[2][12] = {{0, 0, 1, 0, 0, 0, 2, 0, 0, 2, 2, 0},
                                    {0, 0, 1, 0, 0, 0, 2, 2, 0, 0, 2, 0}};
    char data[84 + 2 * 50] = "solid, yet binary";
    data[80] = 2;
    memcpy(data + 84, triangles[0], sizeof triangles[0]);
    memcpy(data + 84 + 50, triangles[1], sizeof triangles[1]);
    assert_square("square.stl", data, sizeof data);
    assert_cuts_refused("square.stl", data, sizeof data - 1);

    char padded[sizeof data + 50] = "";
    assert_square("padded.stl", memcpy(padded, data, sizeof data), sizeof padded);
    data[80] = 1;
    assert_refused("miscounted.stl", data, sizeof data, "more facets");
    data[80] = 0;
    assert_square("streamed.stl", data, sizeof data);
}

static void test_text_stl_with_a_padded_name(void)
{
    const char text[] = "solid part\0\0\0\0\n" FACET("2 0", "2 2") FACET("2 2", "0 2") "endsolid\n";
    assert_square("padded.stl", text, sizeof text - 1);
}

static void test_binary_ply(void)
{
    /* The first byte of the first float is a line feed. */
    const float vertices[] = {10 * FLT_TRUE_MIN, 0, 0, 2, 0, 0, 2, 2, 0, 0, 2, 0};
    const int32_t face[] = {0, 1, 2, 3};
    for (int windows = 0; windows < 2; windows++) {
        g_autoptr(GString) data = g_string_new(PLY_HEADER("binary_little_endian"));
        g_string_replace(data, "\n", windows ? "\r\n" : "\n", 0);
        g_string_append_len(data, (const char *)vertices, sizeof vertices);
        g_string_append_c(data, 4);
        g_string_append_len(data, (const char *)face, sizeof face);
        assert_square("square.ply", data->str, data->len);
        assert_cuts_refused("square.ply", data->str, data->len - 1);
    }
}

static void test_unsuitable_files(void)
{
    static const struct {
        Sample sample;
        const char *cause;
    } cases[] = {
        {{"empty.obj", ""}, "empty"},
        {{"notes.txt", "Buy milk, and then some more milk.\n"}, "no reader for its extension"},
        {{"like-obj.jobj", SQUARE_POINTS "i 0\ni 1\ni 2\n"}, "no reader for its extension"},
        {{"zipped.obj", "\x1f\x8b\x08"}, "is it compressed"},
        {{"uncounted.ply", PLY_HEADER("ascii") SQUARE_VERTICES "3 0 1 2\n3 0 2 3\n"}, "more data"},
        {{"uncounted.off", "OFF\n4 1 0\n" SQUARE_VERTICES "3 0 1 2\n3 0 2 3\n"}, "no more faces"},
        {{"unnamed.ply", "ply\nelement face 1\nproperty list int int corners\nend_header\n"},
         "vertex_indices"},
        {{"short.stl", "solid\nfacet\nvertex 0 0 0\nvertex 1 0 0\nendfacet\nendsolid\n"},
         "line 5: expected a vertex"},
        {{"quantized.gltf", "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{}], "
                            "\"extensionsUsed\": [\"KHR_mesh_quantization\"]}"},
         "cannot read quantized"},
        {{"index.gltf",
          "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0]}],"
          "\"nodes\": [{\"mesh\": 0}],"
          "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"indices\": 1}]}],"
          "\"accessors\": ["
          " {\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"},"
          " {\"bufferView\": 0, \"byteOffset\": 36, \"componentType\": 5121, \"count\": 6,"
          "  \"type\": \"SCALAR\"}],"
          "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 42}],"
          "\"buffers\": [{\"byteLength\": 42, \"uri\": \"data:application/octet-stream;base64,"
          "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAECAAEJ\"}]}"},
         "out-of-range indices"},
        {{"lost.lws", "LWSC\n3\n\nLoadObjectLayer 1 lost.lwo\n"}, "lost.lwo"},
        {{"again.x3d", X3D("<Group DEF='a'>" X3D_BOX "</Group><Group USE='a'/>")}, "used again"},
        {{"levels.x3d", X3D(X3D_BOX "<LOD>" X3D_BOX "</LOD>")}, "special groups"},
        {{"box.irr", "<irr_scene><node type='cube'/></irr_scene>"}, "cannot read Irrlicht"},
        {{"lines.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n"}, "no triangles"},
        {{"cloud.ply", "ply\nformat ascii 1.0\nelement vertex 9\nproperty float x\nend_header\n"},
         "no triangles"},
        {{"empty.gltf", "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{}]}"},
         "no triangles"},
        {{"cut.gltf", "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0"}, "assimp cannot read it"},
        {{"nan.obj", "v nan 0 0\n" SQUARE_OBJ}, "not a finite number"},
        {{"windows-nan.obj", "v 0 0 -1.#IND00\n" SQUARE_OBJ}, "not a finite number"},
        {{"overflow.obj", "v 1e309 0 0\n" SQUARE_OBJ}, "not a finite number"},
        {{"short.obj", "# Two\r\nv 1 2\r\n" SQUARE_OBJ}, "line 2: expected another number"},
        {{"zero.obj", SQUARE_OBJ "f 0 1 2\n"}, "line 6: expected the numbers of vertices"},
        {{"index.obj", SQUARE_OBJ "f 1 2 9\n"}, "vertex 8"},
        {{"index.ply", PLY_HEADER("ascii") SQUARE_VERTICES "3 0 1 9\n"}, "vertex 9"},
        {{"negative.ply", PLY_HEADER("ascii") SQUARE_VERTICES "3 0 1 -1\n"}, "-1 cannot be"},
        {{"index.off", "OFF\n4 1 0\n" SQUARE_VERTICES "3 0 1 4\n"}, "vertex 4"},
        {{"count.off", "OFF\n4000000000 1 0\n" SQUARE_VERTICES}, "over the limit"},
        {{"count.ply",
          "ply\nelement face 33554433\nproperty list int int vertex_index\nend_header"},
         "over the limit"},
        {{"most.ply", "ply\nelement face 33554432\nproperty list int int vertex_index\nend_header"},
         "truncated"},
        {{"crease.obj", SQUARE_OBJ "t crease 2/1/0 0 4 1\n"}, "line 6"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Sample sample = cases[i].sample;
        assert_refused(sample.name, sample.text, strlen(sample.text), cases[i].cause);
    }
}

static void test_text_as_exporters_write_it(void)
{
    static const Sample samples[] = {
        {"points.obj", "v .0 .0 .0\nv 2. 0 0\nv +2 .2e1 0\nv 0 2 -0\nf 01 02 03 04\n"},
        {"commas.obj", "v -0,5 0 0\nv 1,5 0 0\nv 1,5 2,0 0\nv -0,5 2 0\nf 1 2 3 4\n"},
        {"colours.obj", "v 0 0 0 1 1 1 1\nv 2 0 0 1 1 1\nv 2 2 0\nv 0 2 0 1\nf 1 2 3 4\n"},
        {"extras.obj", "mtllib lost.mtl\nvt 0.5\nvn -1.#IND00 0 0\nv nan 0 0\n" SQUARE_POINTS
                       "f -4/1/1 -3//1 \\\r\n -2/1 -1 # The square\nl 2 4\n"},
        {"shift-jis.obj", SQUARE_POINTS "usemtl \x95\\\nf 1 2 3 4\n"},
        {"renamed.obj.1", "mtllib lost.mtl\nv 1000000000 0 0\nv 1000000002 0 0\nv 1000000002 2 "
                          "0\nv 1000000000 2 0\nf 1 2 3 4\n"},
        {"edges.off", "OFF\n4 1 1\n" SQUARE_VERTICES "4 0 1 2 3\n0 1\n"},
        {"dense.stl", "solid\nfacet normal 0 0 1 outer loop vertex 0 0 0 vertex 2 0 0 vertex 2 2 0 "
                      "endloop endfacet\n" FACET("2 2", "0 2") "END SOLID vertex\n"},
        {"joined.off", "OFF4 1 0\n" SQUARE_VERTICES "4 0 1 2 3\n"},
        {"colours.off", "# A square\nCOFF 4 1 0\n" SQUARE_VERTICES "4 0 1 2 3 0.5 0.5 0.5\n"},
        {"camera.ply", "ply\nformat ascii 1.0\ncomment C:\\\nelement camera 1\nproperty float x\n"
                       "element vertex 4\nproperty int y\nproperty float nx\nproperty int x\n"
                       "element face 1\nproperty int id\nproperty list uchar int vertex_index\n"
                       "end_header\n7\n0 -nan(ind) 0\n0 0 2\n2 0 2\n2 0 0\n9 4 0 1 2 3\n"},
        {"shouted.stl", "SOLID vertex\nFACET NORMAL -nan(ind) 0 0\nOUTER LOOP\nVERTEX 0 0 0\n"
                        "VERTEX 2 0 0\nVERTEX 2 2 0\nENDLOOP\nENDFACET\nENDSOLID\n"
                        "solid second\n" FACET("2 2", "0 2") "endsolid second\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++)
        assert_square(samples[i].name, samples[i].text, strlen(samples[i].text));
}

static void test_strips(void)
{
    const char *text =
        "ply\nformat ascii 1.0\nelement vertex 4\nproperty int x\nproperty int y\n"
        "element tristrips 1\nproperty list int int vertex_indices\nend_header\n" SQUARE_VERTICES
        "8 0 1 3 2 -1 0 1 2\n";
    g_autoptr(Mesh) mesh = read_sound("strips.ply", text, strlen(text));
    g_assert_cmpuint(mesh->triangles->len, ==, 9);
    g_assert_cmpfloat(area_from_above(mesh), ==, 6);
}

/* A comb with three teeth and an area of 11, which no fan covers, from each of its corners. It is
 * written out in full digits. */
static void assert_comb(double offset, double scale)
{
    static const int comb[][2] = {{0, 0}, {2, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1},
                                  {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}};
    enum { CORNERS = G_N_ELEMENTS(comb) };
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < CORNERS; i++)
        g_string_append_printf(text, "v %.70f %.70f %.70f\n", offset + scale * comb[i][0],
                               scale * comb[i][1] - offset, offset);
    for (int first = 0; first < CORNERS; first++) {
        g_string_append(text, "\nf");
        for (int i = 0; i < CORNERS; i++)
            g_string_append_printf(text, " %d", 1 + (first + i) % CORNERS);
    }
    g_autoptr(Mesh) mesh = read_sound("comb.obj", text->str, text->len);
    g_assert_cmpuint(mesh->positions->len / 3, ==, CORNERS);
    g_assert_cmpuint(mesh->triangles->len / 3, ==, (size_t)CORNERS * (CORNERS - 2));
    double unit = (position(mesh, 2)[0] - position(mesh, 0)[0]) / 5.0;
    g_assert_true(unit > 1e-9 && unit < 1e9);
    g_assert_cmpfloat_with_epsilon(area_from_above(mesh) / unit / unit / CORNERS, 11, 1e-4);
}

static void test_far_tiny_and_huge(void)
{
    assert_comb(0, 1);
    assert_comb(5e6, 0.01);
    assert_comb(-1e9, 0.3);
    assert_comb(0, 1e-50);
    assert_comb(0, 1e50);
}

/* A square of side 4 with a hole of side 2, which its outline reaches through a slit. Each corner
 * comes twice, as it does when the two ends of a short side are welded. */
static void test_hole_and_repeated_corners(void)
{
    static const int outline[] = {1, 2, 3, 4, 1, 5, 6, 7, 8, 5};
    enum { CORNERS = G_N_ELEMENTS(outline) };
    g_autoptr(GString) text =
        g_string_new("v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nv 1 1 0\nv 1 3 0\nv 3 3 0\nv 3 1 0");
    for (int first = 0; first < 2 * CORNERS; first++) {
        g_string_append(text, "\nf");
        for (int i = 0; i < 2 * CORNERS; i++)
            g_string_append_printf(text, " %d", outline[(first + i) / 2 % CORNERS]);
    }
    g_autoptr(Mesh) mesh = read_sound("frame.obj", text->str, text->len);
    g_assert_cmpfloat(area_from_above(mesh), ==, 2 * CORNERS * (16 - 4));
}

static void test_limit_on_corners(void)
{
    g_autoptr(GString) text = g_string_new("v 0 0 0\nf");
    for (int i = 0; i < MAX_FACE_CORNERS; i++)
        g_string_append(text, " 1");
    g_autoptr(Mesh) mesh = read_sound("most.obj", text->str, text->len);
    g_assert_cmpuint(mesh->corners->len, ==, MAX_FACE_CORNERS);
    g_string_append(text, " 1");
    assert_refused("more.obj", text->str, text->len, "limit of 65536 corners");
}

static void test_raw_groups(void)
{
    const char *text = "lower\n0 0 0 2 0 0 2 2 0\nupper\n0 0 0 2 2 0 0 2 0\n";
    g_autoptr(Mesh) mesh = read_sound("groups.raw", text, strlen(text));
    g_assert_cmpfloat(area_from_above(mesh), ==, 4);
}

static void test_wide_ply_indices(void)
{
    g_autoptr(GString) data = g_string_new(
        "ply\nformat binary_big_endian 1.0\nelement vertex 3\nproperty char x\nproperty char y\n"
        "element tristrips 1\nproperty list uchar int64 vertex_indices\nend_header\n");
    g_string_append_len(data, "\0\0\2\0\0\2\4", 7);
    for (int64_t i = -1; i < 3; i++)
        g_string_append_len(data, (const char *)&(int64_t){GINT64_TO_BE(i)}, sizeof i);
    g_autoptr(Mesh) mesh = read_sound("wide.ply", data->str, data->len);
    g_assert_cmpuint(mesh->triangles->len, ==, 3);
    g_assert_cmpfloat(area_from_above(mesh), ==, 2);
}

/* 1024 instances of a triangle strip that is one over a 1024th of the limit. */
static void test_too_many_instances(void)
{
    enum { INSTANCES = 1024, POINTS = MAX_MESH_TRIANGLES / INSTANCES + 3, BYTES = 12 * POINTS };
    g_autoptr(GString) text = g_string_new(
        "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0");
    for (int i = 1; i < INSTANCES; i++)
        g_string_append_printf(text, ",%d", i);
    g_string_append(text, "]}], \"nodes\": [{\"mesh\": 0}");
    for (int i = 1; i < INSTANCES; i++)
        g_string_append(text, ",{\"mesh\": 0}");
    g_autofree char *zeros = g_strnfill((size_t)BYTES / 3 * 4, 'A');
    g_string_append_printf(
        text,
        "], \"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"mode\": 5}]}],"
        "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": %d, \"type\": "
        "\"VEC3\"}],"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": %d}],"
        "\"buffers\": [{\"byteLength\": %d, \"uri\": "
        "\"data:application/octet-stream;base64,%s\"}]}",
        POINTS, BYTES, BYTES, zeros);
    assert_refused("forest.gltf", text->str, text->len, "over the limit");
}

static void test_twisted_faces_keep_their_triangles(void)
{
    const char *text = SQUARE_POINTS "v 1 5 3\nv 4 0 0\nv 6 0 0\nf 1 3 2 5 4 6\nf 1 2 6 7 2\n";
    g_autoptr(Mesh) mesh = read_sound("twisted.obj", text, strlen(text));
    g_assert_cmpuint(mesh->triangles->len / 3, ==, 4 + 3);
}

/* Doubles, far from the origin and in the other order of bytes, with a signed index of a strip. */
static void test_big_endian_ply(void)
{
    g_autoptr(GString) data = g_string_new(
        "ply\nformat binary_big_endian 1.0\nelement vertex 4\nproperty double x\nproperty short y\n"
        "element tristrips 1\nproperty list ushort char vertex_indices\nend_header\n");
    for (int i = 0; i < 4; i++) {
        union {
            double value;
            uint64_t bits;
        } x = {1e12 + 2 * (i & 1)};
        g_string_append_len(data, (const char *)&(uint64_t){GUINT64_TO_BE(x.bits)}, sizeof x);
        g_string_append_len(data, i < 2 ? "\xff\xff" : "\0\1", 2);
    }
    g_string_append_len(data, "\0\5\0\1\2\3\xff", 7);
    g_autoptr(Mesh) mesh = read_sound("far.ply", data->str, data->len);
    const float expected[] = {0, -1, 0, 2, -1, 0, 0, 1, 0, 2, 1, 0};
    g_assert_cmpmem(mesh->positions->data, mesh->positions->len * sizeof(float), expected,
                    sizeof expected);
    g_assert_cmpfloat(area_from_above(mesh), ==, 4);
}

static void test_many_cornered_off_face(void)
{
    const char *text =
        "OFF\n10 1 0\n0 0 0\n1 0 0\n2 0 0\n3 0 0\n4 0 0\n4 1 0\n3 1 0\n2 1 0\n1 1 0\n"
        "0 1 0\n10 0 1 2 3 4 5 6 7 8 9\n";
    g_autoptr(Mesh) mesh = read_sound("strip.off", text, strlen(text));
    g_assert_cmpfloat(area_from_above(mesh), ==, 4);
}

static void test_creases_follow_their_vertices(void)
{
    const char *text = "v 9 9 9\nv -0.1 0 0\nv 0.7 0 0\nv 0 1 0\nf 4 3 2\n"
                       "t crease 2/1/0 1 2 2.5\nt crease 2/1/0 0 1 1\n";
    g_autoptr(Mesh) mesh = read_sound("creased.obj", text, strlen(text));
    g_assert_cmpuint(mesh->creases->len, ==, 1);
    Crease crease = g_array_index(mesh->creases, Crease, 0);
    g_assert_cmpfloat_with_epsilon(position(mesh, crease.vertices[0])[0], -0.1, 1e-6);
    g_assert_cmpfloat_with_epsilon(position(mesh, crease.vertices[1])[0], 0.7, 1e-6);
    g_assert_cmpfloat(crease.sharpness, ==, 2.5);
}

/* One triangle, (0 0 0) (1 0 0) (0 1 0), placed by a node far away and again by its child. */
static void test_nodes_place_objects(void)
{
    const char *text =
        "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0]}],"
        "\"nodes\": [{\"mesh\": 0, \"scale\": [2, 2, 2], \"children\": [1],"
        "             \"translation\": [1e9, 0, 0]},"
        "            {\"mesh\": 0, \"translation\": [0, 0, 5]}],"
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
        "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3,"
        "                 \"type\": \"VEC3\"}],"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
        "\"buffers\": [{\"byteLength\": 36, \"uri\": \"data:application/octet-stream;base64,"
        "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}";
    const float expected[] = {0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0, 10, 2, 0, 10, 0, 2, 10};
    size_t size = 0;
    g_autofree char *wide = g_convert(text, -1, "UTF-16", "UTF-8", NULL, &size, NULL);
    for (int is_wide = 0; is_wide < 2; is_wide++) {
        g_autoptr(Mesh) mesh =
            read_sound("NODES.GLTF", is_wide ? wide : text, is_wide ? size : strlen(text));
        g_assert_cmpmem(mesh->positions->data, mesh->positions->len * sizeof(float), expected,
                        sizeof expected);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/mesh/text-as-editors-save-it", test_text_as_editors_save_it);
    g_test_add_func("/mesh/truncated-text", test_truncated_text);
    g_test_add_func("/mesh/binary-stl", test_binary_stl);
    g_test_add_func("/mesh/unsuitable-files", test_unsuitable_files);
    g_test_add_func("/mesh/binary-ply", test_binary_ply);
    g_test_add_func("/mesh/big-endian-ply", test_big_endian_ply);
    g_test_add_func("/mesh/text-as-exporters-write-it", test_text_as_exporters_write_it);
    g_test_add_func("/mesh/strips", test_strips);
    g_test_add_func("/mesh/far-tiny-and-huge", test_far_tiny_and_huge);
    g_test_add_func("/mesh/twisted-faces", test_twisted_faces_keep_their_triangles);
    g_test_add_func("/mesh/many-cornered-off-face", test_many_cornered_off_face);
    g_test_add_func("/mesh/creases", test_creases_follow_their_vertices);
    g_test_add_func("/mesh/nodes", test_nodes_place_objects);
    g_test_add_func("/mesh/too-many-instances", test_too_many_instances);
    g_test_add_func("/mesh/raw-groups", test_raw_groups);
    g_test_add_func("/mesh/text-stl-with-a-padded-name", test_text_stl_with_a_padded_name);
    g_test_add_func("/mesh/wide-ply-indices", test_wide_ply_indices);
    g_test_add_func("/mesh/hole-and-repeated-corners", test_hole_and_repeated_corners);
    g_test_add_func("/mesh/limit-on-corners", test_limit_on_corners);
    return g_test_run();
}
