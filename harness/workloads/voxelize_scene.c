#include "workloads/voxelize_scene.h"

#include <math.h>

/* The side of a cell in the packed meshes' units. It is no power of two, so devices must round. */
static const double CELL_SIDE = 0.003;

/* Puts a mesh's point `centre` at the centre of the grid, which is the packed meshes' origin. */
typedef struct {
    double centre[3];
    double cells_per_unit;
} Placement;

static VoxelScene *scene_alloc(const int size[3], int cell_bits, size_t coordinates, size_t indices)
{
    VoxelScene *scene = g_new0(VoxelScene, 1);
    scene->grid.cell_bits = cell_bits;
    scene->grid.steps_per_unit = (float)(VOXEL_STEPS / CELL_SIDE);
    for (int axis = 0; axis < 3; axis++) {
        scene->grid.size[axis] = size[axis];
        scene->grid.corner[axis] = (float)(-size[axis] * CELL_SIDE / 2);
    }
    scene->positions = blob_new(coordinates * sizeof(float));
    scene->triangles = blob_new(indices * sizeof(uint32_t));
    scene->meshes = g_array_new(FALSE, FALSE, sizeof(PackedMesh));
    return scene;
}

static void pack_mesh(VoxelScene *scene, const Mesh *mesh, uint32_t vertex_base,
                      const Placement *placement)
{
    const VoxelGrid *grid = &scene->grid;
    float *positions = (float *)scene->positions->data + 3 * (size_t)vertex_base;
    for (guint i = 0; i < mesh->positions->len; i++) {
        double offset = g_array_index(mesh->positions, float, i) - placement->centre[i % 3];
        /* Only a vertex that no triangle uses can be this far out. */
        double limit = grid->size[i % 3] / 2.0 + VOXEL_MARGIN;
        positions[i] =
            (float)(CELL_SIDE * CLAMP(offset * placement->cells_per_unit, -limit, limit));
    }

    PackedMesh packed = {.vertex_base = vertex_base,
                         .triangle_base = scene->triangle_count,
                         .triangle_count = mesh->triangles->len / 3,
                         .first_layer = INT_MAX,
                         .last_layer = INT_MIN};
    uint32_t *indices = (uint32_t *)scene->triangles->data + 3 * scene->triangle_count;
    for (guint i = 0; i < mesh->triangles->len; i++) {
        indices[i] = g_array_index(mesh->triangles, uint32_t, i);
        int layer = voxel_cell(voxel_snap(grid, 2, positions[3 * (size_t)indices[i] + 2]));
        packed.first_layer = MIN(packed.first_layer, layer);
        packed.last_layer = MAX(packed.last_layer, layer);
    }
    g_array_append_val(scene->meshes, packed);
    scene->triangle_count += packed.triangle_count;
}

VoxelScene *voxel_scene_new(const int size[3], int cell_bits, const GPtrArray *meshes)
{
    size_t coordinates = 0;
    size_t indices = 0;
    for (guint i = 0; i < meshes->len; i++) {
        const Mesh *mesh = meshes->pdata[i];
        coordinates += mesh->positions->len;
        indices += mesh->triangles->len;
    }

    VoxelScene *scene = scene_alloc(size, cell_bits, coordinates, indices);
    Placement as_given = {{size[0] / 2.0, size[1] / 2.0, size[2] / 2.0}, 1};
    uint32_t vertex_base = 0;
    for (guint i = 0; i < meshes->len; i++) {
        const Mesh *mesh = meshes->pdata[i];
        pack_mesh(scene, mesh, vertex_base, &as_given);
        vertex_base += mesh->positions->len / 3;
    }
    return scene;
}

VoxelScene *voxel_scene_fit(const int size[3], int cell_bits, const Mesh *mesh)
{
    Placement fitted;
    double units_per_cell = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (guint i = 0; i < mesh->triangles->len; i++) {
            size_t vertex = g_array_index(mesh->triangles, uint32_t, i);
            double coordinate = g_array_index(mesh->positions, float, 3 * vertex + axis);
            low = MIN(low, coordinate);
            high = MAX(high, coordinate);
        }
        fitted.centre[axis] = (low + high) / 2;
        /* A quarter of a cell to spare on each side keeps the outermost faces in the grid. */
        units_per_cell = MAX(units_per_cell, (high - low) / (size[axis] - 0.5));
    }
    fitted.cells_per_unit = units_per_cell > 0 ? 1 / units_per_cell : 1;

    VoxelScene *scene = scene_alloc(size, cell_bits, mesh->positions->len, mesh->triangles->len);
    pack_mesh(scene, mesh, 0, &fitted);
    return scene;
}

void voxel_scene_free(VoxelScene *scene)
{
    blob_unref(scene->positions);
    blob_unref(scene->triangles);
    g_array_unref(scene->meshes);
    g_free(scene);
}

void voxel_scene_mark(const VoxelScene *scene, uint32_t *words)
{
    const float *positions = scene->positions->data;
    const uint32_t *triangles = scene->triangles->data;
    /* Threads share out the meshes if there are enough, and otherwise each mesh's triangles. */
#pragma omp parallel for schedule(dynamic) if (scene->meshes->len > 64)
    for (guint i = 0; i < scene->meshes->len; i++) {
        const PackedMesh *mesh = &g_array_index(scene->meshes, PackedMesh, i);
        voxelize_reference(&scene->grid, positions + 3 * (size_t)mesh->vertex_base,
                           triangles + 3 * (size_t)mesh->triangle_base, mesh->triangle_count,
                           words);
    }
}

/* For each column along z, one more than its highest marked layer: 0 if it is empty. */
static int *find_heights(const VoxelGrid *grid, const uint32_t *words)
{
    int width = grid->size[0];
    int word_cells = 32 / grid->cell_bits;
    int *heights = g_new0(int, (size_t)width * grid->size[1]);
#pragma omp parallel for
    for (int y = 0; y < grid->size[1]; y++) {
        for (int z = 0; z < grid->size[2]; z++) {
            const uint32_t *row = words + z * voxel_layer_words(grid) + y * voxel_row_words(grid);
            for (int first = 0; first < width; first += word_cells, row++)
                for (int x = first; *row && x < MIN(first + word_cells, width); x++)
                    if (voxel_get(grid, words, x, y, z))
                        heights[(size_t)y * width + x] = z + 1;
        }
    }
    return heights;
}

Picture *voxel_grid_draw(const VoxelGrid *grid, const uint32_t *words)
{
    enum { REACH = 2 }; /* Slopes taken over several cells show the shape rather than the steps. */
    static const double clay[3] = {255, 225, 180};
    int width = grid->size[0];
    int height = grid->size[1];
    g_autofree int *heights = find_heights(grid, words);
    Picture *picture = picture_new(width, height);
    for (int y = 0; y < height; y++) {
        const int *row = heights + (size_t)y * width;
        const int *below = heights + (size_t)MAX(y - REACH, 0) * width;
        const int *above = heights + (size_t)MIN(y + REACH, height - 1) * width;
        for (int x = 0; x < width; x++) {
            double dx = (row[MIN(x + REACH, width - 1)] - row[MAX(x - REACH, 0)]) / (2.0 * REACH);
            double dy = (above[x] - below[x]) / (2.0 * REACH);
            double lit = (0.48 * dx - 0.6 * dy + 0.64) / sqrt(dx * dx + dy * dy + 1);
            double nearness = (double)row[x] / grid->size[2];
            double shade = row[x] ? 0.2 + 0.25 * nearness + 0.55 * MAX(lit, 0) : 0;
            uint8_t *pixel = picture->pixels + 4 * ((size_t)(height - 1 - y) * width + x);
            for (int channel = 0; channel < 3; channel++)
                pixel[channel] = (uint8_t)(shade * clay[channel]);
            pixel[3] = UINT8_MAX;
        }
    }
    return picture;
}
