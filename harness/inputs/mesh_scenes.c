#include "inputs/mesh_scenes.h"

#include <math.h>

#include "base/random.h"

const char *const scene_kind_names[] = {"dense", "assembly", "mixed", "awkward", NULL};

typedef struct {
    GPtrArray *meshes;
    const int *size;
    Random random;
} Builder;

/* A tube that winds round a torus. It stays within `radius` of `centre` on each axis. */
typedef struct {
    double centre[3], radius[3];
    int turns, twists; /* Round the torus's axis, and through its hole: 1 and 0 make a ring. */
    int first_axis;    /* The torus lies in the plane of this axis and the next. */
    double tilt, phase;
    int segments, sides;
} Tube;

static Mesh *add_mesh(Builder *builder)
{
    Mesh *mesh = mesh_new();
    g_ptr_array_add(builder->meshes, mesh);
    return mesh;
}

static void add_tube_vertex(Mesh *mesh, const Tube *tube, double along, double around)
{
    double bumps = sin(17 * along + tube->phase) * sin(3 * around);
    double thickness = 0.17 + 0.025 * bumps;
    double twist = tube->twists * along + tube->phase;
    double from_axis = 0.55 + 0.25 * cos(twist) + thickness * cos(around);
    double x = from_axis * cos(tube->turns * along);
    double y = from_axis * sin(tube->turns * along);
    double z = 0.4 * sin(twist) + thickness * sin(around);
    double unit[3] = {x, y * cos(tube->tilt) - z * sin(tube->tilt),
                      y * sin(tube->tilt) + z * cos(tube->tilt)};
    double p[3];
    for (int i = 0; i < 3; i++) {
        int axis = (tube->first_axis + i) % 3;
        p[axis] = tube->centre[axis] + tube->radius[axis] * CLAMP(unit[i], -1, 1);
    }
    mesh_add_vertex(mesh, p[0], p[1], p[2]);
}

static void add_tube(Mesh *mesh, const Tube *tube)
{
    uint32_t segments = tube->segments;
    uint32_t sides = tube->sides;
    for (uint32_t i = 0; i < segments; i++) {
        uint32_t ring = i * sides;
        uint32_t next_ring = (i + 1) % segments * sides;
        for (uint32_t j = 0; j < sides; j++) {
            add_tube_vertex(mesh, tube, 2 * G_PI * i / segments, 2 * G_PI * j / sides);
            uint32_t k = (j + 1) % sides;
            mesh_add_face(mesh, (uint32_t[]){ring + j, next_ring + j, next_ring + k, ring + k}, 4);
        }
    }
}

static void make_dense(Builder *builder, int triangles)
{
    Tube knot = {.turns = 2, .twists = 3, .sides = MAX(3, (int)sqrt(triangles / 16.0))};
    knot.segments = MAX(3, triangles / (2 * knot.sides));
    knot.tilt = random_between(&builder->random, -0.3, 0.3);
    knot.phase = random_between(&builder->random, 0, 2 * G_PI);
    for (int axis = 0; axis < 3; axis++)
        knot.centre[axis] = knot.radius[axis] = builder->size[axis] / 2.0;
    add_tube(add_mesh(builder), &knot);
}

static void make_assembly(Builder *builder, int triangles)
{
    Random *random = &builder->random;
    while (triangles > 0) {
        Tube ring = {.turns = 1};
        ring.first_axis = (int)random_below(random, 3);
        ring.tilt = random_between(random, 0, G_PI);
        ring.phase = random_between(random, -1, 1);
        ring.segments = 6 + (int)random_below(random, 9);
        ring.sides = 3 + (int)random_below(random, 5);
        double share = random_between(random, 0.02, 0.06);
        for (int axis = 0; axis < 3; axis++) {
            ring.radius[axis] = share * builder->size[axis];
            ring.centre[axis] = random_between(random, share, 1 - share) * builder->size[axis];
        }
        add_tube(add_mesh(builder), &ring);
        triangles -= 2 * ring.segments * ring.sides;
    }
}

static void add_triangle(Mesh *mesh, double corners[3][3])
{
    uint32_t vertices[3];
    for (int i = 0; i < 3; i++)
        vertices[i] = mesh_add_vertex(mesh, corners[i][0], corners[i][1], corners[i][2]);
    mesh_add_face(mesh, vertices, 3);
}

/* Corners within `reach` of a point of the box, at multiples of `step`. */
static void scatter_corners(Builder *builder, double reach, double step, double corners[3][3])
{
    for (int axis = 0; axis < 3; axis++) {
        double centre = random_between(&builder->random, 0, builder->size[axis]);
        for (int i = 0; i < 3; i++) {
            double exact = centre + random_between(&builder->random, -reach, reach);
            corners[i][axis] = step * round(exact / step);
        }
    }
}

/* Each corner is near a different corner of the box. */
static void span_box(Builder *builder, double corners[3][3])
{
    for (int axis = 0; axis < 3; axis++) {
        bool mirrored = random_below(&builder->random, 2);
        for (int i = 0; i < 3; i++) {
            double inset = random_between(&builder->random, 0, 0.3);
            corners[i][axis] = builder->size[axis] * ((i == axis) != mirrored ? 1 - inset : inset);
        }
    }
}

static void make_mixed(Builder *builder, int triangles)
{
    enum { HUGE_TRIANGLES = 4 };
    Mesh *mesh = add_mesh(builder);
    int spacing = triangles / HUGE_TRIANGLES + 1;
    for (int i = 0; i < triangles; i++) {
        double corners[3][3];
        if (i % spacing == spacing / 2)
            span_box(builder, corners);
        else
            scatter_corners(builder, 0.6, 0x1p-12, corners);
        add_triangle(mesh, corners);
    }
}

typedef enum {
    AWKWARD_POINT,
    AWKWARD_SEGMENT,
    AWKWARD_SLIVER,
    AWKWARD_ON_FACES,
    AWKWARD_ON_CORNERS,
    AWKWARD_CROSSING,
    AWKWARD_OUTSIDE,
    AWKWARD_KINDS,
} Awkward;

static void awkward_corners(Builder *builder, Awkward kind, double corners[3][3])
{
    Random *random = &builder->random;
    scatter_corners(builder, 3, kind == AWKWARD_ON_CORNERS ? 1 : 0.25, corners);
    int axis = (int)random_below(random, 3);
    bool below = random_below(random, 2);
    double face = below ? 0 : builder->size[axis];
    double outside = face + (below ? -1 : 1) * random_between(random, 0, SCENE_OVERHANG);

    switch (kind) {
    case AWKWARD_POINT:
        for (int a = 0; a < 3; a++)
            corners[1][a] = corners[2][a] = corners[0][a];
        break;
    case AWKWARD_SEGMENT:
    case AWKWARD_SLIVER:
        for (int a = 0; a < 3; a++)
            corners[2][a] = below ? corners[0][a] : (corners[0][a] + corners[1][a]) / 2;
        corners[2][axis] += kind == AWKWARD_SLIVER ? 0x1p-8 : 0;
        break;
    case AWKWARD_ON_FACES:
        corners[0][axis] = corners[1][axis] = corners[2][axis] = round(corners[0][axis]);
        break;
    case AWKWARD_CROSSING:
        corners[0][axis] = outside;
        break;
    case AWKWARD_OUTSIDE:
        corners[0][axis] = corners[1][axis] = outside;
        corners[2][axis] = face;
        break;
    default:
        break;
    }
}

static void make_awkward(Builder *builder, int triangles)
{
    for (Awkward kind = 0; kind < AWKWARD_KINDS; kind++) {
        Mesh *mesh = add_mesh(builder);
        for (int i = 0; i < MAX(1, triangles / AWKWARD_KINDS); i++) {
            double corners[3][3];
            awkward_corners(builder, kind, corners);
            add_triangle(mesh, corners);
        }
    }
}

GPtrArray *mesh_scene_generate(SceneKind kind, const int size[3], int triangles, uint64_t seed)
{
    static void (*const makers[])(Builder *, int) = {make_dense, make_assembly, make_mixed,
                                                     make_awkward};
    Builder builder = {.meshes = g_ptr_array_new_with_free_func((GDestroyNotify)mesh_free),
                       .size = size,
                       .random = random_stream(seed, kind)};
    makers[kind](&builder, triangles);
    return builder.meshes;
}
