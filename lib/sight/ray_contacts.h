/* The convex things that a ray touches, each as the half-spaces that bound it. All is exact. */
#ifndef SIGHT_RAY_CONTACTS_H
#define SIGHT_RAY_CONTACTS_H

#include "sight/ray.h"

/* The numbers of a contact's bounds. */
enum {
    CONTACT_BOTTOM,
    CONTACT_TOP,
    FIRST_UPRIGHT,                       /* for a piece, this and the next are its two faces */
    FIRST_PIECE_END = FIRST_UPRIGHT + 2, /* and the rest are its ends */
    MOST_BOUNDS = FIRST_PIECE_END + 4
};

/* Where sign * plane >= 0. */
typedef struct half_space {
    plane plane;
    int sign;
} half_space;

/* A piece, one column of a box or of a level layer, or one triangle of a sloped layer. */
typedef struct ray_contact {
    const segment *ray;
    exact_span span;        /* where that touches it */
    const occluder *sloped; /* NULL if its bottom and top are level */
    int count;
    half_space bounds[MOST_BOUNDS];
} ray_contact;

typedef VEC(ray_contact) ray_contacts;

/* False if that part of the ray does not touch it. */
bool ray_touches_piece(const segment *ray, const exact_span *part, const piece_occluder *piece,
                       ray_contact *contact);
/* A bit for each bound whose plane holds a point of the contact's span. */
unsigned bounds_through(const ray_contact *contact, const intersection *point);
/* Adds those with `effect` that `part` touches, in the order in which it reaches them. `span` is
 * the same part of the rough ray. False when memory runs out. */
bool list_contacts(const prepared_ray *ray, ray_span span, const exact_span *part, unsigned effect,
                   ray_contacts *contacts);

#endif
