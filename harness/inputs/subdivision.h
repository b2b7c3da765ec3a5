/* The rules of one step of subdivision: each new point as a weighted sum of earlier points. */
#pragma once

#include "inputs/topology.h"

typedef enum {
    SCHEME_CATMULL_CLARK, /* For vertex data, such as positions. */
    SCHEME_BILINEAR,      /* For varying data, such as colours. */
} Scheme;

typedef struct {
    uint32_t source;
    uint32_t next; /* The same point's next term, or 0. */
    double weight; /* Positive. */
} Term;

/* Points are numbered as the parent's vertices followed by the child's. A face's point has only the
 * parent's vertices as sources; the others may have faces' points too. */
typedef struct {
    uint32_t *first_term; /* For each point; 0 for the parent's vertices. */
    GArray *terms;        /* Term. Element 0 is unused. */
} Subdivision;

Subdivision *subdivision_new(const Topology *parent, Scheme scheme);
void subdivision_free(Subdivision *subdivision);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Subdivision, subdivision_free)
