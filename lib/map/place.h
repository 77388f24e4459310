/* The notation for a surface: X,Z or X,Z:INDEX or X,Z@HEIGHT or spawn:N or a label. For an air
 * place it is X,Z^HEIGHT. */
#ifndef MAP_PLACE_H
#define MAP_PLACE_H

#include "base/length.h"
#include "base/words.h"
#include "map/map.h"

typedef enum place_kind {
    PLACE_NONE,
    PLACE_COLUMN,
    PLACE_LAYER,
    PLACE_HEIGHT,
    PLACE_AIR,
    PLACE_SPAWN,
    PLACE_LABEL
} place_kind;

typedef struct place {
    place_kind kind;
    int32_t x, z;
    int32_t index; /* of a layer, or of a spawn */
    double y;
    const char *label;
    length_unit y_unit;
} place;

/* As cm_place_text, for printf. */
#define PLACE_TEXT(surface) cm_place_text(surface, (char[CM_PLACE_SIZE]){0})

/* Offers the labels that sort near a mistyped one: on a small map, all of them. Never that
 * of a hidden token. */
void offer_token_labels(const cm_map *map, guess *guess);
/* The index of the layer at a town's centre, in its column. */
int32_t ground_layer(const cm_map *map, stack stack);
/* A label points into `text`. */
cm_status place_parse(const char *text, place *place, cm_error *error);
/* Its `y` in metres. */
cm_status place_height(const cm_map *map, const place *place, double *metres, cm_error *error);
/* Gives a layer index from the bottom. Fails with `status` if the map has no such surface. */
cm_status place_locate(const cm_map *map, const place *place, cm_status status, cm_surface *surface,
                       cm_error *error);
/* The same, but it may give an air place. */
cm_status place_locate_or_air(const cm_map *map, const place *place, cm_status status,
                              cm_surface *surface, cm_error *error);
/* Takes a label as `team`, which may be NULL, would: as if no token that is hidden from it had it.
 */
cm_status place_as_known(const cm_map *map, place *place, const char *team, cm_error *error);
/* The place that names a surface, with its index, or an air place. */
place place_of(cm_surface at);
/* Remarks on a height that is far from every surface of its column. `notice` may be NULL. */
void place_remark(const cm_map *map, const place *place, cm_notice_fn *notice, void *context);

#endif
