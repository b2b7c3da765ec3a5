/* Tighter bounds for a ray that passes through a glass sphere. Its moment, the cross product of the
 * unit outward normal and its unit direction, stays the same along a chord and in a reflection, and
 * a refraction only scales it. Its length is the sine of the angle of incidence. Errors that are
 * traced to the moment add up at each bounce, where those of the normal and direction multiply. */
#pragma once

#include "reference/ray_bounds.h"

/* A ray as it arrives at a sphere's surface, from either side. */
typedef struct {
    Ball direction, outward, moment;
} Contact;

/* The moment where a ray from outside meets a sphere. */
Ball moment_on_entry(const Accuracy *accuracy, const RayBounds *ray, Float4 sphere);
/* The moment at the far end of a chord. */
Ball moment_after_chord(const Accuracy *accuracy, Ball moment, Float4 sphere);

/* contact->outward, with a radius that is no larger. */
Ball contact_normal(const Accuracy *accuracy, const Contact *contact);
/* The device's dot product of the direction and the normal that points along it. */
Interval contact_cosine(const Accuracy *accuracy, const Contact *contact, bool leaving);

/* Each gives the direction and the moment with which the ray goes on. */
Contact contact_reflect(const Accuracy *accuracy, const Contact *contact);
Contact contact_refract(const Accuracy *accuracy, const Contact *contact, bool leaving,
                        double ratio, Interval incoming, Interval outgoing);
