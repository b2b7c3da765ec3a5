#include "reference/reframe.h"

#include <math.h>

/* Turns a vector about the third axis, so that `from` moves towards `to`. */
static void turn(double vector[3], int from, int to, double degrees)
{
    double sine = sin(degrees * M_PI / 180);
    double cosine = cos(degrees * M_PI / 180);
    double before = vector[from];
    vector[from] = cosine * before - sine * vector[to];
    vector[to] = sine * before + cosine * vector[to];
}

static ReframeRotation rotation_at(const ReframeCamera *camera, double time)
{
    enum { RIGHT, DOWN, AHEAD };
    ReframeRotation rotation;
    for (int column = 0; column < 3; column++) {
        double axis[3] = {0};
        axis[column] = 1;
        turn(axis, RIGHT, DOWN, camera->roll);
        turn(axis, DOWN, AHEAD, camera->pitch + time * camera->tilt);
        turn(axis, AHEAD, RIGHT, camera->yaw + time * camera->pan);
        for (int row = 0; row < 3; row++)
            rotation.rows[row][column] = (float)axis[row];
    }
    return rotation;
}

void reframe_plan(const ReframeCamera *camera, int width, int height, ReframeShot *shot)
{
    shot->width = width;
    shot->height = height;
    shot->samples = camera->samples;
    double curved = 1 - camera->rectilinear;
    for (int i = 0; i < camera->samples; i++) {
        double place = camera->samples > 1 ? 2.0 * i / (camera->samples - 1) - 1 : 0;
        shot->rotations[i] = rotation_at(camera, place * camera->shutter / 360);
        shot->lenses[i] = (ReframeLens){
            .spread = (float)(1 / (camera->focal_length * fmax(width, height))),
            .weights = {(float)(curved * (1 - camera->tiny_planet)),
                        (float)(curved * camera->tiny_planet), (float)camera->rectilinear}};
    }
}

/* The ray through a point, given in half pixels from the centre, before the camera turns. */
static void cast_ray(const ReframeLens *lens, double right, double down, double ray[3])
{
    double distance = sqrt(right * right + down * down);
    double radius = distance * lens->spread;
    const double angles[LENS_KINDS] = {radius, 2 * atan(radius / 2), atan(radius)};
    double sideways = 0;
    ray[2] = 0;
    for (int kind = 0; kind < LENS_KINDS; kind++) {
        sideways += lens->weights[kind] * sin(angles[kind]);
        ray[2] += lens->weights[kind] * cos(angles[kind]);
    }
    ray[0] = distance > 0 ? sideways * right / distance : 0;
    ray[1] = distance > 0 ? sideways * down / distance : 0;
}

static void render_pixel(const ReframeShot *shot, const Panorama *panorama, int x, int y,
                         float *pixel)
{
    double sum[4] = {0};
    for (int sample = 0; sample < shot->samples; sample++) {
        double ray[3];
        cast_ray(&shot->lenses[sample], 2 * x + 1 - shot->width, 2 * y + 1 - shot->height, ray);
        double direction[3];
        for (int i = 0; i < 3; i++) {
            const float *row = shot->rotations[sample].rows[i];
            direction[i] = row[0] * ray[0] + row[1] * ray[1] + row[2] * ray[2];
        }
        double colour[4];
        panorama_look(panorama, direction, colour);
        for (int i = 0; i < 4; i++)
            sum[i] += colour[i];
    }
    for (int i = 0; i < 4; i++)
        pixel[i] = (float)(sum[i] / shot->samples);
}

void reframe_reference(const ReframeShot *shot, const Panorama *panorama, float *output)
{
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < shot->height; y++)
        for (int x = 0; x < shot->width; x++)
            render_pixel(shot, panorama, x, y, output + 4 * ((size_t)y * shot->width + x));
}
