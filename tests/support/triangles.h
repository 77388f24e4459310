/* A map's meshes as loose triangles, and checks that know nothing of how they were made. */
#ifndef TESTS_TRIANGLES_H
#define TESTS_TRIANGLES_H

#include "base/vec.h"

#include <colmap.h>

typedef struct triangle {
    cm_mesh_vertex corners[3];
    float uv[3][2];
    int32_t material;
    int32_t body; /* the material if it is translucent, and otherwise -1 */
} triangle;

typedef VEC(triangle) triangles;

/* From every chunk. `options` may be NULL. */
triangles triangles_of(const cm_map *map, const cm_mesh_options *options);
/* Adds those of one mesh. */
void triangles_add(triangles *all, const cm_mesh *mesh);
/* Fails unless each body runs along every edge as often one way as the other, between identical
 * positions. A hole, a crack, a T-junction or a flipped triangle breaks that. */
void triangles_check_closed(triangles all);
/* Negative if the body faces inward. */
double triangles_volume(triangles all, int32_t body);
/* Sets the direction that its winding faces, and gives its area. */
double triangle_facing(const triangle *triangle, double facing[3]);
/* How far a ray goes, in lengths of `way`, before it meets a triangle; INFINITY if it never does.
 */
double triangle_distance(const triangle *triangle, cm_point from, cm_point way, bool *from_outside);
/* How many solids hold a point: its winding number. */
int triangles_round(triangles all, cm_point point);
bool meshes_equal(const cm_mesh *a, const cm_mesh *b);

#endif
