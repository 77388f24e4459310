/* Puts a map's layers, pieces and doors among a blast's shadows, as targets and as shields. */
#ifndef WORLD_BLAST_SCENE_H
#define WORLD_BLAST_SCENE_H

#include "world/area_damage.h"
#include "world/blast_shadows.h"

/* A door, or else a layer or a piece. Open doors count, since they too can be damaged. */
typedef struct blast_target {
    const cm_aperture *door;
    cm_surface at; /* for a piece, the parts of its key */
    int32_t amount;
} blast_target;

/* Targets are in the order in which they are to be damaged: layers by column and from the top down,
 * so that taking one out leaves the indices of the rest; doors by name; then pieces. */
typedef struct blast_scene {
    const area_damage *harm;
    const char *team; /* to which secret doors are walls; or NULL */
    bool only_shields;
    VEC(blast_target) targets;
    size_t first_door, first_piece;
    blast_shadows shadows;
} blast_scene;

/* These two give false when memory runs out. */

/* Lists all that the damage reaches. Free `targets` either way. */
bool find_blast_targets(const area_damage *harm, blast_scene *scene);
/* Whether any part of a body within the area's reach is exposed. */
bool blast_reaches_body(const area_damage *harm, const char *team, const body *body, bool *reached);

#endif
