/* A watcher is a unit as its team's eyes. It sees what is within its range and angle, gets a ray
 * through, and is lit or within its dark sight. Those that give a bool give false when memory runs
 * out, unless they say otherwise. */
#ifndef KNOWLEDGE_WATCHER_H
#define KNOWLEDGE_WATCHER_H

#include "knowledge/lighting.h"
#include "knowledge/samples.h"
#include "sight/subject.h"

/* What the watchers of one map look with. */
typedef struct optics {
    cm_tracer *tracer;
    lighting lighting;
    bool eye_to_eye;    /* floors are seen just as in a field of view, and not as for knowledge */
    bool ignores_light; /* a team's map lacks the lights that it has not seen */
} optics;

/* Readies it for a team, to which units that the game holds unseen are not there. */
cm_status optics_set_team(optics *optics, const char *team, cm_error *error);
void optics_free(optics *optics);

/* It points into itself, so is not to be copied. */
typedef struct watcher {
    optics *optics;
    placed_subject placed;
    cm_vertex facing;       /* of length 1 */
    double least_cosine;    /* from that; under -1 if it sees all round */
    const fov_sweep *sweep; /* from its eye; or NULL */
} watcher;

static inline bool is_watcher(const token *token)
{
    return token && token->token.kind == CM_TOKEN_UNIT && token->token.team;
}

/* The columns that hold all that it might see. */
cm_region watcher_reach(const cm_map *map, const token *unit);
/* Whether two states of a unit see alike. */
bool same_eyes(const token *a, const token *b);
/* False if the unit is on no surface. */
bool watcher_stand(watcher *watcher, optics *optics, const token *unit);

/* Finds whether a wall keeps all of a box from it. It may miss one that does. */
bool is_box_hidden(const watcher *watcher, body_box box, bool *hidden);
/* The part of its reach that holds a region, and all that it sees past that. */
cm_region region_behind(const watcher *watcher, cm_region region, cm_region reach);

/* How well it sees a token: never SOUND_DETECTED. This gathers the optics' lighting anew. */
bool watcher_detects(const watcher *watcher, const token *target, cm_detection *state);

typedef struct sample_sight {
    uint32_t bands;              /* those of the sample's that are seen */
    double visibility, distance; /* the best and the least of those */
} sample_sight;

/* The optics' lighting must cover the sample. */
bool watcher_sees(const watcher *watcher, const fact_sample *sample, sample_sight *sight);

/* A floor is seen where an eye over it would be, so low cover does not hide it. That point is kept
 * down to the watcher's own eye, so any taller wall hides all that is behind it. */
static inline double height_looked_at(const watcher *watcher, const fact_sample *sample)
{
    return watcher->optics->eye_to_eye && sample->shape == SAMPLE_FLOOR
               ? sample->high
               : clamped(watcher->placed.eye.y, sample->low, sample->high);
}

/* A quick test that most samples which are out of sight fail. */
static inline bool may_see(const watcher *watcher, const fact_sample *sample)
{
    double east = watcher->placed.eye.x - sample->x, south = watcher->placed.eye.z - sample->z;
    int dx = 0, dz = 0;
    if (sample->shape == SAMPLE_SIDE) {
        dx = side_dx(sample->side), dz = side_dz(sample->side);
        if (east * dx + south * dz <= 0)
            return false;
    }
    return !watcher->sweep || sample->shape > SAMPLE_SIDE ||
           !sweep_hides(watcher->sweep, (int32_t)(sample->x + dx * 0.5),
                        (int32_t)(sample->z + dz * 0.5),
                        dx || dz ? sample->high : height_looked_at(watcher, sample));
}

#endif
