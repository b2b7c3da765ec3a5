/* PLY, as text or binary. A header lists elements, each a count of records with the same
 * properties. The vertices' positions, the faces and the triangle strips are kept. */
#include <math.h>

#include "inputs/mesh_formats.h"
#include "inputs/mesh_lines.h"

typedef struct {
    const char *names[2];
    size_t bytes;
    enum { UNSIGNED, SIGNED, FLOAT } kind;
} Type;

static const Type types[] = {
    {{"char", "int8"}, 1, SIGNED},    {{"uchar", "uint8"}, 1, UNSIGNED},
    {{"short", "int16"}, 2, SIGNED},  {{"ushort", "uint16"}, 2, UNSIGNED},
    {{"int", "int32"}, 4, SIGNED},    {{"uint", "uint32"}, 4, UNSIGNED},
    {{"int64", "int64"}, 8, SIGNED},  {{"uint64", "uint64"}, 8, UNSIGNED},
    {{"float", "float32"}, 4, FLOAT}, {{"double", "float64"}, 8, FLOAT},
};

typedef enum { USE_X, USE_Y, USE_Z, USE_FACE, USE_STRIPS, USE_NONE } Use;

/* By Use: an element's name, and the names that its property may have. */
static const char *const uses[USE_NONE][3] = {{"vertex", "x", "x"},
                                              {"vertex", "y", "y"},
                                              {"vertex", "z", "z"},
                                              {"face", "vertex_indices", "vertex_index"},
                                              {"tristrips", "vertex_indices", "vertex_index"}};

typedef struct {
    const Type *length; /* NULL unless it is a list. */
    const Type *value;
    Use use;
} Property;

typedef struct {
    char name[16];
    uint32_t count;
    guint first_property, end_property;
} Element;

typedef struct {
    MeshLines *lines; /* Binary data is its `rest`. */
    bool binary, big_endian;
    size_t next_word;
    GArray *elements, *properties;
    uint32_t counts[USE_NONE + 1]; /* Of the records that have each use. */
} Ply;

static const Type *find_type(const MeshLines *lines, size_t word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (mesh_lines_word_is(lines, word, types[i].names[0]) ||
            mesh_lines_word_is(lines, word, types[i].names[1]))
            return &types[i];
    return NULL;
}

/* "property TYPE NAME", or "property list LENGTH-TYPE TYPE NAME". */
static bool add_property(Ply *ply, GError **error)
{
    const MeshLines *lines = ply->lines;
    bool list = mesh_lines_word_is(lines, 1, "list");
    size_t name = list ? 4 : 2;
    Property property = {list ? find_type(lines, 2) : NULL, find_type(lines, name - 1), USE_NONE};
    if (ply->elements->len == 0 || !property.value || (list && !property.length))
        return mesh_lines_fail(lines, "an element's property of a known type", error);
    Element *element = &g_array_index(ply->elements, Element, ply->elements->len - 1);
    for (Use use = USE_X; use < USE_NONE; use++)
        if (g_ascii_strcasecmp(element->name, uses[use][0]) == 0 && list == (use >= USE_FACE) &&
            (mesh_lines_word_is(lines, name, uses[use][1]) ||
             mesh_lines_word_is(lines, name, uses[use][2])))
            property.use = use;
    ply->counts[property.use] = element->count;
    g_array_append_val(ply->properties, property);
    element->end_property++;
    return true;
}

static bool add_element(Ply *ply, GError **error)
{
    Element element = {.first_property = ply->properties->len,
                       .end_property = ply->properties->len};
    g_strlcpy(element.name, mesh_lines_word(ply->lines, 1), sizeof element.name);
    if (!mesh_lines_count(ply->lines, 2, &element.count, error))
        return false;
    g_array_append_val(ply->elements, element);
    return true;
}

static bool read_header(Ply *ply, GError **error)
{
    MeshLines *lines = ply->lines;
    while (mesh_lines_next(lines)) {
        if (mesh_lines_word_is(lines, 0, "end_header"))
            return true;
        if (mesh_lines_word_is(lines, 0, "format")) {
            ply->binary = !mesh_lines_word_is(lines, 1, "ascii");
            ply->big_endian = mesh_lines_word_is(lines, 1, "binary_big_endian");
        }
        if ((mesh_lines_word_is(lines, 0, "element") && !add_element(ply, error)) ||
            (mesh_lines_word_is(lines, 0, "property") && !add_property(ply, error)))
            return false;
    }
    return fail(error, ERROR_INPUT, "the file is truncated, or not PLY: it has no end_header");
}

static bool read_value(Ply *ply, const Type *type, double *value, GError **error)
{
    MeshLines *lines = ply->lines;
    if (!ply->binary)
        return mesh_lines_number(lines, ply->next_word++, value, error);
    if ((size_t)(lines->end - lines->rest) < type->bytes)
        return fail(error, ERROR_INPUT,
                    "the file is truncated: it has less data than its header promises");
    bool negative =
        type->kind == SIGNED && lines->rest[ply->big_endian ? 0 : type->bytes - 1] & 0x80;
    uint64_t bits = negative ? UINT64_MAX : 0;
    for (size_t i = 0; i < type->bytes; i++)
        bits = bits << 8 | (uint8_t)lines->rest[ply->big_endian ? i : type->bytes - 1 - i];
    lines->rest += type->bytes;

    if (type->kind != FLOAT) {
        *value = negative ? (double)(int64_t)bits : (double)bits;
    } else if (type->bytes == sizeof(double)) {
        memcpy(value, &bits, sizeof *value);
    } else {
        float single = 0;
        memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
        *value = single;
    }
    return true;
}

static bool to_count(double value, uint32_t *count, GError **error)
{
    if (!(value >= 0 && value <= UINT32_MAX && value == floor(value)))
        return fail(error, ERROR_INPUT, "%g cannot be a list's length or a vertex's index", value);
    *count = (uint32_t)value;
    return true;
}

/* The vertices so far of a triangle strip, of which the last three are kept. */
typedef struct {
    uint32_t length;
    uint32_t vertices[3];
} Strip;

/* An index of -1 starts the next strip. */
static bool extend_strip(Strip *strip, double index, MeshDraft *draft, GError **error)
{
    if (index == -1) {
        strip->length = 0;
        return true;
    }
    bool ok = to_count(index, &strip->vertices[strip->length++ % 3], error);
    for (int i = 0; ok && strip->length >= 3 && i < 3; i++)
        ok = mesh_draft_add_corner(draft, strip->vertices[strip->length % 2 ? i : 2 - i], error);
    mesh_draft_end_face(draft);
    return ok;
}

static bool read_list(Ply *ply, const Property *property, MeshDraft *draft, GError **error)
{
    double value = 0;
    uint32_t length = 0;
    Strip strip = {0};
    bool ok = read_value(ply, property->length, &value, error) && to_count(value, &length, error);
    for (uint32_t i = 0, vertex = 0; ok && i < length; i++) {
        ok = read_value(ply, property->value, &value, error);
        if (ok && property->use == USE_FACE)
            ok = to_count(value, &vertex, error) && mesh_draft_add_corner(draft, vertex, error);
        else if (ok && property->use == USE_STRIPS)
            ok = extend_strip(&strip, value, draft, error);
    }
    mesh_draft_end_face(draft);
    return ok;
}

static bool read_record(Ply *ply, const Element *element, MeshDraft *draft, GError **error)
{
    bool ok = ply->binary || mesh_lines_need(ply->lines, error);
    ply->next_word = 0;
    bool is_vertex = false;
    double values[USE_NONE + 1] = {0};
    for (guint i = element->first_property; ok && i < element->end_property; i++) {
        const Property *property = &g_array_index(ply->properties, Property, i);
        is_vertex |= property->use <= USE_Z;
        ok = property->length ? read_list(ply, property, draft, error)
                              : read_value(ply, property->value, &values[property->use], error);
    }
    MeshPoint point = {{values[USE_X], values[USE_Y], values[USE_Z]}};
    return ok && (!is_vertex || mesh_draft_add_point(draft, point, error));
}

static bool counts_faces(const Ply *ply)
{
    for (guint i = 0; i < ply->elements->len; i++) {
        const Element *element = &g_array_index(ply->elements, Element, i);
        if (element->count > 0 && g_ascii_strncasecmp(element->name, "face", 4) == 0)
            return true;
    }
    return false;
}

bool mesh_parse_ply(GBytes *file, MeshDraft *draft, GError **error)
{
    g_auto(MeshLines) lines = mesh_lines_of(file);
    g_autoptr(GArray) elements = g_array_new(FALSE, FALSE, sizeof(Element));
    g_autoptr(GArray) properties = g_array_new(FALSE, FALSE, sizeof(Property));
    Ply ply = {.lines = &lines, .elements = elements, .properties = properties};
    if (!read_header(&ply, error))
        return false;
    /* A cloud of points has no triangles, whatever else is true of it. */
    if (ply.counts[USE_FACE] == 0 && ply.counts[USE_STRIPS] == 0)
        return !counts_faces(&ply) ||
               fail(error, ERROR_INPUT,
                    "it has faces, but no element \"face\" with a list \"vertex_indices\"");
    bool ok = mesh_check_size(ply.counts[USE_X], ply.counts[USE_FACE], error);
    for (guint e = 0; e < elements->len; e++) {
        const Element *element = &g_array_index(elements, Element, e);
        uint32_t records = element->end_property > element->first_property ? element->count : 0;
        for (uint32_t i = 0; ok && i < records; i++)
            ok = read_record(&ply, element, draft, error);
    }
    if (ok && mesh_lines_next(&lines))
        return fail(error, ERROR_INPUT,
                    "the file is damaged: it has more data than its header counts");
    return ok;
}
