/* The rules of rays said again, slowly, in rational numbers and apart from lib/sight.
 *
 * A ray gets through if curves as near to it as one likes avoid the closed union of all that stops
 * it. Each column is four triangular prisms, and the solids cut each prism into convex rooms. So it
 * gets through if there is a chain of rooms, each open to the next, that it touches in order.
 * The lines of the pieces that it touches cut the prisms further, and a way between two rooms must
 * go round each piece that is in the wall between them. */
#ifndef TESTS_PLAIN_RAY_H
#define TESTS_PLAIN_RAY_H

#include <colmap.h>

/* Start from {.map = map}. */
typedef struct plain_scene {
    const cm_map *map;
    bool cover;             /* every solid that is not porous stops a ray, and nothing dims it */
    const char *team;       /* units hidden from it are not there; or NULL */
    const char *ignored[2]; /* units that are not in the way; or NULL */
} plain_scene;

typedef struct plain_answer {
    bool stopped;
    bool enters; /* it is somewhere strictly inside one solid, within one column, or pierces a piece
                  */
    bool touches;       /* it meets a solid, other than with its ends */
    bool touches_piece; /* one that stops rays */
    double visibility;
} plain_answer;

/* The face that a walker's feet are on: the bed, under a fluid that it can wade. */
const float *plain_feet(const cm_map *map, const cm_walker *walker, cm_surface at);

plain_answer plain_ray(const plain_scene *scene, cm_point from, cm_point to);

#endif
