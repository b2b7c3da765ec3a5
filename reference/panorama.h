/* How an image holds a whole sphere of directions. x points right, y down and z ahead. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    PANORAMA_EQUIRECTANGULAR,
    /* Equi-angular faces in two strips, each with a margin of two texels: left, front and right,
     * then down, back and up lying on their sides. */
    PANORAMA_CUBEMAP,
    /* The same, with the columns that both lenses see stored twice in each strip. */
    PANORAMA_GOPRO_MAX,
} PanoramaFormat;

enum { MIN_CUBE_WIDTH = 16, MIN_CUBE_HEIGHT = 16 };

/* The kernels get this as it is. A direction becomes two angles, and they a place in the image:
 * angle * scale + offset. Nearest filtering takes the texel at the place's floor, and bilinear
 * filtering blends from that texel to the next by the place's fraction. */
typedef struct {
    int32_t is_cube, bilinear;
    int32_t width, height;
    int32_t columns;      /* The width without the overlaps. Columns wrap around. */
    int32_t cut, overlap; /* An overlap lies `cut` columns from each end. */
    float scale[2], offset[2];
    float strip_angle; /* What the second strip adds to the second angle. */
} PanoramaLayout;

typedef struct {
    PanoramaLayout layout;
    const float *pixels; /* RGBA, top row first. */
} Panorama;

/* A cube's face. Each member picks a direction's component: 1 to 3 for x to z, or less than zero
 * for the opposite. */
typedef struct {
    int outward, across, down;
} CubeFace;

/* In the order in which they are stored. */
extern const CubeFace cube_faces[6];

PanoramaLayout panorama_layout(PanoramaFormat format, int width, int height, bool bilinear);

/* Columns wrap once, and rows are clamped. */
const float *panorama_texel(const Panorama *panorama, int column, int row);
void panorama_filter(const Panorama *panorama, double x, double y, double colour[4]);
/* The direction may have any length. */
void panorama_look(const Panorama *panorama, const double direction[3], double colour[4]);

/* Resamples a panorama into the pixels of a cube layout. */
void panorama_pack_cube(const Panorama *source, const PanoramaLayout *cube, float *pixels);
