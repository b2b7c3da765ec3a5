/* Seeded scenes for the two renderers. Free them with g_free(). */
#pragma once

#include "reference/pathtrace.h"
#include "reference/raytrace.h"

/* An upright camera. `focal_length` is in halves of the picture's height. */
Camera camera_looking(Vec3 eye, Vec3 target, double focal_length, int width, int height);

/* A knot of coloured beads among three mirror balls: `spheres` in all, at least four. */
RayScene *scene_knot(int width, int height, int spheres, uint64_t seed);

/* A box that is open behind the camera, with a lamp, a mirror ball and a glass ball. */
PathScene *scene_cornell(int width, int height, uint64_t seed);

/* Two lamps over marbles of every material on a floor under the sky: `spheres` in all. */
PathScene *scene_marbles(int width, int height, int spheres, uint64_t seed);
