#include "reference/panorama.h"

#include <stdlib.h>

#include "reference/interval.h"

enum { X = 1, Y, Z };
enum { MARGIN = 2 };

const CubeFace cube_faces[6] = {{-X, Z, Y},  {Z, X, Y},    {X, -Z, Y},
                                {Y, -Z, -X}, {-Z, -Y, -X}, {-Y, Z, -X}};

PanoramaLayout panorama_layout(PanoramaFormat format, int width, int height, bool bilinear)
{
    double to_centre = bilinear ? 0.5 : 0;
    int overlap = format == PANORAMA_GOPRO_MAX ? width / 64 : 0;
    int columns = width - 2 * overlap;
    PanoramaLayout layout = {
        .is_cube = format != PANORAMA_EQUIRECTANGULAR,
        .bilinear = bilinear,
        .width = width,
        .height = height,
        .columns = columns,
        .cut = columns * 688 / 4096,
        .overlap = overlap,
        .scale = {(float)(width / (2 * M_PI)), (float)(height / M_PI)},
        .offset = {(float)(columns / 2.0 - to_centre), (float)-to_centre},
    };
    if (layout.is_cube) {
        int strip_rows = height / 2;
        layout.scale[0] = (float)((columns - 2 * MARGIN) / (3 * M_PI_2));
        layout.scale[1] = (float)((strip_rows - 2 * MARGIN) / M_PI_2);
        layout.offset[1] = (float)(strip_rows / 2.0 - to_centre);
        layout.strip_angle = (float)strip_rows / layout.scale[1];
    }
    return layout;
}

const float *panorama_texel(const Panorama *panorama, int column, int row)
{
    const PanoramaLayout *layout = &panorama->layout;
    if (column < 0 || column >= layout->columns)
        column = (column + layout->columns) % layout->columns;
    column +=
        layout->overlap * ((column >= layout->cut) + (column >= layout->columns - layout->cut));
    size_t line = (size_t)lesser(greater(row, 0), layout->height - 1);
    return panorama->pixels + 4 * (line * layout->width + column);
}

void panorama_filter(const Panorama *panorama, double x, double y, double colour[4])
{
    int column = (int)floor(x);
    int row = (int)floor(y);
    const float *a = panorama_texel(panorama, column, row);
    if (!panorama->layout.bilinear) {
        for (int i = 0; i < 4; i++)
            colour[i] = a[i];
        return;
    }
    const float *b = panorama_texel(panorama, column + 1, row);
    const float *c = panorama_texel(panorama, column, row + 1);
    const float *d = panorama_texel(panorama, column + 1, row + 1);
    double s = x - column;
    double t = y - row;
    for (int i = 0; i < 4; i++)
        colour[i] = (1 - t) * ((1 - s) * a[i] + s * b[i]) + t * ((1 - s) * c[i] + s * d[i]);
}

static double component(const double direction[3], int pick)
{
    return pick > 0 ? direction[pick - 1] : -direction[-pick - 1];
}

static void cube_angles(const PanoramaLayout *layout, const double direction[3], double angles[2])
{
    int face = 0;
    for (int i = 1; i < 6; i++)
        if (component(direction, cube_faces[i].outward) >
            component(direction, cube_faces[face].outward))
            face = i;
    double outward = component(direction, cube_faces[face].outward);
    angles[0] =
        atan2(component(direction, cube_faces[face].across), outward) + (face % 3 - 1) * M_PI_2;
    angles[1] = atan2(component(direction, cube_faces[face].down), outward) +
                (face < 3 ? 0 : layout->strip_angle);
}

void panorama_look(const Panorama *panorama, const double direction[3], double colour[4])
{
    const PanoramaLayout *layout = &panorama->layout;
    double angles[2];
    if (layout->is_cube) {
        cube_angles(layout, direction, angles);
    } else {
        angles[0] = atan2(direction[0], direction[2]);
        angles[1] =
            atan2(sqrt(direction[0] * direction[0] + direction[2] * direction[2]), -direction[1]);
    }
    panorama_filter(panorama, angles[0] * layout->scale[0] + layout->offset[0],
                    angles[1] * layout->scale[1] + layout->offset[1], colour);
}

/* The direction through a stored texel's centre. Margins continue the face beside them. */
static void cube_direction(const PanoramaLayout *cube, int x, int y, double direction[3])
{
    int overlaps_passed = (x >= cube->cut + cube->overlap) + (x >= cube->width - cube->cut);
    double faces =
        3 * (x - overlaps_passed * cube->overlap + 0.5 - MARGIN) / (cube->columns - 2 * MARGIN);
    int place = (faces >= 1) + (faces >= 2);
    int strip_rows = cube->height / 2;
    int strip = y >= strip_rows;
    double rise = (y % strip_rows + 0.5 - MARGIN) / (strip_rows - 2 * MARGIN);

    CubeFace face = cube_faces[3 * strip + place];
    const int picks[3] = {face.outward, face.across, face.down};
    const double values[3] = {1, tan((faces - place - 0.5) * M_PI_2), tan((rise - 0.5) * M_PI_2)};
    for (int i = 0; i < 3; i++)
        direction[abs(picks[i]) - 1] = picks[i] > 0 ? values[i] : -values[i];
}

void panorama_pack_cube(const Panorama *source, const PanoramaLayout *cube, float *pixels)
{
#pragma omp parallel for
    for (int y = 0; y < cube->height; y++)
        for (int x = 0; x < cube->width; x++) {
            double direction[3] = {0};
            double colour[4];
            cube_direction(cube, x, y, direction);
            panorama_look(source, direction, colour);
            for (int i = 0; i < 4; i++)
                pixels[4 * ((size_t)y * cube->width + x) + i] = (float)colour[i];
        }
}
