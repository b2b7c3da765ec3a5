#include "inputs/point_picture.h"

#include <math.h>

enum { SIDE = 512 };

typedef struct {
    double centre[3];
    double scale; /* Pixels for a unit of length. */
} Frame;

/* To the right, down, and towards the viewer. */
static double along_view_axis(const float *point, int axis)
{
    static const double axes[3][3] = {{0.8, 0, -0.6}, {0.36, -0.8, 0.48}, {0.48, 0.6, 0.64}};
    return axes[axis][0] * point[0] + axes[axis][1] * point[1] + axes[axis][2] * point[2];
}

static Frame frame_of(const Mesh *mesh)
{
    Frame frame = {.scale = INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (guint i = 0; i < mesh->positions->len; i += 3) {
            double place = along_view_axis(&g_array_index(mesh->positions, float, i), axis);
            low = MIN(low, place);
            high = MAX(high, place);
        }
        frame.centre[axis] = (low + high) / 2;
        frame.scale = MIN(frame.scale, 0.95 * SIDE / MAX(high - low, FLT_TRUE_MIN));
    }
    return frame;
}

/* Each pixel of `heights` keeps its nearest point's distance from the back of the frame. */
static void add_point(double *heights, const Frame *frame, const float *point, int size)
{
    double place[3];
    for (int axis = 0; axis < 3; axis++) {
        place[axis] =
            (along_view_axis(point, axis) - frame->centre[axis]) * frame->scale + SIDE / 2.0;
        if (!(place[axis] >= 0 && place[axis] < SIDE - size))
            return;
    }
    for (int y = (int)place[1]; y < (int)place[1] + size; y++)
        for (int x = (int)place[0]; x < (int)place[0] + size; x++)
            heights[y * SIDE + x] = MAX(heights[y * SIDE + x], place[2]);
}

/* Brighter where the surface is near, and where it faces the viewer. */
static double brightness(const double *heights, int x, int y)
{
    enum { REACH = 2 };
    const double *row = &heights[(size_t)y * SIDE];
    double across = row[MIN(x + REACH, SIDE - 1)] - row[MAX(x - REACH, 0)];
    double down =
        heights[MIN(y + REACH, SIDE - 1) * SIDE + x] - heights[MAX(y - REACH, 0) * SIDE + x];
    double facing = 2 * REACH / sqrt(across * across + down * down + 4 * REACH * REACH);
    return row[x] > 0 ? 0.15 + 0.35 * row[x] / SIDE + 0.5 * facing : 0;
}

Picture *picture_of_points(const float *points, size_t count, size_t stride, const Mesh *mesh)
{
    Frame frame = frame_of(mesh);
    int size = (int)CLAMP(ceil(2 * SIDE / sqrt((double)count)), 3, 6);
    g_autofree double *heights = g_new0(double, (size_t)SIDE *SIDE);
    for (size_t i = 0; i < count; i++)
        add_point(heights, &frame, points + i * stride, size);

    Picture *picture = picture_new(SIDE, SIDE);
    for (int i = 0; i < SIDE * SIDE; i++) {
        uint8_t *pixel = &picture->pixels[(size_t)4 * i];
        memset(pixel, (int)(255 * brightness(heights, i % SIDE, i / SIDE)), 3);
        pixel[3] = 255;
    }
    return picture;
}
