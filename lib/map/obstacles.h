/* What can be in a ray's or a body's way, as one iteration over layers, doors, units and zones.
 *     for (obstacles near = {.map = map, .region = region, .kinds = kinds}; next_obstacle(&near);)
 *         use(near.found);
 * The map must not change meanwhile. */
#ifndef MAP_OBSTACLES_H
#define MAP_OBSTACLES_H

#include "base/vec.h"
#include "map/body.h"
#include "map/index.h"

/* In the order in which they are found. */
typedef enum obstacle_kind {
    OBSTACLE_LAYER = 1, /* solid or fluid, from the bottom; the region must be one column */
    OBSTACLE_DOOR = 2,  /* a closed one */
    OBSTACLE_UNIT = 4,  /* as other bodies meet it: the room that it keeps to itself */
    OBSTACLE_BODY = 8,  /* a unit as rays meet it, if they do: see meets_rays */
    OBSTACLE_ZONE = 16, /* one that dims sight, in those columns of the box that it covers */
    /* What a ray meets besides layers. */
    RAY_OBSTACLES = OBSTACLE_DOOR | OBSTACLE_BODY | OBSTACLE_ZONE
} obstacle_kind;

typedef struct obstacle {
    obstacle_kind kind;
    const void *source; /* the cm_layer, cm_aperture, token or cm_zone */
    const char *name;   /* its material, name or label */
    body_box box;       /* a layer's runs from its lowest corner to its highest */
    double opacity;     /* the sight lost for each metre; INFINITY if it stops a ray */
    bool solid;         /* it stops bodies, and is cover */
} obstacle;

typedef VEC(obstacle) obstacle_list;

typedef struct obstacles {
    const cm_map *map;
    cm_region region;
    unsigned kinds;        /* those still to be listed */
    const char *team;      /* units that are hidden from it are not there; or NULL */
    const char *except[2]; /* the labels of other units that are not; or NULL */
    bool by_holds; /* of those hidden from the team, only the ones that are held so are not */
    obstacle found;
    stack stack;
    size_t layer;   /* the next */
    nearby records; /* of the kind in hand */
} obstacles;

static inline bool is_large_unit(const token *token)
{
    return token->walker.size > 1 && token->token.kind == CM_TOKEN_UNIT;
}

static inline bool blocks_sight(const cm_map *map, const token *token)
{
    return is_large_unit(token) && map->rules->units_block;
}

/* Whether a token blocks sight or gives cover. It fills its columns to do so. */
static inline bool meets_rays(const cm_map *map, const token *token)
{
    return map->rules->units_cover ? token->token.kind == CM_TOKEN_UNIT : blocks_sight(map, token);
}

/* Sets `found` to the next whose box meets the region. False when there are no more. */
bool next_obstacle(obstacles *near);
/* The same for the next that overlaps a box. */
bool next_obstacle_in(obstacles *near, body_box box);

/* A unit that overlaps a box, other than the one labelled `except`, which may be NULL. */
const token *unit_in_box(const cm_map *map, body_box box, const char *except);
/* Whether a body overlaps an aperture that fills columns, or has one with a line across it. */
bool is_in_aperture(const cm_aperture *aperture, body_box body);
/* A closed door that keeps a body from stopping there: under the rules of version 1, none does. */
const cm_aperture *closed_door_in(const cm_map *map, body_box box);

/* Whether a record keeps a body from stopping, though it may pass: a closed door that it would be
 * in, or a zone marked `no_stop` that holds its lowest feet. */
bool bars_stopping(const cm_map *map, const void *record, body_box body);
/* The first such record that bears on a team, which may be NULL; NULL if there is none. */
const void *bar_to_stopping(const cm_map *map, body_box body, const char *team);

#endif
